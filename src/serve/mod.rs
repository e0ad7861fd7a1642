//! The web page's server: HTTP in front of the `api` room, and the page's own files.
//!
//! One thread moves the bytes. Each answer is worked out on a thread of its own, and so is each training.

mod app;
mod connections;
mod guard;
mod limits;
mod messages;
mod page;
mod trainings;

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use crate::api::{Api, Settings};
use crate::error::{Error, Result, quote};
use app::App;
use connections::Handler;
pub(crate) use guard::AllowedHost;
use guard::Guard;
use trainings::Trainings;

const STOP_CHECK_GAP: Duration = Duration::from_millis(50);

/// A port that is ours, and not yet served.
pub(crate) struct Server {
    listener: TcpListener,
    local: SocketAddr,
    host: String,
    allowed: Vec<AllowedHost>,
}

impl Server {
    pub(crate) fn bind(host: &str, port: u16, allowed: Vec<AllowedHost>) -> Result<Self> {
        let host = host.trim().trim_matches(['[', ']']);
        let bind = || {
            let listener = TcpListener::bind((host, port))?;
            listener.set_nonblocking(true)?;
            Ok(Self { local: listener.local_addr()?, listener, host: host.into(), allowed })
        };
        bind().map_err(|cause: io::Error| {
            Error::new(match cause.kind() {
                ErrorKind::AddrInUse => format!(
                    "port {port} is taken, perhaps by another `afterstate serve`; choose another with --port"
                ),
                ErrorKind::PermissionDenied => {
                    format!("you may not use port {port}; choose one above 1023 with --port")
                }
                _ => format!(
                    "cannot listen on {}: {cause}; give --host an address of this machine",
                    quote(host)
                ),
            })
        })
    }

    /// Whether other machines may reach it.
    pub(crate) fn is_public(&self) -> bool {
        !self.local.ip().is_loopback()
    }

    /// What to open in a browser on this machine.
    pub(crate) fn address(&self) -> String {
        let mut local = self.local;
        if local.ip().is_unspecified() {
            local.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        format!("http://{local}/")
    }

    /// Serves until `stop` is set or the system ends the process. Then it saves the trainings in
    /// progress, and gives their folders. `threads` are each training's.
    pub(crate) fn run(
        self,
        settings: Settings,
        threads: Option<usize>,
        stop: &AtomicBool,
    ) -> Result<Vec<String>> {
        let guard = Guard {
            is_public: self.is_public(),
            host: self.host,
            allowed: self.allowed,
            request_time: limits::REQUEST_TIME.saturating_add(settings.solver_time),
        };
        let runs = settings.runs.clone();
        let app = Arc::new(App::new(Arc::new(Api::new(settings)), Trainings::new(threads)));
        let handler = handler(app.clone(), Arc::new(guard));
        let serve = async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            let serving =
                connections::serve(listener, handler, limits::CONNECTIONS, limits::HEADER_TIME);
            connections::until(raised(stop), serving).await;
            io::Result::Ok(())
        };
        // Dropping the runtime ends every request, so none can begin a training after it.
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let served = runtime.and_then(|runtime| runtime.block_on(serve));
        let saved = app.trainings.stop_all();
        served.map_err(|cause| Error::new(format!("the server failed: {cause}")))?;
        Ok(saved.iter().map(|name| runs.join(name).display().to_string()).collect())
    }
}

fn handler(app: Arc<App>, guard: Arc<Guard>) -> Handler {
    Arc::new(move |request| {
        let (app, guard, headers) = (app.clone(), guard.clone(), request.headers().clone());
        Box::pin(async move { guard.pass(&headers, app::answer(app, request)).await })
    })
}

async fn raised(flag: &AtomicBool) {
    while !flag.load(Relaxed) {
        tokio::time::sleep(STOP_CHECK_GAP).await;
    }
}
