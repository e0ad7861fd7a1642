//! `train` and its run folder.

use serde_json::json;

use crate::sandbox::{Sandbox, number};

#[test]
fn a_run_records_charts_and_grades() {
    let sandbox = Sandbox::new();
    let run = sandbox.object("train --recipe classic --games 2,000 --seed 5");
    let folder = run["run"].as_str().unwrap();
    assert!(folder.starts_with("runs") && run["games"] == 2000 && number(&run["seconds"]) > 0.0);
    assert_eq!(run["grade"], sandbox.object(&format!("grade '{folder}'")));
    assert!(sandbox.text(&format!("{folder}/recipe.toml")).contains("\nseed = 5\n"));
    assert!(sandbox.read(&format!("{folder}/curve.png")).starts_with(b"\x89PNG"));
    assert!(sandbox.size(&format!("{folder}/events.out.tfevents.0.afterstate")) > 0);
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
    for (game, moves) in [("mnk:4,3,3", 12), ("connect4:4x3", 4), ("checkers", 7)] {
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
        sandbox.run("train --resume run").ended(1, message);
        sandbox.write(file, whole);
    }
    assert_eq!(sandbox.object("train --resume run")["games"], 100);
    sandbox
        .write("run/checkpoint.safetensors", &sandbox.read("run/checkpoint.safetensors")[..1000]);
    sandbox.run("train --resume run").ended(1, "checkpoint.safetensors: this is not a whole");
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
    let recipe: toml::Table = sandbox.text("run/recipe.toml").parse().unwrap();
    let manual = include_str!("../../docs/manual.md");
    for key in recipe.keys().filter(|key| !["version", "base"].contains(&key.as_str())) {
        assert!(manual.contains(&format!("`{key}`")), "{key}");
    }
}
