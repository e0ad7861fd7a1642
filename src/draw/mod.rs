//! Charts and pictures of boards, as SVG and as PNG.

mod axis;
mod board_picture;
mod canvas;
mod comparison_chart;
mod lettering;
mod measures;
mod plot;
mod png;
mod ratings_chart;
mod run_chart;
mod shapes;
mod svg;
#[cfg(test)]
mod tests;

pub(crate) use board_picture::board_drawing;
pub(crate) use comparison_chart::{Swept, comparison_chart};
pub(crate) use ratings_chart::{Rated, ratings_chart};
pub(crate) use run_chart::{Results, run_chart};
pub(crate) use shapes::Drawing;
