//! Recipes, and starting, resuming and finishing a run.

mod yours;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::handle::Arena;
use crate::error::{Error, ErrorKind, Result, quote, refuse};
use crate::job::Progress;
use crate::learn::{Learner, Length, Recipe, Source};
use crate::model::Model;
use crate::phrases::counted;
use crate::players::Pupil;
use crate::runs::{Run, Training};
use crate::store::{GameLog, RunFolder, Standing, Status, StatusFile, fresh_folder};
pub use yours::Given;

impl Arena {
    /// A recipe for this game: `default`, `classic`, `quick`, or the path of a recipe file or a run folder.
    pub fn recipe(&self, name: &str) -> Result<Recipe, Error> {
        self.recipe_with(name, &Given::default())
    }

    pub(crate) fn recipe_with(&self, name: &str, given: &Given) -> Result<Recipe> {
        self.resolve(&Source::open(name)?, given)
    }

    /// A recipe for this game from the text of a recipe file.
    pub fn recipe_from_toml(&self, text: &str) -> Result<Recipe, Error> {
        self.recipe_in(text, Path::new(""))
    }

    fn recipe_in(&self, text: &str, folder: &Path) -> Result<Recipe> {
        self.resolve(&Source::from_text(text, "the recipe", folder)?, &Given::default())
    }

    fn resolve(&self, source: &Source, given: &Given) -> Result<Recipe> {
        let yours = self.yours(source, given)?;
        let mut recipe = source.resolve(&self.game(), &self.default_recipe, yours)?;
        // The classic recipe reads marks on cells, which a game in Python never has.
        if self.has_handles && source.entry("encoding").is_none() {
            recipe.set("encoding", "features")?;
        }
        Ok(recipe)
    }

    /// The game that a recipe file or a run folder names, if it names one.
    pub(crate) fn game_of_recipe(name: &str) -> Result<Option<String>> {
        Ok(Source::open(name)?.game().map(String::from))
    }

    pub(crate) fn game_of_run(folder: &Path) -> Result<Option<String>> {
        Ok(Self::source_of_run(folder)?.game().map(String::from))
    }

    fn source_of_run(folder: &Path) -> Result<Source> {
        RunFolder::require_run(folder)?;
        Source::open(&folder.join(RunFolder::RECIPE).to_string_lossy())
    }

    /// The recipe of a run of this game.
    pub(crate) fn recipe_of_run(&self, folder: &Path) -> Result<Recipe> {
        let source = Self::source_of_run(folder)?;
        if let Some(game) = source.game().filter(|game| *game != self.game()) {
            refuse!("{} is a run of {game}, not {}", folder.display(), self.game());
        }
        self.resolve(&source, &Given::default())
    }

    pub(crate) fn holds_run(folder: &Path) -> bool {
        RunFolder::holds_run(folder)
    }

    /// Makes a new, empty folder for a run inside `parent`.
    pub(crate) fn fresh_folder(parent: &Path, name: &str) -> Result<PathBuf> {
        fresh_folder(parent, name)
    }

    /// Fails now if a run of this recipe is sure to be refused.
    pub(crate) fn check_recipe(&self, recipe: &Recipe) -> Result<()> {
        self.learner(recipe, &Given::default()).map(drop)
    }

    /// A learner that never plays, and so needs nothing from the caller.
    fn idle_learner(&self, recipe: &Recipe) -> Result<Box<dyn Learner>> {
        self.any.learner(recipe, None, None)
    }

    /// A model that has learnt nothing, and sees boards as this recipe says.
    pub(crate) fn untrained(&self, recipe: &Recipe) -> Result<Model> {
        let pupil = self.idle_learner(recipe)?.pupil();
        Ok(pupil.model().expect("without a guest, a network learns").clone())
    }

