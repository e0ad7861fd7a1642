//! Answers, and refusals that say why.

use serde::Serialize;
use serde_json::json;

use crate::error::{Error, ErrorKind};

/// What a route gives.
pub type Reply<T = Answer> = Result<T, Refusal>;

/// JSON, or a file.
#[derive(Debug)]
pub struct Answer {
    /// As in HTTP.
    pub status: u16,
    /// The media type of a file; `None` for JSON.
    pub file_type: Option<&'static str>,
    /// The bytes of either.
    pub body: Vec<u8>,
}

/// A request that is not carried out.
#[derive(Debug)]
pub struct Refusal {
    status: u16,
    /// A word that the page can say in its own language.
    kind: &'static str,
    message: String,
}

macro_rules! refusals {
    ($($name:ident: $status:literal $kind:literal,)*) => {
        impl Refusal {$(
            pub(crate) fn $name(message: String) -> Self {
                Self { status: $status, kind: $kind, message }
            }
        )*}
    };
}

refusals! {
    input: 400 "input",
    foreign: 403 "foreign",
    missing: 404 "missing",
    too_large: 413 "limit",
    limit: 422 "limit",
    busy: 429 "busy",
    failure: 500 "failure",
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let refusal = match error.kind() {
            ErrorKind::Input => Self::input,
            ErrorKind::Limit => Self::limit,
            ErrorKind::Io | ErrorKind::Interrupted => Self::failure,
        };
        refusal(error.to_string())
    }
}

impl From<Refusal> for Answer {
    fn from(Refusal { status, kind, message }: Refusal) -> Self {
        Self { status, ..json(json!({ "error": message, "kind": kind })) }
    }
}

pub(super) fn json(data: impl Serialize) -> Answer {
    Answer {
        status: 200,
        file_type: None,
        body: serde_json::to_vec(&data).expect("answers are plain data"),
    }
}
