//! The [`Game`] trait, and what follows from any game's rules.

use std::hash::Hash;

use super::outcome::{Outcome, Side};
use crate::error::{Error, quote};
use crate::random::share_of;

/// The rules of a game for two players who move one at a time, with no chance and nothing hidden.
///
/// The value holds what is fixed, such as the board's size; a [`Game::Position`] holds what changes.
/// Methods that take or list moves are called on open positions only. Pass a game to
/// [`Arena::from_game`](crate::Arena::from_game), or to `run_command` for the whole command line.
///
/// In this game the players add 1 or 2 to a total, and whoever makes it 10 wins:
///
/// ```
/// use afterstate::{Arena, Error, Game, Outcome, Side, Verdict, check_game};
///
/// struct Ten;
///
/// impl Game for Ten {
///     type Position = (usize, Side);
///     type Move = usize;
///
///     fn name(&self) -> String { "ten".into() }
///     fn start(&self) -> Self::Position { (0, Side::First) }
///     fn turn(&self, (_, turn): Self::Position) -> Side { turn }
///     fn moves(&self, (total, _): Self::Position, each: impl FnMut(usize)) {
///         (1..=2.min(10 - total)).for_each(each);
///     }
///     fn after(&self, (total, turn): Self::Position, added: usize) -> Self::Position {
///         (total + added, !turn)
///     }
///     fn outcome(&self, (total, turn): Self::Position) -> Option<Outcome> {
///         (total == 10).then_some(Outcome::Won(!turn))
///     }
///     fn feature_count(&self) -> usize { 11 }
///     fn features(&self, (total, _): Self::Position, mut each: impl FnMut(usize)) { each(total) }
///     fn write_position(&self, position: Self::Position) -> String { format!("{position:?}") }
///     fn read_position(&self, text: &str) -> Result<Self::Position, Error> {
///         let mut all = (0..=10).flat_map(|total| [(total, Side::First), (total, Side::Second)]);
///         let found = all.find(|&position| self.write_position(position) == text);
///         found.ok_or_else(|| Error::new("write a total and a side, as in `(4, First)`"))
///     }
///     fn write_move(&self, _: Self::Position, added: usize) -> String { format!("+{added}") }
/// }
///
/// check_game(&Ten)?;
/// let arena = Arena::from_game(Ten);
/// let solution = arena.solve(&arena.start())?;
/// assert_eq!((solution.outcome, solution.best.as_deref()), (Verdict::Win, Some("+1")));
/// # Ok::<(), Error>(())
/// ```
///
/// `examples/kalah.rs` is a game with extra turns, a board and a command line.
pub trait Game: Send + Sync + 'static {
    /// The pieces and whose turn it is. It has no clock or history, so equal means repeated.
    type Position: Copy + Ord + Hash + Send + Sync;
    /// What a player chooses. A pass is a move too.
    type Move: Copy + Eq + Send + Sync;

    /// The name that models of this game carry, with any sizes: `nim:21`.
    fn name(&self) -> String;

    /// The opening position, with [`Side::First`] to move.
    fn start(&self) -> Self::Position;

    /// The side to move. A side may move twice running.
    fn turn(&self, position: Self::Position) -> Side;

    /// Hands each legal move to `each`, always in the same order. An open position has at least one.
    fn moves(&self, position: Self::Position, each: impl FnMut(Self::Move));

    /// The afterstate: the position that a legal move leads to.
    fn after(&self, position: Self::Position, played: Self::Move) -> Self::Position;

    /// How the game ended, or `None` while it is open.
    fn outcome(&self, position: Self::Position) -> Option<Outcome>;

    /// How many yes-or-no inputs describe a position to a network.
    fn feature_count(&self) -> usize;

    /// Hands `each` the number of every input that holds. A network scores them for the waiting
    /// side: the one that is not to move. It learns best if they tell the two sides apart as mover
    /// and waiter, rather than as first and second. Saved models depend on these numbers.
    fn features(&self, position: Self::Position, each: impl FnMut(usize));

    /// A position as one line of text.
    fn write_position(&self, position: Self::Position) -> String;

    /// Reads what [`Game::write_position`] writes.
    fn read_position(&self, text: &str) -> Result<Self::Position, Error>;

    /// A legal move as text, without spaces.
    fn write_move(&self, position: Self::Position, played: Self::Move) -> String;

    /// Reads a legal move, or says why the text is none.
    fn read_move(&self, position: Self::Position, text: &str) -> Result<Self::Move, Error> {
        let legal = legal_moves(self, position);
        let written: Vec<_> = legal.iter().map(|&m| self.write_move(position, m)).collect();
        let exact = written.iter().position(|name| name == text.trim());
        let found = exact.or(written.iter().position(|it| it.eq_ignore_ascii_case(text.trim())));
        found.map(|index| legal[index]).ok_or_else(|| {
            Error::new(format!("{} is not a legal move; play {}", quote(text), written.join(", ")))
        })
    }

    /// The position for people, in any number of lines. It is shown where there is no [`Game::grid`].
    fn draw(&self, position: Self::Position) -> String {
        self.write_position(position)
    }

    /// The board, as rows of cells from the top; no rows if there is none. A cell is a few
    /// characters, or empty. `X` and `O` are drawn as the first and the second side's pieces.
    fn grid(&self, _position: Self::Position) -> Vec<Vec<String>> {
        Vec::new()
    }

    /// How many ways the board can be turned or mirrored without changing the game. Leaving it as it
    /// is counts as one.
    fn symmetries(&self) -> usize {
        1
    }

    /// The position under one of the [`Game::symmetries`]; number 0 leaves it as it is.
    fn mirror(&self, position: Self::Position, _symmetry: usize) -> Self::Position {
        position
    }

    /// Whether the position before this move could come again later in the game.
    fn is_reversible(&self, _position: Self::Position, _played: Self::Move) -> bool {
        false
    }

    /// The game is drawn when a position occurs this many times, 2 or more; `None` for no such rule.
    fn occurrences_to_draw(&self) -> Option<usize> {
        Some(3)
    }

    /// The game is drawn after this many reversible moves in a row, counting both sides'; `None`
    /// for no such rule. A game with reversible moves needs at least one of these two rules.
    fn reversible_plies_to_draw(&self) -> Option<usize> {
        Some(80)
    }

    /// Whether the side to move must capture. A search plays on until nobody must.
    fn must_capture(&self, _position: Self::Position) -> bool {
        false
    }

    // The rest only make a game faster, or offer other encodings. `check_game` holds them to the rules.

    /// [`Game::features`] as bits: input `i` is bit `i % 64` of `words[i / 64]`. The words start as zero.
    fn feature_bits(&self, position: Self::Position, words: &mut [u64]) {
        self.features(position, |input| words[input / 64] |= 1 << (input % 64));
    }

    /// The least of a position's mirror images, which stands for them all.
    fn canonical(&self, position: Self::Position) -> Self::Position {
        (1..self.symmetries()).map(|s| self.mirror(position, s)).fold(position, Ord::min)
    }

    /// Whether the side to move has a move that wins at once.
    fn can_win_now(&self, position: Self::Position) -> bool {
        let mut found = false;
        self.moves(position, |m| found = found || wins(self, position, m));
        found
    }

    /// Whether the waiting side would win at once if it could move now.
    /// A search plays on until the threat is answered.
    fn is_threatened(&self, _position: Self::Position) -> bool {
        false
    }

    /// The moves worth searching when the side to move cannot win at once, the likeliest first.
    /// It may leave out any move that the opponent can answer by winning at once, and no other.
    fn safe_moves(&self, position: Self::Position, each: impl FnMut(Self::Move)) {
        self.moves(position, each);
    }

    /// One legal move, each as likely, chosen by 64 random bits.
    fn random_move(&self, position: Self::Position, bits: u64) -> Self::Move {
        let legal = legal_moves(self, position);
        legal[share_of(bits, legal.len())]
    }

    /// For a game of marks on at most 64 cells: the number of cells. Otherwise 0.
    fn cells(&self) -> usize {
        0
    }

    /// For a game of marks: a bit a cell for the waiting side, then for the side to move.
    /// The `numbers` and `planes` encodings are made of these.
    fn marks(&self, _position: Self::Position) -> [u64; 2] {
        [0, 0]
    }

    /// How many inputs [`Game::pattern_bits`] has.
    #[doc(hidden)]
    fn pattern_count(&self) -> usize {
        self.feature_count()
    }

    /// Inputs that teach faster than the features, which cannot change once a model is saved.
    /// It says whether they are a mirror image's.
    #[doc(hidden)]
    fn pattern_bits(&self, position: Self::Position, words: &mut [u64]) -> bool {
        self.feature_bits(position, words);
        false
    }

    /// This game as a constant, if its inputs are so plain a function of a position that the compiler
    /// can find them for several at once.
    #[doc(hidden)]
    fn as_constant(&self) -> Option<&'static Self> {
        None
    }

    /// A small number that a move keeps in other positions, for the history heuristic.
    #[doc(hidden)]
    fn move_number(&self, _position: Self::Position, _played: Self::Move) -> usize {
        0
    }

    /// About how far one ply of search moves a trained network's score. Pruning margins scale with it.
    #[doc(hidden)]
    fn score_error(&self) -> f32 {
        0.1
    }

    /// Whether the rules run in an interpreter, one call at a time, and cost more than a network.
    #[doc(hidden)]
    fn is_interpreted(&self) -> bool {
        false
    }

    /// The first move whose afterstate has the highest `worth`, by its turn, outcome and feature bits.
    /// An interpreter finds it in one visit, and keeps no other afterstate. `None` leaves it to a search.
    #[doc(hidden)]
    fn greedy_move(
        &self,
        _position: Self::Position,
        _worth: impl FnMut(Side, Option<Outcome>, &[u64]) -> f32,
    ) -> Option<(Self::Move, f32)> {
        None
    }

    /// Does long work on a thread that such an interpreter may not know yet.
    #[doc(hidden)]
    fn hosting(&self, work: &mut (dyn FnMut() + Send)) {
        work();
    }

    /// Does brief work that waits for no other thread, so the interpreter may keep its lock throughout.
    #[doc(hidden)]
    fn uninterrupted<T>(&self, work: impl FnOnce() -> T) -> T {
        work()
    }
}

