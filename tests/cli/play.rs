//! `play`.

use serde_json::json;

use crate::sandbox::{Sandbox, column};

#[test]
fn a_bad_move_is_asked_for_again() {
    let typed = "undo\n（１，１）\n1 1\n3,0\n\nfoo\nMOVES\nhint\nquit\n0,0\n";
    let said = Sandbox::new().feed("play perfect --first you", typed).succeeded().out;
    let mut rest = &said[..];
    for expected in [
        "You are X",
        "no move to undo",
        "[X]",
        "It plays",
        "taken by X",
        "off the board",
        "`foo` is not a move",
        "0,1",
        "Hint: ",
    ] {
        rest = rest.split_once(expected).unwrap_or_else(|| panic!("no `{expected}` in {said}")).1;
    }
    assert_eq!((said.matches("Your move").count(), said.matches("Sorry").count()), (9, 4));
}

#[test]
fn undo_takes_back_a_move_each_in_every_game() {
    let sandbox = Sandbox::new();
    for (game, player, played) in [
        ("tictactoe", "trained", "0,2"),
        ("mnk:5,4,4", "hard", "3,4"),
        ("connect4", "trained --level 1", "7"),
        ("checkers", "material@depth=2", "11-15"),
    ] {
        let line = format!("play {player} --game {game} --first you --json");
        let events = sandbox.feed(&line, format!("{played}\nundo\n")).succeeded().objects();
        let shown = Vec::from_iter(events.iter().filter_map(|event| event.get("position")));
        assert!(shown.len() == 4 && shown[0] == shown[3] && shown[0] != shown[2], "{shown:?}");
    }
}

#[test]
fn a_game_ends_with_its_result() {
    let sandbox = Sandbox::new();
    for (options, typed, ending) in [
        ("--first you --from XX./OO./...", "0,2\n1,2", "You win!\n"),
        ("--first program --from XX./OO./...", "", "You lose.\n"),
        ("--first you --from XOX/XOO/OX.", "22", "It is a draw.\n"),
        ("--first you --game connect4 --from 434343", "4", "You win!\n"),
        ("--first you --game checkers --from B:W18:B14", "14x23", "You win!\n"),
    ] {
        let output = sandbox.feed(&format!("play hard {options}"), typed).succeeded();
        assert!(output.out.ends_with(ending) && output.err.is_empty(), "{}", output.out);
    }
}

#[test]
fn the_seed_decides_the_toss() {
    let sandbox = Sandbox::new();
    let sides = || {
        column(
            &Vec::from_iter(
                (0..8).map(|seed| sandbox.objects(&format!("play --seed {seed}")).remove(0)),
            ),
            "you",
        )
    };
    let tossed = sides();
    assert_eq!(tossed, sides());
    assert!(["X", "O"].iter().all(|side| tossed.as_array().unwrap().contains(&json!(side))));
}

#[test]
fn a_saved_game_goes_on_where_it_stood() {
    for (game, first, second) in [("connect4", "4", "1"), ("checkers", "9-13", "5-9")] {
        let sandbox = Sandbox::new();
        let positions = |line: &str, typed: &str| {
            let events = sandbox.feed(&format!("{line} --json"), typed).succeeded().objects();
            assert_eq!(events[0]["opponent"], "trained@depth=2");
            Vec::from_iter(events.iter().filter_map(|event| event.get("position").cloned()))
        };
        let play = format!("play trained@depth=2 --game {game} --first you");
        let whole = positions(&play, &format!("{first}\n{second}"));
        assert_eq!(positions(&play, &format!("{first}\nsave my game")), whole[..3]);
        assert_eq!(positions("play --resume 'my game'", second), whole[2..]);
        assert_eq!(sandbox.object("review 'my game'")["final"], whole[4]);
        sandbox.run(&format!("{play} --save 'my game'")).ended(1, "exists already");
    }
}

#[test]
fn a_saved_game_starts_no_program() {
    let sandbox = Sandbox::new();
    sandbox.write("game.pdn", "[Black \"you\"]\n[White \"exec:bot\"]\n1. 11-15 *");
    sandbox.run("play --resume game.pdn").ended(1, "no file starts a program");
    assert!(sandbox.run("play hard --resume game.pdn").succeeded().out.contains("You are Black"));
}

#[test]
fn a_saved_game_that_was_edited_is_read_or_its_fault_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("game.pdn", "[Black \"You\"]\n[White \"hard\"]\n1. 11-15 *");
    let seating = &sandbox.run("play --resume game.pdn --json").succeeded().objects()[0];
    assert_eq!(seating, &json!({ "you": "Black", "opponent": "hard" }));
    sandbox.write("two.pdn", "1. 11-15 *\n1. 9-13 *");
    sandbox.run("play --resume two.pdn").ended(1, "several games");
    sandbox.write("bad.pdn", "1. 11-20 *\n1. 9-13 *");
    sandbox.run("play --resume bad.pdn").ended(1, "11-20");
}
