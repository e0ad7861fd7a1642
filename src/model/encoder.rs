//! How a network sees a position.

use serde::{Deserialize, Serialize};

use crate::error::{Result, refuse};
use crate::game::Game;
use crate::net::{Input, Line, SIBLINGS, WORDS_IN_A_LINE, in_wide_vectors};

/// No game that is a constant has more words of inputs.
const MOST_WORDS: usize = 3 * WORDS_IN_A_LINE;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Encoding {
    /// A number a cell: 1 for the side that just moved, 0 for the other, 2 for empty.
    #[default]
    Numbers,
    /// A bit a cell for the side that just moved, then a bit a cell for the other.
    Planes,
    /// [`Game::features`].
    Features,
    /// [`Game::pattern_bits`].
    Patterns,
}

impl Encoding {
    pub(crate) fn input(self) -> Input {
        if self == Encoding::Numbers { Input::Numbers } else { Input::Bits }
    }
}

/// Turns an afterstate into a network's inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Encoder {
    pub encoding: Encoding,
    /// Whether all mirror images of a position are seen as their least.
    pub canonical: bool,
}

impl Encoder {
    /// The kind and the number of inputs.
    pub(crate) fn inputs<G: Game>(self, game: &G) -> Result<(Input, usize)> {
        let count = match (self.encoding, game.cells()) {
            (Encoding::Features, _) => game.feature_count(),
            (Encoding::Patterns, _) => game.pattern_count(),
            (_, 0) => refuse!(
                "{} is not a game of marks on cells; set `encoding` to `features`",
                game.name()
            ),
            (Encoding::Numbers, cells) => cells,
            (Encoding::Planes, cells) => 2 * cells,
        };
        Ok((self.encoding.input(), count))
    }

    /// The inputs of these afterstates as plain numbers, one row after another.
    pub(crate) fn rows<G: Game>(self, game: &G, afterstates: &[G::Position]) -> Result<Vec<f32>> {
        let ((input, count), mut rows, mut words) = (self.inputs(game)?, Vec::new(), Vec::new());
        for &afterstate in afterstates {
            words.clear();
            self.encode(game, afterstate, &mut words);
            let bit = |index: usize| f32::from((words[index / 64] >> (index % 64) & 1) as u8);
            rows.extend((0..count).map(|index| match input {
                Input::Bits => bit(index),
                Input::Numbers => bit(index) + 2.0 * bit(64 + index),
            }));
        }
        Ok(rows)
    }

    #[inline(always)]
    pub(crate) fn encode_all<G: Game>(
        self,
        game: &G,
        afterstates: impl Iterator<Item = G::Position>,
        inputs: &mut Vec<u64>,
    ) {
        match self {
            // The classic recipe's encoding costs less than choosing it anew for each afterstate.
            Self { encoding: Encoding::Numbers, canonical: false } => {
                inputs.extend(afterstates.flat_map(|afterstate| numbers(game, afterstate)));
            }
            _ => afterstates.for_each(|afterstate| _ = self.encode(game, afterstate, inputs)),
        }
    }

    /// Appends the inputs to `inputs`, and says whether they are a mirror image's.
    #[inline(always)]
    pub(crate) fn encode<G: Game>(
        self,
        game: &G,
        afterstate: G::Position,
        inputs: &mut Vec<u64>,
    ) -> bool {
        let seen = if self.canonical { game.canonical(afterstate) } else { afterstate };
        let (cells, [own, other]) = (game.cells(), game.marks(seen));
        match self.encoding {
            Encoding::Numbers => inputs.extend(numbers(game, seen)),
            Encoding::Planes if cells <= 32 => inputs.push(own | other << cells),
            Encoding::Planes => {
                let both = u128::from(own) | u128::from(other) << cells;
                inputs.extend([both as u64, (both >> 64) as u64]);
            }
            Encoding::Features => {
                let start = inputs.len();
                inputs.resize(start + game.feature_count().div_ceil(64), 0);
                game.feature_bits(seen, &mut inputs[start..]);
            }
            Encoding::Patterns => {
                let start = inputs.len();
                inputs.resize(start + game.pattern_count().div_ceil(64), 0);
                return game.pattern_bits(seen, &mut inputs[start..]) ^ (seen != afterstate);
            }
        }
        seen != afterstate
    }

    /// [`Encoder::encode`] with each afterstate in a lane of a vector, where the game and the CPU allow.
    /// Each gets whole `lines`.
    #[inline]
    pub(super) fn encode_side_by_side<G: Game>(
        self,
        game: &G,
        afterstates: &[G::Position],
        lines: &mut [Line],
    ) -> Option<[bool; SIBLINGS]> {
        game.as_constant()?;
        match self.encoding {
            Encoding::Features => self.encode_in_lanes::<G, false>(game, afterstates, lines),
            Encoding::Patterns => self.encode_in_lanes::<G, true>(game, afterstates, lines),
            Encoding::Numbers | Encoding::Planes => None,
        }
    }

    /// The compiler vectorises the loop only if no call and no branch is left in it.
    #[inline]
    fn encode_in_lanes<G: Game, const PATTERNS: bool>(
        self,
        game: &G,
        afterstates: &[G::Position],
        lines: &mut [Line],
    ) -> Option<[bool; SIBLINGS]> {
        in_wide_vectors(
            #[inline(always)]
            || {
                // Reading these through references would keep the loop from being vectorised.
                let (game, canonical) = (game.as_constant()?, self.canonical);
                let afterstates: [_; SIBLINGS] =
                    std::array::from_fn(|lane| afterstates[lane.min(afterstates.len() - 1)]);
                let count = if PATTERNS { game.pattern_count() } else { game.feature_count() };
                let (mut columns, mut mirrored) = ([[0; SIBLINGS]; MOST_WORDS], [0; SIBLINGS]);
                for lane in 0..SIBLINGS {
                    let (afterstate, mut words) = (afterstates[lane], [0; MOST_WORDS]);
                    let least = game.canonical(afterstate);
                    let seen = if canonical { least } else { afterstate };
                    let is_image = PATTERNS && game.pattern_bits(seen, &mut words);
                    if !PATTERNS {
                        game.feature_bits(seen, &mut words);
                    }
                    mirrored[lane] = u64::from(is_image ^ (seen != afterstate));
                    for word in 0..count.div_ceil(64) {
                        columns[word][lane] = words[word];
                    }
                }
                let stride = count.div_ceil(64).next_multiple_of(WORDS_IN_A_LINE);
                let rows = &mut lines.as_flattened_mut()[..SIBLINGS * stride];
                for lane in 0..SIBLINGS {
                    for word in 0..count.div_ceil(64) {
                        rows[lane * stride + word] = columns[word][lane];
                    }
                }
                Some(mirrored.map(|it| it != 0))
            },
        )
    }
}

/// The cells that are 1, and those that are 2, in [`Encoding::Numbers`].
#[inline(always)]
fn numbers<G: Game>(game: &G, afterstate: G::Position) -> [u64; 2] {
    let [own, other] = game.marks(afterstate);
    [own, !(own | other) & u64::MAX >> (64 - game.cells())]
}
