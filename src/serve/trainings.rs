//! The trainings that this server runs: a thread each.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use crate::api::{Api, Refusal, Reply};
use crate::error::{ErrorKind, caught};
use crate::job::lock;

pub(super) struct Trainings {
    /// Of each training.
    threads: usize,
    all: Mutex<Vec<Training>>,
}

struct Training {
    run: String,
    stop: Arc<AtomicBool>,
    /// It says whether the run was saved.
    thread: JoinHandle<bool>,
}

impl Trainings {
    /// Without `threads`, one core is left to the requests.
    pub(super) fn new(threads: Option<usize>) -> Self {
        let spare_cores = || thread::available_parallelism().map_or(1, |cores| cores.get() - 1);
        Self { threads: threads.unwrap_or_else(spare_cores), all: Mutex::default() }
    }

    pub(super) fn running(&self) -> Vec<String> {
        let mut all = lock(&self.all);
        all.retain(|training| !training.thread.is_finished());
        all.iter().map(|training| training.run.clone()).collect()
    }

    pub(super) fn begin(&self, api: Arc<Api>, run: &str) -> Reply<()> {
        let (stop, name, threads) = (Arc::<AtomicBool>::default(), run.to_owned(), self.threads);
        let flag = stop.clone();
        let spawned = thread::Builder::new().spawn(move || {
            let end =
                caught(|| api.train(&name, |arena| arena.with_threads(threads).with_stop(flag)));
            end.err().is_none_or(|error| error.kind() == ErrorKind::Interrupted)
        });
        let thread = spawned
            .map_err(|cause| Refusal::failure(format!("cannot start the training: {cause}")))?;
        lock(&self.all).push(Training { run: run.into(), stop, thread });
        Ok(())
    }

    pub(super) fn stop(&self, run: &str) {
        lock(&self.all)
            .iter()
            .filter(|it| it.run == run)
            .for_each(|it| it.stop.store(true, Relaxed));
    }

    /// Waits until every training has saved, and gives the names of those that were running.
    pub(super) fn stop_all(&self) -> Vec<String> {
        self.running().iter().for_each(|run| self.stop(run));
        let all = std::mem::take(&mut *lock(&self.all));
        all.into_iter().filter_map(|it| it.thread.join().ok()?.then_some(it.run)).collect()
    }
}
