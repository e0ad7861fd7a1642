//! The two questions that every afterstate of an OpenSpiel game is asked. They go straight to its
//! compiled functions, since a Python function in between would cost as much as they do.

use std::sync::{Mutex, PoisonError};

use afterstate::Side;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::rules::Function;

pub struct OpenSpiel {
    shortcuts: Shortcuts,
    /// An observer fills one array, and so serves one thread at a time.
    idle_observers: Mutex<Vec<(Function, Function)>>,
}

/// `_openspiel.py` says what each of these is.
#[derive(FromPyObject)]
struct Shortcuts {
    players: [i64; 2],
    current_player: Function,
    new_observer: Function,
    thresholds: Vec<(u32, f32)>,
    second_offset: usize,
}

impl<'py> FromPyObject<'_, 'py> for OpenSpiel {
    type Error = PyErr;

    fn extract(shortcuts: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        Ok(Self { shortcuts: shortcuts.extract()?, idle_observers: Mutex::default() })
    }
}

impl OpenSpiel {
    pub fn turn_if_open(&self, state: &Bound<PyAny>) -> PyResult<Option<Side>> {
        let Shortcuts { players, current_player, .. } = &self.shortcuts;
        let player: i64 = current_player.bind(state.py()).call1((state,))?.extract()?;
        Ok([Side::First, Side::Second].into_iter().find(|&side| players[side as usize] == player))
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
        let floats = observation.as_bytes().as_chunks().0;
        let is_above = |&(element, threshold): &(u32, f32)| {
            u64::from(f32::from_ne_bytes(floats[element as usize]) > threshold)
        };
        let mut put = |input: usize, bits: u64| {
            let wide = u128::from(bits) << (input % 64);
            let halves = words[input / 64..].iter_mut().zip([wide as u64, (wide >> 64) as u64]);
            halves.for_each(|(word, half)| *word |= half);
        };
        for (input, part) in
            (turn as usize * second_offset..).step_by(64).zip(thresholds.chunks(64))
        {
            put(input, part.iter().rfold(0, |bits, it| 2 * bits + is_above(it)));
        }
        put(thresholds.len() + second_offset, turn as u64);
        Ok(())
    }

    fn observe<'py>(&self, state: &Bound<'py, PyAny>, side: Side) -> PyResult<Bound<'py, PyBytes>> {
        let (py, Shortcuts { players, new_observer, .. }) = (state.py(), &self.shortcuts);
        let idle = || self.idle_observers.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = idle().pop();
        let (fill, read) = kept.map_or_else(|| new_observer.bind(py).call0()?.extract(), Ok)?;
        fill.bind(py).call1((state, players[side as usize]))?;
        let floats = read.bind(py).call0()?.cast_into()?;
        idle().push((fill, read));
        Ok(floats)
    }
}
