//! The one error type.

use std::any::Any;
use std::fmt::{self, Display};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure, with a message that names the cause and the remedy.
///
/// ```
/// use afterstate::{Arena, ErrorKind};
///
/// let error = Arena::new("connect4")?.start().play("8").unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Input);
/// assert_eq!(error.to_string(), "column 8 is off the board; columns are 1 to 7");
/// # Ok::<(), afterstate::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// What sort of failure an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A position, move, name, setting or file is wrong.
    Input,
    /// A file could not be read or written.
    Io,
    /// The job is past a stated limit of size or time.
    Limit,
    /// The job was asked to stop.
    Interrupted,
}

// `#[cold]` keeps the compiler from optimising each path that ends in an error.
impl Error {
    /// An error of bad input, for a [`Game`](crate::Game) or a player of your own to return.
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Input, message: message.into() }
    }

    /// What sort of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    #[cold]
    pub(crate) fn limit(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Limit, message: message.into() }
    }

    #[cold]
    pub(crate) fn interrupted() -> Self {
        Self { kind: ErrorKind::Interrupted, message: "interrupted".into() }
    }

    /// `action` completes "cannot …": `read`, `write`, `create`.
    #[cold]
    pub(crate) fn io(action: &str, path: &Path, cause: std::io::Error) -> Self {
        use std::io::ErrorKind::*;
        let remedy = match cause.kind() {
            NotFound => "; check the path",
            PermissionDenied | ReadOnlyFilesystem => "; choose a place that you may use",
            StorageFull | QuotaExceeded | FileTooLarge => "; free some space and try again",
            NotADirectory | AlreadyExists => "; a file is in the way, so choose another path",
            IsADirectory => "; name a file",
            _ => "",
        };
        let message = format!("cannot {action} {}: {cause}{remedy}", path.display());
        Self { kind: ErrorKind::Io, message }
    }

    #[cold]
    pub(crate) fn and(self, remedy: impl Display) -> Self {
        Self { message: format!("{}; {remedy}", self.message), ..self }
    }

    /// Says where the error arose: a file, a line or an argument.
    #[cold]
    pub(crate) fn at(self, place: impl Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Leaves a game whose rules have failed. A [`Game`](crate::Game)'s methods return no errors, so this
/// unwinds to the nearest [`caught`], and nothing goes on with a made-up answer.
pub fn abandon(error: Error) -> ! {
    resume_unwind(Box::new(error))
}

/// The result of `work`, or the error that it was [`abandon`]ed with.
pub fn caught<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|cause| Err(abandoned_with(cause)))
}

#[cold]
fn abandoned_with(cause: Box<dyn Any + Send>) -> Error {
    *cause.downcast().unwrap_or_else(|panic| resume_unwind(panic))
}

/// Returns an error of bad input, written like `format!`.
macro_rules! refuse {
    ($($message:tt)*) => { return Err($crate::error::Error::new(format!($($message)*))) };
}
pub(crate) use refuse;

/// Quotes a user's text for a message: short, and with control characters made visible.
#[cold]
pub(crate) fn quote(text: &str) -> String {
    const SHOWN: usize = 80;
    let mut shown = String::new();
    for c in text.chars().take(SHOWN) {
        if c.is_control() { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    let more = if text.chars().nth(SHOWN).is_some() { "…" } else { "" };
    format!("`{shown}{more}`")
}
