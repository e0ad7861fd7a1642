//! Scoring with a network that has stopped learning: exactly, or quickly in integers.

use std::sync::{Arc, OnceLock};

use super::forward::Scratch;
use super::lanes::{Line, WORDS_IN_A_LINE};
use super::network::Network;
use super::quantised::Quantised;
use super::siblings::{Activations, SIBLINGS};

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

    /// A copy to change, which takes this one's place.
    pub(crate) fn thaw(&mut self) -> &mut Network {
        *self = Self::new(self.network().clone());
        &mut Arc::get_mut(&mut self.0).expect("nothing shares a new copy").0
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
    integers: Option<Activations>,
    /// The inputs of each sibling, padded with zeros to whole lines.
    lines: Vec<Line>,
}

impl Scorer {
    pub(crate) fn exact(frozen: Frozen) -> Self {
        let shape = frozen.network().shape();
        let lines = vec![Line::default(); SIBLINGS * shape.words().div_ceil(WORDS_IN_A_LINE)];
        Self { scratch: Scratch::new(shape), integers: None, lines, frozen }
    }

    /// In integers, where the network allows.
    pub(crate) fn quick(frozen: Frozen) -> Self {
        let integers = frozen.quantised().map(|it| Activations::new(frozen.network(), it));
        Self { integers, ..Self::exact(frozen) }
    }

    pub(crate) fn is_in_integers(&self) -> bool {
        self.integers.is_some()
    }

    /// The exact score of each position in `inputs`.
    pub(crate) fn score_all(&mut self, inputs: &[u64]) -> &[f32] {
        self.frozen.network().score(&mut self.scratch, inputs)
    }

    /// It is quickest if the last position of this `view`, which is below 4, was much the same.
    pub(crate) fn score(&mut self, view: usize, words: &[u64]) -> f32 {
        if !self.is_in_integers() {
            return self.score_all(words)[0];
        }
        self.set_inputs(0, words);
        self.score_lines::<1>(&[view])[0]
    }

    /// Where the inputs of [`Scorer::score_siblings`] go.
    pub(crate) fn lines(&mut self) -> &mut [Line] {
        &mut self.lines
    }

    #[inline]
    pub(crate) fn set_inputs(&mut self, sibling: usize, words: &[u64]) {
        let first = sibling * words.len().div_ceil(WORDS_IN_A_LINE);
        self.lines[first..].as_flattened_mut()[..words.len()].copy_from_slice(words);
    }

    /// The scores of as many siblings as there are `views`. It is quickest if they are much the same.
    pub(crate) fn score_siblings(&mut self, views: &[usize]) -> [f32; SIBLINGS] {
        self.score_lines(views)
    }

    #[inline(always)]
    fn score_lines<const N: usize>(&mut self, views: &[usize]) -> [f32; N] {
        let network = self.frozen.network();
        if let Some(activations) = &mut self.integers
            && let Some(quantised) = self.frozen.quantised()
        {
            return activations.score(network, quantised, views, &self.lines);
        }
        let (mut scores, words) = ([0.0; N], network.shape().words());
        let siblings = self.lines.chunks(words.div_ceil(WORDS_IN_A_LINE)).take(views.len());
        for (score, lines) in scores.iter_mut().zip(siblings) {
            *score = network.score(&mut self.scratch, &lines.as_flattened()[..words])[0];
        }
        scores
    }
}
