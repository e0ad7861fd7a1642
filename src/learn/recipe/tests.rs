use std::fs;
use std::path::Path;
use std::time::Duration;

use proptest::prelude::*;

use super::*;
use crate::error::Result;
use crate::games::Mnk;
use crate::model::Encoding;
use crate::net::{Optimiser, Output};
use crate::testing::{damaged, seeded};

const DEFAULT: &str = include_str!("../../../recipes/tictactoe.toml");

fn read(text: &str) -> Result<Recipe> {
    Source::from_text(text, "mine.toml", Path::new(""))?.resolve(
        "tictactoe",
        &[DEFAULT.into()],
        Yours::default(),
    )
}

fn classic_with(settings: &str) -> Recipe {
    read(&format!("base = \"classic\"\n{settings}")).unwrap()
}

fn keys() -> Vec<&'static str> {
    classic_with("").settings().into_iter().map(|(key, ..)| key).collect()
}

fn learning_rates<const N: usize>(recipe: &Recipe, games: [u64; N]) -> [f32; N] {
    games.map(|game| recipe.rates(game, 0.0).learning)
}

#[test]
fn classic_is_the_classic_system() {
    let recipe = classic_with("");
    assert_eq!(
        (recipe.games, recipe.interval, &recipe.layers[..]),
        (200_000, 10_000, &[18, 9][..])
    );
    assert_eq!(
        (recipe.learner, recipe.encoding, recipe.symmetry),
        (Method::Online, Encoding::Numbers, Symmetry::None)
    );
    assert_eq!((recipe.optimiser, recipe.output), (Optimiser::Sgd, Output::Linear));
    assert_eq!([recipe.weight_sigma, recipe.dropout, recipe.momentum], [0.05, 0.1, 0.8]);
    assert_eq!([recipe.exploration, recipe.classic.caution, recipe.self_play], [0.0; 3]);
    assert_eq!((recipe.easy, recipe.discount), (recipe.hard, 1.0));
    assert_eq!(learning_rates(&recipe, [0, 199_999]), [0.001; 2]);
}

#[test]
fn a_written_recipe_explains_every_setting_and_needs_no_default() {
    let recipe =
        read("seed = \"18446744073709551615\"\ntime = \"90s\"\nschedule = [\"1m\", \"1m 30s\"]")
            .unwrap();
    let text = recipe.to_string();
    for key in keys() {
        let (above, _) = text.split_once(&format!("\n{key} = ")).unwrap();
        assert!(above.lines().last().unwrap().starts_with("# "), "{key}");
    }
    assert_eq!(read(&text), Ok(recipe));
    // So a setting that a later release adds cannot change an old run.
    let older = text.replace("\ncaution = ", "\n# ");
    assert_eq!(read(&older).unwrap().classic.caution, 0.0);
}

#[test]
fn a_file_changes_its_base_which_lies_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        fs::write(folder.path().join(name), text).unwrap();
        Source::open(folder.path().join(name).to_str().unwrap())?.resolve(
            "tictactoe",
            &[DEFAULT.into()],
            Yours::default(),
        )
    };
    write("基础（1）.toml", "base = \"classic\"\ndropout = 0.5\ntime = \"1m\"").unwrap();
    let recipe = write("mine.toml", "base = \"基础（1）.toml\"\ngames = 7");
    assert_eq!(recipe, Ok(classic_with("dropout = 0.5\ngames = 7")));
    let error = write("loop.toml", "base = \"loop.toml\"").unwrap_err();
    assert!(error.to_string().contains("name itself"), "{error}");
}

#[test]
fn settings_read_as_people_type_them() {
    let clean = read("games = 20000\nlayers = [8, 4]\nencoding = \"planes\"\nlearning_rate = 1.0");
    for text in [
        "base = \"ｄｅｆａｕｌｔ\"\nGames = 2e4\nlayers = \"8 4\"\nencoding = 'PLANES'\nlearning-rate = 1",
        "games ＝ ２００００\nlayers = 【8，4】\nencoding = “planes”\nlearning_rate = 1。0",
        "```toml\ngames = \"20,000\"\nlayers = [\n8,\n4,\n]\nencoding = \"planes\" # mine\nlearning_rate = 1.0\n```",
    ] {
        assert_eq!(Ok(read(text).unwrap()), clean, "{text}");
    }
}

