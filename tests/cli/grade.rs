//! `grade`.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, column, list, number, outside};

#[test]
fn a_small_game_is_walked_whole() {
    let sandbox = Sandbox::new();
    for player in ["perfect", "trained"] {
        let grade = sandbox.object(&format!("grade {player}"));
        let found = json!([
            grade["positions"],
            grade["mistakes"],
            grade["unbeatable"],
            grade["losing_line"]
        ]);
        assert_eq!(found, json!([4520, 0, true, null]));
    }
    let against = &sandbox.object("grade hard")["against"];
    for (odds, exact) in [
        (&against["easy"]["first"]["win"], 839.0 / 864.0),
        (&against["easy"]["second"]["draw"], 107.0 / 756.0),
        (&against["hard"]["first"]["loss"], 115.0 / 432.0),
    ] {
        assert!((number(odds) - exact).abs() < 1e-12);
    }
    for game in ["mnk:3,3,2", "mnk:1,1,1", "connect4:4x3"] {
        assert_eq!(sandbox.object(&format!("grade perfect --game {game}"))["unbeatable"], true);
    }
}

#[test]
fn a_losing_line_beats_the_player_and_the_worst_mistakes_are_real() {
    let sandbox = Sandbox::new();
    let grade = &sandbox.object("train --recipe classic --games 1 --out weak")["grade"];
    assert_eq!(grade["unbeatable"], false);
    let (first, skipped) =
        if grade["losing_seat"] == "first" { ("program", 1) } else { ("you", 0) };
    let ours = list(&grade["losing_line"]).iter().skip(skipped).step_by(2);
    let typed: String = ours.map(|played| format!("{played}\n")).collect();
    assert!(
        sandbox
            .feed(&format!("play weak --first {first}"), typed)
            .succeeded()
            .out
            .contains("You win!")
    );

    let worst = &grade["worst"][0];
    let analyze = |player| {
        sandbox.object(&format!("analyze {player} '{}'", worst["position"].as_str().unwrap()))
    };
    assert_eq!(
        json!([worst["from"], worst["to"], worst["played"]]),
        json!(["win", "loss", analyze("weak")["best"]])
    );
    let truth = analyze("perfect");
    assert_eq!(
        column(list(&truth["moves"]).iter().filter(|scored| scored["score"] == 1.0), "move"),
        worst["right"]
    );
    let drawn = sandbox.run("grade weak").succeeded().out;
    assert!(drawn.contains("a win became a loss") && drawn.contains("It can be beaten"), "{drawn}");
}

#[test]
fn a_larger_game_is_sampled() {
    let sandbox = Sandbox::new();
    let sampled = sandbox.object("grade hard --game connect4:5x5 --hunt 0");
    let share = number(&sampled["mistakes"]) / number(&sampled["positions"]);
    assert!(number(&sampled["interval"][0]) < share && share < number(&sampled["interval"][1]));
    assert_eq!(sampled["unbeatable"], Value::Null);
}

#[test]
fn a_positions_file_may_leave_out_scores_and_outcomes() {
    let sandbox = Sandbox::new();
    let count = |options: &str, text: &str| {
        sandbox.write("positions", text);
        let grade = sandbox.object(&format!("grade {options} --positions positions"));
        json!([grade["positions"], grade["mistakes"]])
    };
    assert_eq!(
        count("easy", "start\nX../.../... o 0\n1 2 2 2 2 2 2 2 2\n122222222,0,LLLDLLLL"),
        json!([4, 3])
    );
    assert_eq!(count("perfect --game connect4:4x4", "1122\n1122 0\n1 1 2 2"), json!([3, 0]));
    // Outcomes are believed, so a game with no solver can be graded.
    assert_eq!(count("easy --game checkers", "B:W32:B1,2 WWWW\nB:W32:B1,2 1 WWWL"), json!([2, 1]));
    sandbox.write("positions", "start 0 DD");
    sandbox.run("grade easy --positions positions").ended(1, "2 outcomes, but the position has 9");
}

#[test]
#[ignore = "needs the data in AFTERSTATE_DATA"]
fn with_data_pascal_pons_files_are_read_and_solved_alike() {
    let folder = outside("connect4");
    let sandbox = Sandbox::new();
    for set in ["L3_R1", "L2_R1", "L2_R2", "L1_R1", "L1_R2", "L1_R3"] {
        let text = std::fs::read_to_string(folder.join(format!("{set}.txt"))).unwrap();
        sandbox.write(set, &text);
        let has_choice = |line: &&str| {
            ['W', 'D', 'L'].iter().filter(|&&letter| line.contains(letter)).count() > 1
        };
        let grade = sandbox.object(&format!("grade easy --game connect4 --positions {set}"));
        assert_eq!(
            json!([grade["positions"], grade["mistakes"]]),
            json!([1000, text.lines().filter(has_choice).count()])
        );
    }
    let endgames = sandbox.text("L3_R1");
    let field = |index| endgames.lines().map(move |line| line.split(' ').nth(index).unwrap());
    sandbox.write("bare", field(0).collect::<Vec<_>>().join("\n"));
    let grade = |file| sandbox.object(&format!("grade hard --game connect4 --positions {file}"));
    assert_eq!(grade("bare"), grade("L3_R1"));
    assert_eq!(sandbox.object("grade perfect --game connect4 --positions L3_R1")["mistakes"], 0);
    let solved =
        sandbox.feed("solve --game connect4 --json", sandbox.read("bare")).succeeded().objects();
    assert!(solved.iter().map(|solution| solution["score"].to_string()).eq(field(1)));
}

#[test]
fn a_result_says_what_would_make_it_look_wrong() {
    let sandbox = Sandbox::new();
    let said = |line| sandbox.run(line).succeeded().out;
    assert!(said("grade perfect --game mnk:3,3,2").contains("moves second loses this game"));
    assert!(!said("grade perfect").contains("loses this game"));
    assert!(said("match perfect perfect").contains("opened from 1 random ply"));
    assert!(said("match perfect perfect --random-plies 0").contains("opened from the start"));
    let ballots = sandbox.object("match easy easy --game checkers --games 4");
    assert_eq!(ballots["openings"], "2 of the 144 three-move ballots");
}