    fn learner(&self, recipe: &Recipe, given: &Given) -> Result<Box<dyn Learner>> {
        self.soundness.clone()?;
        if recipe.game != self.game() {
            refuse!("the recipe is for {}, not {}", recipe.game, self.game());
        }
        self.any.learner(recipe, self.opponent_of(recipe, given)?, self.guest_of(recipe, given)?)
    }

    /// Warns of what a recipe asks for in vain. In a comparison it has a `name`.
    pub(super) fn warn_before(&self, recipe: &Recipe, name: Option<&str>) -> Result<()> {
        if self.job.observer.is_none() {
            return Ok(());
        }
        let built_in = ["default", "quick", "classic"].map(|name| self.recipe(name));
        let built_in = built_in.into_iter().collect::<Result<Vec<_>>>()?;
        for warning in recipe.warnings(&built_in, self.idle_learner(recipe)?.has_symmetry()) {
            self.warn_of(name, warning);
        }
        Ok(())
    }

    /// Warns if a finished run has the weights that it began with.
    pub(super) fn warn_after(&self, recipe: &Recipe, run: &Run, name: Option<&str>) -> Result<()> {
        if self.job.observer.is_none() {
            return Ok(());
        }
        let untrained = self.untrained(recipe)?.to_bytes();
        if Model::load(&run.folder).is_ok_and(|model| model.to_bytes() == untrained) {
            let cause = recipe.why_nothing_was_learnt(run.games);
            self.warn_of(name, format!("the network has learnt nothing: {cause}"));
        }
        Ok(())
    }

    fn warn_of(&self, recipe: Option<&str>, warning: String) {
        self.job.warn(recipe.map_or(String::new(), |name| quote(name) + ": ") + &warning);
    }

    /// Learns, records, charts and grades, into a folder that holds no run yet. The
    /// [first example](crate) does this.
    pub fn train(&self, recipe: &Recipe, folder: impl AsRef<Path>) -> Result<Run, Error> {
        self.train_with(recipe, &Given::default(), &mut || Ok(folder.as_ref().into()))
    }

