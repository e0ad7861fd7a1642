use std::fs;
use std::sync::Arc;

use proptest::prelude::*;
use safetensors::{Dtype, SafeTensors};
use serde_json::{Value, json};

use super::checkpoint::Checkpoint;
use super::model_file::{pack, unpack};
use super::*;
use crate::error::Result;
use crate::games::Mnk;
use crate::judge::{Point, Skill};
use crate::learn::{self, Source};
use crate::model::Model;
use crate::net::Tensor;
use crate::testing::{MNK_ROSTER, damaged, seeded};

fn model() -> Model {
    let recipe =
        Source::open("classic").unwrap().resolve("tictactoe", &[], Default::default()).unwrap();
    let learner = learn::begin(Arc::new(Mnk::tictactoe()), &MNK_ROSTER, &recipe, None, None);
    learner.unwrap().pupil().model().unwrap().clone()
}

/// The model's file, with one key of its description changed.
fn described_with(key: &str, value: Value) -> Vec<u8> {
    let bytes = model().to_bytes();
    let (mut description, tensors): (Value, _) = unpack(&bytes, "model", 1).unwrap();
    description[key] = value;
    let tensors = tensors.tensors().into_iter();
    pack(
        &description,
        tensors
            .map(|(name, view)| (name, view.dtype(), view.shape().into(), view.data()))
            .collect(),
    )
}

fn curve() -> Vec<Point> {
    let point = |games, results, mistakes| Point {
        games,
        seconds: 0.1 * games as f64,
        results,
        distinct_openings: None,
        skill: Skill { mistakes: Some((mistakes, 100)), ..Skill::default() },
    };
    vec![point(0, [0; 3], 50), point(10, [5, 3, 2], 7)]
}

fn state<'a>(short: &'a mut [u64], long: &'a mut [u64]) -> Vec<Tensor<'a>> {
    vec![Tensor::words("short", &[short.len()], short), Tensor::words("long", &[long.len()], long)]
}

fn checkpoint() -> Vec<u8> {
    let standing =
        Standing { recipe: "seed = 1".into(), games: 10, curve: curve(), ..Standing::default() };
    Checkpoint::to_bytes(&standing, &state(&mut [1, 2, 3], &mut [4; 500]))
}

fn restored(bytes: &[u8]) -> Result<(Vec<Point>, [u64; 3], [u64; 500])> {
    let (mut short, mut long) = ([0; 3], [0; 500]);
    let standing = Checkpoint::from_bytes(bytes)?.restore(state(&mut short, &mut long))?;
    Ok((standing.curve, short, long))
}

#[test]
fn a_model_is_plain_safetensors_and_reads_back() {
    let bytes = model().to_bytes();
    assert_eq!(Model::from_bytes(&bytes).unwrap().to_bytes(), bytes);
    let tensors = SafeTensors::deserialize(&bytes).unwrap();
    let shapes = ["layers.0.weight", "layers.0.bias", "layers.1.weight", "layers.2.weight"]
        .map(|name| tensors.tensor(name).unwrap().shape().to_vec());
    assert_eq!(shapes, [vec![9, 18], vec![18], vec![18, 9], vec![9, 1]]);
    assert!(Model::from_bytes(&described_with("checksum", Value::Null)).is_ok());
}

