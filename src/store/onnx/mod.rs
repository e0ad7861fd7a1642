//! A model as an ONNX graph.

mod manual;
mod messages;

use std::path::Path;

use super::file::write_atomically;
use super::protobuf::Message;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::games::Mnk;
use crate::model::{Encoding, Model};
use crate::net::Output;
pub(super) use messages::is_onnx;
use messages::{FLOAT, INT64};

/// Of our inputs and outputs.
const VERSION: i64 = 1;

const BOARDS: &str = "boards";
const CELLS: usize = 9;

impl Model {
    /// Writes an ONNX file whose graph gives N `scores`. For tic-tac-toe it takes `boards`, N by 9
    /// numeric afterstates of X's move. For other games, and for `features` or `patterns`, it takes
    /// `inputs`, the rows of [`Arena::encode`](crate::Arena::encode). All are float32.
    ///
    /// The graph is the network alone. The file's description says how to choose a move with it.
    pub fn save_onnx(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let manual = serde_json::to_string(&self.manual()).expect("a manual is plain data");
        let file = messages::model(VERSION, &self.selector_text(), Graph::encode(self), &manual);
        write_atomically(path.as_ref(), &file.0)
    }

    /// The name of the graph's input, and the length of its rows.
    pub(crate) fn onnx_input(&self) -> (&'static str, usize) {
        match self.game == "tictactoe"
            && matches!(self.encoder.encoding, Encoding::Numbers | Encoding::Planes)
        {
            true => (BOARDS, CELLS),
            false => ("inputs", self.layers()[0]),
        }
    }
}

#[derive(Default)]
struct Graph {
    nodes: Vec<Message>,
    constants: Vec<Message>,
}

impl Graph {
    fn encode(model: &Model) -> Message {
        let (input, width) = model.onnx_input();
        let mut graph = Self::default();
        let mut flow = input.to_owned();
        if input == BOARDS && model.encoder.canonical {
            flow = graph.least_image(&flow);
        }
        if input == BOARDS && model.encoder.encoding == Encoding::Planes {
            flow = graph.planes(&flow);
        }

        let (network, sizes) = (model.frozen.network(), model.layers());
        for (index, (layer, shape)) in network.layers().iter().zip(sizes.windows(2)).enumerate() {
            if index > 0 {
                flow = graph.node("Relu", &[&flow], &[]);
            }
            let weights = graph.floats(shape, &layer.weights);
            let biases = graph.floats(&shape[1..], &layer.biases);
            flow = graph.node("Gemm", &[&flow, &weights, &biases], &[]);
        }
        if network.shape().output() == Output::Tanh {
            flow = graph.node("Tanh", &[&flow], &[]);
        }
        let axes = graph.integers(&[1], &[1]);
        graph.nodes.push(messages::node("Squeeze", &[&flow, &axes], "scores", &[]));

        let ends = [messages::batch(input, Some(width)), messages::batch("scores", None)];
        messages::graph(&model.game, graph.nodes, graph.constants, ends)
    }

    /// A 1 for each X, then a 1 for each O.
    fn planes(&mut self, boards: &str) -> String {
        let [crosses, noughts] = [1.0, 0.0].map(|mark| {
            let mark = self.floats(&[], &[mark]);
            let is_marked = self.node("Equal", &[boards, &mark], &[]);
            self.node("Cast", &[&is_marked], &[("to", FLOAT)])
        });
        self.node("Concat", &[&crosses, &noughts], &[("axis", 1)])
    }

    /// [`Game::canonical`]. An image's key has X's marks as its high bits and O's as its low ones,
    /// and a float holds those 18 bits exactly.
    fn least_image(&mut self, boards: &str) -> String {
        let game = Mnk::tictactoe();
        let images = game.symmetries();
        let (mut bits, mut sources) = (vec![0.0; 2 * CELLS * images], vec![0; images * CELLS]);
        for cell in 0..CELLS {
            for image in 0..images {
                let [bit, _] = game.marks(game.mirror(game.after(game.start(), cell as u8), image));
                bits[cell * images + image] = (bit << CELLS) as f32;
                bits[(CELLS + cell) * images + image] = bit as f32;
                sources[image * CELLS + bit.trailing_zeros() as usize] = cell as i64;
            }
        }
        let bits = self.floats(&[2 * CELLS, images], &bits);
        let sources = self.integers(&[images, CELLS], &sources);

        let planes = self.planes(boards);
        let keys = self.node("MatMul", &[&planes, &bits], &[]);
        let least = self.node("ArgMin", &[&keys], &[("axis", 1), ("keepdims", 0)]);
        let cells = self.node("Gather", &[&sources, &least], &[]);
        self.node("GatherElements", &[boards, &cells], &[("axis", 1)])
    }

    /// Adds an operation, and gives the name of its result.
    fn node(&mut self, operator: &str, inputs: &[&str], attributes: &[(&str, i64)]) -> String {
        let output = format!("{}_{}", operator.to_lowercase(), self.nodes.len());
        self.nodes.push(messages::node(operator, inputs, &output, attributes));
        output
    }

    fn floats(&mut self, shape: &[usize], numbers: &[f32]) -> String {
        self.constant(shape, FLOAT, numbers.iter().flat_map(|x| x.to_le_bytes()).collect())
    }

    fn integers(&mut self, shape: &[usize], numbers: &[i64]) -> String {
        self.constant(shape, INT64, numbers.iter().flat_map(|x| x.to_le_bytes()).collect())
    }

    fn constant(&mut self, shape: &[usize], kind: i64, bytes: Vec<u8>) -> String {
        let name = format!("constant_{}", self.constants.len());
        self.constants.push(messages::tensor(&name, shape, kind, bytes));
        name
    }
}
