use proptest::prelude::*;

use super::*;
use crate::error::{Error, ErrorKind};
use crate::game::History;
use crate::game::Outcome;
use crate::games::checkers::notation::write_move;
use crate::games::checkers::tests::{any_edits, any_position, damage};
use crate::testing::{outside_data, seeded};

const GOOD: &str = "[Event \"Next\"]\n1. 9-13 *\n";
const TWO_GAMES: &str = r#"[Event "One"]
[Black "A \"B\" C"]
[Result "1-0"]
1. 11-15 22-18 {a trade} 2. 15x22 (2. 9-13? 18x11) 25x18 1-0

[Event "Two"]
[FEN "W:W18,K10:B6,14."]
1. 18x2 0-1
"#;

fn games(text: &str) -> Vec<Replay> {
    read(text).map(|record| record.game.unwrap()).collect()
}

fn line_of(game: &Replay) -> String {
    game.moves.iter().map(|&m| write_move(m)).collect::<Vec<_>>().join(" ")
}

/// The error of a bad record, which must spare a good one after it.
fn error_of(bad: &str) -> Error {
    let records: Vec<_> = read(&format!("{bad}\n{GOOD}")).collect();
    assert_eq!(records.len(), 2, "{bad:.80}");
    assert_eq!(line_of(records[1].game.as_ref().unwrap()), "9-13");
    records[0].game.clone().unwrap_err()
}

impl Record {
    /// The value of the first tag with this name, in any case.
    fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|tag| draft::is_named(&tag.0, name)).map(|tag| tag.1.as_str())
    }
}

#[test]
fn records_carry_their_number_line_tags_and_game() {
    let records: Vec<_> = read(TWO_GAMES).collect();
    assert_eq!(records.len(), 2);
    assert_eq!(records[0].tag("black"), Some("A \"B\" C"));
    let [one, two] = &games(TWO_GAMES)[..] else { panic!("two records") };
    assert_eq!(line_of(one), "11-15 22-18 15x22 25x18");
    assert_eq!((one.start, one.result), (Checkers.start(), Some(Outcome::Won(Side::First))));
    assert_eq!(line_of(two), "18x9x2");
    assert_eq!(two.result, Some(Outcome::Won(Side::Second)));
    assert_eq!(read(" \n% nothing\n{at all}\n").count(), 0);
}

#[test]
fn what_editors_do_changes_nothing() {
    let wide = |c: char| char::from_u32(c as u32 + 0xfee0).filter(|_| c.is_ascii_graphic());
    for edited in [
        TWO_GAMES.chars().map(|c| wide(c).unwrap_or(c)).collect(),
        TWO_GAMES.replace(" \"", " “").replace("\"]", "”]"),
        TWO_GAMES.replace("\"]", "”]"),
        TWO_GAMES.replace(' ', "\u{a0}").replace('-', "–").replace('x', "×"),
        TWO_GAMES.replace("[Event", "\u{feff}[Event") + "\u{1a}",
        TWO_GAMES.replace("[Event", "ï»¿[Event"),
        TWO_GAMES.replace('\n', " \r\n\n\t"),
        TWO_GAMES.replace('\n', " "),
        TWO_GAMES.to_lowercase(),
        TWO_GAMES.to_uppercase(),
    ] {
        assert_eq!(games(&edited), games(TWO_GAMES), "{edited}");
    }
}

#[test]
fn moves_are_found_among_numbers_marks_and_remarks() {
    for text in [
        "11-15 22-18",
        "1.11x15 1...22-18 ½-½",
        "1.\n11- 15!? 1… 22 -\n18(?) $14 *",
        "1. 11-15* ; a remark 9-13\n22-18Whiteresigned. 1-0 (on time)",
        "1. 11-15, (a) (9-13 (9-14 *) {)}) 22-18 {see\n[Event \"x\"]\n} 1/2-1/2 {after}",
    ] {
        assert_eq!(games(text).iter().map(line_of).collect::<Vec<_>>(), ["11-15 22-18"], "{text}");
    }
}

#[test]
fn records_without_a_result_stay_apart() {
    for (text, count) in [
        ("[Event \"a\"] 11-15\n[Event \"b\"] 9-13", 2),
        ("[FEN \"B:W18:B1\"]\n[FEN \"B:W18:B2\"]", 2),
        ("[Event \"a\"]\n[FEN \"B:W18:B1\"]\n[Event \"b\"]\n11-15", 2),
        ("[Event \"a\"]\n[Date \"\"]\n\n[Event \"b\"]\n[Date \"\"]", 2),
        ("[Event \"a\"]\n\n[Date \"\"]\n\n[Event \"b\"]\n\n11-15", 1),
    ] {
        assert_eq!(games(text).len(), count, "{text}");
    }
}

