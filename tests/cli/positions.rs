//! `moves`, `analyze` and `solve`.

use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, column, list, number};

const GAMES: [&str; 5] = ["tictactoe", "mnk:5,4,4", "connect4", "connect4:5x4", "checkers"];

#[test]
fn moves_gives_each_afterstate() {
    let sandbox = Sandbox::new();
    let moves = json!([
        { "move": "1,2", "after": "XOX/OXO/OX. x", "board": [1, 0, 1, 0, 1, 0, 0, 1, 2] },
        { "move": "2,2", "after": "XOX/OX./OXO x", "board": [1, 0, 1, 0, 1, 2, 0, 1, 0] },
    ]);
    let expected = json!({ "position": "XOX/OX./OX. o", "status": "open", "moves": moves });
    assert_eq!(sandbox.object("moves XOX/OX./OX."), expected);
    let statuses = column(&sandbox.objects("moves XXX/OO./... XOX/XOO/OXX"), "status");
    assert_eq!(statuses, json!(["won", "drawn"]));
    assert_eq!(
        sandbox.object("moves --game connect4 4453")["moves"][6],
        json!({ "move": "7", "after": "44537" })
    );
}

#[test]
fn every_afterstate_reads_back_in_every_game() {
    let sandbox = Sandbox::new();
    for (game, count) in GAMES.into_iter().zip([9, 20, 7, 5, 7]) {
        let afterstates =
            column(list(&sandbox.object(&format!("moves --game {game} start"))["moves"]), "after");
        let lines: String = list(&afterstates).iter().map(|after| format!("{after}\n")).collect();
        let answers =
            sandbox.feed(&format!("moves --json --game {game}"), lines).succeeded().objects();
        assert_eq!((answers.len(), column(&answers, "position")), (count, afterstates));
    }
}

#[test]
fn perft_gives_the_known_counts() {
    let sandbox = Sandbox::new();
    for (game, plies, nodes) in [
        ("tictactoe", 0, 1),
        ("tictactoe", 9, 127_872),
        ("connect4", 7, 823_536),
        ("checkers", 8, 845_931),
    ] {
        assert_eq!(
            sandbox.object(&format!("moves --game {game} --perft {plies} start"))["nodes"],
            nodes
        );
    }
}

#[test]
fn the_cases_that_trip_other_programs() {
    let sandbox = Sandbox::new();
    for (game, position) in [
        ("connect4", "4343434"),
        ("connect4:4x4", "3121134342412324"),
        ("tictactoe", "XOX/OXO/OXX o"),
        ("checkers", "W:W29:B22,25"),
        ("checkers", "B:W18:B"),
    ] {
        let answer = sandbox.object(&format!("moves --game {game} '{position}'"));
        assert_eq!(answer, json!({ "position": position, "status": "won", "moves": [] }));
    }
    let moves = |fen| {
        column(list(&sandbox.object(&format!("moves --game checkers {fen}"))["moves"]), "move")
    };
    assert_eq!(moves("B:W11,12,13,19,22,27,28,30:B2,3,6,7,10"), json!(["7x16x23x32"]));
    assert_eq!(moves("W:WK10:B14,15,22,23"), json!(["10x17x26x19x10", "10x19x26x17x10"]));

    let answer = |fen, typed| {
        sandbox
            .feed(&format!("play easy --game checkers --first you --from {fen}"), typed)
            .succeeded()
            .out
    };
    assert!(answer("B:W11,12,13,19,22,27,28,30:B2,3,6,7,10", "7x16").contains("7x16x23x32"));
    let both = answer("W:WK10:B14,15,22,23", "10x10");
    assert!(both.contains("10x17x26x19x10") && both.contains("10x19x26x17x10"), "{both}");

    sandbox.write("kings.txt", "B:WK32:BK1");
    assert!(
        sandbox.object("analyze --game checkers material@depth=12 B:WK32:BK1")["best"].is_string()
    );
    let kings = sandbox
        .object("match --game checkers material@nodes=2000 material@depth=6 --openings kings.txt");
    assert_eq!(kings["draws"], 2);
}

#[test]
fn analyze_takes_the_first_highest_score() {
    let sandbox = Sandbox::new();
    for game in ["tictactoe", "connect4", "checkers"] {
        let legal = sandbox.object(&format!("moves --game {game} start"));
        for player in ["trained", "trained@depth=3"] {
            let analysis = sandbox.object(&format!("analyze {player} --game {game} start"));
            let moves = list(&analysis["moves"]);
            assert_eq!(column(moves, "move"), column(list(&legal["moves"]), "move"));
            assert_eq!(analysis["position"], legal["position"]);
            assert!(number(&analysis["nodes"]) >= moves.len() as f64);
            let top = moves.iter().map(|scored| number(&scored["score"])).fold(f64::MIN, f64::max);
            let mut best =
                moves.iter().filter(|scored| scored["score"] == top).map(|scored| &scored["move"]);
            match player {
                "trained" => assert_eq!(best.next(), Some(&analysis["best"])),
                _ => assert!(best.any(|best| *best == analysis["best"])),
            }
        }
    }
}

