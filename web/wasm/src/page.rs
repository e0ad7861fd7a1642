//! The page's requests, and its trainings.

use std::cell::RefCell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use afterstate::Arena;
use afterstate::internal::{Answer, Api, Host, Reply, Route, Settings};
use serde::Deserialize;
use serde_json::{Value, json};

/// How often a training's files are handed over.
const MILLISECONDS_BETWEEN_SAVES: u64 = 100;

static API: LazyLock<Api> =
    LazyLock::new(|| Api::new(Settings::usual(Arena::new("tictactoe").expect("it is built in"))));

#[derive(Deserialize)]
pub(crate) struct Request {
    method: String,
    path: Vec<String>,
    /// The runs that are being trained. The answer says which should be.
    training: RefCell<Vec<String>>,
}

impl Host for Request {
    fn searches(&self) -> usize {
        0
    }

    fn training(&self) -> Vec<String> {
        self.training.borrow().clone()
    }

    fn begin(&self, run: &str) -> Reply<()> {
        self.training.borrow_mut().push(run.into());
        Ok(())
    }

    fn stop(&self, run: &str) {
        self.training.borrow_mut().retain(|other| other != run);
    }
}

pub(crate) fn answer(request: Request, body: &[u8]) -> (Value, Vec<u8>) {
    let route = Route::find(&request.method, request.path.clone());
    let answer =
        route.map_or_else(Answer::from, |route| route.answer(&API, &request, body, Arc::default()));
    (
        json!({ "status": answer.status, "type": answer.file_type, "training": request.training }),
        answer.body,
    )
}

/// A failure is told by the run's folder.
pub(crate) fn train(run: &str, save: fn()) -> Value {
    let saved = AtomicU64::new(0);
    let observer = move |_: &_| {
        let now = crate::now() as u64;
        if now >= saved.load(Relaxed) + MILLISECONDS_BETWEEN_SAVES {
            saved.store(now, Relaxed);
            save();
        }
    };
    let _ = API.train(run, |arena| arena.with_progress(observer));
    json!({})
}
