//! `model.safetensors`: two tensors a layer, and one metadata key that holds JSON.

use std::collections::HashMap;
use std::path::Path;

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::file::write_atomically;
use super::onnx::is_onnx;
use crate::error::{Error, Result, quote, refuse};
use crate::model::{Encoder, Encoding, Model};
use crate::net::{Dense, Frozen, Network, Output, Shape};

const VERSION: u32 = 1;
/// One key only, since several are written in an order that changes from run to run.
const KEY: &str = "afterstate";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Description {
    format: String,
    version: u32,
    game: String,
    encoding: Encoding,
    canonical: bool,
    layers: Vec<usize>,
    output: Output,
    /// CRC-32C of the tensors, layer by layer, weights before biases.
    checksum: Option<u32>,
}

impl Model {
    /// Writes a `.safetensors` file.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        write_atomically(path.as_ref(), &self.to_bytes())
    }

    /// The bytes of its `.safetensors` file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (network, sizes) = (self.frozen.network(), self.layers());
        let numbers = network.layers().into_iter().flat_map(|layer| [layer.weights, layer.biases]);
        let data: Vec<Vec<u8>> = numbers
            .map(|numbers| numbers.into_iter().flat_map(f32::to_le_bytes).collect())
            .collect();
        let description = Description {
            format: "model".into(),
            version: VERSION,
            game: self.game.clone(),
            encoding: self.encoder.encoding,
            canonical: self.encoder.canonical,
            layers: sizes.clone(),
            output: network.shape().output(),
            checksum: Some(checksum(data.iter().map(Vec::as_slice))),
        };
        pack(
            &description,
            tensor_shapes(&sizes)
                .zip(&data)
                .map(|((name, shape), data)| (name, Dtype::F32, shape, &data[..]))
                .collect(),
        )
    }

    /// Reads the bytes of a `.safetensors` file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let (description, tensors): (Description, _) = unpack(bytes, "model", VERSION)?;
        let [inputs, hidden @ .., 1] = &description.layers[..] else {
            refuse!("the model's layers must end in one output");
        };
        let shape = Shape::new(description.encoding.input(), *inputs, hidden, description.output)?;
        let mut data = Vec::new();
        for (name, shape) in tensor_shapes(&description.layers) {
            match tensors.tensor(&name) {
                Ok(tensor) if tensor.dtype() == Dtype::F32 && tensor.shape() == shape => {
                    data.push(tensor.data())
                }
                _ => refuse!(
                    "the model is damaged: it needs a float32 tensor `{name}` of shape {shape:?}"
                ),
            }
        }
        if description.checksum.is_some_and(|stated| stated != checksum(data.iter().copied())) {
            refuse!(
                "the weights do not match their checksum; copy the file again, or drop `checksum` if you edited them"
            );
        }
        let floats = |bytes: &[u8]| {
            bytes.as_chunks().0.iter().map(|&chunk| f32::from_le_bytes(chunk)).collect()
        };
        let layers: Vec<_> = data
            .chunks(2)
            .map(|pair| Dense { weights: floats(pair[0]), biases: floats(pair[1]) })
            .collect();
        let network = Network::from_layers(shape, &layers);
        if !network.is_finite() {
            refuse!("the model has weights that are not finite numbers; train it again");
        }
        let encoder = Encoder { encoding: description.encoding, canonical: description.canonical };
        Ok(Self { game: description.game, encoder, frozen: Frozen::new(network) })
    }
}

fn tensor_shapes(sizes: &[usize]) -> impl Iterator<Item = (String, Vec<usize>)> {
    sizes.windows(2).enumerate().flat_map(|(index, pair)| {
        [
            (format!("layers.{index}.weight"), pair.to_vec()),
            (format!("layers.{index}.bias"), vec![pair[1]]),
        ]
    })
}

pub(super) fn checksum<'a>(parts: impl Iterator<Item = &'a [u8]>) -> u32 {
    parts.fold(0, crc32c::crc32c_append)
}

/// A safetensors file of named tensors, each with its type, shape and bytes.
pub(super) fn pack(
    description: &impl Serialize,
    tensors: Vec<(String, Dtype, Vec<usize>, &[u8])>,
) -> Vec<u8> {
    let json = serde_json::to_string(description).expect("a description is plain data");
    let mut views = Vec::new();
    for (name, kind, shape, data) in tensors {
        views.push((name, TensorView::new(kind, shape, data).expect("sizes fit")));
    }
    safetensors::serialize(views, Some(HashMap::from([(KEY.into(), json)])))
        .expect("the header is small")
}

/// Opens a file that [`pack`] wrote, if its description names this `format` and at most this `version`.
pub(super) fn unpack<'a, D: DeserializeOwned>(
    bytes: &'a [u8],
    format: &str,
    version: u32,
) -> Result<(D, SafeTensors<'a>)> {
    let (Ok((_, header)), Ok(tensors)) =
        (SafeTensors::read_metadata(bytes), SafeTensors::deserialize(bytes))
    else {
        if is_onnx(bytes) {
            refuse!(
                "this is an ONNX file, which only Python plays: `afterstate.grade(afterstate.Selector.from_onnx(PATH))`; \
                 here, name the run folder or the .safetensors model that it was exported from"
            );
        }
        refuse!(
            "this is not a whole safetensors file: it is cut off or of another kind; use a {format} that `afterstate train` wrote"
        );
    };
    let Some(json) = header.metadata().as_ref().and_then(|metadata| metadata.get(KEY)) else {
        if tensors.tensor("layers.0.weight").is_ok() {
            refuse!(
                "this file has layers but no `{KEY}` metadata, which names the game and the inputs; if you saved a model \
                 again, pass the metadata on: `save_file(tensors, PATH, metadata=safe_open(ORIGINAL, \"np\").metadata())`"
            );
        }
        refuse!(
            "this safetensors file is another program's; use a {format} that `afterstate train` wrote"
        );
    };
    let damaged = |cause| {
        Error::new(format!("the {format}'s description is damaged ({cause}); copy the file again"))
    };
    let description: serde_json::Value =
        serde_json::from_slice(json.as_bytes()).map_err(damaged)?;
    if description["format"] != format {
        refuse!(
            "this file is not a {format}, but of format {}",
            quote(description["format"].as_str().unwrap_or("?"))
        );
    }
    if !(1..=version).any(|known| description["version"] == known) {
        refuse!(
            "the {format} has format version {}, and this release reads {version}; update afterstate",
            description["version"]
        );
    }
    Ok((serde_json::from_value(description).map_err(damaged)?, tensors))
}
