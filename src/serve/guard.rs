//! What every request passes through. It keeps other web sites from using the visitor's browser to
//! reach this server: by their own name pointed at this machine, or by a request across sites.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, HeaderValue, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::reply::Refusal;

const ON_EVERY_ANSWER: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
];

pub(super) struct Guard {
    /// What `--host` said.
    pub host: String,
    pub is_public: bool,
    pub request_time: Duration,
}

impl Guard {
    /// Any port will do, since a tunnel may change it.
    fn is_ours(&self, host: &str) -> bool {
        let Ok(authority) = host.parse::<Authority>() else { return false };
        let name = authority.host().trim_matches(['[', ']']);
        match name.parse::<IpAddr>() {
            Ok(address) => address.is_loopback() || self.is_public,
            Err(_) => ["localhost", &self.host].iter().any(|ours| ours.eq_ignore_ascii_case(name)),
        }
    }

    fn admit(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let host = headers.get(header::HOST).and_then(|host| host.to_str().ok());
        let Some(host) = host.filter(|host| self.is_ours(host)) else {
            return Err(Refusal::foreign("Host"));
        };
        let ours = format!("http://{host}");
        match headers.get(header::ORIGIN) {
            Some(origin) if !origin.as_bytes().eq_ignore_ascii_case(ours.as_bytes()) => {
                Err(Refusal::foreign("Origin"))
            }
            _ => Ok(()),
        }
    }
}

pub(super) async fn check(
    State(guard): State<Arc<Guard>>,
    request: Request,
    next: Next,
) -> Response {
    let answer = match guard.admit(request.headers()) {
        Ok(()) => tokio::time::timeout(guard.request_time, next.run(request)).await.map_err(|_| {
            let allowed = humantime::format_duration(guard.request_time);
            Refusal::limit(format!("the request took over {allowed}; ask for a smaller search"))
        }),
        Err(refusal) => Err(refusal),
    };
    (ON_EVERY_ANSWER.map(|(name, value)| (name, HeaderValue::from_static(value))), answer)
        .into_response()
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use axum::Router;
    use axum::middleware::from_fn_with_state;

    use super::*;

    #[tokio::test]
    async fn a_request_that_takes_too_long_is_refused() {
        let request_time = Duration::from_millis(1);
        let guard = Guard { host: String::new(), is_public: false, request_time };
        let endless = Router::new().fallback(std::future::pending::<()>);
        let routes = endless.layer(from_fn_with_state(Arc::new(guard), check));
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mut stream = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        tokio::spawn(axum::serve(listener, routes).into_future());

        write!(stream, "GET / HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n").unwrap();
        let answer = tokio::task::spawn_blocking(|| std::io::read_to_string(stream).unwrap());
        let answer = answer.await.unwrap();
        assert!(answer.starts_with("HTTP/1.1 422") && answer.contains("took over 1ms"), "{answer}");
    }
}
