//! The one player of an instance that the npm package has made.

use std::cell::RefCell;

use afterstate::{Agent, Arena, Error, Model, Outcome};
use serde::Deserialize;
use serde_json::{Value, json};

thread_local! {
    static BOT: RefCell<Option<(Arena, Agent)>> = RefCell::default();
}

#[derive(Deserialize)]
pub(crate) struct Order {
    game: Option<String>,
    search: String,
    /// Whether the message's bytes are a model.
    has_model: bool,
}

#[derive(Deserialize)]
pub(crate) struct Question {
    position: String,
    moves: Vec<String>,
    analyzes: bool,
}

pub(crate) fn reply(result: Result<Value, Error>) -> Value {
    result.unwrap_or_else(|error| json!({ "error": error.to_string() }))
}

pub(crate) fn hire(order: Order, bytes: &[u8]) -> Result<Value, Error> {
    let model = order.has_model.then(|| Model::from_bytes(bytes)).transpose()?;
    let arena = Arena::new(
        order.game.as_deref().or(model.as_ref().map(Model::game)).unwrap_or("tictactoe"),
    )?;
    let agent =
        arena.agent_from_model(&model.map_or_else(|| arena.trained(), Ok)?, &order.search)?;
    let answer = json!({ "game": arena.game() });
    BOT.set(Some((arena, agent)));
    Ok(answer)
}

pub(crate) fn ask(question: Question) -> Result<Value, Error> {
    BOT.with_borrow_mut(|bot| {
        let (arena, agent) = bot.as_mut().expect("a bot is hired before it is asked");
        let mut board = arena.board(&question.position)?;
        question.moves.iter().try_for_each(|played| board.play(played))?;
        if question.analyzes {
            return Ok(json!(arena.analyze(agent, &board)?));
        }
        let (status, winner) = match board.outcome() {
            None => ("open", None),
            Some(Outcome::Drawn) => ("drawn", None),
            Some(Outcome::Won(side)) => ("won", Some(side as u8)),
        };
        Ok(json!({
            "position": board.position(),
            "status": status,
            "turn": board.turn() as u8,
            "winner": winner,
            "moves": board.moves(),
            "cells": board.numbers(),
        }))
    })
}