    /// Finishes a run that was stopped, or extends one to `games` in all.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// let arena = afterstate::Arena::new("tictactoe")?;
    /// let recipe = arena.recipe_from_toml("base = 'classic'\ngames = 1000")?;
    /// assert_eq!(arena.train(&recipe, &folder)?.games, 1000);
    /// assert_eq!(arena.resume(&folder, Some(3000))?.games, 3000);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn resume(&self, folder: impl AsRef<Path>, games: Option<u64>) -> Result<Run, Error> {
        self.resume_with(folder.as_ref(), games.map(Length::Games), &Given::default())
    }

    /// `folder` is asked for only once the run is sure to begin.
    pub(crate) fn train_with(
        &self,
        recipe: &Recipe,
        given: &Given,
        folder: &mut dyn FnMut() -> Result<PathBuf>,
    ) -> Result<Run> {
        let learner = self.learner(recipe, given)?;
        if let Pupil::Guest(guest) = learner.pupil() {
            // The likeliest fault is an evaluator that takes boards of another width.
            self.choose(&mut self.guest_agent(&guest), &self.start())?;
        }
        let folder = RunFolder::create(&folder()?, recipe)?;
        self.carry_out(folder, [recipe; 2], learner, Standing::default())
    }

    /// Makes the folder of a run that has not begun. [`Arena::resume`] begins it.
    pub(crate) fn plan_run(recipe: &Recipe, folder: &Path) -> Result<()> {
        RunFolder::create(folder, recipe).map(drop)
    }

    /// Fails if another process is training the run.
    pub(crate) fn check_unclaimed(folder: &Path) -> Result<()> {
        RunFolder::open(folder).map(drop)
    }

    /// Resumes a run for someone who sees only its folder, so a refusal is noted there too.
    pub(crate) fn resume_unattended(&self, folder: &Path) -> Result<()> {
        self.resume(folder, None).map(drop).inspect_err(|error| {
            if Status::of(folder).error.is_none() {
                note_failure(&StatusFile::open(folder), error);
            }
        })
    }

    pub(crate) fn resume_with(
        &self,
        path: &Path,
        length: Option<Length>,
        given: &Given,
    ) -> Result<Run> {
        let folder = RunFolder::open(path)?;
        Self::source_of_run(path)?.require_network(path)?;
        let written = self.recipe_of_run(path)?;
        let checkpoint = folder.checkpoint()?;
        let mut recipe = checkpoint
            .as_ref()
            .map_or(Ok(written.clone()), |saved| self.recipe_in(&saved.standing.recipe, path))?;
        let lengths = ["games", "time", "schedule"];
        if let Some(key) = recipe.differences(&written).find(|key| !lengths.contains(key)) {
            refuse!(
                "`{key}` in {}'s recipe.toml has changed since the run began; change it back, or start a new run",
                path.display()
            );
        }
        recipe.extend(length.unwrap_or(written.length()))?;

        given.check_resumes(&recipe, path)?;
        let mut learner = self.learner(&recipe, given)?;
        let standing =
            checkpoint.map_or(Ok(Standing::default()), |saved| saved.restore(learner.state()))?;
        if matches!(recipe.length(), Length::Games(games) if games < standing.games) {
            refuse!(
                "{} has played {} already; give the total, which can only grow",
                path.display(),
                counted(standing.games, "game")
            );
        }
        self.carry_out(folder, [&recipe, &written], learner, standing)
    }

    /// `written` is the recipe that the folder holds.
    fn carry_out(
        &self,
        folder: RunFolder,
        [recipe, written]: [&Recipe; 2],
        learner: Box<dyn Learner>,
        standing: Standing,
    ) -> Result<Run> {
        let log = GameLog::check(&folder.path, standing.log, &self.job)?;
        let (status, is_new) = (Arc::new(StatusFile::open(&folder.path)), standing.games == 0);
        let (watched, warns) = (self.noting_in(&status, is_new), self.job.observer.is_some());
        if is_new && warns {
            watched.warn_before(recipe, None)?;
        }
        let validation = self.any.validation(&watched.job)?;

        // Nothing is refused from here on, and nothing that was learnt was changed until here.
        folder.reopen()?;
        if recipe != written {
            folder.save_recipe(recipe)?;
        }
        let (watched, pupil) = (self.noting_in(&status, false), learner.pupil());
        let finish = || {
            let mut training =
                Training::open(&folder, recipe, learner, standing, log, &status, &watched.job)?;
            training.run(validation)?;
            let standing = std::mem::take(&mut training.standing);
            drop(training);
            let player = match pupil {
                Pupil::Network(_) => self.agent_from_model(&Model::load(&folder.path)?, "")?,
                Pupil::Guest(guest) => self.guest_agent(&guest),
            };
            let grade = self.clone().with_seed(0).grade(&player)?;
            let run = Run::save(&folder, recipe, standing, grade)?;
            if warns { watched.warn_after(recipe, &run, None) } else { Ok(()) }.map(|()| run)
        };
        finish().inspect_err(|error| note_failure(&status, error))
    }

    /// The same arena, whose warnings also go into a run's status, as does its progress if it `prepares`.
    fn noting_in(&self, status: &Arc<StatusFile>, prepares: bool) -> Self {
        let (status, observer) = (status.clone(), self.job.observer.clone());
        self.clone().with_progress(move |progress: &Progress| {
            if progress.is_warning {
                status.update(|status| status.warning = Some(progress.message.clone()));
                status.write();
            } else if prepares {
                status.update(|status| status.preparing = progress.share);
            }
            observer.iter().for_each(|observer| observer(progress));
        })
    }
}

fn note_failure(status: &StatusFile, error: &Error) {
    if error.kind() != ErrorKind::Interrupted {
        status.update(|status| status.error = Some(error.to_string()));
        status.write();
    }
}
