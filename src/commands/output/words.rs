//! Phrases that the text of every command shares. They always say for whom a position is good.

use std::fmt::Display;

use crate::base::error::{abridged, printable};
use crate::base::{Outcome, Play, Value};
use crate::planner::Move;

pub(crate) const STOPPED: &str = "The work was stopped here, so this answer is incomplete.";

pub(crate) const OBSERVED: &str =
    "This answer relies on a pattern that is observed and not proved.";

pub(crate) fn status(is_observed: bool) -> &'static str {
    if is_observed { "observed" } else { "exact" }
}

pub(crate) fn play_name(play: Play) -> &'static str {
    match play {
        Play::Normal => "normal",
        Play::Misere => "misere",
    }
}

pub(crate) fn convention(play: Play) -> &'static str {
    match play {
        Play::Normal => "whoever cannot move loses",
        Play::Misere => "misère play: whoever cannot move wins",
    }
}

pub(crate) fn who_wins(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::N => "the player to move wins",
        Outcome::P => "the player to move loses",
        Outcome::D => "a draw",
    }
}

/// Explains the letters of a table.
pub(crate) fn legend(has_draw: bool) -> String {
    let draw = if has_draw { "\nD: a draw, by endless play." } else { "" };
    format!(
        "P: the player to move loses, so it is good to move to. N: the player to move wins.{draw}"
    )
}

pub(crate) const INFINITE_LEGEND: &str = "inf(...): equal to no Nim heap, because of a cycle. The numbers are the finite values that one can move to.";

/// In place of a value that was left out. A note says why.
pub(crate) const SKIPPED: &str = "?";

/// A value in a table, where endless misère play has none.
pub(crate) fn value_cell(value: Option<&Value>) -> String {
    value.map_or_else(|| "-".to_owned(), Value::to_string)
}

/// "1 move", "2 moves".
pub(crate) fn count(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// A position or a name on one line of a terminal.
pub(crate) fn shown(position: impl Display) -> String {
    const LONGEST: usize = 1000;
    printable(&abridged(&position.to_string(), LONGEST)).into_owned()
}

/// What to do: "take 3", or in a sum "in nim(5), take 3".
pub(crate) fn action(played: &Move) -> String {
    match played.label() {
        Some(label) if played.is_in_sum() => {
            format!("in {}, {}", shown(played.from()), shown(label))
        }
        Some(label) => shown(label),
        None if played.is_in_sum() => {
            format!("move from {} to {}", shown(played.from()), shown(played.to()))
        }
        None => format!("move to {}", shown(played.to())),
    }
}

/// What to do, and what that leaves if the action does not say.
pub(crate) fn describe(played: &Move) -> String {
    let (action, result) = (action(played), shown(played.result()));
    if played.label().is_none() && !played.is_in_sum() {
        action
    } else {
        format!("{action}, leaving {result}")
    }
}
