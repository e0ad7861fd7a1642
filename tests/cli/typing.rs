//! Input as people type, paste and save it.

mod rows;

use afterstate::Arena;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use crate::sandbox::{Sandbox, column};

const BOARD: &str = "XO./.X./..O x";

#[test]
fn a_board_reads_the_same_however_it_is_written() {
    let sandbox = Sandbox::new();
    let forms = [
        "xo./.x./..o",
        "X0_/_X_/__0 X",
        "xo-|-x-|--o",
        "x,o,b,b,x,b,b,b,o",
        "X O . . X . . . O",
        "ＸＯ。／。Ｘ。／。。Ｏ　ｘ",
        "1 0 2 2 1 2 2 2 0",
        "102212220",
        "[[1,0,2],[2,1,2],[2,2,0]]",
        "【1，0，2，2，1，2，2，2，0】",
        "[[1 0 2]\n [2 1 2]\n [2 2 0]]",
        "[[1. 0. 2.]\n [2. 1. 2.]\n [2. 2. 0.]]",
        "array([[1, 0, 2],\n       [2, 1, 2],\n       [2, 2, 0]], dtype=int8)",
        "tensor([[1, 0, 2],\n        [2, 1, 2],\n        [2, 2, 0]])",
        "[\n  [1, 0, 2],\n  [2, 1, 2],\n  [2, 2, 0],\n]",
        "[\n1,\n0,\n2,\n2,\n1,\n2,\n2,\n2,\n0\n]",
        "[['X' 'O' ' ']\n [' ' 'X' ' ']\n [' ' ' ' 'O']]",
        "['X' 'O' '.' '.' 'X' '.' '.' '.' 'O']",
        "[['X', 'O', None], ['', 'X', ''], [None, None, 'O']]",
    ];
    let answers = sandbox.feed("moves --json", forms.join("\n\n")).succeeded().objects();
    assert_eq!(column(&answers, "position"), json!(vec![BOARD; forms.len()]));

    for unquoted in [BOARD, "1 0 2 2 1 2 2 2 0"] {
        assert_eq!(sandbox.object(&format!("moves {unquoted}"))["position"], BOARD);
    }
    let dashed = sandbox.objects("moves -X-/---/--- --O/---/---");
    assert_eq!(column(&dashed, "position"), json!([".X./.../... o", "..O/.../... x"]));
}

#[test]
fn files_and_standard_input_read_as_windows_saves_them() {
    let sandbox = Sandbox::new();
    let saved = |text: &str| {
        let text = format!("\u{feff}{}\r\n\r\n", text.replace('\n', "\r\n\r\n"));
        [text.encode_utf16().flat_map(u16::to_le_bytes).collect(), text.into_bytes()]
    };
    for (line, text) in [
        ("moves --json", "start\nX../.../..."),
        ("grade hard --json --positions file", "start\nX../.../..."),
        ("match hard easy --json --game connect4 --openings file", "44\n4 5"),
        ("review --json file", "[Event \"é\"]\n1. 11-15 23-19 *"),
    ] {
        sandbox.write("file", text);
        let clean = sandbox.feed(line, text).succeeded().out;
        for bytes in saved(text) {
            sandbox.write("file", &bytes);
            assert_eq!(sandbox.feed(line, bytes).succeeded().out, clean, "{line}");
        }
    }
}

proptest! {
    #![proptest_config(Config { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_position_is_refused_or_reads_back(
        (game, whole) in prop::sample::select(&[
            ("tictactoe", BOARD),
            ("tictactoe", "array([[1., 0., 2.], [2., 1., 2.], [2., 2., 0.]], dtype=float32)"),
            ("mnk:4,2,3", "['X', 'O', '', ' ', None, '.', 'X', '.']"),
            ("connect4", "44444433333355"),
            ("checkers", "B:W18,24,K10:B12-16,K22"),
        ][..]),
        place: prop::sample::Index,
        lost in 0..3usize,
        added in r#"[-xoXOKWB0-9.,:/\[\]'" ]{0,2}|\PC"#,
    ) {
        let (arena, at) = (Arena::new(game).unwrap(), place.index(whole.len()));
        let text = format!("{}{added}{}", &whole[..at], &whole[whole.len().min(at + lost)..]);
        if let Ok(board) = arena.board(&text) {
            prop_assert_eq!(arena.board(&board.position()).unwrap().position(), board.position());
            prop_assert_eq!(board.moves().is_empty(), board.outcome().is_some());
        }
    }
}

#[test]
fn a_board_may_begin_with_any_sign_for_an_empty_cell() {
    let sandbox = Sandbox::new();
    for sign in "._-*?#be".chars() {
        let board = format!("{sign}../.X./...");
        assert_eq!(sandbox.object(&format!("moves {board}"))["position"], ".../.X./... o");
        assert_eq!(sandbox.feed("moves --json", board).objects()[0]["position"], ".../.X./... o");
    }
}
