//! A network's sizes, and where each weight lies in its one array of blocks.
//!
//! A hidden layer is a row of biases and then a row of weights for each input, so that scoring adds
//! whole rows and nothing is summed across lanes. Rows are padded with zeros to whole blocks. Last
//! come the output's weights, as one row, and its bias in a block of its own.

use serde::{Deserialize, Serialize};

use super::lanes::{Block, LANES};
use super::tensor::Tensor;
use crate::error::{Error, Result};

const MOST_LAYERS: usize = 4;
const MOST_UNITS: usize = 4096;
const MOST_INPUTS: usize = 65_536;
const MOST_WEIGHTS: usize = 8_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    /// Each input is one bit.
    Bits,
    /// Up to 64 inputs of 0, 1 or 2: a word with a bit for each 1, then a word with a bit for each 2.
    Numbers,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Output {
    #[default]
    Linear,
    Tanh,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub(super) input: Input,
    pub(super) output: Output,
    /// The number of hidden layers.
    pub(super) depth: usize,
    /// The number of inputs, then the units of each hidden layer.
    sizes: [usize; MOST_LAYERS + 1],
    /// Each layer's [`Layer::biases`] and [`Layer::first_unit`], which follow from the sizes.
    starts: [[u32; 2]; MOST_LAYERS + 1],
}

/// One hidden layer's place, in blocks.
#[derive(Clone, Copy)]
pub(super) struct Layer {
    pub inputs: usize,
    pub units: usize,
    /// The length of a row.
    pub width: usize,
    pub biases: usize,
    pub rows: usize,
    /// Where its units lie among those of all layers.
    pub first_unit: usize,
}

impl Shape {
    pub(crate) fn new(
        input: Input,
        inputs: usize,
        hidden: &[usize],
        output: Output,
    ) -> Result<Self> {
        let too_large = |message: String| Err(Error::limit(message));
        let depth = hidden.len();
        if !(1..=MOST_LAYERS).contains(&depth) {
            return too_large(format!(
                "a network has 1 to {MOST_LAYERS} hidden layers, not {depth}"
            ));
        }
        if let Some(units) = hidden.iter().find(|units| !(1..=MOST_UNITS).contains(units)) {
            return too_large(format!("a layer has 1 to {MOST_UNITS} units, not {units}"));
        }
        let most_inputs = if input == Input::Numbers { 64 } else { MOST_INPUTS };
        if !(1..=most_inputs).contains(&inputs) {
            return too_large(format!("a network has 1 to {most_inputs} inputs, not {inputs}"));
        }
        let mut sizes = [0; MOST_LAYERS + 1];
        sizes[0] = inputs;
        sizes[1..=depth].copy_from_slice(hidden);
        let weights: usize = sizes.windows(2).map(|pair| pair[0] * pair[1]).sum();
        if weights > MOST_WEIGHTS {
            return too_large(format!(
                "these layers need {weights} weights; the limit is {MOST_WEIGHTS}"
            ));
        }
        Ok(Self::of(input, output, depth, sizes))
    }

    const fn of(
        input: Input,
        output: Output,
        depth: usize,
        sizes: [usize; MOST_LAYERS + 1],
    ) -> Self {
        let (mut starts, mut index) = ([[0; 2]; MOST_LAYERS + 1], 0);
        while index < depth {
            let ([biases, first_unit], width) =
                (starts[index], sizes[index + 1].div_ceil(LANES) as u32);
            starts[index + 1] = [biases + (sizes[index] as u32 + 1) * width, first_unit + width];
            index += 1;
        }
        Self { input, output, depth, sizes, starts }
    }

    pub(crate) fn output(&self) -> Output {
        self.output
    }

    /// The inputs, the units of each hidden layer, and the one output.
    pub(crate) fn sizes(&self) -> Vec<usize> {
        [&self.sizes[..=self.depth], &[1]].concat()
    }

    /// How many words one position's inputs take.
    #[inline(always)]
    pub(crate) fn words(&self) -> usize {
        match self.input {
            Input::Bits => self.sizes[0].div_ceil(64),
            Input::Numbers => 2,
        }
    }

    /// Hidden layer `index`. At `depth`, the output's weights are at `biases`.
    #[inline(always)]
    pub(super) fn layer(&self, index: usize) -> Layer {
        let (biases, first_unit) = (self.starts[index][0] as usize, self.starts[index][1] as usize);
        let units = if index < self.depth { self.sizes[index + 1] } else { self.sizes[index] };
        let width = units.div_ceil(LANES);
        Layer { inputs: self.sizes[index], units, width, biases, rows: biases + width, first_unit }
    }

    /// The blocks that all weights take.
    #[inline(always)]
    pub(super) fn blocks(&self) -> usize {
        self.layer(self.depth).rows + 1
    }

    /// The blocks that all hidden units take.
    #[inline(always)]
    pub(super) fn unit_blocks(&self) -> usize {
        self.layer(self.depth).first_unit
    }

    /// Cuts an array of this layout into each layer's rows of weights, and its biases.
    pub(super) fn unpadded<'a>(
        &self,
        mut blocks: &'a mut [Block],
    ) -> Vec<(Vec<&'a mut [f32]>, &'a mut [f32])> {
        let mut row = |floats: usize| {
            let row = blocks.split_off_mut(..floats.div_ceil(LANES)).expect("the array is whole");
            &mut bytemuck::cast_slice_mut(row)[..floats]
        };
        let mut layers = Vec::new();
        for index in 0..self.depth {
            let (inputs, units) = (self.sizes[index], self.sizes[index + 1]);
            let biases = row(units);
            layers.push(((0..inputs).map(|_| row(units)).collect(), biases));
        }
        layers.push((vec![row(self.sizes[self.depth])], row(1)));
        layers
    }

    /// The same as `NAME.0.weight`, `NAME.0.bias` and so on, shaped as in a model file.
    pub(super) fn tensors<'a>(&self, name: &str, blocks: &'a mut [Block]) -> Vec<Tensor<'a>> {
        let (sizes, mut tensors) = (self.sizes(), Vec::new());
        for (i, (rows, biases)) in self.unpadded(blocks).into_iter().enumerate() {
            tensors.push(Tensor::floats(&format!("{name}.{i}.weight"), &sizes[i..i + 2], rows));
            let name = format!("{name}.{i}.bias");
            tensors.push(Tensor::floats(&name, &[sizes[i + 1]], vec![biases]));
        }
        tensors
    }
}

/// The shapes of tic-tac-toe's recipes.
pub(super) const CLASSIC: Shape = Shape::of(Input::Numbers, Output::Linear, 2, [9, 18, 9, 0, 0]);
pub(super) const DEFAULT: Shape = Shape::of(Input::Bits, Output::Linear, 2, [18, 64, 32, 0, 0]);
