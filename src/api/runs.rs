//! Routes about the runs in the runs folder.

use std::path::{Component, Path, PathBuf};

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::limits;
use super::reply::{Answer, Refusal, Reply, json};
use super::task::Task;
use super::training_request::{self, TrainingRequest};
use crate::arena::{Arena, Grade, Length, MODEL, Milestone, Model, Moments, Recipe, Run, Status};
use crate::error::quote;
use crate::job::lock;
use crate::notation::read_bytes;
use crate::platform::{exists, is_folder, is_link, names_in};

const FILES: [(&str, &str); 6] = [
    (MODEL, "application/octet-stream"),
    ("curve.png", "image/png"),
    ("curve.svg", "image/svg+xml"),
    ("curve.csv", "text/csv"),
    ("games.csv", "text/csv"),
    ("recipe.toml", "text/plain; charset=utf-8"),
];
const LARGEST_DOWNLOAD: u64 = 64 << 20;

/// The one way from a request's text to a path: a real folder, directly inside the runs folder.
pub(super) fn folder(task: &Task, name: &str) -> Reply<PathBuf> {
    let is_plain = Path::new(name).components().eq([Component::Normal(name.as_ref())]);
    let path = task.api.settings.runs.join(name);
    if is_plain && is_folder(&path) && !is_link(&path) { Ok(path) } else { Err(no_run(name)) }
}

fn no_run(name: &str) -> Refusal {
    let name = quote(name);
    Refusal::missing(format!("{name} is not a run in the runs folder; choose a listed one"))
}

fn files_in(folder: &Path) -> Vec<&'static str> {
    let is_file = |path: PathBuf| exists(&path) && !is_folder(&path) && !is_link(&path);
    FILES.iter().map(|file| file.0).filter(|file| is_file(folder.join(file))).collect()
}

#[derive(Serialize)]
struct RunView {
    name: String,
    game: String,
    /// `training`, `stopped`, `failed`, `finished`, or `imported` for a model alone.
    state: &'static str,
    games: u64,
    seconds: f64,
    /// How much of it has been played, from 0 to 1.
    share: Option<f64>,
    preparing: Option<f64>,
    grade: Option<Grade>,
    warning: Option<String>,
    error: Option<String>,
    diverged: bool,
    by_seat: bool,
    settings: Map<String, Value>,
    files: Vec<&'static str>,
    moments: Vec<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    curve: Option<Vec<Milestone>>,
}

/// All of it comes from the run's folder, but for whether it is being trained.
fn describe(task: &Task, name: &str) -> Reply<RunView> {
    // Asked before the folder is read, so that a training that ends meanwhile is not taken for stopped.
    let is_running = task.host.training().iter().any(|run| run == name);
    let folder = folder(task, name)?;
    let (status, summary) = (Status::of(&folder), Run::load(&folder));
    let (finished, is_run) = (summary.filter(|_| !is_running), Arena::holds_run(&folder));
    let game = if is_run {
        Arena::game_of_run(&folder).ok().flatten()
    } else {
        Model::load(&folder).ok().map(|it| it.game)
    };
    let game = game.ok_or_else(|| no_run(name))?;
    let recipe = task.api.settings.arena(&game).and_then(|arena| arena.recipe_of_run(&folder)).ok();

    let Status {
        reached, saved, mut curve, preparing, by_seat, warning, error, has_diverged, ..
    } = status;
    // What a run that was killed had played since its checkpoint is lost.
    let (mut games, mut seconds) = if is_running { reached } else { saved };
    if let Some(run) = &finished {
        (games, seconds, curve) =
            (run.games, run.seconds, run.curve.iter().map(Milestone::from).collect());
    }
    let mut moments = Moments::of(&folder).games;
    moments.retain(|&moment| moment <= games);
    curve.retain(|point| point.games <= games);
    let error = error.filter(|_| !is_running && finished.is_none());
    let share = recipe.as_ref().map(|recipe| match recipe.length() {
        Length::Games(all) => games as f64 / all as f64,
        Length::Time(all) => (seconds / all.as_secs_f64()).min(1.0),
    });
    let settings = recipe.iter().flat_map(Recipe::settings).map(|(key, value, _)| (key, value));
    Ok(RunView {
        name: name.into(),
        game,
        state: match (is_running, &finished, &error) {
            (true, ..) => "training",
            (_, Some(_), _) => "finished",
            (.., Some(_)) => "failed",
            _ if is_run => "stopped",
            _ => "imported",
        },
        games,
        seconds,
        share: if finished.is_some() { Some(1.0) } else { share },
        preparing: preparing.filter(|_| is_running),
        grade: finished.map(|run| run.grade),
        warning,
        diverged: has_diverged && error.is_some(),
        error,
        by_seat,
        settings: training_request::object(settings),
        files: files_in(&folder),
        moments,
        curve: Some(curve),
    })
}

