//! Outside programs as players, sound and broken, and `engine`.

use serde_json::json;

use crate::sandbox::{BINARY, Sandbox};

/// Shell scripts that play the first legal move, or fail each in its own way.
pub const BOTS: [(&str, &str); 8] = [
    ("first", r#"IFS='	'; while read -r position moves; do echo "${moves%% *}"; done"#),
    ("illegal", "while read -r line; do echo 9,9; done"),
    ("crash", "read -r line; echo 'IndexError: no such cell' >&2; exit 3"),
    ("silent", "sleep 600 & echo $! >> pids; echo $$ >> pids; wait"),
    ("flood", "exec yes ''"),
    ("endless", "exec tr '\\0' x < /dev/zero"),
    (
        "chatty",
        r#"IFS='	'; while read -r position moves; do echo thinking; echo "${moves%% *}"; done"#,
    ),
    (
        "logged",
        r#"IFS='	'; while read -r p m; do echo "$$ $p	$m" >> log; printf '%s\r\n' "${m%% *}"; done"#,
    ),
];

pub fn with_bots() -> Sandbox {
    let sandbox = Sandbox::new();
    BOTS.iter().for_each(|(name, script)| sandbox.write(name, script));
    sandbox
}

fn is_alive(pid: &str) -> bool {
    // An orphan may stay a zombie, if nothing here reaps it.
    let is_zombie =
        std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|it| it.contains(") Z"));
    let probe = std::process::Command::new("sh").args(["-c", &format!("kill -0 {pid}")]).output();
    !is_zombie && probe.unwrap().status.success()
}

#[test]
fn one_process_is_sent_each_position_with_its_moves() {
    let sandbox = with_bots();
    let answers = sandbox.objects("analyze 'exec:sh \"logged\"' XO./.X./..O start");
    assert_eq!(json!([answers[0]["best"], answers[1]["best"]]), json!(["0,2", "0,0"]));
    let log = sandbox.text("log");
    let (pids, lines): (Vec<_>, Vec<_>) =
        log.lines().filter_map(|line| line.split_once(' ')).unzip();
    assert_eq!(lines[0], "XO./.X./..O x\t0,2 1,0 1,2 2,0 2,1");
    assert_eq!(pids[0], pids[1]);
}

#[test]
fn a_program_is_graded_as_the_same_function_is() {
    let arena = afterstate::Arena::new("tictactoe").unwrap();
    let first = arena.agent_from_fn("first", |board| Ok(board.moves().remove(0)));
    assert_eq!(with_bots().object("grade 'exec:sh first'"), json!(arena.grade(&first).unwrap()));
}

#[test]
fn a_broken_player_stops_a_match_or_forfeits_its_games() {
    let sandbox = with_bots();
    for (bot, cause) in [
        ("sh illegal", "9,9 is off the board"),
        ("sh crash", "(exit status: 3), after writing `IndexError: no such cell`"),
        ("sh silent", "no answer in 100ms"),
        ("sh flood", "flooded"),
        ("sh endless", "past the limit of 64 KiB"),
        ("sh chatty", "`thinking` is not a move"),
        ("./missing", "`./missing` cannot be started"),
    ] {
        let limit = if bot == "sh silent" { "100ms" } else { "1m" };
        let line =
            format!("match easy 'exec:{bot}' --games 2 --random-plies 0 --move-limit {limit}");
        sandbox.run(&line).ended(1, cause).ended(1, bot);
        sandbox.run(&format!("grade 'exec:{bot}' --move-limit {limit}")).ended(1, cause);

        let result = sandbox.object(&format!("{line} --keep-going --record games"));
        assert_eq!(
            json!([result["wins"], result["opponent_forfeits"], result["forfeits"]]),
            json!([2, 2, 0])
        );
        let failure = &result["opponent_failure"];
        assert!(failure["cause"].as_str().unwrap().contains(cause), "{failure}");
        assert_eq!(failure["position"].as_str().unwrap().matches('X').count(), 1);
        assert_eq!(sandbox.objects("review games").len(), 2);
        assert_eq!(sandbox.text("games").matches(cause).count(), 2);
    }
    assert!(!sandbox.text("pids").lines().any(is_alive));
}

#[test]
fn no_child_outlives_any_signal() {
    for signal in ["INT", "TERM", "HUP", "KILL"] {
        let sandbox = with_bots();
        let mut running = sandbox.spawn("match 'exec:sh silent' easy --threads 1 --move-limit 10m");
        running.wait_for(|| sandbox.size("pids") > 0 && sandbox.text("pids").lines().count() == 2);
        assert!(sandbox.text("pids").lines().all(is_alive));
        running.signal(signal);
        running.finish();
        let has_ended = |_| {
            std::thread::sleep(std::time::Duration::from_millis(10));
            !sandbox.text("pids").lines().any(is_alive)
        };
        assert!((0..3000).any(has_ended), "{signal}");
    }
}

