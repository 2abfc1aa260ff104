//! The working behind an answer: the mex, the binary columns, and the rounds of labelling.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use serde_json::json;

use super::answer::MoveJson;
use super::explain::{Explanation, Working};
use crate::base::{Mex, Nimber, Outcome, Play, Value};
use crate::commands::output::columns::{Align, Columns};
use crate::commands::output::json::{Document, Json, Text};
use crate::commands::output::words::{self, shown};
use crate::planner::Labelling;
use crate::position::Listed;

pub(crate) fn text(explanation: &Explanation, play: Play, out: &mut dyn Write) -> io::Result<()> {
    explanation.theorems.iter().try_for_each(|statement| writeln!(out, "\n{statement}"))?;
    for lines in &explanation.laws {
        writeln!(
            out,
            "\nThe answer comes from a law that is proved for all positions.\n{}",
            lines.join("\n")
        )?;
    }
    explanation.workings.iter().try_for_each(|working| working_text(working, play, out))?;
    if !explanation.summands.is_empty() {
        sum_text(&explanation.summands, play, out)?;
    } else if play == Play::Misere
        && explanation.workings.iter().any(|working| working.position.parts().len() > 1)
    {
        writeln!(
            out,
            "\nIn misère play the values of the parts do not add up, so the sum was solved as a whole."
        )?;
    }
    if explanation.workings.is_empty()
        && explanation.summands.is_empty()
        && explanation.laws.is_empty()
    {
        writeln!(out, "\nThe position is too large to show the working.")?;
    }
    explanation.labelling.iter().try_for_each(|labelling| rounds_text(labelling, out))
}

fn working_text(working: &Working, play: Play, out: &mut dyn Write) -> io::Result<()> {
    let position = shown(&working.position);
    let value = words::value_cell(working.verdict.value.as_ref());
    if working.options.is_empty() {
        return writeln!(out, "\n{position} has no move, so its value is {value}.");
    }
    writeln!(out, "\nFrom {position} one can move to:")?;
    let mut columns = Columns::new(out, "  ", vec![Align::Left; 3]);
    for (option, verdict) in &working.options {
        let value =
            verdict.value.as_ref().map(|value| format!("value {value}")).unwrap_or_default();
        // In normal play this is one part of a sum, whose outcome alone would mislead.
        let outcome = if play == Play::Misere { words::who_wins(verdict.outcome) } else { "" };
        columns.row([&shown(option.result()), &value, outcome])?;
    }
    let out = columns.end()?;
    if !working.lists_every_option {
        writeln!(out, "  ... and more")?;
    }
    let Some(own) = &working.verdict.value else { return Ok(()) };
    if !working.lists_every_option {
        return writeln!(out, "Over all of them, its value comes to {own}.");
    }
    let values = || working.options.iter().filter_map(|(_, verdict)| verdict.value.as_ref());
    let finite: BTreeSet<Nimber> = values().filter_map(Value::finite).collect();
    let (mex, set) = (Mex::of(finite.iter().copied()), Vec::from_iter(finite));
    write!(out, "The least whole number missing from {{{}}} (the mex) is {mex}", Listed(&set))?;
    match (own.finite(), values().any(|value| value.finite().is_none())) {
        (Some(_), false) => writeln!(out, ", so its value is {mex}."),
        (Some(_), true) => writeln!(
            out,
            ", and each infinite option can move back to {mex}, so its value is {mex}."
        ),
        (None, _) => writeln!(
            out,
            ", but play can go round a cycle with no way back to {mex}, so its value is {own}."
        ),
    }
}

