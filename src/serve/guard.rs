//! What every request passes through. It keeps other web sites from using the visitor's browser to
//! reach this server: by their own name pointed at this machine, or by a request across sites.

use std::net::IpAddr;
use std::str::FromStr;
use std::time::Duration;

use hyper::header::{self, HeaderMap, HeaderName, HeaderValue};
use hyper::http::uri::Authority;

use super::messages::{Response, response};
use crate::api::{Refusal, Reply};
use crate::error::quote;

const ON_EVERY_ANSWER: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
];

/// A name by which browsers reach the server through a proxy, with a port if they give one.
#[derive(Clone)]
pub(crate) struct AllowedHost(Authority);

impl FromStr for AllowedHost {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_plain = |name: &Authority| {
            let has_bad_port = name.port_u16().is_none() && name.host() != name.as_str();
            !name.host().is_empty() && !name.as_str().contains(['*', '@', ',']) && !has_bad_port
        };
        text.trim().parse().ok().filter(is_plain).map(Self).ok_or(
            "give one name, such as hub.example.org or hub.example.org:8443, with no https://, path or wildcard",
        )
    }
}

pub(super) struct Guard {
    /// What `--host` said.
    pub host: String,
    pub allowed: Vec<AllowedHost>,
    pub is_public: bool,
    pub request_time: Duration,
}

impl Guard {
    /// The `answer` is worked out only for a request that is admitted.
    pub(super) async fn pass(
        &self,
        headers: &HeaderMap,
        answer: impl Future<Output = Reply<Response>>,
    ) -> Response {
        let reply = match self.admit(headers) {
            Ok(()) => tokio::time::timeout(self.request_time, answer).await.unwrap_or_else(|_| {
                let allowed = humantime::format_duration(self.request_time);
                Err(Refusal::limit(format!(
                    "the request took over {allowed}; ask for a smaller search"
                )))
            }),
            Err(refusal) => Err(refusal),
        };
        let mut response = reply.unwrap_or_else(|refusal| response(refusal.into()));
        for (name, value) in ON_EVERY_ANSWER {
            response.headers_mut().insert(name, HeaderValue::from_static(value));
        }
        response
    }

    /// Any port will do, since a tunnel may change it.
    fn is_ours(&self, host: &Authority) -> bool {
        let name = host.host().trim_matches(['[', ']']);
        match name.parse::<IpAddr>() {
            Ok(address) => address.is_loopback() || self.is_public,
            Err(_) => ["localhost", &self.host].iter().any(|ours| ours.eq_ignore_ascii_case(name)),
        }
    }

    fn is_allowed(&self, host: &Authority) -> bool {
        self.allowed.iter().any(|name| name.0.host().eq_ignore_ascii_case(host.host()))
    }

    fn admit(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let text = |name| Some(String::from_utf8_lossy(headers.get(name)?.as_bytes()));
        let given = text(header::HOST).unwrap_or_default();
        let host = given.parse().ok().filter(|host| self.is_ours(host) || self.is_allowed(host));
        let Some(host) = host else { return Err(foreign("Host", &given)) };

        let Some(origin) = text(header::ORIGIN) else { return Ok(()) };
        let (scheme, site) = origin.split_once("://").unwrap_or(("", &origin));
        let is_same_site = host == site;
        // A proxy may send the browser's `Host`, or ours. Another port is another site.
        let is_proxy = (is_same_site && self.is_allowed(&host))
            || self.allowed.iter().any(|name| name.0 == site);
        match scheme {
            "http" if is_same_site => Ok(()),
            "http" | "https" if is_proxy => Ok(()),
            _ => Err(foreign("Origin", &origin)),
        }
    }
}

fn foreign(header: &str, value: &str) -> Refusal {
    Refusal::foreign(format!(
        "the request's {header}, {}, is not this server; open the address that `afterstate serve` \
         printed, or if that is your proxy, give its name to `serve --allow-host`",
        quote(value)
    ))
}

#[cfg(test)]
mod tests {
    use http_body_util::BodyExt;

    use super::*;

    #[tokio::test]
    async fn a_request_that_takes_too_long_is_refused() {
        let request_time = Duration::from_millis(1);
        let guard =
            Guard { host: String::new(), allowed: Vec::new(), is_public: false, request_time };
        let headers = HeaderMap::from_iter([(header::HOST, HeaderValue::from_static("localhost"))]);
        let response = guard.pass(&headers, std::future::pending()).await;
        assert_eq!(response.status(), 422);
        let body = response.into_body().collect().await.unwrap().to_bytes();
        assert!(String::from_utf8_lossy(&body).contains("took over 1ms"), "{body:?}");
    }
}
