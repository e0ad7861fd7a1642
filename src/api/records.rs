//! Routes about recorded games: reading a file of them, writing and replaying one, and judging its moves.

use serde_json::{Value, json};

use super::limits;
use super::positions::{BoardView, Question};
use super::reply::{Reply, json};
use super::task::Task;
use crate::arena::{Board, Note, Review};
use crate::error::Error;
use crate::notation::{decode, game_of_records, result_in};

/// The body is the file as it was saved, since only its bytes tell its encoding.
pub(super) fn read(task: &Task) -> Reply {
    let (text, mut records) = (decode(task.body)?, Vec::new());
    let arena = task.arena(game_of_records(&text)?.as_deref().unwrap_or("checkers"))?;
    arena.review(&text, None, |review| {
        if review.number > limits::RECORDS {
            let most = limits::RECORDS;
            return Err(Error::limit(format!("the file has over {most} games; split it")));
        }
        records.push(describe(review));
        Ok(())
    })?;
    Ok(json(json!({ "game": arena.game(), "records": records })))
}

fn describe(Review { tags, game, .. }: Review<Board>) -> Value {
    match game {
        Ok((mut board, _)) => {
            let moves = board.played();
            while board.undo() {}
            json!({ "tags": tags, "position": board.position(), "moves": moves })
        }
        Err(error) => json!({ "tags": tags, "error": error.to_string() }),
    }
}

pub(super) fn write(task: &Task) -> Reply {
    let asked: Question = task.asked()?;
    let board = asked.arena(task)?.replay(asked.start(), &asked.moves)?;
    let review = Review { number: 1, tags: asked.tags, result: None, game: Ok(((), Vec::new())) };
    Ok(json(json!({ "text": board.record(review.players().map(Option::unwrap_or_default)) })))
}

pub(super) fn replay(task: &Task) -> Reply {
    let asked: Question = task.asked()?;
    let mut board = asked.arena(task)?.replay(asked.start(), &asked.moves)?;
    let mut boards = vec![BoardView::from(&board)];
    while boards.len() <= asked.moves.len() && board.undo() {
        boards.push(BoardView::from(&board));
    }
    boards.reverse();
    Ok(json(json!({ "boards": boards })))
}

pub(super) fn review(task: &Task) -> Reply {
    let asked: Question = task.asked()?;
    let arena = asked.arena(task)?;
    let (board, judge) = (arena.replay(asked.start(), &asked.moves)?, asked.agent(task, &arena)?);
    let notes = arena.notes(&judge, &board)?;
    // A position that is written as its moves brings those along.
    let earlier = board.played().len() - asked.moves.len();
    let described = Vec::from_iter(notes.iter().filter(|note| note.ply > earlier).map(|note| {
        let mut data = json!(note);
        data["blunder"] = note.is_blunder(Note::USUAL_THRESHOLD).into();
        data["index"] = (note.ply - earlier - 1).into();
        data
    }));
    let result = result_in(&asked.tags).or(board.outcome());
    let review = Review { number: 1, tags: asked.tags, result, game: Ok((board, notes)) };
    let pdn = review.annotated(Some(judge.name()), Note::USUAL_THRESHOLD).ok();
    Ok(json(json!({ "notes": described, "pdn": pdn })))
}
