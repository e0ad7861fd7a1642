//! Long jobs that keep a folder: a training run, a comparison of many, a tournament. No game's type is known here.

mod comparison;
mod points;
mod standings;
mod summary;
mod tournament;
mod training;

pub use comparison::ComparisonRow;
pub(crate) use comparison::{conclude, folder_name};
pub(crate) use standings::{Entry, Standing, Standings};
pub use summary::Run;
pub(crate) use tournament::Tournament;
pub(crate) use training::Training;