pub(super) fn list(task: &Task) -> Reply {
    let names = names_in(&task.api.settings.runs);
    let runs = names.iter().rev().filter_map(|name| describe(task, name).ok());
    let runs = runs.take(limits::LISTED_RUNS).map(|run| RunView { curve: None, ..run });
    Ok(json(json!({ "runs": runs.collect::<Vec<_>>() })))
}

pub(super) fn show(task: &Task) -> Reply {
    describe(task, &task.names[0]).map(json)
}

/// `claim` is called once there is room for another training, and gives the run's name.
fn begin(task: &Task, claim: impl FnOnce() -> Reply<String>) -> Reply {
    let _alone = lock(&task.api.beginning);
    if task.host.training().len() >= limits::TRAININGS {
        let most = limits::TRAININGS;
        return Err(Refusal::busy(format!(
            "{most} trainings are running, which is the limit; stop one, or wait for it"
        )));
    }
    let name = claim()?;
    task.host.begin(&name)?;
    describe(task, &name).map(json)
}

fn name_of(folder: &Path) -> String {
    folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub(super) fn start(task: &Task) -> Reply {
    let (asked, settings): (TrainingRequest, _) = (task.asked()?, &task.api.settings);
    let recipe = asked.recipe(&settings.arena(&asked.game)?, settings.seed)?;
    begin(task, || {
        let folder = Arena::fresh_folder(&settings.runs, &recipe.game)?;
        Arena::plan_run(&recipe, &folder)?;
        Ok(name_of(&folder))
    })
}

pub(super) fn stop(task: &Task) -> Reply {
    task.host.stop(&task.names[0]);
    show(task)
}

pub(super) fn resume(task: &Task) -> Reply {
    let run = describe(task, &task.names[0])?;
    match run.state {
        "finished" => Ok(json(run)),
        "training" => Err(Refusal::input(format!("{} is training already", quote(&run.name)))),
        _ => begin(task, || {
            task.api.settings.arena(&run.game)?;
            Arena::check_unclaimed(&folder(task, &run.name)?)?;
            Ok(run.name)
        }),
    }
}

pub(super) fn download(task: &Task) -> Reply {
    let (name, file) = (&task.names[0], &task.names[1]);
    let offered = describe(task, name)?.files;
    let Some((file, kind)) = FILES.iter().find(|it| it.0 == file && offered.contains(&it.0)) else {
        let (file, offered) = (quote(file), offered.join(", "));
        return Err(Refusal::missing(format!("this run offers {offered}, and no {file}")));
    };
    let body = read_bytes(&folder(task, name)?.join(file), LARGEST_DOWNLOAD)?;
    Ok(Answer { status: 200, file_type: Some(kind), body })
}

/// Keeps a model file as a folder of its own, named after it.
pub(super) fn import(task: &Task) -> Reply {
    let model = Model::from_bytes(task.body)?;
    task.arena(model.game())?.agent_from_model(&model, "")?;
    let name = task.names[0].trim_end_matches(".safetensors");
    let folder = Arena::fresh_folder(&task.api.settings.runs, name)?;
    model.save(folder.join(MODEL))?;
    describe(task, &name_of(&folder)).map(json)
}
