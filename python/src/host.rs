//! Runs a long job on a thread of its own. The calling thread waits without the GIL, hears Ctrl-C,
//! and runs all of the job's Python code, so that a user's function never meets another thread.
//! A job that calls Python all the time can run on the calling thread instead.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use afterstate::{Agent, Arena, Error, ErrorKind, Progress, internal};
use pyo3::exceptions::PyException;
use pyo3::prelude::*;

use crate::board::Board;
use crate::exception;

/// How often signals are checked and progress is passed on.
const TICK: Duration = Duration::from_millis(100);
/// Waking a thread costs more than most of a player's answers, so a thread stays awake this long.
const WAKEFUL: Duration = Duration::from_micros(200);

type Errand = Box<dyn FnOnce(Python) -> PyResult<()> + Send>;

/// Has errands done on the calling thread. Once one has raised, the rest are dropped.
#[derive(Clone)]
pub struct Errands(Arc<dyn Fn(Errand) + Send + Sync>);

impl Errands {
    /// Waits for Python's answer. If it raises, the job is stopped, and then raises the same.
    pub fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(Python) -> PyResult<T> + Send + 'static,
    ) -> Result<T, Error> {
        let (reply, answer) = mpsc::sync_channel(1);
        self.0(Box::new(move |py| question(py).map(|given| drop(reply.send(given)))));
        receive(&answer, Duration::MAX).map_err(|_| internal::interrupted())
    }
}

/// How a job is run.
#[derive(FromPyObject)]
pub struct Job {
    seed: u64,
    threads: Option<usize>,
    /// Takes the share that is done, a message, and whether that is a warning.
    report: Py<PyAny>,
}

/// What a player's function gives.
#[derive(FromPyObject)]
enum Answer {
    Move(String),
    /// The cause of a failure that need not stop the job.
    Failure((String,)),
}

/// What a job works with.
pub struct Host {
    pub arena: Arena,
    pub errands: Errands,
}

impl Host {
    /// A player whose moves come from a Python function of a board.
    pub fn agent(&self, name: &str, function: Py<PyAny>) -> Agent {
        let (errands, function) = (self.errands.clone(), Arc::new(function));
        self.arena.agent_from_fn(name, move |board| {
            let (function, board) = (function.clone(), Board(board.clone()));
            let (reply, answer) = mpsc::channel();
            errands.0(Box::new(move |py| {
                let given = function.call1(py, (board,)).and_then(|given| given.extract(py));
                let _ = reply.send(match &given {
                    Ok(Answer::Move(text)) => Ok(text.clone()),
                    Ok(Answer::Failure((cause,))) => Err(Error::new(cause)),
                    Err(raised) if raised.is_instance_of::<PyException>(py) => {
                        Err(Error::new(raised.to_string()))
                    }
                    // Ctrl-C must not be recorded as a forfeit.
                    Err(_) => Err(internal::interrupted()),
                });
                given.map(drop)
            }));
            receive(&answer, Duration::MAX).unwrap_or_else(|_| Err(internal::interrupted()))
        })
    }
}

impl Job {
    pub fn seed(&self) -> u64 {
        self.seed
    }

    fn host(self, arena: &Arena, stop: Arc<AtomicBool>, errands: Errands) -> Host {
        let mut arena = arena
            .clone()
            .with_seed(self.seed)
            .with_stop(stop)
            .with_progress(observer(self.report, errands.clone()));
        if let Some(threads) = self.threads {
            arena = arena.with_threads(threads);
        }
        Host { arena, errands }
    }

