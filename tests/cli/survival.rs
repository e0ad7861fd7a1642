//! Work survives a kill, a signal, a full disk and a second writer.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::sandbox::{BINARY, Output, Running, Sandbox, words};

/// Kills a run each time its log has grown by a seeded amount. Every fourth time it is stopped in
/// good order first, so that it comes back from many checkpoints and not only the first.
fn survives_twenty_kills(recipe: &str) {
    let sandbox = Sandbox::new();
    let train = format!("train {recipe} --threads 1");
    sandbox.object(&format!("{train} --out plain"));
    let (whole, mut random) =
        (sandbox.size("plain/games.csv"), Xoshiro256PlusPlus::seed_from_u64(1));
    let mut sizes = [(); 20].map(|()| random.next_u64() % whole);
    sizes.sort_unstable();
    // The first kill comes before any game, and the last while the results are saved.
    (sizes[0], sizes[19]) = (0, whole);

    let mut line = format!("{train} --out run");
    for (index, size) in sizes.into_iter().enumerate() {
        let is_due =
            || sandbox.path("run/recipe.toml").exists() && sandbox.size("run/games.csv") >= size;
        let mut running = sandbox.spawn(&line);
        running.wait_for(is_due);
        drop(running);
        line = format!("train --resume run --threads {}", 1 + index % 2);
        if index % 4 == 1 {
            let (mut running, killed_at) = (sandbox.spawn(&line), sandbox.size("run/games.csv"));
            running.wait_for(|| sandbox.size("run/games.csv") > killed_at);
            if running.child().try_wait().unwrap().is_none() {
                running.signal("INT");
            }
            assert!(matches!(running.finish().status, Some(0 | 130)));
        }
    }
    sandbox.object("train --resume run");
    sandbox.assert_same_run("plain", "run");
    let without_seconds = |file| {
        Vec::from_iter(
            sandbox.text(file).lines().map(|row| row.rsplit_once(',').unwrap().0.to_string()),
        )
    };
    assert_eq!(without_seconds("run/curve.csv"), without_seconds("plain/curve.csv"));
}

#[test]
#[ignore = "takes seconds; .ci/run runs it"]
fn long_run_of_the_online_learner_survives_twenty_kills() {
    survives_twenty_kills("--recipe online.toml --games 50000");
}

#[test]
#[ignore = "takes seconds; .ci/run runs it"]
fn long_run_of_the_batched_learner_survives_twenty_kills() {
    survives_twenty_kills(
        "--recipe batched.toml --games 25000 --set interval=0 --set record_every=3",
    );
}

#[test]
fn ctrl_c_saves_and_charts_while_a_second_writer_is_refused() {
    let sandbox = Sandbox::new();
    let mut running = sandbox.spawn("train --recipe classic --games 1000000000 --out run");
    running.wait_for(|| sandbox.size("run/games.csv") > 1000);
    for line in ["train --resume run", "train --out run"] {
        sandbox.run(line).ended(1, "in use by another training");
    }
    running.signal("INT");
    running.finish().ended(130, "afterstate train --resume run");
    assert!(
        sandbox.text("run/curve.svg").contains("Stopped after")
            && sandbox.size("run/curve.png") > 0
    );
    assert_eq!(sandbox.object("grade run")["positions"], 4520);

    let games = sandbox.text("run/games.csv").lines().count() + 100;
    sandbox.object(&format!("train --resume run --games {games}"));
    sandbox.object(&format!("train --recipe classic --games {games} --out plain"));
    sandbox.assert_same_run("plain", "run");
}

/// A command that is far from its end when it is stopped.
struct LongCommand {
    line: &'static str,
    /// What it needs to get going.
    begin: fn(&mut Running),
    /// A file that grows as it works.
    growing: &'static str,
    assert_kept: fn(&Sandbox),
}

const LONG_COMMANDS: &[LongCommand] = &[
    LongCommand {
        line: "train --recipe classic --games 10000000 --out run",
        begin: |_| {},
        growing: "run/games.csv",
        assert_kept: |sandbox| assert_saved(sandbox, "run"),
    },
    LongCommand {
        line: "compare classic --games 10000000 --seeds 2 --out all",
        begin: |_| {},
        growing: "all/classic/seed-0/games.csv",
        assert_kept: |sandbox| assert_saved(sandbox, "all/classic/seed-0"),
    },
    #[cfg(feature = "serve")]
    LongCommand {
        line: "serve --port 0 --json",
        begin: ask_for_a_training,
        growing: "runs/tictactoe-001/games.csv",
        assert_kept: |sandbox| assert_saved(sandbox, "runs/tictactoe-001"),
    },
];

