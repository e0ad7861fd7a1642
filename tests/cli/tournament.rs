//! `tournament`: its table, its folder, and going on after a stop.

use serde_json::{Value, json};

use crate::programs::with_bots;
use crate::sandbox::{Sandbox, column, list, number};

fn rows_of(sandbox: &Sandbox, file: &str) -> Vec<Vec<String>> {
    let mut reader = csv::Reader::from_path(sandbox.path(file)).unwrap();
    reader.records().map(|row| row.unwrap().iter().map(String::from).collect()).collect()
}

#[test]
fn sound_and_broken_players_give_one_ranked_table() {
    let sandbox = with_bots();
    sandbox.write(
        "class.csv",
        "Name,Player,note\r\n=张三,exec:sh first,\r\n\"Lee, A\",exec:sh crash,late\r\n,hard\r\n",
    );
    let rows = sandbox.objects("tournament perfect hard --players class.csv --games 20 --out t");
    assert_eq!(column(&rows, "rank"), json!([1, 2, 3, 4, 5]));
    assert_eq!(json!([rows[3]["player"], rows[4]["player"]]), json!(["=张三", "Lee, A"]));
    assert!(rows.is_sorted_by(|a, b| number(&a["elo"]) >= number(&b["elo"])));
    assert!(rows.iter().map(|row| number(&row["elo"])).sum::<f64>().abs() < 0.1);
    assert_eq!(column(&rows, "forfeits"), json!([0, 0, 0, 0, 80]));
    assert!(
        rows[4]["mistakes"].is_null() && rows[4]["ungraded"].to_string().contains("IndexError")
    );

    let games = rows_of(&sandbox, "t/games.csv");
    assert_eq!(sandbox.objects("review t/games.jsonl").len(), games.len());
    for row in &rows {
        let name = row["player"].as_str().unwrap().replace('=', "'=");
        let points = |game: &Vec<String>| {
            let seat = game[1..3].iter().position(|player| *player == name)?;
            Some(if game[3] == "draw" {
                0.5
            } else {
                f64::from(game[3] == ["first", "second"][seat])
            })
        };
        let points = Vec::from_iter(games.iter().filter_map(points));
        assert_eq!(
            json!([points.len(), points.iter().sum::<f64>() / 80.0]),
            json!([row["games"], row["score"]])
        );
        let [low, high] = [0, 1].map(|side| number(&row["interval"][side]));
        assert!(low < number(&row["elo"]) && number(&row["elo"]) < high);
    }
    let forfeits =
        games.iter().filter(|game| !game[5].is_empty() && game[6].contains("IndexError"));
    assert_eq!(forfeits.count(), 80);
    for (name, player) in
        [("perfect", "perfect"), ("hard (2)", "hard"), ("=张三", "'exec:sh first'")]
    {
        let (row, grade) = (
            rows.iter().find(|row| row["player"] == name).unwrap(),
            sandbox.object(&format!("grade {player}")),
        );
        assert_eq!(
            [&row["mistakes"], &row["unbeatable"]],
            [&grade["mistakes"], &grade["unbeatable"]]
        );
    }
    assert_eq!(rows_of(&sandbox, "t/cross_table.csv")[3][5], "1");
    assert_eq!(rows_of(&sandbox, "t/ratings.csv")[3][1], "'=张三");
    assert!(
        sandbox.text("t/tournament.svg").contains("张三") && sandbox.size("t/tournament.png") > 0
    );
}

#[test]
fn two_players_play_the_games_of_their_match() {
    let sandbox = Sandbox::new();
    let options = "hard easy --game checkers --games 10 --seed 3";
    let result = sandbox.object(&format!("match {options} --record match.pdn"));
    let rows = sandbox.objects(&format!("tournament {options} --out t"));
    assert_eq!(json!([rows[0]["score"], rows[0]["mistakes"]]), json!([result["score"], null]));
    assert_eq!(sandbox.text("t/games.pdn"), sandbox.text("match.pdn"));
}

