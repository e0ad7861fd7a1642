//! The same recipe, seed and games give the same bytes.

use crate::sandbox::{Output, Sandbox};

const LEARNERS: [&str; 3] =
    ["--recipe online.toml", "--recipe batched.toml", "--recipe batched.toml --game connect4:4x3"];

#[test]
fn at_any_threads_and_vector_width() {
    for learner in LEARNERS.into_iter().chain(["--recipe classic", "--recipe default"]) {
        let sandbox = Sandbox::new();
        let train = format!("train {learner} --games 500 --set interval=250");
        sandbox.object(&format!("{train} --threads 1 --out one"));
        for (width, threads) in [("plain", 2), ("avx2", 3)] {
            let mut command =
                sandbox.command(&format!("{train} --threads {threads} --out {width}"));
            Output::from(command.env("AFTERSTATE_SIMD", width).output().unwrap()).succeeded();
            sandbox.assert_same_run("one", width);
        }
    }
}

#[test]
fn from_a_runs_recipe_also_after_extensions() {
    for learner in LEARNERS {
        let sandbox = Sandbox::new();
        sandbox
            .object(&format!("train {learner} --games 301 --seed 7 --set interval=300 --out run"));
        sandbox.object("train --recipe run/recipe.toml --out again");
        sandbox.assert_same_run("run", "again");

        let (model, log) = (sandbox.read("run/model.safetensors"), sandbox.read("run/games.csv"));
        sandbox.object("train --resume run --games 450");
        assert!(sandbox.read("run/model.safetensors") != model, "an extension learns");
        sandbox.object("train --resume run --games 700");
        assert!(sandbox.read("run/games.csv").starts_with(&log));
        sandbox.object("train --recipe run --out extended");
        sandbox.assert_same_run("run", "extended");
    }
}

#[test]
fn at_any_interval_but_not_from_another_seed() {
    for learner in LEARNERS {
        let sandbox = Sandbox::new();
        for (out, options) in
            [("run", "--set interval=300"), ("other", "--set interval=77"), ("seeded", "--seed 1")]
        {
            sandbox.object(&format!("train {learner} --games 300 {options} --out {out}"));
        }
        sandbox.assert_same_run("run", "other");
        assert!(sandbox.read("run/games.csv") != sandbox.read("seeded/games.csv"));
    }
}

#[test]
#[ignore = "takes seconds; .ci/run runs it"]
fn long_run_with_endings_that_are_searched() {
    let sandbox = Sandbox::new();
    let train =
        "train --game checkers --games 600 --set round=64 --set batch=64 --set interval=600";
    sandbox.object(&format!("{train} --threads 1 --out one"));
    sandbox.object(&format!("{train} --threads 3 --out three"));
    sandbox.assert_same_run("one", "three");
    sandbox.object(&format!("{train} --set ending_nodes=0 --out shallow"));
    assert!(sandbox.read("one/model.safetensors") != sandbox.read("shallow/model.safetensors"));
}
