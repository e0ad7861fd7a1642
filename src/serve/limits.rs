//! The server's own limits. docs/web.md lists the same figures.

use std::time::Duration;

/// Half of the 256 files that macOS lets a process open.
pub(super) const CONNECTIONS: usize = 128;
/// How long a connection may take to send its next request's headers.
pub(super) const HEADER_TIME: Duration = Duration::from_secs(5);
/// A request may take this long, on top of the solver's time.
pub(super) const REQUEST_TIME: Duration = Duration::from_secs(55);
pub(super) const SEARCHES: usize = 8;
/// How long a search waits for one of those to end.
pub(super) const SEARCH_WAIT: Duration = Duration::from_secs(1);