    /// Works on the calling thread alone, which spares each call into Python two changes of thread.
    pub fn run_here<T: Send>(
        self,
        py: Python,
        arena: &Arena,
        work: impl FnOnce(&Host) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let (stop, raised) = (Arc::<AtomicBool>::default(), Arc::<OnceLock<PyErr>>::default());
        let (stopper, first) = (stop.clone(), raised.clone());
        let errands = Errands(Arc::new(move |errand| {
            if first.get().is_none()
                && let Err(error) =
                    Python::attach(|py| errand(py).and_then(|()| py.check_signals()))
            {
                stopper.store(first.set(error).is_ok(), Relaxed);
            }
        }));
        let (listener, heard) = (errands.clone(), Ticker::new());
        let arena = internal::with_heartbeat(arena.clone(), move || {
            if heard.is_due() {
                listener.0(Box::new(|_| Ok(())));
            }
        });
        let host = Self { threads: Some(1), ..self }.host(&arena, stop, errands);
        let result = py.detach(|| internal::caught(|| work(&host)));
        conclude(py, result, raised.get().map(|error| error.clone_ref(py)))
    }

    /// A job that may ask players' functions for many moves. Ctrl-C must not land in a game's rules.
    pub fn run_players<T: Send>(
        self,
        py: Python,
        arena: &Arena,
        has_function: bool,
        work: impl FnOnce(&Host) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        match has_function && self.threads == Some(1) && !internal::is_interpreted(arena) {
            true => self.run_here(py, arena, work),
            false => self.run(py, arena, work),
        }
    }

    pub fn run<T: Send>(
        self,
        py: Python,
        arena: &Arena,
        work: impl FnOnce(&Host) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let (sender, mut inbox) = mpsc::channel::<Errand>();
        let stop = Arc::new(AtomicBool::new(false));
        let errands = Errands(Arc::new(move |errand| drop(sender.send(errand))));
        let host = self.host(arena, stop.clone(), errands);

        let mut raised = None;
        let result = std::thread::scope(|scope| {
            // The inbox closes when the host and its agents are dropped, even by a panic.
            let work = move || known_to_python(move || internal::caught(|| work(&host)));
            let worker =
                std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, work)?;
            loop {
                let inbox = &mut inbox;
                let done = match py.detach(move || receive(inbox, TICK)) {
                    Err(RecvTimeoutError::Disconnected) => break,
                    _ if raised.is_some() => continue,
                    Ok(errand) => errand(py),
                    Err(RecvTimeoutError::Timeout) => Ok(()),
                };
                raised = done.and_then(|()| py.check_signals()).err();
                stop.store(raised.is_some(), Relaxed);
            }
            let joined = py.detach(|| worker.join());
            PyResult::Ok(joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })?;
        conclude(py, result, raised)
    }
}

fn receive<T>(from: &Receiver<T>, patience: Duration) -> Result<T, RecvTimeoutError> {
    let began = Instant::now();
    while began.elapsed() < WAKEFUL {
        match from.try_recv() {
            Ok(message) => return Ok(message),
            Err(_) => std::thread::yield_now(),
        }
    }
    from.recv_timeout(patience)
}

/// Python would otherwise make and free its record of this thread at each call of a game's rules.
pub fn known_to_python<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    Python::attach(|py| py.detach(work))
}

fn conclude<T>(py: Python, result: Result<T, Error>, raised: Option<PyErr>) -> PyResult<T> {
    match (result, raised) {
        (result, None) => result.map_err(exception),
        // A player's function failed: the job's error shows the position.
        (Err(error), Some(cause))
            if error.kind() != ErrorKind::Interrupted
                && cause.is_instance_of::<PyException>(py) =>
        {
            let failure = exception(error);
            failure.set_cause(py, Some(cause));
            Err(failure)
        }
        (_, Some(raised)) => Err(raised),
    }
}

/// When something was last done that is due once a [`TICK`].
struct Ticker(Mutex<Instant>);

impl Ticker {
    fn new() -> Self {
        Self(Mutex::new(Instant::now()))
    }

    fn is_due(&self) -> bool {
        let mut last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        (last.elapsed() >= TICK).then(|| *last = Instant::now()).is_some()
    }
}

fn observer(report: Py<PyAny>, errands: Errands) -> impl Fn(&Progress) + Send + Sync {
    let (report, told) = (Arc::new(report), Ticker::new());
    move |progress| {
        if progress.is_warning || told.is_due() {
            let report = report.clone();
            let news = (progress.share, progress.message.clone(), progress.is_warning);
            errands.0(Box::new(move |py| report.call1(py, news).map(drop)));
        }
    }
}
