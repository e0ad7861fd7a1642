//! `train` and its run folder.

use std::collections::BTreeMap;
use std::fs;

use serde_json::json;

use crate::sandbox::{Sandbox, number};

fn files(sandbox: &Sandbox, folder: &str) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(sandbox.path(folder)).unwrap().map(Result::unwrap);
    entries
        .filter(|e| e.path().is_file())
        .map(|e| (e.file_name().into_string().unwrap(), fs::read(e.path()).unwrap()))
        .collect()
}

#[track_caller]
fn warnings(sandbox: &Sandbox, line: &str) -> Vec<String> {
    let said = sandbox.run(line).succeeded().err;
    said.lines().filter_map(|line| Some(line.strip_prefix("warning: ")?.to_string())).collect()
}

#[test]
fn a_run_records_charts_and_grades() {
    let sandbox = Sandbox::new();
    let run = sandbox.object("train --recipe classic --games 2,000 --seed 5");
    let folder = run["run"].as_str().unwrap();
    assert!(folder.starts_with("runs") && run["games"] == 2000 && number(&run["seconds"]) > 0.0);
    assert_eq!(run["grade"], sandbox.object(&format!("grade '{folder}'")));
    assert!(sandbox.text(&format!("{folder}/recipe.toml")).contains("\nseed = 5\n"));
    assert!(sandbox.read(&format!("{folder}/curve.png")).starts_with(b"\x89PNG"));
    let chart = sandbox.text(&format!("{folder}/curve.svg"));
    assert!(
        ["Wins", "Draws", "Losses", "Mistakes", "Games played"]
            .iter()
            .all(|label| chart.contains(label))
    );

    let log = sandbox.text(&format!("{folder}/games.csv"));
    assert_eq!(
        (log.lines().next(), log.lines().count()),
        (Some("game,opponent,first,result,plies"), 2001)
    );
    for (number, row) in log.lines().enumerate().skip(1) {
        let [game, "easy" | "hard", first, result, plies] = row.split(',').collect::<Vec<_>>()[..]
        else {
            panic!("{row}")
        };
        let moved_last = (first == "program") == (plies.parse::<u32>().unwrap() % 2 == 1);
        assert!(game == number.to_string() && ["program", "opponent"].contains(&first));
        assert!(
            result == if moved_last { "win" } else { "loss" } || (result, plies) == ("draw", "9"),
            "{row}"
        );
    }
    let curve = sandbox.text(&format!("{folder}/curve.csv"));
    let wins = Vec::from_iter(
        curve.lines().filter_map(|row| row.split(',').nth(1)?.parse::<usize>().ok()),
    );
    assert_eq!((wins.len(), wins.iter().sum()), (10, log.matches("win").count()));
}

#[test]
fn the_default_ends_with_no_mistakes() {
    let sandbox = Sandbox::new();
    let said = sandbox.run("train --out 'my run'").succeeded().out;
    assert!(
        said.contains("\n0 mistakes in 4,520 positions") && said.contains("Unbeatable"),
        "{said}"
    );
    assert!(cfg!(windows) || said.contains("afterstate play './my run'"), "{said}");
}

/// There the move selector asks the network about finished boards too, so they must be learnt.
#[test]
fn the_batched_learner_learns_tictactoe() {
    let sandbox = Sandbox::new();
    sandbox.write("general.toml", include_str!("../../recipes/general.toml"));
    let run = sandbox.object("train --recipe general.toml --games 30000 --set interval=30000");
    assert_eq!(run["grade"]["unbeatable"], true);
}

#[test]
fn a_run_never_overwrites_another() {
    let sandbox = Sandbox::new();
    let [first, second] =
        [(); 2].map(|()| sandbox.object("train --recipe classic --games 1")["run"].clone());
    assert_ne!(first, second);
    let (first, second) = (first.as_str().unwrap(), second.as_str().unwrap());
    sandbox.run(&format!("train --out '{first}'")).ended(1, "already holds a run");
    sandbox.assert_same_run(first, second);
}

#[test]
fn a_model_brings_its_game() {
    let sandbox = Sandbox::new();
    for (game, moves) in [("mnk:4,3,3", 12), ("connect4:4x3", 4)] {
        let out = game.replace(':', "");
        let run = sandbox
            .object(&format!("train --recipe batched.toml --game {game} --games 2 --out {out}"));
        assert!(
            run["grade"]["mistakes"].is_number() || run["grade"]["matches"][0]["score"].is_number()
        );
        for player in [out.clone(), format!("{out}/model.safetensors@depth=2")] {
            assert_eq!(
                sandbox.object(&format!("analyze {player} start"))["moves"]
                    .as_array()
                    .unwrap()
                    .len(),
                moves
            );
        }
    }
    sandbox.write("checkers.safetensors", include_bytes!("../../models/checkers.safetensors"));
    assert_eq!(sandbox.object("analyze checkers.safetensors start")["moves"][0]["move"], "9-13");
}