#[test]
fn a_loose_diagram_is_completed() {
    let start = |text| Checkers.write_position(games(text)[0].start);
    assert_eq!(start("[FEN \"?:W18:B1\"] 18-15"), "W:W18:B1");
    assert_eq!(start("[FEN \"B:W2:B9\"]"), "B:WK2:B9");
    assert_eq!(start("[FEN \"W::.\"]"), "W:W:B");
}

#[test]
fn a_bad_record_is_named_and_the_rest_go_on() {
    for (bad, told) in [
        ("1. 11-15\n22-19 *", "record 1, line 2, ply 2, in W:W21,"),
        ("[FEN \"W:WK10:B14,15,22,23\"] 10x10", "10x17x26x19x10 or 10x19x26x17x10"),
        ("[Event \"a\"]\n[FEN \"B:W1-32:B\"] *", "line 2: White has 32 pieces"),
        ("[Event \"a]\n[Date \"\"]\n11-15 *", "line 1: `[Event \"a]` is not a tag"),
        ("11-15\n{open\n22-18", "line 2: the comment is never closed"),
        ("11-15 {a {b} c} *", "`c` is not a move"),
        ("11-15 {a {b} } *", "cannot be nested"),
        ("11-15\n(9-13 *", "line 2: the variation is never closed"),
        ("11-15 ) *", "closes no variation"),
        ("11-15 22-l8 *", "`22-l8` is not a move"),
        ("11-15 22-1B *", "`22-1B` is not a move"),
        ("[GameType \"25,W,8,8,A0,0\"] c3-d4 *", "Russian draughts"),
        ("1. 32-28 19-23 *", "International draughts"),
    ] {
        let message = error_of(bad).to_string();
        assert!(message.contains(told), "{bad}: {message}");
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let nested = |depth| format!("11-15 {}{} *", "(".repeat(depth), ")".repeat(depth));
    assert_eq!(games(&nested(100)).len(), 1);
    for bad in [
        nested(101),
        nested(100_000),
        "1".repeat(1001),
        "1x".repeat(1001) + "1",
        "11-15 ".repeat(200_000),
        format!("[Event \"{}\"]\n[Date \"\"]\n11-15 *", "a".repeat(1_000_000)),
        format!("11-15 {{\n{}\n}} *", "a".repeat(1_000_001)),
    ] {
        let error = error_of(&bad);
        assert_eq!(error.kind(), ErrorKind::Limit, "{error}");
        assert!(error.to_string().len() < 200);
    }
}

#[test]
fn a_record_is_written_by_the_standard() {
    let written = write(&[("Event", "a \"b\"\n\\"), ("result", "?")], &games(TWO_GAMES)[1]);
    let expected = r#"[Event "a \"b\" \\"]
[Result "0-1"]
[GameType "21"]
[SetUp "1"]
[FEN "W:W18,K10:B6,14"]
1... 18x2 *

"#;
    assert_eq!(written, expected);
    assert_eq!(games(&written), games(&written.replace("18x2 *", "18x9x2 0-1")));

    let one_of_two_loops = &games("[FEN \"W:WK10:B14,15,22,23\"] 10x19x26x17x10")[0];
    assert!(write(&[("Event", "")], one_of_two_loops).ends_with("1... 10x19x26x17x10 *\n\n"));
}

#[test]
fn a_fen_command_sets_up_a_position() {
    let read = |text| {
        let describe =
            |game: &Replay| format!("{} {}", Checkers.write_position(game.start), line_of(game));
        Vec::from_iter(games(text).iter().map(describe))
    };
    assert_eq!(read("[Event \"a\"]\n/FEN \"W:W18:B1\"/ 1... 18-15 *"), ["W:W18:B1 18-15"]);
    assert_eq!(read("[FEN \"W:W31\"] 31-27 *"), ["W:W31:B 31-27"]);
    assert_eq!(
        read("/FEN \"B:W18:B1\"/ 1-5 (/FEN \"B:W9:B1\"/ 1-6) 18-15 *"),
        ["B:W18:B1 1-5 18-15"]
    );
    let twice = "/FEN \"B:W18:B1\"/ 1-5 /FEN \"W:W19:B5\"/ 19-15 *";
    assert_eq!(read(twice), ["B:W18:B1 1-5", "W:W19:B5 19-15"]);
    assert!(error_of("/FEN \"B:W18:B1\"\n1-5 *").to_string().contains("never closed"));
}

#[test]
#[ignore = "needs the data in AFTERSTATE_DATA"]
fn with_data_players_files_replay_as_expected_and_write_back() {
    let table = outside_data("checkers/pdn_expected.tsv");
    assert_eq!(table.lines().count(), 15);
    for row in table.lines().skip(1).map(|row| row.split('\t').collect::<Vec<_>>()) {
        let text = outside_data(&format!("checkers/pdn/{}", row[0]));
        let records: Vec<_> = read(&text).collect();
        let count = |is: fn(&&Record) -> bool| records.iter().filter(is).count().to_string();
        let counts = [
            count(|_| true),
            count(|record| record.tag("FEN").is_some()),
            count(|record| !record.game.as_ref().is_ok_and(|game| game.moves.is_empty())),
            count(|record| record.game.is_ok()),
        ];
        assert_eq!(counts, row[1..5], "{}", row[0]);

        let errors = records.iter().filter_map(|record| record.game.as_ref().err());
        for (error, failure) in errors.map(Error::to_string).zip(row[5].split(" | ")) {
            let parts: Vec<_> = failure.splitn(3, ':').collect();
            assert!(error.starts_with(&format!("record {},", parts[0])), "{error}");
            assert!(error.contains(&format!("ply {},", parts[1])), "{error}");
            let mut words = parts[2].split([' ', '(']);
            assert!(error.contains(words.next().unwrap()), "{error}");
            for notation in words.filter(|word| word.contains(['x', '-', ':'])) {
                assert!(error.contains(notation), "{error} lacks {notation}");
            }
        }

        let good = records.iter().filter_map(|r| Some((&r.tags, r.game.clone().ok()?)));
        let written: String = good.clone().map(|(tags, game)| write(tags, &game)).collect();
        assert_eq!(games(&written), good.map(|(_, game)| game).collect::<Vec<_>>());
    }
}

#[test]
#[ignore = "needs the data in AFTERSTATE_DATA"]
fn with_data_the_standards_examples_parse_and_name_their_variant() {
    const TEN: &str = "International draughts";
    for (name, told) in [
        ("alphanumeric", &["Russian"][..]),
        ("fen", &["replays", "replays", TEN]),
        ("gameterminator", &[TEN]),
        ("linecomment", &[TEN]),
        ("movestrength", &[TEN]),
        ("nested_comment", &["cannot be nested"]),
        ("string", &[TEN]),
        ("unicode", &[TEN]),
        ("variation", &[TEN]),
        ("wk2003", &[TEN; 23]),
    ] {
        let text = outside_data(&format!("checkers/pdn-standard/{name}.pdn"));
        assert_eq!(read(&text).count(), told.len(), "{name}");
        assert!(drafts(&text).all(|draft| draft.fault.is_some() == (name == "nested_comment")));
        for (record, told) in read(&text).zip(told) {
            let message = record.game.map_or_else(|error| error.to_string(), |_| "replays".into());
            assert!(message.contains(told), "{name}: {message}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn what_is_written_reads_back(
        start in prop_oneof![Just(Checkers.start()), any_position()],
        choices in prop::collection::vec(any::<u64>(), 0..60),
        event in r#"["\\\[\]{}“” a]{0,8}|[\PC&&[^\p{Zl}\p{Zp}]]{0,8}"#,
    ) {
        let mut history = History::new(start);
        for bits in choices {
            if history.outcome(&Checkers).is_none() {
                history.play(&Checkers, Checkers.random_move(history.position(), bits));
            }
        }
        let game = Replay { start, moves: history.moves().into(), result: history.outcome(&Checkers) };
        let text = write(&[("Event", &event)], &game).repeat(2);
        prop_assert_eq!(games(&text), [game.clone(), game]);
        prop_assert!(read(&text).all(|record| record.tag("Event") == Some(&event)));
    }

    #[test]
    fn damage_gives_a_located_error_or_a_game(edits in any_edits()) {
        let text = damage(TWO_GAMES, &edits);
        for (number, record) in (1..).zip(read(&text)) {
            match record.game {
                Ok(game) => prop_assert_eq!(games(&write(&record.tags, &game)), [game]),
                Err(error) => {
                    let place = format!("record {}, line ", number);
                    prop_assert!(error.to_string().starts_with(&place));
                }
            }
        }
    }
}
