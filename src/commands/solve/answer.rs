//! The answer for one position.

use std::io::{self, Write};

use serde::Serialize;

use crate::base::budget::Overtime;
use crate::base::message::{Spelling, setting_to};
use crate::base::{Length, Nimber, Outcome, Play, Value};
use crate::commands::output::csv::{Sheet, cell};
use crate::commands::output::genus;
use crate::commands::output::json::{Document, Json, Text};
use crate::commands::output::words::{self, count, describe, shown};
use crate::planner::{BestMove, Findings, GenusOptions, Move, MoveList, Need};
use crate::position::Position;

/// The first half of the text: who wins, and the value.
pub(crate) fn verdict_text(findings: &Findings, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}  ({})", shown(&findings.position), words::convention(findings.play))?;
    board(&findings.position, out)?;
    let Some(outcome) = findings.outcome else { return Ok(()) };
    let sentence = match outcome {
        Outcome::N => "The player to move wins.",
        Outcome::P => "The player to move loses, so this is a good position to move to.",
        Outcome::D => "It is a draw: neither player can force a win, and play goes on for ever.",
    };
    writeln!(out, "\n{sentence}")?;
    if !findings.value.is_skipped() {
        writeln!(out, "{}", worth(findings.value.known(), findings.play))?;
    }
    genus::text(&findings.genus_and_form, out)?;
    if findings.is_observed() { writeln!(out, "{}", words::OBSERVED) } else { Ok(()) }
}

/// Draws the parts that have a board, if there are only a few.
pub(crate) fn board(position: &Position, out: &mut dyn Write) -> io::Result<()> {
    const MOST_BOARDS: usize = 4;
    let parts =
        Some(position.parts()).filter(|parts| parts.len() <= MOST_BOARDS).unwrap_or_default();
    for board in parts.iter().filter_map(|part| part.board()) {
        writeln!(out)?;
        board.lines().try_for_each(|line| writeln!(out, "  {line}"))?;
    }
    Ok(())
}

fn worth(value: Option<&Value>, play: Play) -> String {
    match (play, value, value.and_then(Value::finite)) {
        (_, None, _) => {
            "There is no misère Grundy value, because play can go on for ever.".to_owned()
        }
        (Play::Misere, Some(value), _) => format!("Misère Grundy value: {value}."),
        (_, _, Some(Nimber::ZERO)) => {
            "Grundy value: 0. Beside another game, it does not change who wins.".to_owned()
        }
        (_, _, Some(heap)) => {
            format!("Grundy value: {heap}. Beside other games, it plays like a Nim heap of {heap}.")
        }
        (_, Some(value), None) => {
            format!("Grundy value: {value}. Because of a cycle, it plays like no Nim heap.")
        }
    }
}

/// The second half of the text: what to play. The list is cut where `overtime` ends.
pub(crate) fn moves_text(
    findings: &Findings,
    overtime: &mut Overtime,
    spelling: Spelling,
    out: &mut dyn Write,
) -> io::Result<()> {
    let listed = findings.winning_moves.as_ref().filter(|list| !list.moves.is_empty());
    match (listed, &findings.best_move, findings.outcome) {
        (Some(list), best, _) => {
            winning_moves_text(findings, list, best.as_ref(), overtime, spelling, out)?
        }
        (None, BestMove::GameOver, _) => {
            return writeln!(out, "\nThere is no move: the game is already over.");
        }
        (None, BestMove::Known(best), outcome) => {
            let lead = match outcome {
                Some(Outcome::N) => "A winning move",
                Some(Outcome::D) => "To hold the draw",
                _ if findings.remoteness.is_some() => "Every move loses. To hold out longest",
                _ => "Every move loses. For example",
            };
            writeln!(out, "\n{lead}:\n  {}", describe(best))?;
        }
        (None, BestMove::Skipped, _) => {}
    }
    match findings.remoteness {
        Some(Length::Moves(moves)) => {
            writeln!(
                out,
                "\nIf the winner hurries and the loser stalls, the game lasts {}.",
                count(moves, "more move")
            )
        }
        _ => Ok(()),
    }
}

