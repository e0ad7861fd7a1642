//! Hands requests to the `api` room, off the thread that moves the bytes.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use axum::body::{HttpBody, to_bytes};
use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use percent_encoding::percent_decode_str;
use tokio::sync::Semaphore;

use super::limits;
use super::trainings::Trainings;
use crate::api::{Answer, Api, Host, Refusal, Reply, Route};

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

pub(super) async fn answer(State(app): State<Arc<App>>, request: Request) -> Reply {
    let method = if request.method() == Method::HEAD { "GET" } else { request.method().as_str() };
    let Some(path) = request.uri().path().strip_prefix("/api/v1/") else {
        return Err(Route::unknown(method, request.uri().path()));
    };
    let decoded = |part| percent_decode_str(part).decode_utf8_lossy().into_owned();
    let route = Route::find(method, path.split('/').map(decoded).collect())?;
    // A body that says it is too long is refused unread.
    if request.body().size_hint().lower() > route.most_bytes as u64 {
        return Err(route.too_large());
    }
    let body =
        to_bytes(request.into_body(), route.most_bytes).await.map_err(|_| route.too_large())?;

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
    worked.await.map_err(|cause| Refusal::failure(format!("the server failed: {cause}")))
}

impl IntoResponse for Answer {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).expect("our statuses are HTTP's");
        let kind = [(header::CONTENT_TYPE, self.file_type.unwrap_or("application/json"))];
        let file = self
            .file_type
            .map(|_| [(header::CONTENT_DISPOSITION, HeaderValue::from_static("attachment"))]);
        (status, kind, file, self.body).into_response()
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        Answer::from(self).into_response()
    }
}
