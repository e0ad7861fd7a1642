//! The two questions that every afterstate of an OpenSpiel game is asked. They go straight to its
//! compiled functions, since a Python function in between would cost as much as they do.

use std::array::from_fn;
use std::sync::{Mutex, PoisonError};

use afterstate::Side;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::rules::Function;

const SMALL_COUNTS: usize = 64;

pub struct OpenSpiel {
    shortcuts: Shortcuts,
    /// For each element, the bits of each small count.
    codes: Vec<[u32; SMALL_COUNTS]>,
    /// An observer fills one array, and so serves one thread at a time.
    idle_observers: Mutex<Vec<(Py<PyAny>, Function, Function)>>,
}

/// `_openspiel.py` says what each of these is.
#[derive(FromPyObject)]
struct Shortcuts {
    players: [Py<PyAny>; 2],
    current_player: Function,
    new_observer: Function,
    thresholds: Vec<Vec<f32>>,
    second_offset: usize,
}

impl<'py> FromPyObject<'_, 'py> for OpenSpiel {
    type Error = PyErr;

    fn extract(shortcuts: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let shortcuts: Shortcuts = shortcuts.extract()?;
        let codes_of = |levels: &Vec<f32>| from_fn(|count| thermometer(levels, count as f32));
        let codes = shortcuts.thresholds.iter().map(codes_of).collect();
        Ok(Self { shortcuts, codes, idle_observers: Mutex::default() })
    }
}

impl OpenSpiel {
    pub fn turn_if_open(&self, state: &Bound<PyAny>) -> PyResult<Option<Side>> {
        let Shortcuts { players, current_player, .. } = &self.shortcuts;
        let player = current_player.bind(state.py()).call1((state,))?;
        // Python has one object for each small number.
        Ok([Side::First, Side::Second].into_iter().find(|&side| player.is(&players[side as usize])))
    }

    /// A thermometer code of what the waiting side sees, and then whether the second side is to move.
    pub fn feature_bits(
        &self,
        state: &Bound<PyAny>,
        turn: Side,
        words: &mut [u64],
    ) -> PyResult<()> {
        let Shortcuts { thresholds, second_offset, .. } = &self.shortcuts;
        let observation = self.observe(state, !turn)?;
        let (first, floats) = (turn as usize * second_offset, observation.as_bytes().as_chunks().0);
        let (mut index, mut filled, mut word) = (first / 64, first % 64, 0);
        for ((levels, codes), &bytes) in thresholds.iter().zip(&self.codes).zip(floats) {
            let value = f32::from_ne_bytes(bytes);
            // Adding this leaves a whole number in the low bits, more quickly than a cast does.
            let count = (value + 8_388_608.0).to_bits() as u8 % SMALL_COUNTS as u8;
            let bits = u64::from(match levels[..] {
                [only] => u32::from(value > only),
                _ if f32::from(count) == value => codes[usize::from(count)],
                _ => thermometer(levels, value),
            });
            word |= bits << filled;
            filled += levels.len();
            if filled >= 64 {
                (words[index], index, filled) = (word, index + 1, filled - 64);
                word = bits >> (levels.len() - filled);
            }
        }
        words[index] = word;
        let last = second_offset + 64 * index + filled - first;
        words[last / 64] |= (turn as u64) << (last % 64);
        Ok(())
    }

    fn observe<'py>(&self, state: &Bound<'py, PyAny>, side: Side) -> PyResult<Bound<'py, PyBytes>> {
        let (py, Shortcuts { players, new_observer, .. }) = (state.py(), &self.shortcuts);
        let idle = || self.idle_observers.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = idle().pop();
        let (observer, fill, read) =
            kept.map_or_else(|| new_observer.bind(py).call0()?.extract(), Ok)?;
        fill.bind(py).call1((&observer, state, &players[side as usize]))?;
        let floats = read.bind(py).call0()?.cast_into()?;
        idle().push((observer, fill, read));
        Ok(floats)
    }
}

/// A bit for each level that the value is above. There are 32 levels at most.
fn thermometer(levels: &[f32], value: f32) -> u32 {
    levels.iter().rfold(0, |bits, &level| 2 * bits + u32::from(value > level))
}