#[test]
fn a_run_by_the_clock_can_be_extended_either_way() {
    let sandbox = Sandbox::new();
    assert!(
        number(&sandbox.object("train --recipe online.toml --time 20ms --out run")["seconds"])
            >= 0.02
    );
    let longer = sandbox.object("train --resume run --time 50ms");
    assert!(number(&longer["seconds"]) >= 0.05);
    let games = longer["games"].as_u64().unwrap() + 10;
    assert_eq!(
        sandbox.object(&format!("train --resume run --games {games}"))["games"],
        json!(games)
    );
    assert_eq!(sandbox.text("run/games.csv").lines().count() as u64, games + 1);
}

#[test]
fn resume_refuses_what_would_be_another_run() {
    let sandbox = Sandbox::new();
    sandbox.object("train --recipe classic --games 100 --out run");
    sandbox.run("train --resume run --games 50").ended(1, "100 games already");
    sandbox.run("train --resume run --seed 1").ended(1, "seed 0");
    sandbox.run("train --resume run --game connect4").ended(1, "a run of tictactoe");
    for (file, from, to, message) in [
        ("run/recipe.toml", "dropout = 0.1", "dropout = 0.2", "`dropout`"),
        ("run/games.csv", "easy", "hard", "changed since the checkpoint"),
    ] {
        let whole = sandbox.text(file);
        sandbox.write(file, whole.replace(from, to));
        let before = files(&sandbox, "run");
        sandbox.run("train --resume run --games 200").ended(1, message);
        assert!(files(&sandbox, "run") == before, "a refusal has changed the folder");
        sandbox.write(file, whole);
    }
    assert_eq!(sandbox.object("train --resume run")["games"], 100);
    sandbox
        .write("run/checkpoint.safetensors", &sandbox.read("run/checkpoint.safetensors")[..1000]);
    sandbox.run("train --resume run").ended(1, "checkpoint.safetensors: this is not a whole");
}

#[test]
fn what_windows_does_to_a_text_file_is_no_edit() {
    let sandbox = Sandbox::new();
    sandbox.object("train --recipe classic --games 5000 --out run");
    for (file, start) in [("run/games.csv", "\u{feff}"), ("run/recipe.toml", "")] {
        sandbox.write(file, start.to_string() + &sandbox.text(file).replace('\n', "\r\n"));
    }
    sandbox.object("train --resume run --games 5100");
    sandbox.object("train --recipe classic --games 5100 --out plain");
    sandbox.assert_same_run("plain", "run");
}

#[test]
fn a_missing_log_is_named_and_can_be_done_without() {
    let sandbox = Sandbox::new();
    sandbox.object("train --recipe classic --games 100 --out run");
    fs::remove_file(sandbox.path("run/games.csv")).unwrap();
    let (before, resume) = (files(&sandbox, "run"), "train --resume run --games 102");
    let said = sandbox.run(resume).ended(1, "games.csv is missing").ended(1, "an empty file").err;
    assert!(!said.contains("--resume") && files(&sandbox, "run") == before);

    sandbox.write("run/games.csv", "");
    sandbox.run(resume).ended(0, "will lack the earlier games");
    sandbox.object("train --recipe classic --games 102 --out plain");
    assert!(sandbox.read("run/model.safetensors") == sandbox.read("plain/model.safetensors"));
    let [rest, all] = ["run", "plain"].map(|run| sandbox.text(&format!("{run}/games.csv")));
    assert!(rest.lines().skip(1).eq(all.lines().skip(101)));
}

#[test]
fn a_thinned_log_has_every_nth_row_of_the_same_run() {
    let sandbox = Sandbox::new();
    sandbox.object("train --recipe classic --games 1000 --out plain");
    sandbox.object("train --recipe classic --games 500 --set record_every=7 --out thin");
    sandbox.object("train --resume thin --games 1000");
    assert!(sandbox.read("thin/model.safetensors") == sandbox.read("plain/model.safetensors"));
    assert!(
        sandbox
            .text("thin/games.csv")
            .lines()
            .eq(sandbox.text("plain/games.csv").lines().step_by(7))
    );
}

#[test]
fn each_sitting_has_one_event_file_whose_name_sorts_last() {
    let sandbox = Sandbox::new();
    let events =
        || Vec::from_iter(files(&sandbox, "run").into_keys().filter(|n| n.contains("tfevents")));
    let (mut earlier, foreign) =
        ("events.out.tfevents.0.afterstate".to_string(), "events.out.tfevents.0.a");
    fs::create_dir(sandbox.path("run")).unwrap();
    for name in [&earlier, foreign] {
        sandbox.write(&format!("run/{name}"), "");
    }
    for line in ["train --recipe classic --games 10 --out run", "train --resume run --games 20"] {
        sandbox.object(line);
        let [other, own] = events().try_into().unwrap();
        assert!(other == foreign && own > earlier && sandbox.size(&format!("run/{own}")) > 0);
        earlier = own;
    }
}

