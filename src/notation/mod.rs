//! Every reader of what people type and save: text, boards, rows of positions, openings and records.

mod amounts;
mod entries;
mod file;
mod games;
mod lines;
mod openings;
mod records;
mod rows;
mod signs;
mod tables;
#[cfg(test)]
mod tests;
mod words;

pub(crate) use crate::games::checkers::pdn::result_in;
pub(crate) use amounts::{read_count, read_duration, read_numbers};
pub(crate) use entries::{
    entries, entries_in, has_board_signs_only, is_fence, says_nothing, without_lone_score,
};
pub(crate) use file::{read_bytes, read_file, read_small_file};
pub(crate) use games::{Notation, game_over};
pub(crate) use lines::{decode, lines};
pub(crate) use records::{Annotations, JsonLines, Pdn, RecordFormat, Transcript, game_of_records};
pub(crate) use signs::{plain_signs, tidy};