#[test]
fn easy_and_hard_give_probabilities_and_perfect_gives_values() {
    let sandbox = Sandbox::new();
    let opinions = |line, field| column(list(&sandbox.object(line)["moves"]), field);
    assert_eq!(opinions("analyze easy XX./OO./...", "probability"), json!([0.2; 5].to_vec()));
    assert_eq!(
        opinions("analyze hard XX./OO./...", "probability"),
        json!([1.0, 0.0, 0.0, 0.0, 0.0])
    );
    assert_eq!(
        opinions("analyze perfect XX./OO./...", "score"),
        json!([1.0, 0.0, -1.0, -1.0, -1.0])
    );
    assert_eq!(sandbox.object("analyze hard --game connect4 43434")["best"], "4");
    assert_eq!(sandbox.object("analyze hard XXX/OO./...")["best"], Value::Null);
    for game in GAMES {
        let analysis = sandbox.object(&format!("analyze hard --game {game} start"));
        let total: f64 =
            list(&analysis["moves"]).iter().map(|scored| number(&scored["probability"])).sum();
        assert!((total - 1.0).abs() < 1e-9);
    }
}

#[test]
fn a_budget_of_nodes_is_never_exceeded() {
    let sandbox = Sandbox::new();
    let fens = "start W:WK10:B14,15,22,23 B:WK32:BK1 B:W11,12,13,19,22,27,28,30:B2,3,6,7,10";
    for (player, game, positions) in [
        ("trained", "tictactoe", "start XX./OO./..."),
        ("trained", "connect4", "start 4453 43434"),
        ("mcts", "connect4", "start 43434"),
        ("trained", "checkers", fens),
        ("material", "checkers", fens),
    ] {
        for budget in [1, 2, 7, 64, 1000] {
            for analysis in sandbox
                .objects(&format!("analyze {player}@nodes={budget} --game {game} {positions}"))
            {
                assert!(number(&analysis["nodes"]) <= f64::from(budget), "{player}: {analysis}");
                assert!(
                    list(&analysis["moves"])
                        .iter()
                        .any(|scored| scored["move"] == analysis["best"])
                );
            }
        }
    }
    assert_eq!(sandbox.object("analyze trained@time=5ms --game connect4 434343")["best"], "4");
}

#[test]
fn analyze_draws_a_picture_of_every_game() {
    let sandbox = Sandbox::new();
    for game in GAMES {
        let analysis =
            sandbox.object(&format!("analyze easy --game {game} start --picture board.svg"));
        assert_eq!(
            sandbox.text("board.svg").matches("%</text>").count(),
            list(&analysis["moves"]).len()
        );
    }
    sandbox.object("analyze trained start --picture board.PNG");
    assert!(sandbox.read("board.PNG").starts_with(b"\x89PNG"));
}

#[test]
fn solve_gives_the_value_for_the_side_to_move() {
    let sandbox = Sandbox::new();
    let solved = sandbox.objects("solve start XO./.../... XXX/OO./... X../.../...");
    assert_eq!(column(&solved, "outcome"), json!(["draw", "win", "loss", "draw"]));
    assert_eq!([&solved[2]["best"], &solved[3]["best"]], [&Value::Null, &json!("1,1")]);
    assert!(number(&solved[0]["nodes"]) > 0.0);
    assert_eq!(sandbox.object("solve --game mnk:4,3,3 start")["outcome"], "win");
    assert_eq!(sandbox.object("solve --game connect4:4x4 start")["outcome"], "draw");
    // A win with the fourth stone scores 22 - 4.
    assert_eq!(
        column(&sandbox.objects("solve --game connect4 434343 4455 44553"), "score"),
        json!([18, 18, -18])
    );
    sandbox
        .run("solve --game mnk:8,8,5 --time-limit 20ms start")
        .ended(1, "did not finish in 20ms");
}

#[test]
fn each_line_is_answered_before_the_next_is_read() {
    let sandbox = Sandbox::new();
    let long = "x".repeat(66_000);
    for command in ["moves", "analyze trained", "solve"] {
        let mut running = sandbox.spawn(&format!("{command} --json"));
        let mut input = running.child().stdin.take().unwrap();
        let mut answers = BufReader::new(running.child().stdout.take().unwrap()).lines();
        for (line, field) in [
            ("start", "position"),
            ("XXX/XXX/...", "error"),
            ("[[1,0,2],[2,1,2]", "error"),
            (&long, "error"),
            ("#X#/###/###", "position"),
        ] {
            writeln!(input, "{line}").unwrap();
            let answer: Value = serde_json::from_str(&answers.next().unwrap().unwrap()).unwrap();
            assert!(answer[field].is_string(), "{answer}");
        }
        drop(input);
        running.finish().ended(1, "line 2");
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::new();
    for line in [
        "moves start",
        "solve --json start",
        "grade hard",
        "play",
        "match easy hard",
        "completions bash",
        "--help",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox.command(line).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]), "{line}");
    }
}
