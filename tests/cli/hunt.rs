//! `grade --hunt`, and what else looks past a game that can be walked.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, list};

/// Plays a line against the player, which must make its half of the moves, and gives the ending.
fn play_out(sandbox: &Sandbox, player: &str, line: &Value, is_first: bool) -> String {
    let moves = Vec::from_iter(list(line).iter().map(|it| it.as_str().unwrap()));
    let half = |first| Vec::from_iter(moves.iter().copied().skip(first).step_by(2));
    let command = format!("play {player} --first {}", if is_first { "program" } else { "you" });
    let said = sandbox.feed(&command, half(usize::from(is_first)).join("\n")).succeeded().out;
    let its = said.split("It plays ").skip(1).map(|rest| rest.split_once('.').unwrap().0);
    assert_eq!(Vec::from_iter(its), half(usize::from(!is_first)));
    said.lines().last().unwrap().into()
}

#[test]
#[ignore = "takes seconds; .ci/run runs it"]
fn long_run_a_line_that_is_found_beats_the_player_in_a_real_game() {
    let sandbox = Sandbox::new();
    sandbox.write("one.txt", "4455");
    for player in ["trained@level=3 --game connect4", "trained@nodes=300 --game connect4"] {
        let grade = sandbox.object(&format!("grade {player} --positions one.txt --hunt 5m"));
        assert_eq!((&grade["unbeatable"], &grade["losing_seat"]), (&json!(false), &json!("first")));
        assert_ne!(play_out(&sandbox, player, &grade["losing_line"], true), "You lose.");
    }
}

#[test]
#[ignore = "takes seconds; .ci/run runs it"]
fn long_run_without_the_games_value_takes_a_line_in_each_seat() {
    let (sandbox, player) = (Sandbox::new(), "mcts@nodes=1 --game mnk:8,8,5");
    sandbox.write(
        "one.txt",
        format!("XXXX..../OOO....O/{} x 1 W{}", ["........"; 6].join("/"), "L".repeat(55)),
    );
    let grade = sandbox.object(&format!("grade {player} --positions one.txt --hunt 8s"));
    assert_eq!((&grade["unbeatable"], &grade["value"]), (&json!(false), &Value::Null));
    let [lost, other] =
        [&grade["losing_line"], &grade["hunt"]["other_line"]].map(|line| list(line).len() % 2);
    assert_ne!(lost, other, "a different side makes the last move");
}

#[test]
#[ignore = "takes seconds; .ci/run runs it"]
fn long_run_a_hunt_that_finds_nothing_claims_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("one.txt", "3322");
    let line = "grade perfect --game connect4:5x5 --positions one.txt --hunt 1s --threads 1";
    let grade = sandbox.object(line);
    assert!(
        grade["unbeatable"].is_null()
            && grade["losing_line"].is_null()
            && grade["hunt"]["games"].is_u64()
    );
    assert!(sandbox.run(line).succeeded().out.contains("That is no proof"));
}

#[test]
fn connect_fours_first_moves_have_their_published_values() {
    // Allen and Allis, 1988: the centre wins, its neighbours draw, and the rest lose.
    let sandbox = Sandbox::new();
    let scores = sandbox.object("analyze perfect --game connect4 start")["moves"].clone();
    let scores = Vec::from_iter(list(&scores).iter().map(|it| it["score"].as_f64().unwrap()));
    assert_eq!(scores, [-1.0, -1.0, 0.0, 1.0, 0.0, -1.0, -1.0]);
    // Pascal Pons's solver gives these scores.
    let solved = sandbox.objects("solve --game connect4 start 1 2 3 4 5 6 7");
    assert_eq!(
        Vec::from_iter(solved.iter().map(|it| it["score"].as_i64().unwrap())),
        [1, 2, 1, 0, -1, 0, 1, 2]
    );
    assert!(solved[0]["best"] == "4" && solved.iter().all(|it| it["nodes"].as_u64() < Some(1000)));
}

#[test]
fn review_marks_the_moves_that_the_solver_reached() {
    // X has three in a row with both ends open, and plays elsewhere. Then O completes a column.
    let sandbox = Sandbox::new();
    sandbox.write("game.txt", "41516181");
    let review =
        sandbox.object("review game.txt --game connect4:8x7 --player perfect --time-limit 20ms");
    assert!(list(&review["unjudged"]).contains(&json!(1)), "{review}");
    assert_eq!(list(&review["blunders"]).last().unwrap()["move"], "8", "{review}");
}

#[test]
fn an_annotated_game_reads_back_as_the_same_game() {
    let sandbox = Sandbox::new();
    sandbox.write("in.pdn", "[Black \"Ann\"]\n[FEN \"B:W19:B10\"]\n1. 10-15 19x10 0-1\n");
    let reviewed = sandbox.object("review in.pdn --player material@depth=3 --out out.pdn");
    assert_eq!(
        (&reviewed["blunders"][0]["depth"], &reviewed["blunders"][0]["line"][0]),
        (&json!(3), &json!("10-14"))
    );
    let text = sandbox.text("out.pdn").replace('\n', " ");
    for part in [
        "[Black \"Ann\"]",
        "[Result \"0-1\"]",
        "1. 10-15? {-1.00; 10-14 scores",
        "( 1. 10-14 ",
        ") 1... 19x10 {+1.00}",
    ] {
        assert!(text.contains(part), "{part} in {text}");
    }
    assert_eq!(sandbox.object("review out.pdn"), sandbox.object("review in.pdn"));
    sandbox.run("review in.pdn --out ./in.pdn").ended(1, "name another file");
}

#[test]
fn threads_go_before_or_after_a_search() {
    let sandbox = Sandbox::new();
    for search in
        ["nodes=2,000,threads=2", "nodes=2000@threads=2", "threads=2,nodes=2000", "threads=2"]
    {
        let analysis = sandbox.object(&format!("analyze trained@{search} --game connect4 4455"));
        assert!(
            analysis["line"][0] == analysis["best"] && list(&analysis["line"]).len() == 3,
            "{analysis}"
        );
    }
    sandbox.run("analyze trained@threads=0 start").ended(1, "`threads` must be from 1 to 256");
    sandbox.run("analyze trained@level=2,threads=2 start").ended(1, "does not search");
    sandbox.run("analyze mcts@threads=2 start").ended(1, "one thread");
}