fn sum_text(summands: &[(String, Value)], play: Play, out: &mut dyn Write) -> io::Result<()> {
    let finite = || summands.iter().filter_map(|(name, value)| Some((name, value.finite()?)));
    let xor: Nimber = finite().map(|(_, value)| value).sum();
    if finite().count() > 1 {
        let digits = finite()
            .map(|(_, value)| 64 - value.0.leading_zeros() as usize)
            .max()
            .unwrap_or(0)
            .max(1);
        writeln!(out, "\nWrite the values in binary and add each column without carrying (XOR):")?;
        let mut columns = Columns::new(out, "  ", vec![Align::Left, Align::Right, Align::Right]);
        let mut row = |name: &str, Nimber(value)| {
            columns.row([shown(name), value.to_string(), format!("{value:0digits$b}")])
        };
        finite().try_for_each(|(name, value)| row(name, value))?;
        columns.row(["", "", &"-".repeat(digits)])?;
        columns.row(["XOR".to_owned(), xor.to_string(), format!("{:0digits$b}", xor.0)])?;
        columns.end()?;
    } else {
        writeln!(out)?;
    }
    let infinite: Vec<_> =
        summands.iter().map(|(_, value)| value).filter(|value| value.finite().is_none()).collect();
    match (play, &infinite[..]) {
        (Play::Misere, _) if finite().all(|(_, value)| value.0 <= 1) => {
            writeln!(
                out,
                "No value is above 1, so in misère play the player to move loses when the XOR is 1."
            )
        }
        (Play::Misere, _) => writeln!(
            out,
            "In misère Nim, move to an XOR of 0 as usual; but if that leaves no value above 1, leave an odd number of 1s."
        ),
        (_, []) if xor == Nimber::ZERO => {
            writeln!(
                out,
                "So the sum equals nim(0), an empty heap: every move makes some column odd, and loses."
            )
        }
        (_, []) => writeln!(
            out,
            "So the sum equals the one Nim heap nim({xor}). A winning move makes every column even."
        ),
        (_, [loopy]) => {
            let total = (*loopy).clone() + xor.into();
            writeln!(out, "Adding {xor} to {loopy} XORs each number inside, which gives {total}.")?;
            writeln!(out, "The player to move wins if 0 is inside, and otherwise it is a draw.")
        }
        _ => writeln!(
            out,
            "Two parts are infinite. Whoever is about to lose can stall in one of them, so it is a draw."
        ),
    }
}

/// How the labels spread back from the end: round k settles the positions of remoteness k.
pub(crate) fn rounds_text(labelling: &Labelling, out: &mut dyn Write) -> io::Result<()> {
    let mut rounds = BTreeMap::<_, (Outcome, Vec<String>)>::new();
    for label in labelling.iter() {
        let round = label.remoteness().unwrap_or(u32::MAX);
        rounds.entry(round).or_insert((label.outcome(), Vec::new())).1.push(shown(label.name()));
    }
    writeln!(out, "\nLabels spread back from the end of play, round by round:")?;
    for (round, (outcome, names)) in rounds {
        let reason = match (round, outcome) {
            (_, Outcome::D) => "never labelled, so drawn (D)".to_owned(),
            (0, _) => format!("round 0: no move, so {} ({outcome})", words::who_wins(outcome)),
            (_, Outcome::N) => {
                format!("round {round}: some move leads to a P, so the player to move wins (N)")
            }
            (_, Outcome::P) => {
                format!("round {round}: every move leads to an N, so the player to move loses (P)")
            }
        };
        writeln!(out, "  {reason}\n    {}", names.join(", "))?;
    }
    Ok(())
}

pub(crate) fn json(explanation: &Explanation, document: &mut Document<'_>) -> io::Result<()> {
    let summands = explanation
        .summands
        .iter()
        .map(|(name, value)| json!({"position": name, "value": Json(value)}));
    let workings = explanation.workings.iter().map(|working| {
        let options = working.options.iter().map(|(option, verdict)| {
            json!({"move": MoveJson::from(option), "outcome": Json(verdict.outcome), "value": Json(&verdict.value)})
        });
        json!({
            "position": Text(&working.position),
            "value": Json(&working.verdict.value),
            "options": Vec::from_iter(options),
            "complete": working.lists_every_option,
        })
    });
    document.field(
        "explanation",
        json!({
            "theorems": explanation.theorems,
            "laws": explanation.laws,
            "summands": Vec::from_iter(summands),
            "workings": Vec::from_iter(workings),
        }),
    )
}
