//! The `afterstate` command, driven as a user or a script drives it.

#![cfg(feature = "cli")]

mod bad_input;
mod checkpoints;
mod compare;
mod completions;
mod fixtures;
mod grade;
mod hunt;
mod library;
mod matches;
mod play;
mod positions;
#[cfg(unix)]
mod programs;
mod repeat;
mod sandbox;
mod strength;
#[cfg(unix)]
mod survival;
#[cfg(unix)]
mod tournament;
mod train;
mod typing;
mod yours;
