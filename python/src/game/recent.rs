//! Two caches of bounded size, which keep what was used lately.

use rustc_hash::FxHashMap;

const GENERATION: usize = 4096;
const SLOTS: usize = 512;

/// Keeps at least the last [`GENERATION`] values that were used.
pub struct Recent<T> {
    young: FxHashMap<u128, T>,
    old: FxHashMap<u128, T>,
}

impl<T: Clone> Recent<T> {
    pub fn new() -> Self {
        Self { young: FxHashMap::default(), old: FxHashMap::default() }
    }

    pub fn get(&mut self, key: u128) -> Option<T> {
        self.young.get(&key).cloned().or_else(|| {
            let found = self.old.remove(&key)?;
            self.young.insert(key, found.clone());
            Some(found)
        })
    }

    /// Gives what is forgotten to make room, for the caller to drop where that may run Python.
    #[must_use]
    pub fn insert(&mut self, key: u128, value: T) -> Option<FxHashMap<u128, T>> {
        self.young.insert(key, value);
        (self.young.len() >= GENERATION).then(|| {
            let fresh = FxHashMap::with_capacity_and_hasher(GENERATION, Default::default());
            std::mem::replace(&mut self.old, std::mem::replace(&mut self.young, fresh))
        })
    }
}

/// Keeps the last value for each slot, so that memory is used again while the CPU still has it.
pub struct Fleeting<T>(Vec<Option<(u128, T)>>);

impl<T: Clone> Fleeting<T> {
    pub fn new() -> Self {
        Self(vec![None; SLOTS])
    }

    pub fn get(&self, slot: usize, key: u128) -> Option<T> {
        let kept = self.0[slot % SLOTS].as_ref();
        kept.filter(|kept| kept.0 == key).map(|it| it.1.clone())
    }

    /// Gives what is forgotten, as [`Recent::insert`] does.
    #[must_use]
    pub fn insert(&mut self, slot: usize, key: u128, value: T) -> Option<(u128, T)> {
        self.0[slot % SLOTS].replace((key, value))
    }
}