#[test]
fn the_library_starts_no_program_from_a_name() {
    let error = afterstate::Arena::new("tictactoe").unwrap().agent("exec:true").unwrap_err();
    assert!(error.to_string().contains("only the command line or Python"), "{error}");
}

#[test]
fn our_engine_makes_the_moves_that_it_makes_inside() {
    let sandbox = Sandbox::new();
    for (game, player) in [
        ("tictactoe", "trained"),
        ("connect4", "trained"),
        ("connect4", "trained@nodes=300"),
        ("checkers", "trained@depth=2"),
        ("checkers", "material@depth=3"),
    ] {
        let moves = |player: &str| {
            sandbox
                .object(&format!("match '{player}' hard --game {game} --games 6 --record games"));
            let text = sandbox.text("games");
            let lines = text.lines().filter(|line| !line.starts_with('['));
            Vec::from_iter(lines.map(|line| line.rsplit("\"start\":").next().unwrap().to_owned()))
        };
        let engine = format!("ugi:\"{BINARY}\" engine --game {game} {player}");
        assert_eq!(moves(&engine), moves(player), "{game} {player}");
    }
    let position = "'X../.O./..X o'";
    let outside = sandbox.object(&format!("analyze 'ugi:\"{BINARY}\" engine' {position}"));
    assert_eq!(outside["best"], sandbox.object(&format!("analyze trained {position}"))["best"]);
}

#[test]
fn an_engine_answers_each_command_of_the_protocol() {
    let converse = |commands: &str| {
        let output = Sandbox::new().feed("engine --game connect4", commands).succeeded();
        Vec::from_iter(output.out.lines().map(String::from))
    };
    let greeting =
        converse("ugi\r\nsetoption name hash value 1\nisready\nuginewgame\nquit\nisready\n");
    assert!(greeting[0].starts_with("id name afterstate") && greeting[2..] == ["ugiok", "readyok"]);

    let queries = "query p1turn\nquery gameover\nquery result\n";
    let open = converse(&format!("position startpos moves 4\n{queries}"));
    assert_eq!(open, ["response false", "response false", "response none"]);
    let won = converse(&format!("position fen 1212 moves 1 2 1\n{queries}"));
    assert_eq!(won, ["response false", "response true", "response p1win"]);

    // O must block the first column.
    for go in [
        "go",
        "go depth 3",
        "go nodes 500",
        "go infinite\nstop",
        "go movetime 600000\nstop",
        "go p1time 1 p2time 20000 p1inc 0 p2inc 0",
    ] {
        let said = converse(&format!("position startpos moves 1 2 1 2 1\n{go}\n"));
        let (answer, infos) = said.split_last().unwrap();
        assert_eq!(answer, "bestmove 1", "{go}");
        assert!(
            infos.iter().all(|info| info.starts_with("info depth ") && info.contains(" pv 1")),
            "{infos:?}"
        );
    }
    let refused = converse("position startpos moves 4 9\ngo depth 1\nfly\nisready\n");
    assert!(refused[0].contains("ply 2: column 9") && refused[3].contains("`fly`"), "{refused:?}");
    assert_eq!([&refused[2], &refused[4]], ["bestmove none", "readyok"]);
}

#[test]
fn a_grade_that_keeps_going_counts_a_failure_as_a_lost_game() {
    let sandbox = with_bots();
    sandbox.write(
        "shy",
        BOTS[0].1.replace("do echo", r#"do [ "$position" = "../.. x" ] && moves=9,9; echo"#),
    );
    // On two by two, whoever begins makes two in a line, however the game goes.
    let grade =
        |bot| sandbox.object(&format!("grade 'exec:sh {bot}' --game mnk:2,2,2 --keep-going"));
    let (sound, shy) = (grade("first"), grade("shy"));
    let figures = |grade: &serde_json::Value| {
        json!([
            grade["forfeits"],
            grade["mistakes"],
            grade["unbeatable"],
            grade["against"]["easy"]["first"]["loss"]
        ])
    };
    assert_eq!(
        [figures(&sound), figures(&shy)],
        [json!([0, 0, true, 0.0]), json!([1, 1, false, 1.0])]
    );
    assert_eq!(json!([shy["losing_line"], shy["failure"]["position"]]), json!([[], "../.. x"]));
}
