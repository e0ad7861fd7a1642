//! How a long job is run: its seed, its threads, when it must stop, and who hears of its progress.

use std::any::Any;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, Result, caught};
use crate::platform::Instant;

pub(crate) const MOST_THREADS: usize = 1024;
/// How far the threads may run ahead of an item that is not done. It bounds the memory of a stream.
const MOST_AHEAD: usize = 4096;

/// How far a long job has come. [`Arena::with_progress`](crate::Arena::with_progress) hears of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The share that is done, from 0 to 1, where that is known.
    pub share: Option<f64>,
    /// A line for people: what is being done, and how it goes.
    pub message: String,
    /// Whether the message is a warning, to be kept on show.
    pub is_warning: bool,
}

pub(crate) type Observer = Arc<dyn Fn(&Progress) + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Job {
    pub seed: u64,
    pub threads: usize,
    /// Whether the game's rules run on one thread at a time.
    pub is_serial: bool,
    pub stop: Arc<AtomicBool>,
    /// When the job stops by itself.
    pub deadline: Option<Instant>,
    /// How long a solver may take over one position.
    pub solver_time: Duration,
    /// How long an outside program may take over one answer; `None` where none may be started.
    pub move_limit: Option<Duration>,
    pub observer: Option<Observer>,
    /// Started when first needed; `None` if the system gives no threads.
    pub pool: Arc<OnceLock<Option<ThreadPool>>>,
    /// Called at each check for a stop, by a caller that has no thread of its own to listen on.
    pub heartbeat: Option<Arc<dyn Fn() + Send + Sync>>,
    /// For the benchmarks, on one thread: the seconds of each task of each innermost [`Job::split`].
    pub task_times: Option<Arc<Mutex<Vec<Vec<f32>>>>>,
}

impl Default for Job {
    fn default() -> Self {
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        Self {
            seed: 0,
            threads,
            is_serial: false,
            stop: Arc::default(),
            deadline: None,
            solver_time: Duration::from_secs(60),
            move_limit: None,
            observer: None,
            pool: Arc::default(),
            heartbeat: None,
            task_times: None,
        }
    }
}

impl Job {
    /// The same job for a part of the work, on one thread and without reports.
    pub(crate) fn part(&self) -> Self {
        Self { threads: 1, observer: None, ..self.clone() }
    }

    pub(crate) fn set_threads(&mut self, threads: usize) {
        (self.threads, self.pool) = (threads.clamp(1, MOST_THREADS), Arc::default());
    }

    /// The same job, deaf to the request to stop, for work that must be done by `deadline` instead.
    pub(crate) fn only_until(&self, deadline: Option<Instant>) -> Self {
        Self { stop: Arc::default(), deadline, ..self.clone() }
    }

    #[inline]
    pub(crate) fn check_stop(&self) -> Result<()> {
        self.heartbeat.iter().for_each(|beat| beat());
        let is_late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if is_late || self.stop.load(Relaxed) { Err(Error::interrupted()) } else { Ok(()) }
    }

    pub(crate) fn report(&self, share: Option<f64>, message: impl FnOnce() -> String) {
        if let Some(observer) = &self.observer {
            observer(&Progress { share, message: message(), is_warning: false });
        }
    }

    pub(crate) fn warn(&self, message: String) {
        if let Some(observer) = &self.observer {
            observer(&Progress { share: None, message, is_warning: true });
        }
    }