/// No game may have more plies.
pub(crate) const LONGEST_GAME: usize = 10_000;

/// The legal moves of a position: none once it is finished.
pub(crate) fn legal_moves<G: Game + ?Sized>(game: &G, position: G::Position) -> Vec<G::Move> {
    let mut legal = Vec::new();
    if game.outcome(position).is_none() {
        game.moves(position, |m| legal.push(m));
    }
    legal
}

/// A stable insertion sort. A position has few moves, and the library's sort is large to compile.
#[inline]
pub(crate) fn sort_moves<T>(moves: &mut [T], precedes: impl Fn(&T, &T) -> bool) {
    for index in 1..moves.len() {
        let mut place = index;
        while place > 0 && precedes(&moves[place], &moves[place - 1]) {
            moves.swap(place - 1, place);
            place -= 1;
        }
    }
}

/// Whether a move wins at once.
pub(crate) fn wins<G: Game + ?Sized>(game: &G, position: G::Position, played: G::Move) -> bool {
    game.outcome(game.after(position, played)) == Some(Outcome::Won(game.turn(position)))
}

/// [`Game::can_win_now`], where that is a saving. An interpreter would try every move to tell.
#[inline]
pub(crate) fn sees_win<G: Game>(game: &G, position: G::Position) -> bool {
    !game.is_interpreted() && game.can_win_now(position)
}

/// Whether a move passes the turn to an opponent who can then win at once.
pub(crate) fn allows_win<G: Game>(game: &G, position: G::Position, played: G::Move) -> bool {
    let after = game.after(position, played);
    let passes = game.turn(after) != game.turn(position);
    passes && game.outcome(after).is_none() && game.can_win_now(after)
}

/// What the score of an afterstate, which belongs to its waiting side, is worth to `mover`.
#[inline]
pub(crate) fn score_for<G: Game>(game: &G, mover: Side, after: G::Position, score: f32) -> f32 {
    mover.worth(score, !game.turn(after))
}
