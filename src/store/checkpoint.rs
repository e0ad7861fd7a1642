//! `checkpoint.safetensors`: all that a run needs to go on as if it had never stopped.

use std::borrow::Cow;
use std::collections::BTreeMap;

use safetensors::Dtype;
use serde::{Deserialize, Serialize};

use super::model_file::{checksum, pack, unpack};
use crate::error::{Error, Result};
use crate::judge::Point;
use crate::net::Tensor;

const VERSION: u32 = 2;

/// The bytes of each tensor, by name.
type Saved = BTreeMap<String, Vec<u8>>;

#[derive(Serialize, Deserialize)]
struct Description {
    format: String,
    version: u32,
    /// CRC-32C of the tensors, in the order of their names.
    checksum: u32,
}

/// Where a run stands.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Standing {
    /// The text of the recipe that it was played by.
    pub recipe: String,
    pub games: u64,
    pub seconds: f64,
    /// The length and the CRC-32C of `games.csv` up to these games.
    pub log: (u64, u32),
    pub curve: Vec<Point>,
    /// Wins, draws and losses since the curve's last point.
    pub results: [u64; 3],
    /// Fingerprints of the latest games' openings.
    #[serde(default)]
    pub openings: Vec<u64>,
}

pub(crate) struct Checkpoint {
    pub standing: Standing,
    version: u32,
    tensors: Saved,
}

fn damaged() -> Error {
    Error::new(
        "the checkpoint is damaged; restore a copy, or repeat the run with `train --recipe` on its recipe.toml",
    )
}

impl Checkpoint {
    pub(super) fn to_bytes(standing: &Standing, state: &[Tensor]) -> Vec<u8> {
        let json = serde_json::to_vec(standing).expect("a standing is plain data");
        let mut all = BTreeMap::new();
        all.insert("standing", (Dtype::U8, vec![json.len()], Cow::from(json)));
        for Tensor { name, kind, shape, pieces } in state {
            // The replay buffer is one piece, and too large to copy for nothing.
            let bytes = match &pieces[..] {
                [whole] => Cow::from(&**whole),
                _ => pieces.concat().into(),
            };
            all.insert(name, (*kind, shape.clone(), bytes));
        }
        let checksum = checksum(all.values().map(|(.., bytes)| &**bytes));
        let tensors = all
            .iter()
            .map(|(&name, (kind, shape, bytes))| (name.into(), *kind, shape.clone(), &**bytes));
        pack(
            &Description { format: "checkpoint".into(), version: VERSION, checksum },
            tensors.collect(),
        )
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (Description { version, checksum: stated, .. }, file) =
            unpack(bytes, "checkpoint", VERSION)?;
        let mut tensors = Saved::new();
        tensors.extend(file.iter().map(|(name, t)| (name.into(), t.data().into())));
        if checksum(tensors.values().map(Vec::as_slice)) != stated {
            return Err(damaged());
        }
        let json = tensors.remove(if version == 1 { "part.0" } else { "standing" });
        let standing = serde_json::from_slice(&json.unwrap_or_default()).map_err(|_| damaged())?;
        Ok(Self { standing, version, tensors })
    }

    /// Fills a learner's memory, and gives back the standing.
    pub(crate) fn restore(mut self, state: Vec<Tensor>) -> Result<Standing> {
        if self.version == 1 {
            self.tensors = from_version_1(self.tensors, &state).ok_or_else(damaged)?;
        }
        for Tensor { name, pieces, .. } in state {
            let saved = self.tensors.remove(&name).unwrap_or_default();
            let mut rest = &saved[..];
            for piece in pieces {
                piece.copy_from_slice(rest.split_off(..piece.len()).ok_or_else(damaged)?);
            }
            if !rest.is_empty() {
                return Err(damaged());
            }
        }
        if self.tensors.is_empty() { Ok(self.standing) } else { Err(damaged()) }
    }
}

/// Version 1 has numbered parts. Three of them hold networks, in rows that are padded to 16 floats:
/// for a hidden layer its biases and then a row an input, and for the output its weights and then
/// its bias. The file does not give their sizes, so they are taken from the learner's `state`.
fn from_version_1(mut parts: Saved, state: &[Tensor]) -> Option<Saved> {
    let weights = state.iter().filter(|t| t.name.starts_with("network.") && t.shape.len() == 2);
    let layers = Vec::from_iter(weights.map(|tensor| (tensor.shape[0], tensor.shape[1])));
    let mut part = |number: u8| parts.remove(&format!("part.{number}"));
    let mut named = Saved::new();
    named.insert("steps".into(), part(3)?);
    for (number, name) in (5..).zip(["replay.inputs", "replay.targets", "replay.added", "batches"])
    {
        named.extend(part(number).map(|bytes| (name.into(), bytes)));
    }
    for (number, names) in [(1, &["network"][..]), (2, &["moment1", "moment2"]), (4, &["player"])] {
        let bytes = part(number).unwrap_or_default();
        let (mut rest, mut names) = (&bytes[..], names.iter());
        while !rest.is_empty() {
            let name = names.next()?;
            let mut row = |floats: usize| {
                Some(&rest.split_off(..4 * floats.next_multiple_of(16))?[..4 * floats])
            };
            for (i, &(inputs, units)) in layers.iter().enumerate() {
                let (bias, rows) = if i + 1 < layers.len() {
                    (row(units)?, (0..inputs).map(|_| row(units)).collect::<Option<Vec<_>>>()?)
                } else {
                    let rows = vec![row(inputs)?];
                    (row(1)?, rows)
                };
                named.insert(format!("{name}.{i}.weight"), rows.concat());
                named.insert(format!("{name}.{i}.bias"), bias.to_vec());
            }
        }
    }
    Some(named)
}