#[test]
#[ignore = "takes seconds; .ci/run runs it"]
fn long_run_early_points_show_the_climb_and_change_nothing_else() {
    let sandbox = Sandbox::new();
    let points = |recipe: &str, interval: u64| {
        let out = format!("{recipe}{interval}");
        sandbox.object(&format!(
            "train --recipe {recipe}.toml --games 16000 --set interval={interval} --out {out}"
        ));
        let curve = sandbox.text(&format!("{out}/curve.csv"));
        Vec::from_iter(curve.lines().filter_map(|row| row.split(',').next()?.parse::<u64>().ok()))
    };
    for recipe in ["online", "batched"] {
        let regular = Vec::from_iter((0..=16000).step_by(400));
        assert_eq!(points(recipe, 400), regular);
        assert_eq!(points(recipe, 0), [&[0, 50, 100, 200], &regular[1..]].concat());
        sandbox.assert_same_run(&format!("{recipe}0"), &format!("{recipe}400"));
    }
}

#[test]
#[ignore = "takes seconds; .ci/run runs it"]
fn long_run_a_changed_setting_that_does_nothing_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("deep.toml", "base = 'classic'\ndepth = 6");
    let small = "--game connect4:4x3 --games 2560";
    for (options, keys) in [
        ("--recipe classic --set depth=6 --set lambda=0.1 --games 9", &["lambda", "depth"][..]),
        ("--recipe deep.toml --games 9", &["depth"]),
        (&format!("{small} --set caution=0.9 --set self_play=3"), &["caution", "self_play"]),
        ("--recipe quick --set caution=0.1 --games 9", &["caution"]),
        (
            "--recipe classic --set exploration_fade=0.5 --set schedule=5 --games 9",
            &["exploration_fade", "schedule"],
        ),
        (&format!("{small} --set depth=2 --set easy=1 --set self_play=3"), &[]),
        ("--set learner=batched --games 2560", &[]),
        ("--recipe online.toml --games 9", &[]),
    ] {
        let mut said = warnings(&sandbox, &format!("train {options}"));
        said.retain(|warning| warning.contains("has no effect"));
        assert_eq!(
            Vec::from_iter(said.iter().map(|w| w.split('`').nth(1).unwrap())),
            keys,
            "{options}"
        );
    }
    let [said] =
        warnings(&sandbox, "compare classic deep.toml --games 9 --seeds 3").try_into().unwrap();
    assert!(said.starts_with("`deep.toml`: `depth` has no effect"), "{said}");

    let said =
        sandbox.run("train --set opponent=perfect").ended(1, "`easy`, `hard` and `self_play`").err;
    assert!(said.contains("`opponent` is not a setting") && !said.contains("did you mean"));
}

#[test]
fn games_that_teach_nothing_are_named_with_the_cause() {
    let sandbox = Sandbox::new();
    for (line, cause) in [
        ("train --recipe batched.toml --games 48", "learnt nothing: a round of 48 games"),
        ("train --recipe batched.toml --games 90", "the last 42 of the 90 games teach nothing"),
        ("train --recipe batched.toml --games 480 --set batch=60000", "a `batch` of 60,000"),
        ("train --recipe classic --games 9 --set learning_rate=0", "`learning_rate` is 0"),
        (
            "compare batched.toml classic --games 40 --seeds 2",
            "`batched.toml`: the network has learnt nothing",
        ),
    ] {
        let said = warnings(&sandbox, line);
        assert!(said.len() == 1 && said[0].contains(cause), "{line}: {said:?}");
    }
    assert_eq!(warnings(&sandbox, "train --recipe batched.toml --games 480"), [""; 0]);
}

#[test]
fn weights_that_stop_being_finite_stop_the_run() {
    let sandbox = Sandbox::new();
    let batched = "batched.toml --set optimiser=sgd --set output=linear";
    for (out, recipe) in [("online", "classic"), ("batched", batched)] {
        let line = format!(
            "train --recipe {recipe} --set learning_rate=1000 --set weight_sigma=1 --games 5000 --out {out}"
        );
        sandbox.run(&line).ended(1, "stopped being finite").ended(1, "`learning_rate` (1000)");
        assert!(!sandbox.path(&format!("{out}/model.safetensors")).exists());
        // The checkpoint is sound, so it leads to the same end.

        sandbox.run(&format!("train --resume {out}")).ended(1, "stopped being finite");
    }
}

#[test]
fn the_manual_names_every_setting() {
    let sandbox = Sandbox::new();
    sandbox.object("train --games 1 --out run");
    let text = sandbox.text("run/recipe.toml");
    let recipe = toml::de::DeTable::parse(&text).unwrap().into_inner();
    let manual = include_str!("../../docs/training.md");
    for key in
        recipe.keys().map(|key| &**key.get_ref()).filter(|key| !["version", "base"].contains(key))
    {
        assert!(manual.contains(&format!("`{key}`")), "{key}");
    }
}
