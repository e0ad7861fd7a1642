//! Run folders that earlier releases wrote, under `tests/fixtures`, still open and resume.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::sandbox::Sandbox;

#[test]
fn every_kept_run_opens_and_resumes() {
    let fixtures =
        fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures")).unwrap();
    let runs = Vec::from_iter(
        fixtures
            .map(|entry| entry.unwrap().path())
            .filter(|path| path.join("recipe.toml").exists()),
    );
    assert!(!runs.is_empty());
    for kept in runs {
        let (sandbox, name) = (Sandbox::new(), kept.file_name().unwrap().to_str().unwrap());
        fs::create_dir(sandbox.path(name)).unwrap();
        for file in fs::read_dir(&kept).unwrap().map(Result::unwrap) {
            fs::copy(file.path(), sandbox.path(name).join(file.file_name())).unwrap();
        }
        assert!(sandbox.object(&format!("analyze ./{name} start"))["best"].is_string());

        // With no game left to play, the model is written again from the checkpoint's weights.
        let model = sandbox.read(&format!("{name}/model.safetensors"));
        sandbox.object(&format!("train --resume {name}"));
        assert!(sandbox.read(&format!("{name}/model.safetensors")) == model, "{name}");

        let log = sandbox.text(&format!("{name}/games.csv"));
        let games = log.lines().count() + 20;
        assert_eq!(
            sandbox.object(&format!("train --resume {name} --games {games}"))["games"],
            Value::from(games)
        );
        assert!(sandbox.text(&format!("{name}/games.csv")).starts_with(&log));
    }
}
