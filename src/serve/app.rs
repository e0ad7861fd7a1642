//! Hands requests to the `api` room, off the thread that moves the bytes.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use http_body_util::{BodyExt, Limited};
use hyper::Method;
use hyper::body::Body;
use percent_encoding::percent_decode_str;
use tokio::sync::Semaphore;

use super::messages::{Request, Response, response};
use super::trainings::Trainings;
use super::{limits, page};
use crate::api::{Api, Host, Refusal, Reply, Route};

pub(super) struct App {
    pub trainings: Trainings,
    api: Arc<Api>,
    /// Long work takes one of a few places, so that quick work never waits behind it.
    searches: Arc<Semaphore>,
}

/// A request is dropped when its client leaves or its time is up. This ends its search too.
struct StopOnDrop(Arc<AtomicBool>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

impl App {
    pub(super) fn new(api: Arc<Api>, trainings: Trainings) -> Self {
        Self { api, trainings, searches: Arc::new(Semaphore::new(limits::SEARCHES)) }
    }
}

impl Host for App {
    fn searches(&self) -> usize {
        limits::SEARCHES - self.searches.available_permits()
    }

    fn training(&self) -> Vec<String> {
        self.trainings.running()
    }

    fn begin(&self, run: &str) -> Reply<()> {
        self.trainings.begin(self.api.clone(), run)
    }

    fn stop(&self, run: &str) {
        self.trainings.stop(run);
    }
}

pub(super) async fn answer(app: Arc<App>, request: Request) -> Reply<Response> {
    let method = if request.method() == Method::HEAD { "GET" } else { request.method().as_str() };
    if let Some(file) = page::file(request.uri().path()).filter(|_| method == "GET") {
        return Ok(file);
    }
    let Some(path) = request.uri().path().strip_prefix("/api/v1/") else {
        return Err(Route::unknown(method, request.uri().path()));
    };
    let decoded = |part| percent_decode_str(part).decode_utf8_lossy().into_owned();
    let route = Route::find(method, path.split('/').map(decoded).collect())?;
    // A body that says it is too long is refused unread.
    if request.body().size_hint().lower() > route.most_bytes as u64 {
        return Err(route.too_large());
    }
    let body = Limited::new(request.into_body(), route.most_bytes).collect().await;
    let body = body.map_err(|_| route.too_large())?.to_bytes();

    let (mut place, most) = (None, limits::SEARCHES);
    if route.searches(&body) {
        let waiting = app.searches.clone().acquire_owned();
        let busy = |_| {
            Refusal::busy(format!("{most} searches are running, which is the limit; try again"))
        };
        place = Some(tokio::time::timeout(limits::SEARCH_WAIT, waiting).await.map_err(busy)?);
    }
    let stop = StopOnDrop(Arc::default());
    let flag = stop.0.clone();
    let worked = tokio::task::spawn_blocking(move || {
        let _held_to_the_end = place;
        route.answer(&app.api, &*app, &body, flag)
    });
    worked
        .await
        .map(response)
        .map_err(|cause| Refusal::failure(format!("the server failed: {cause}")))
}
