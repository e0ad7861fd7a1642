//! A run survives a kill, Ctrl-C, a full disk and a second writer.

use std::process::Command;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::sandbox::{BINARY, Output, Sandbox, words};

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
            sandbox.text(file).lines().map(|row| row.split(',').take(6).collect::<String>()),
        )
    };
    assert_eq!(without_seconds("run/curve.csv"), without_seconds("plain/curve.csv"));
}

#[test]
fn the_online_learner_survives_twenty_kills() {
    survives_twenty_kills("--recipe online.toml --games 100000");
}

#[test]
fn the_batched_learner_survives_twenty_kills() {
    survives_twenty_kills("--recipe batched.toml --games 50000");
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

#[test]
fn ctrl_c_ends_any_other_command() {
    let sandbox = Sandbox::new();
    let mut running = sandbox.spawn("play --first you");
    std::io::Read::read_exact(running.child().stdout.as_mut().unwrap(), &mut [0]).unwrap();
    let _open_input = running.child().stdin.take();
    running.signal("INT");
    assert_eq!(running.finish().status, Some(130));
}

#[test]
fn a_run_resumes_after_a_full_disk() {
    let sandbox = Sandbox::new();
    // In blocks of 512 bytes, these limits are met by the checkpoint, by the log and by the chart.
    for (blocks, games, file) in
        [(8, 10, "checkpoint"), (100, 5000, "games.csv"), (100, 11, "curve.png")]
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
fn a_comparison_that_is_stopped_resumes_to_the_same_runs() {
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