#[cfg_attr(not(feature = "serve"), allow(dead_code))]
fn ask_for_a_training(server: &mut Running) {
    let mut line = String::new();
    BufReader::new(server.child().stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    let host = line.split('/').nth(2).unwrap();
    let body = r#"{"game":"tictactoe","recipe":"classic","settings":{"games":10000000}}"#;
    let head = format!("Host: {host}\r\nConnection: close\r\nContent-Length: {}", body.len());
    let (mut stream, mut answer) = (TcpStream::connect(host).unwrap(), String::new());
    write!(stream, "POST /api/v1/runs HTTP/1.1\r\n{head}\r\n\r\n{body}").unwrap();
    stream.read_to_string(&mut answer).unwrap();
    assert!(answer.starts_with("HTTP/1.1 200"), "{answer}");
}

/// The model, the chart and the checkpoint of a classic run all have every game of its log.
fn assert_saved(sandbox: &Sandbox, run: &str) {
    let games = sandbox.text(&format!("{run}/games.csv")).lines().count() - 1;
    assert!(sandbox.text(&format!("{run}/curve.svg")).contains("Stopped after"));
    sandbox.object(&format!("train --recipe classic --games {games} --out plain"));
    sandbox.assert_same_run("plain", run);
    sandbox.run(&format!("train --resume {run} --games {}", games - 1)).ended(1, "games already");
}

#[test]
#[ignore = "takes seconds; .ci/run runs it"]
fn long_run_every_signal_keeps_the_work_of_every_long_command() {
    for LongCommand { line, begin, growing, assert_kept } in LONG_COMMANDS {
        for signal in ["INT", "TERM", "HUP"] {
            println!("{signal} to `{line}`");
            let sandbox = Sandbox::new();
            let mut running = sandbox.spawn(&format!("{line} --threads 1"));
            begin(&mut running);
            running.wait_for(|| sandbox.size(growing) > 1000);
            if signal == "HUP" {
                // The terminal has gone, and both it and the shell say so.
                drop((running.child().stdout.take(), running.child().stderr.take()));
                running.signal(signal);
            }
            running.signal(signal);
            assert_eq!(running.finish().status, Some(130));
            assert_kept(&sandbox);
        }
    }
}

#[test]
fn a_run_under_nohup_ignores_a_hangup() {
    let sandbox = Sandbox::new();
    let script = "nohup \"$0\" train --recipe classic --games 100000 --out run & \
                  until [ -s run/games.csv ]; do sleep 0.01; done; kill -s HUP $!; wait $!";
    let mut shell = Command::new("sh");
    shell.args(["-c", script, BINARY]).current_dir(sandbox.path("")).stdin(Stdio::null());
    Output::from(shell.output().unwrap()).succeeded();
    assert_eq!(sandbox.text("run/games.csv").lines().count(), 100_001);
}

#[test]
fn neither_a_signal_nor_the_clock_waits_for_the_end_of_a_round() {
    let sandbox = Sandbox::new();
    let slow = "train --recipe batched.toml --set depth=8 --set round=100000";
    let mut running = sandbox.spawn(&format!("{slow} --game checkers --games 1000000 --out run"));
    running.wait_for(|| sandbox.path("run/checkpoint.safetensors").exists());
    running.signal("TERM");
    running.wait_for(|| false);
    running.finish().ended(130, "--resume run");
    assert!(sandbox.object("analyze ./run start")["best"].is_string());

    assert!(sandbox.object(&format!("{slow} --time 10ms"))["games"].as_u64() < Some(100_000));
}

#[test]
fn after_a_kill_the_model_is_the_checkpoints() {
    let sandbox = Sandbox::new();
    sandbox.object("train --recipe classic --games 100 --out run");
    let finished = sandbox.read("run/model.safetensors");
    let mut running = sandbox.spawn("train --resume run --games 1000000000");
    running.wait_for(|| sandbox.read("run/model.safetensors") != finished);
    assert!(running.child().try_wait().unwrap().is_none());
    drop(running);

    // The refusal tells how many games the checkpoint has.
    let said = sandbox.run("train --resume run --games 1").ended(1, "games already").err;
    let games = String::from_iter(said.chars().filter(char::is_ascii_digit));
    sandbox.object(&format!("train --recipe classic --games {games} --out plain"));
    assert!(sandbox.read("run/model.safetensors") == sandbox.read("plain/model.safetensors"));
}

#[test]
fn ctrl_c_ends_any_other_command() {
    let sandbox = Sandbox::new();
    let mut running = sandbox.spawn("play --first you");
    running.child().stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    let _open_input = running.child().stdin.take();
    running.signal("INT");
    assert_eq!(running.finish().status, Some(130));
}

#[test]
fn a_run_resumes_after_a_full_disk() {
    let sandbox = Sandbox::new();
    // In blocks of 512 bytes, these limits are met by the checkpoint, by the log and by the chart.
    for (blocks, games, file) in
        [(10, 10, "checkpoint"), (100, 5000, "games.csv"), (100, 11, "curve.png")]
    {
        let train = format!("train --recipe online.toml --games {games}");
        let script =
            format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" \"$@\" --out run{games}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, BINARY]).args(words(&train)).current_dir(sandbox.path(""));
        Output::from(shell.output().unwrap())
            .ended(1, file)
            .ended(1, "free some space")
            .ended(1, "--resume");
        sandbox.object(&format!("train --resume run{games}"));
        sandbox.object(&format!("{train} --out plain{games}"));
        sandbox.assert_same_run(&format!("plain{games}"), &format!("run{games}"));
    }
}

#[test]
#[ignore = "takes seconds; .ci/run runs it"]
fn long_run_a_comparison_that_is_stopped_resumes_to_the_same_runs() {
    let sandbox = Sandbox::new();
    let compare = "compare classic --games 30000 --seeds 4 --threads 1 --out";
    let mut running = sandbox.spawn(&format!("{compare} stopped"));
    running.wait_for(|| sandbox.size("stopped/classic/seed-1/games.csv") > 1000);
    running.signal("INT");
    assert!(matches!(running.finish().status, Some(0 | 130)));
    let [resumed, plain] =
        ["stopped", "plain"].map(|out| sandbox.object(&format!("{compare} {out}")));
    assert_eq!((&resumed["wins"], &resumed["mistakes"]), (&plain["wins"], &plain["mistakes"]));
    sandbox.assert_same_run("stopped/classic/seed-1", "plain/classic/seed-1");
}