fn winning_moves_text(
    findings: &Findings,
    list: &MoveList,
    best: Option<&Move>,
    overtime: &mut Overtime,
    spelling: Spelling,
    out: &mut dyn Write,
) -> io::Result<()> {
    match (list.moves.len(), list.is_complete) {
        (1, true) => writeln!(out, "\nThe only winning move:")?,
        (all, true) => writeln!(out, "\nThere are {all} winning moves:")?,
        (_, false) if findings.is_observed() => writeln!(out, "\nSome of the winning moves:")?,
        (_, false) => {
            let all = spelling(&setting_to("limit", 0));
            writeln!(out, "\nSome of the winning moves (`{all}` lists them all):")?
        }
    }
    let mark = match (list.moves.len(), findings.remoteness, list.can_go_round) {
        (1, ..) | (_, None, false) => "",
        (_, Some(_), _) => "  (fastest)",
        (_, None, true) => "  (best: it is sure to make progress)",
    };
    for listed in list.moves.iter().take_while(|_| overtime.allows()) {
        writeln!(out, "  {}{}", describe(listed), if Some(listed) == best { mark } else { "" })?;
    }
    Ok(())
}

/// The answer on one line, for a batch. Where one thing is asked for, the line is that alone,
/// but for the mark of an observed answer.
pub(crate) fn line(findings: &Findings, need: Need, out: &mut dyn Write) -> io::Result<()> {
    let Some(outcome) = findings.outcome else { return Ok(()) };
    let value = findings.value.shown(words::value_cell);
    let best = findings.best_move.as_ref();
    match need {
        Need::Outcome => write!(out, "{outcome}")?,
        Need::Value => write!(out, "{}", cell(value))?,
        Need::Move => match best {
            Some(best) => {
                write!(out, "{}", crate::base::error::printable(&best.result().to_string()))?
            }
            None => write!(out, "-")?,
        },
        Need::All => {
            write!(out, "{}: {} ({outcome})", shown(&findings.position), words::who_wins(outcome))?;
            value.map_or(Ok(()), |value| write!(out, ", value {value}"))?;
            let best = best.filter(|_| outcome != Outcome::P);
            best.map_or(Ok(()), |best| write!(out, "; {}", words::action(best)))?;
        }
    }
    if findings.is_observed() {
        write!(out, " (observed)")?;
    }
    genus::cells(&findings.genus_and_form).try_for_each(|cell| write!(out, "\t{cell}"))?;
    writeln!(out)
}

#[derive(Serialize)]
pub(crate) struct MoveJson {
    component: usize,
    from: Text<Position>,
    to: Text<Position>,
    result: Text<Position>,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
}

impl From<&Move> for MoveJson {
    fn from(played: &Move) -> Self {
        let [from, to, result] = [played.from(), played.to(), played.result()].map(Text);
        Self { component: played.component(), from, to, result, label: played.label() }
    }
}

/// Writes the fields, and tells whether no list among them was cut.
pub(crate) fn json(
    findings: &Findings,
    overtime: &mut Overtime,
    document: &mut Document<'_>,
) -> io::Result<bool> {
    document.field("position", Text(&findings.position))?;
    document.field("play", Json(findings.play))?;
    document.known("outcome", findings.outcome.map(Json))?;
    document.known("value", findings.value.shown(Json))?;
    genus::json(&findings.genus_and_form, document)?;
    document.known("remoteness", findings.remoteness.map(Length::moves))?;
    if let Some(list) = &findings.winning_moves {
        document.list("winning_moves")?;
        let mut moves = list.moves.iter().take_while(|_| overtime.allows());
        moves.try_for_each(|listed| document.item(MoveJson::from(listed)))?;
    }
    if !matches!(findings.best_move, BestMove::Skipped) {
        document.field("best_move", findings.best_move.as_ref().map(MoveJson::from))?;
    }
    document.known("status", findings.is_observed().then_some(words::status(true)))?;
    Ok(overtime.result().is_ok()
        && findings.winning_moves.as_ref().is_none_or(|list| list.is_complete))
}

pub(crate) fn csv_header(extrapolates: bool, wanted: GenusOptions) -> Vec<&'static str> {
    let names = ["position", "play", "outcome", "value", "remoteness", "best_move"];
    names.into_iter().chain(genus::header(wanted)).chain(extrapolates.then_some("status")).collect()
}

pub(crate) fn csv(findings: &Findings, sheet: &mut Sheet<'_>) -> io::Result<()> {
    let cells = [
        findings.position.to_string(),
        words::play_name(findings.play).to_owned(),
        cell(findings.outcome),
        cell(findings.value.known()),
        cell(findings.remoteness.and_then(Length::moves)),
        cell(findings.best_move.as_ref().map(Move::result)),
    ];
    let status = findings.relies_on_pattern.map(words::status).map(str::to_owned);
    sheet.row(cells.into_iter().chain(genus::cells(&findings.genus_and_form)).chain(status))
}