#[test]
fn a_bad_setting_is_named_with_its_line_and_the_remedy() {
    for (line, expected) in [
        ("learning_rat = 0.1", "did you mean `learning_rate`?"),
        ("games = 0", "must be from 1 to"),
        ("games = 1.5", "whole number"),
        ("games = -1", "whole number"),
        ("dropout = nan", "must be from 0 to"),
        ("dropout = 0,5", "write TOML"),
        ("encoding = \"plane\"", "numbers, planes, features"),
        ("layers = \"1,024\"", "list of sizes"),
        ("time = 10", "a number and a unit"),
        ("schedule = [200, 100]", "must rise"),
        ("schedule = [200, \"1h\"]", "all games or all times"),
        ("SEED = 2", "set twice"),
        ("[network]", "no sections"),
        ("version = 99", "update afterstate"),
        ("base = \"\"", "`base` is empty"),
    ] {
        let error = read(&format!("seed = 1\n{line}")).unwrap_err().to_string();
        assert!(
            error.starts_with("mine.toml, line 2: ") && error.contains(expected),
            "{line}: {error}"
        );
    }
    for settings in ["easy = 0\nhard = 0", "layers = []", "layers = [0]", "layers = [4096, 4096]"] {
        assert!(classic_with(settings).shape(&Mnk::tictactoe()).is_err(), "{settings}");
    }
}

#[test]
fn a_refused_value_changes_nothing() {
    let mut recipe = classic_with("time = \"1m\"");
    for (key, value) in [("games", "0"), ("caution", "2"), ("depth", "9"), ("batched", "1")] {
        assert!(recipe.set(key, value).is_err(), "{key}");
    }
    assert_eq!(recipe, classic_with("time = \"1m\""));
}

#[test]
fn rates_fall_in_straight_lines_and_then_stay() {
    let recipe = classic_with(
        "games = 200\nschedule = 100\nlearning_rate = 1\nlearning_rate_decay = 0.5\nexploration = 0.5\nexploration_fade = 0.5",
    );
    assert_eq!(learning_rates(&recipe, [0, 50, 100, 199]), [1.0, 0.75, 0.5, 0.5]);
    assert_eq!(
        [0, 50, 75, 95, 199].map(|game| recipe.rates(game, 0.0).exploration),
        [0.5, 0.5, 0.1875, 0.0, 0.0]
    );

    let timed = classic_with("time = \"100s\"\nlearning_rate = 1\nlearning_rate_decay = 1");
    assert_eq!(timed.rates(1_000_000, timed.clock(25.0)).learning, 0.75);
}

#[test]
fn an_extension_keeps_the_past_and_learns_again() {
    let mut recipe = classic_with("games = 100\nlearning_rate = 1\nlearning_rate_decay = 1");
    recipe.extend(Length::Games(400)).unwrap();
    assert_eq!(learning_rates(&recipe, [0, 50, 100, 300]), [1.0, 0.5, 0.75, 0.25]);
    recipe.extend(Length::Time(Duration::from_secs(60))).unwrap();
    assert_eq!(recipe.rates(500, recipe.clock(30.0)).learning, 0.5);
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn no_extension_changes_the_games_before_it(schedule in 0..100u64, lengths in prop::collection::vec(1..100u64, 2..5)) {
        let mut recipe = classic_with(&format!("games = {}\nlearning_rate_decay = 1", lengths[0]));
        if schedule > 50 {
            recipe.set("schedule", &(schedule - 50).to_string()).unwrap();
        }
        for &length in &lengths[1..] {
            let before = recipe.clone();
            recipe.extend(Length::Games(length)).unwrap();
            prop_assert!((0..before.games).all(|game| learning_rates(&recipe, [game]) == learning_rates(&before, [game])));
            prop_assert_eq!(read(&recipe.to_string()), Ok(recipe.clone()));
        }
    }

    #[test]
    fn whatever_is_set_is_read_back(key in prop::sample::select(keys().split_off(1)), value in r#"-?[0-9]{1,3}([.e]-?[0-9]{1,20})?|[0-9]{1,22}(ms|h)?|[\[\], "0-9]{0,9}|inf|\PC{0,9}"#) {
        let mut recipe = classic_with("");
        if recipe.set(key, &value).is_ok() {
            prop_assert_eq!(read(&recipe.to_string()), Ok(recipe));
        }
    }

    #[test]
    fn a_damaged_recipe_is_refused_or_whole(bytes in damaged(DEFAULT.into())) {
        if let Ok(recipe) = crate::notation::decode(&bytes).and_then(|text| read(&text)) {
            let _ = recipe.shape(&Mnk::tictactoe());
            prop_assert_eq!(read(&recipe.to_string()), Ok(recipe));
        }
    }
}

#[test]
fn deep_nesting_is_refused() {
    assert!(read(&format!("layers = {}", "[".repeat(100_000))).is_err());
}