    /// What a solver asks as it works on one position.
    pub(crate) fn solver_watch(&self) -> impl FnMut(u64) -> Result<()> + '_ {
        let started = Instant::now();
        move |nodes| {
            let (spent, allowed) = (started.elapsed(), self.solver_time);
            if spent > allowed {
                let allowed = humantime::format_duration(allowed);
                return Err(Error::limit(format!(
                    "the solver did not finish in {allowed}; raise the time limit, \
                     or give it a later position or a smaller board"
                )));
            }
            if spent.as_secs() >= 1 {
                self.report(None, || format!("solving: {} million positions", nodes / 1_000_000));
            }
            self.check_stop()
        }
    }

    /// Does the items on the job's threads, and hands their results to `take` in order, up to the
    /// first that fails. A thread makes its `tool` once, since a solver's table is large.
    pub(crate) fn stream<Tool, T: Send + 'static>(
        &self,
        items: Range<usize>,
        tool: impl Fn() -> Tool + Sync,
        work: impl Fn(&mut Tool, usize) -> Result<T> + Sync,
        mut take: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<()> {
        // Without their types, the threads' loop is compiled once and not for each job of each game.
        let worker = |run: &dyn Fn(Work)| {
            let mut own_tool = None;
            run(&mut |index| Ok(Box::new(work(own_tool.get_or_insert_with(&tool), index)?)));
        };
        self.stream_any(items, &worker, &mut |it| take(*it.downcast().expect("`work` made it")))
    }

    fn stream_any(&self, items: Range<usize>, worker: Worker, take: Take) -> Result<()> {
        let queue =
            Mutex::new(Queue { first: items.start, begun: VecDeque::new(), take, end: Ok(()) });
        let is_closed = AtomicBool::new(false);
        let run = |work: Work| {
            // Whichever way one thread leaves, by a panic too, the others begin nothing more.
            let _closing = SetOnDrop(&is_closed);
            while !is_closed.load(Relaxed) {
                let Some(index) = lock(&queue).begin() else {
                    std::thread::sleep(Duration::from_millis(1));
                    continue;
                };
                if index >= items.end {
                    return;
                }
                let result = self.check_stop().and_then(|()| caught(|| work(index)));
                if !lock(&queue).finish(index, result) {
                    return;
                }
            }
        };
        let threads = if self.is_serial { 1 } else { self.threads.min(items.len()) };
        self.on_threads(threads, &|| worker(&run));
        lock(&queue).end.clone()
    }

    /// The results of [`Job::stream`] for items `0..count`.
    pub(crate) fn map<Tool, T: Send + 'static>(
        &self,
        count: usize,
        tool: impl Fn() -> Tool + Sync,
        work: impl Fn(&mut Tool, usize) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let mut results = Vec::with_capacity(count);
        let keep = |result| {
            results.push(result);
            Ok(())
        };
        self.stream(0..count, tool, work, keep).map(|()| results)
    }

    /// Does short tasks on the job's threads, in no set order. A task may split in its turn, and a
    /// thread with nothing to do steals work from the others.
    pub(crate) fn split<T: Send>(&self, tasks: &mut [T], work: &(dyn Fn(&mut T) + Sync)) {
        if let Some(pool) = self.pool_for(tasks.len()) {
            return pool.install(|| in_halves(tasks, work));
        }
        let Some(times) = &self.task_times else { return tasks.iter_mut().for_each(work) };
        let timed = |task| {
            let began = Instant::now();
            work(task);
            began.elapsed().as_secs_f32()
        };
        let before = lock(times).len();
        let seconds = Vec::from_iter(tasks.iter_mut().map(timed));
        let mut times = lock(times);
        if times.len() == before {
            times.push(seconds);
        }
    }

    fn pool_for(&self, tasks: usize) -> Option<&ThreadPool> {
        let start = || ThreadPoolBuilder::new().num_threads(self.threads).build().ok();
        (self.threads.min(tasks) > 1).then(|| self.pool.get_or_init(start).as_ref())?
    }

    fn on_threads(&self, threads: usize, worker: &(dyn Fn() + Sync)) {
        match self.pool_for(threads) {
            Some(pool) => pool.in_place_scope(|scope| {
                (1..threads).for_each(|_| scope.spawn(|_| worker()));
                worker();
            }),
            None => worker(),
        }
    }

    /// [`Job::map`], reporting how many `items` are done.
    pub(crate) fn map_counting<Tool, T: Send + 'static>(
        &self,
        items: &str,
        count: usize,
        tool: impl Fn() -> Tool + Sync,
        work: impl Fn(&mut Tool, usize) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let finished = AtomicUsize::new(0);
        self.map(count, tool, |tool, index| {
            let result = work(tool, index)?;
            let finished = finished.fetch_add(1, Relaxed) + 1;
            self.report(Some(finished as f64 / count as f64), || {
                format!("{items}: {finished} of {count}")
            });
            Ok(result)
        })
    }
}

fn in_halves<T: Send>(tasks: &mut [T], work: &(dyn Fn(&mut T) + Sync)) {
    if let [task] = tasks {
        return work(task);
    }
    let (first, second) = tasks.split_at_mut(tasks.len() / 2);
    rayon_core::join(|| in_halves(first, work), || in_halves(second, work));
}

type Item = Box<dyn Any + Send>;
type Work<'a> = &'a mut dyn FnMut(usize) -> Result<Item>;
/// Gives the loop of one thread its work.
type Worker<'a> = &'a (dyn Fn(&dyn Fn(Work)) + Sync);
type Take<'a> = &'a mut (dyn FnMut(Item) -> Result<()> + Send);

/// The items of a stream that are begun and not yet taken, from number `first` on.
struct Queue<'a> {
    first: usize,
    begun: VecDeque<Option<Result<Item>>>,
    take: Take<'a>,
    end: Result<()>,
}

impl Queue<'_> {
    fn begin(&mut self) -> Option<usize> {
        let index = self.first + self.begun.len();
        (self.begun.len() < MOST_AHEAD).then(|| self.begun.push_back(None)).map(|()| index)
    }

    /// Says whether the stream goes on.
    fn finish(&mut self, index: usize, result: Result<Item>) -> bool {
        let is_sound = result.is_ok();
        self.begun[index - self.first] = Some(result);
        while self.end.is_ok()
            && let Some(result) = self.begun.front_mut().and_then(Option::take)
        {
            self.begun.pop_front();
            self.first += 1;
            self.end = result.and_then(&mut self.take);
        }
        is_sound && self.end.is_ok()
    }
}

struct SetOnDrop<'a>(&'a AtomicBool);

impl Drop for SetOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

/// Takes a lock even if another thread panicked with it.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
