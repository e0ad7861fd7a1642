//! `compare`.

use serde_json::json;

use crate::sandbox::{ONLINE, Sandbox, column, number};

const COMPARE: &str = "compare classic online.toml --games 300 --set interval=150";

#[test]
fn the_table_is_the_mean_of_ordinary_runs_at_any_threads() {
    let sandbox = Sandbox::new();
    let rows = sandbox.objects(&format!("{COMPARE} --seeds 2 --seed 4 --threads 1 --out one"));
    assert_eq!(column(&rows, "recipe"), json!(["classic", "online.toml"]));
    assert_eq!(
        [column(&rows, "runs"), column(&rows, "unbeatable")],
        [json!([2, 2]), json!([0, 0])]
    );
    let others = sandbox.objects(&format!("{COMPARE} --seeds 2 --seed 4 --threads 2 --out two"));
    for field in ["wins", "losses", "mistakes"] {
        assert_eq!(column(&rows, field), column(&others, field));
    }

    let [a, b] = [4, 5].map(|seed| {
        number(
            &sandbox.object(&format!("train --recipe classic --games 300 --seed {seed}"))["grade"]
                ["mistakes"],
        )
    });
    assert_eq!(rows[0]["mistakes"]["mean"], a.midpoint(b));
    assert!(
        (number(&rows[0]["mistakes"]["interval"][1])
            - a.midpoint(b)
            - 12.706 * (a - b).abs() / 2.0)
            .abs()
            < 1e-6
    );
    assert_eq!(
        ["one/compare.csv", "one/runs.csv"].map(|file| sandbox.text(file).lines().count()),
        [3, 5]
    );
    assert!(
        sandbox.text("one/compare.svg").contains("<polygon") && sandbox.size("one/compare.png") > 0
    );
}

#[test]
fn the_same_folder_keeps_its_runs_and_refuses_other_settings() {
    let sandbox = Sandbox::new();
    sandbox.objects(&format!("{COMPARE} --seeds 1 --out all"));
    // A run that was made again would have taken another time.
    let summary = sandbox.text("all/classic/seed-0/summary.json");
    let table = sandbox.run(&format!("{COMPARE} --seeds 2 --out all")).succeeded().out;
    assert!(table.contains("0 of 2") && table.contains('±'), "{table}");
    assert_eq!(sandbox.text("all/classic/seed-0/summary.json"), summary);
    sandbox.run(&format!("{COMPARE} --set dropout=0.3 --out all")).ended(1, "another `dropout`");
}

#[test]
fn a_recipes_name_stays_text() {
    let sandbox = Sandbox::new();
    sandbox.write("=a,b&c.toml", ONLINE);
    sandbox.object("compare =a,b&c.toml --games 1 --seeds 1 --out all");
    assert!(sandbox.text("all/compare.csv").contains("\n\"'=a,b&c.toml\",1,"));
    assert!(sandbox.text("all/compare.svg").contains(">=a,b&amp;c.toml<"));
}

#[test]
fn long_names_that_end_alike_get_folders_of_their_own() {
    let (sandbox, end) = (Sandbox::new(), "x".repeat(70));
    sandbox.write(&format!("a{end}"), "base = 'classic'");
    sandbox.write(&format!("b{end}"), ONLINE);
    let rows = sandbox.objects(&format!("compare a{end} b{end} --games 1 --seeds 1"));
    assert_ne!(rows[0]["mistakes"], rows[1]["mistakes"]);
}