#[test]
fn a_file_that_is_no_sound_model_says_why() {
    let foreign = safetensors::tensor::TensorView::new(Dtype::U8, vec![1], &[0]).unwrap();
    let mut infinite = described_with("checksum", Value::Null);
    infinite.last_chunk_mut::<4>().unwrap().copy_from_slice(&f32::INFINITY.to_le_bytes());
    for (bytes, expected) in [
        (Vec::new(), "cut off"),
        (vec![0xff; 100], "cut off"),
        (safetensors::serialize([("w", foreign)], None).unwrap(), "another program's"),
        (checkpoint(), "not a model"),
        (infinite, "not finite"),
        (described_with("version", json!(2)), "update afterstate"),
        (described_with("checksum", json!(1)), "checksum"),
        (described_with("encoding", json!("pixels")), "damaged"),
        (described_with("layers", json!([])), "one output"),
        (described_with("layers", json!([9, 18, 10, 1])), "shape [18, 10]"),
        (described_with("layers", json!([9, u64::MAX, 9, 1])), "1 to 4096 units"),
        (described_with("layers", json!([u64::MAX, 18, 9, 1])), "inputs"),
    ] {
        let error = Model::from_bytes(&bytes).expect_err(expected).to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_checkpoint_restores_only_a_learner_of_its_shape() {
    assert_eq!(restored(&checkpoint()), Ok((curve(), [1, 2, 3], [4; 500])));
    assert!(
        Checkpoint::from_bytes(&checkpoint())
            .unwrap()
            .restore(state(&mut [0; 3], &mut [0; 499]))
            .is_err()
    );
}

#[test]
fn a_log_goes_back_to_its_mark_unless_it_was_changed() {
    let folder = tempfile::tempdir().unwrap();
    let (path, header) = (folder.path().join(GameLog::NAME), "game,opponent,first,result,plies\n");
    let open = |mark| GameLog::check(folder.path(), mark, &crate::job::Job::default())?.open("");
    let mark = open((0, 0)).unwrap().secure().unwrap();
    fs::write(&path, format!("{header}1,easy,prog")).unwrap();
    open(mark).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), header);
    for changed in [&header[1..], &header.to_uppercase()] {
        fs::write(&path, changed).unwrap();
        assert!(open(mark).is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), changed);
    }
}

#[test]
fn the_numbers_of_a_curve_stand_under_their_names() {
    let text = curve::to_csv(&curve());
    let rows = Vec::from_iter(
        text.lines().map(|line| line.split(',').take(5).collect::<Vec<_>>().join(",")),
    );
    assert_eq!(rows, ["games,wins,draws,losses,mistakes", "0,,,,50", "10,5,3,2,7"]);
}

#[test]
fn a_folder_has_one_writer_and_a_fresh_one_is_new() {
    let parent = tempfile::tempdir().unwrap();
    let [first, second] = [(); 2].map(|()| fresh_folder(parent.path(), "mnk:4,4,3").unwrap());
    assert!(first.ends_with("mnk-4-4-3-001") && second.ends_with("mnk-4-4-3-002"));
    let lock = claim_folder(&first).unwrap();
    assert!(claim_folder(&first).is_err());
    drop(lock);
    assert!(claim_folder(&first).is_ok());
}

#[cfg(unix)]
#[test]
fn a_link_is_written_through_and_stays_a_link() {
    let folder = tempfile::tempdir().unwrap();
    let (link, target) = (folder.path().join("link"), folder.path().join("target"));
    write_atomically(&target, b"old").unwrap();
    std::os::unix::fs::symlink(&target, &link).unwrap();
    write_atomically(&link, b"new").unwrap();
    assert!(link.is_symlink() && fs::read(&target).unwrap() == b"new");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_damaged_model_never_plays_other_weights(bytes in damaged(model().to_bytes())) {
        // Harmless damage, as to the header's padding, may pass.
        if let Ok(read) = Model::from_bytes(&bytes) && read.check_fits(&Mnk::tictactoe()).is_ok() {
            prop_assert_eq!(read.to_bytes(), model().to_bytes());
        }
    }

    #[test]
    fn a_damaged_checkpoint_never_restores_another_state(bytes in damaged(checkpoint())) {
        if let Ok(state) = restored(&bytes) {
            prop_assert_eq!(state, (curve(), [1, 2, 3], [4; 500]));
        }
    }

    #[test]
    fn a_users_text_is_one_csv_field_and_no_formula(text in "[-=+@\t\r\n\",a é]{0,8}") {
        let rows = [(&text[..], vec!["-1".into()])].into_iter();
        let table = table::to_csv(["name", "number"].map(String::from), rows).unwrap();
        let row = csv::Reader::from_reader(&table[..]).records().next().unwrap().unwrap();
        prop_assert_eq!((row[0].trim_start_matches('\''), &row[1]), (&text[..], "-1"));
        prop_assert!(!row[0].starts_with(['=', '+', '-', '@']));
    }
}
