//! Which function answers a request. docs/web.md describes each.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use serde_json::json;

use super::limits::{FILE_BYTES, JSON_BYTES};
use super::positions::{self, Question};
use super::reply::{Answer, Refusal, Reply, json};
use super::task::{Api, Host, Task};
use super::{records, runs};
use crate::error::{caught, quote};

#[derive(Clone, Copy, Debug)]
enum Effort {
    Quick,
    Search,
    /// That of the player in the question.
    Players,
}

type Handler = fn(&Task) -> Reply;

const ROUTES: [(&str, &str, Effort, usize, Handler); 19] = [
    ("GET", "status", Effort::Quick, JSON_BYTES, status),
    ("GET", "games/*", Effort::Quick, JSON_BYTES, positions::game),
    ("POST", "board", Effort::Quick, JSON_BYTES, positions::board),
    ("POST", "arrange", Effort::Quick, JSON_BYTES, positions::arrange),
    ("POST", "move", Effort::Players, JSON_BYTES, positions::choose),
    ("POST", "analyze", Effort::Players, JSON_BYTES, positions::analyze),
    ("POST", "solve", Effort::Search, JSON_BYTES, positions::solve),
    ("POST", "hunt", Effort::Search, JSON_BYTES, positions::hunt),
    ("POST", "records", Effort::Search, FILE_BYTES, records::read),
    ("POST", "record", Effort::Quick, JSON_BYTES, records::write),
    ("POST", "replay", Effort::Quick, JSON_BYTES, records::replay),
    ("POST", "review", Effort::Search, JSON_BYTES, records::review),
    ("GET", "runs", Effort::Quick, JSON_BYTES, runs::list),
    ("POST", "runs", Effort::Quick, JSON_BYTES, runs::start),
    ("GET", "runs/*", Effort::Quick, JSON_BYTES, runs::show),
    ("POST", "runs/*/stop", Effort::Quick, JSON_BYTES, runs::stop),
    ("POST", "runs/*/resume", Effort::Quick, JSON_BYTES, runs::resume),
    ("GET", "runs/*/files/*", Effort::Quick, JSON_BYTES, runs::download),
    ("POST", "models/*", Effort::Search, FILE_BYTES, runs::import),
];

/// A request whose body is still to be read.
#[derive(Debug)]
pub struct Route {
    effort: Effort,
    pub(crate) most_bytes: usize,
    handler: Handler,
    names: Vec<String>,
}

impl Route {
    /// `path` is what follows `/api/v1/`, cut at each slash and then decoded.
    pub fn find(method: &str, path: Vec<String>) -> Reply<Self> {
        for (own_method, pattern, effort, most_bytes, handler) in ROUTES {
            let parts = || pattern.split('/').zip(&path);
            let fits =
                |(own, given): (&str, &String)| own == given || own == "*" && !given.is_empty();
            if own_method == method && pattern.split('/').count() == path.len() && parts().all(fits)
            {
                let names =
                    parts().filter(|(own, _)| *own == "*").map(|(_, name)| name.clone()).collect();
                return Ok(Self { effort, most_bytes, handler, names });
            }
        }
        Err(Self::unknown(method, &format!("/api/v1/{}", path.join("/"))))
    }

    pub(crate) fn unknown(method: &str, path: &str) -> Refusal {
        Refusal::missing(format!(
            "{} is not a route; docs/web.md lists them",
            quote(&format!("{method} {path}"))
        ))
    }

    pub(crate) fn too_large(&self) -> Refusal {
        Refusal::too_large(format!(
            "the body is past the limit of {} KiB; send less",
            self.most_bytes >> 10
        ))
    }

    /// Whether the answer may take long.
    pub(crate) fn searches(&self, body: &[u8]) -> bool {
        match self.effort {
            Effort::Quick => false,
            Effort::Search => true,
            Effort::Players => {
                serde_json::from_slice(body).is_ok_and(|asked: Question| asked.searches())
            }
        }
    }

    /// The work ends early once `stop` is set.
    pub fn answer(&self, api: &Api, host: &dyn Host, body: &[u8], stop: Arc<AtomicBool>) -> Answer {
        if body.len() > self.most_bytes {
            return self.too_large().into();
        }
        let task = Task { api, host, names: &self.names, body, stop };
        caught(|| Ok((self.handler)(&task)))
            .unwrap_or_else(|error| Err(error.into()))
            .unwrap_or_else(Answer::from)
    }
}

fn status(task: &Task) -> Reply {
    Ok(json(json!({
        "release": env!("CARGO_PKG_VERSION"),
        "game": task.api.settings.game.game(),
        "searches": task.host.searches(),
        "trainings": task.host.training().len(),
        "file_bytes": FILE_BYTES,
    })))
}
