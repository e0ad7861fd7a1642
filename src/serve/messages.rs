//! HTTP's requests and responses.

use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::header::{CONTENT_DISPOSITION, CONTENT_TYPE, HeaderValue};

use crate::api::Answer;

pub(super) type Request = hyper::Request<Incoming>;
pub(super) type Response = hyper::Response<Full<Bytes>>;

pub(super) fn typed(status: u16, media_type: &'static str, body: impl Into<Bytes>) -> Response {
    let head = hyper::Response::builder().status(status).header(CONTENT_TYPE, media_type);
    head.body(Full::new(body.into())).expect("our statuses and types are HTTP's")
}

pub(super) fn response(Answer { status, file_type, body }: Answer) -> Response {
    let mut response = typed(status, file_type.unwrap_or("application/json"), body);
    if file_type.is_some() {
        response.headers_mut().insert(CONTENT_DISPOSITION, HeaderValue::from_static("attachment"));
    }
    response
}
