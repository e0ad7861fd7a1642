//! Usage, and the message and status of each kind of bad input.

use crate::sandbox::{Output, Sandbox};

#[test]
fn every_help_ends_with_examples() {
    let sandbox = Sandbox::new();
    let overview = sandbox.run("--help").succeeded().out;
    let listed =
        overview.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    let commands = Vec::from_iter(
        listed.filter_map(|line| line.split_whitespace().next()).filter(|&name| name != "help"),
    );
    assert!(commands.len() >= 9);
    for command in commands.into_iter().chain([""]) {
        let help = sandbox.run(&format!("{command} --help")).succeeded().out;
        assert!(
            help.lines().last().unwrap().starts_with(&format!("  afterstate {command}")),
            "{help}"
        );
    }
}

#[test]
fn bad_usage_exits_with_2() {
    let sandbox = Sandbox::new();
    for (line, message) in [
        ("", "Usage"),
        ("trian", "train"),
        ("grade", "<PLAYER>"),
        ("train --games 0", "from 1 to"),
        ("train --games 1.5", "whole number"),
        ("train --games 99999999999999", "from 1 to"),
        ("train --games 5 --time 1s", "cannot be used with"),
        ("train --time 10", "a number and a unit"),
        ("train --threads 0", "from 1 to 1024"),
        ("train --resume run --recipe classic", "cannot be used with"),
        ("review games.pdn --player mcts --threshold nan", "from 0 to 2"),
    ] {
        assert_eq!(sandbox.run(line).ended(2, message).out, "");
    }
    assert!(!sandbox.path("runs").exists());
}

#[test]
fn bad_input_exits_with_1_and_names_the_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("empty", "");
    sandbox.write("typo.toml", "\nexploraton = 0.5");
    sandbox.write("bad.txt", "start\nXO");
    std::fs::File::create(sandbox.path("huge")).unwrap().set_len(300 << 20).unwrap();
    for (line, message) in [
        ("moves XXX/X../...", "differ by one at most"),
        ("moves XXX/OOO/...", "both X and O have a line"),
        ("moves 'XXX/OO./O.. x'", "cannot have moved last"),
        ("moves 'X../.../... x'", "O's turn"),
        ("moves XO./.X.", "6 cells"),
        ("moves --game connect4 4444444", "column 4 is full"),
        ("moves --game connect4 43434343", "the game is over"),
        ("moves --game checkers B:W33:B1", "33"),
        ("moves --game conect4 start", "did you mean `connect4`?"),
        ("moves --game mnk:9,9,5 start", "1 to 64"),
        ("solve --game checkers start", "no exact solver"),
        ("grade perfect --game checkers", "no exact solver"),
        ("grade perfekt", "did you mean `perfect`?"),
        ("play connect4", "is a game, not a player"),
        ("train --set base=classic", "name that recipe instead"),
        ("grade material", "only checkers"),
        ("grade hard@depth=2", "does not search"),
        ("grade trained@depth=0", "from 1 to"),
        ("grade trained@deep=3", "@depth=6"),
        ("grade trained --game mnk:4,4,3", "train --game mnk:4,4,3"),
        ("grade .", "holds no run"),
        ("grade empty", "cut off"),
        ("grade huge", "past the limit"),
        ("grade hard --positions missing", "check the path"),
        ("grade hard --positions empty", "no open position"),
        ("grade hard --positions bad.txt", "bad.txt: line 2"),
        ("grade hard --positions huge", "past the limit"),
        ("analyze hard start --picture board.gif", ".png or .svg"),
        ("match easy hard --openings bad.txt", "bad.txt: line 2"),
        ("match easy hard --games 2000000", "2 to 1000000"),
        ("match easy hard --games 1000000 --record missing/games", "cannot write"),
        ("review empty", "no game in it"),
        ("train --recipe clasic", "did you mean `classic`?"),
        (
            "train --recipe typo.toml",
            "typo.toml, line 2: `exploraton` is not a setting; did you mean `exploration`?",
        ),
        ("train --recipe huge", "past the limit"),
        ("train --set dropout", "KEY=VALUE"),
        ("train --set layers=100000", "1 to 4096 units"),
        ("train --recipe classic --game checkers", "set `encoding` to `features`"),
        ("train --out empty/run", "a file is in the way"),
        ("train --resume missing", "holds no run"),
        ("compare classic classic", "would share a folder"),
    ] {
        assert_eq!(sandbox.run(line).ended(1, message).out, "", "{line}");
    }
    assert!(!sandbox.path("runs").exists() && !sandbox.path("missing").exists());
}

#[test]
fn a_model_must_be_whole_and_of_the_game() {
    let sandbox = Sandbox::new();
    sandbox.object("train --recipe classic --games 1 --out run");
    sandbox.write("cut.safetensors", &sandbox.read("run/model.safetensors")[..900]);
    sandbox.run("play cut.safetensors").ended(1, "cut.safetensors: this is not a whole");
    sandbox.run("play run/checkpoint.safetensors").ended(1, "not a model");
    sandbox.run("play run --game connect4").ended(1, "plays tictactoe, not connect4");
}

#[test]
fn nothing_but_a_terminal_gets_colour() {
    let sandbox = Sandbox::new();
    for line in ["grade hard", "match easy hard", "analyze trained start", "moves \u{1b}[31m"] {
        let output = sandbox.run(line);
        let printed = output.out + &output.err;
        assert!(!printed.is_empty() && !printed.contains('\u{1b}'), "{printed}");
    }
}

#[test]
fn vector_instructions_must_be_known_by_name() {
    let sandbox = Sandbox::new();
    let with = |name| {
        Output::from(sandbox.command("solve start").env("AFTERSTATE_SIMD", name).output().unwrap())
    };
    with("sse").ended(1, "AFTERSTATE_SIMD is `sse`; set it to one of plain, neon, avx2, avx512");
    for name in ["", "Plain", "AVX-512 "] {
        with(name).succeeded();
    }
}