#[test]
#[ignore = "takes seconds; .ci/run runs it"]
fn long_run_a_tournament_that_is_stopped_killed_or_extended_gives_the_same_table() {
    let sandbox = Sandbox::new();
    let line = "tournament hard easy mcts@nodes=30 trained --no-grade --games";
    let whole = sandbox.objects(&format!("{line} 2400 --out whole --threads 1"));
    sandbox.objects(&format!("{line} 10 --out parts"));
    for signal in ["INT", "KILL", "TERM", "HUP", "KILL"] {
        let before = sandbox.size("parts/games.csv");
        let mut running = sandbox.spawn(&format!("{line} 2400 --out parts --threads 3"));
        running.wait_for(|| sandbox.size("parts/games.csv") > before + 20_000);
        running.signal(signal);
        let output = running.finish();
        if signal != "KILL" && output.status != Some(0) {
            assert!(output.err.contains("go on with the same command"), "{}", output.err);
            let saved: Value =
                serde_json::from_slice(&sandbox.read("parts/tournament.json")).unwrap();
            assert_eq!(
                2.0 * number(&saved["pairs"]),
                rows_of(&sandbox, "parts/games.csv").len() as f64
            );
        }
    }
    assert_eq!(sandbox.objects(&format!("{line} 2400 --out parts")), whole);
    for file in ["games.csv", "games.jsonl", "ratings.csv"] {
        assert!(
            sandbox.read(&format!("parts/{file}")) == sandbox.read(&format!("whole/{file}")),
            "{file}"
        );
    }
}

#[test]
fn another_tournament_in_the_same_folder_is_refused_and_changes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.objects("tournament hard easy --games 4 --out t");
    let files = || {
        ["tournament.json", "games.csv", "ratings.csv"]
            .map(|file| sandbox.read(&format!("t/{file}")))
    };
    let before = files();
    sandbox.write("swapped", "name\tplayer\nhard\tperfect\neasy\teasy");
    for (change, message) in [
        ("easy hard --games 4", "`hard` in the place of `easy`"),
        ("--players swapped --games 4", "another player under the name `hard`"),
        ("hard easy mcts --games 4", "with 2 players"),
        ("hard easy --games 2", "more games"),
        ("hard easy --games 4 --seed 1", "another seed"),
        ("hard easy --games 4 --game connect4", "another game"),
        ("hard easy --games 4 --random-plies 2", "other openings"),
    ] {
        sandbox.run(&format!("tournament {change} --out t")).ended(1, message);
    }
    std::fs::remove_file(sandbox.path("t/games.jsonl")).unwrap();
    sandbox.run("tournament hard easy --games 8 --out t").ended(1, "games.jsonl is missing");
    assert_eq!(files(), before);
}

#[test]
fn a_bad_list_of_players_is_refused_before_any_folder_is_made() {
    let sandbox = Sandbox::new();
    for (text, message) in [
        ("hard\neasy", "the headings `name,player`"),
        ("name,player\n", "lists no player"),
        ("name,player\nA,hard", "2 to 200 players, not 1"),
        ("name,player\nA,hard\nB,hrad", "line 3: `hrad` is not a player"),
        ("name,player\nA,hard\nB,", "line 3 has no player"),
        ("name,player\nA,hard\nLee, A,easy", "line 3 has more cells"),
        ("name,player\nA,hard\nB,exec:'bot", "never closed"),
    ] {
        sandbox.write("players", text);
        sandbox.run("tournament --players players").ended(1, message);
    }
    assert!(!sandbox.path("runs").exists());
}

#[test]
fn a_stopped_match_keeps_its_games_and_gives_their_score() {
    for signal in ["INT", "TERM", "HUP"] {
        let sandbox = Sandbox::new();
        let mut running =
            sandbox.spawn("match mcts@nodes=50 easy --games 1000000 --record games --json");
        running.wait_for(|| sandbox.size("games") > 1000);
        running.signal(signal);
        let output = running.finish();
        assert!(
            output.status != Some(0) && output.err.contains("the score is of the first"),
            "{}",
            output.err
        );
        let (result, games) = (&output.objects()[0], sandbox.objects("review games").len());
        assert_eq!(*result, sandbox.object(&format!("match mcts@nodes=50 easy --games {games}")));
        assert_eq!(list(&result["interval"]).len(), 2);
    }
}
