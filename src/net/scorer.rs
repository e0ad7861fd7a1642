//! Scoring with a network that has stopped learning: exactly, or quickly in integers.

use std::sync::{Arc, OnceLock};

use super::accumulator::Accumulator;
use super::forward::Scratch;
use super::network::Network;
use super::quantised::{Activations, Quantised};

/// Positions are alike only if they are seen from the same side, and in the same mirror.
const VIEWS: usize = 4;

/// A network that has stopped learning, to be shared by threads.
#[derive(Clone)]
pub(crate) struct Frozen(Arc<(Network, OnceLock<Option<Quantised>>)>);

impl Frozen {
    pub(crate) fn new(network: Network) -> Self {
        Self(Arc::new((network, OnceLock::new())))
    }

    pub(crate) fn network(&self) -> &Network {
        &self.0.0
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    fn quantised(&self) -> Option<&Quantised> {
        self.0.1.get_or_init(|| Quantised::of(self.network())).as_ref()
    }
}

pub(crate) struct Scorer {
    frozen: Frozen,
    scratch: Scratch,
    /// `None` where it works in floats.
    integers: Option<([Accumulator; VIEWS], Activations)>,
}

impl Scorer {
    pub(crate) fn exact(frozen: Frozen) -> Self {
        Self { scratch: Scratch::new(frozen.network().shape()), integers: None, frozen }
    }

    /// In integers, where the network allows.
    pub(crate) fn quick(frozen: Frozen) -> Self {
        let words = frozen.network().shape().words();
        let memory =
            |it: &Quantised| ([(); VIEWS].map(|()| it.accumulator(words)), it.activations(words));
        Self { integers: frozen.quantised().map(memory), ..Self::exact(frozen) }
    }

    /// The exact score of each position in `inputs`.
    pub(crate) fn score_all(&mut self, inputs: &[u64]) -> &[f32] {
        self.frozen.network().score(&mut self.scratch, inputs)
    }

    /// It is quickest if the last position of this `view` was much the same.
    pub(crate) fn score(&mut self, view: usize, words: &[u64]) -> f32 {
        if let Some((accumulators, activations)) = &mut self.integers
            && let Some(quantised) = self.frozen.quantised()
        {
            let (network, accumulator) = (self.frozen.network(), &mut accumulators[view]);
            return quantised.score(network, words, accumulator, activations, &mut self.scratch);
        }
        self.score_all(words)[0]
    }
}
