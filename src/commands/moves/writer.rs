//! A position with its parts and its moves.

use std::io::{self, Write};

use serde::Serialize;

use super::turn::Turn;
use crate::base::{Outcome, Play, Value};
use crate::commands::output::columns::{Align, Columns};
use crate::commands::output::csv::{Sheet, cell};
use crate::commands::output::json::{Document, Json, Text};
use crate::commands::output::{Format, words};
use crate::commands::solve::answer::MoveJson;
use crate::planner::Verdict;
use crate::position::{Part, Position};

#[derive(Serialize)]
struct Judged<'a, T> {
    #[serde(flatten)]
    subject: T,
    outcome: Json<Outcome>,
    value: Json<&'a Option<Value>>,
}

#[derive(Serialize)]
struct PartJson<'a> {
    position: Text<&'a Position>,
}

#[derive(Serialize)]
struct StepJson<'a> {
    #[serde(flatten)]
    played: MoveJson,
    pieces: Vec<Text<&'a Part>>,
}

fn judged<T>(subject: T, verdict: &Verdict) -> Judged<'_, T> {
    Judged { subject, outcome: Json(verdict.outcome), value: Json(&verdict.value) }
}

pub(super) fn write(
    turn: &Turn,
    play: Play,
    format: Format,
    out: &mut dyn Write,
) -> io::Result<()> {
    let is_best = |index| turn.best == Some(index);
    match format {
        Format::Json => json(turn, play, out),
        Format::Csv => {
            let mut sheet = Sheet::new(out);
            sheet.row(["label", "result", "outcome", "value", "best"])?;
            for (index, (played, Verdict { outcome, value })) in turn.moves.iter().enumerate() {
                let [result, outcome] = [played.result().to_string(), outcome.to_string()];
                let best = is_best(index).to_string();
                sheet.row([cell(played.label()), result, outcome, cell(value.as_ref()), best])?;
            }
            sheet.end()
        }
        _ if turn.moves.is_empty() => writeln!(out, "There is no move: the game is already over."),
        _ => {
            let mut columns = Columns::new(out, "", vec![Align::Right, Align::Right, Align::Left]);
            columns.row(["outcome", "value", "after the move"])?;
            for (index, (played, Verdict { outcome, value })) in turn.moves.iter().enumerate() {
                let played = words::describe(played) + if is_best(index) { "  (best)" } else { "" };
                columns.row([outcome.to_string(), words::value_cell(value.as_ref()), played])?;
            }
            let out = columns.end()?;
            if !turn.lists_every_move {
                writeln!(out, "... and more")?;
            }
            let has_draw = turn.moves.iter().any(|(_, verdict)| verdict.outcome == Outcome::D);
            writeln!(out, "\n{}", words::legend(has_draw))
        }
    }
}

fn json(turn: &Turn, play: Play, out: &mut dyn Write) -> io::Result<()> {
    let mut document = Document::new(out);
    document.field("position", Text(&turn.position))?;
    document.field("play", Json(play))?;
    document.field("outcome", Json(turn.verdict.outcome))?;
    document.field("value", Json(&turn.verdict.value))?;
    document.list("parts")?;
    for (part, verdict) in &turn.parts {
        document.item(judged(PartJson { position: Text(part) }, verdict))?;
    }
    document.list("moves")?;
    for (played, verdict) in &turn.moves {
        let to = played.to();
        let pieces = to.parts().iter().map(Text).collect();
        document.item(judged(StepJson { played: played.into(), pieces }, verdict))?;
    }
    document.field("best", turn.best)?;
    document.end(turn.lists_every_move)
}
