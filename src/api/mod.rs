//! The web page's requests and answers, as plain functions on JSON. It knows no HTTP and starts no
//! thread, so the same code answers in `serve` and in a browser.
//!
//! No game is kept between requests, and all that is known of a run is in its folder.

pub(crate) mod limits;
mod player;
mod positions;
mod records;
mod reply;
mod routes;
mod runs;
mod task;
mod training_request;

pub use reply::{Answer, Refusal, Reply};
pub use routes::Route;
pub use task::{Api, Host, Settings};
