//! Why a proved law is true: in a pupil's words, and as a file.

use std::io::Write;
use std::path::Path;

use super::Output;
use super::words::{count, shown};
use crate::base::{Budget, Error, Halt, Nimber, Outcome, Play, Result, game};
use crate::laws::automata::Effort;
use crate::laws::proof::Failure;
use crate::laws::prover::{Certificate, Law, Method, Mona, Step, Theorem};
use crate::planner::Solver;
use crate::position::Position;

/// The file that a proof goes to, once there is one.
pub(crate) struct ProofFile<'a> {
    output: Output<'a>,
    is_for_mona: bool,
}

impl ProofFile<'_> {
    pub fn open(path: &Path, budget: &Budget) -> Result<Self> {
        let is_for_mona = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("mona"));
        Ok(Self { output: Output::open(path, "the proof", budget)?, is_for_mona })
    }

    /// What is written has passed the checker.
    pub fn write(mut self, theorems: &[&Theorem], solver: &Solver) -> Result<()> {
        let certificate = Certificate::of(theorems.iter().copied());
        let mut facts = if self.is_for_mona { Mona::default() } else { Mona::unwanted() };
        match certificate.check(
            &solver.scope,
            &mut facts,
            &mut Effort::new(u64::MAX, &solver.budget),
        ) {
            Ok(()) => {}
            Err(Failure::Error(error)) => return Err(error.note("no proof was written")),
            Err(Failure::Unsound(reason)) => {
                return Err(Error::input(format!("there is no proof: {reason}")));
            }
        };
        if self.is_for_mona {
            write!(self.output, "{}", facts.program()?)?;
        } else {
            serde_json::to_writer(&mut self.output, &certificate).map_err(std::io::Error::from)?;
            writeln!(self.output)?;
        }
        self.output.commit()
    }
}

const RECURRENCE: [&str; 5] = [
    "Why the values repeat:",
    "  1. The moves from a heap n lead to the k heaps just below it. Call these and n its window.",
    "  2. The moves from n + 1 lead to the window of n, less at most one heap.",
    "  3. So the values in each window are 0 to k, once each, and n + 1 has the value of the heap that is left out. If none is, it has a new value, k + 1.",
    "Steps 1 and 2 were checked for all heaps at once, by automata, and so was the way from step 3 to the claim.",
];

/// The argument for each law behind `theorems`, line by line.
pub(crate) fn explanation(theorems: &[&Theorem], budget: &Budget) -> Vec<String> {
    let mut lines = Vec::<Vec<String>>::new();
    for law in theorems.iter().flat_map(|theorem| &theorem.laws) {
        let argument = argument(law, budget);
        if !lines.contains(&argument) {
            lines.push(argument);
        }
    }
    if theorems.iter().any(|theorem| theorem.method == Method::Recurrence) {
        lines.push(RECURRENCE.map(str::to_owned).into());
    }
    if lines.is_empty() {
        return vec![
            "It is a fact of arithmetic, checked for all numbers at once by automata.".to_owned(),
        ];
    }
    lines.join(&String::new())
}

/// The argument for one law, line by line.
pub(crate) fn argument(law: &Law, budget: &Budget) -> Vec<String> {
    let width = law.subject.bounds.len();
    let letters: Vec<_> = ('a'..='z').take(width).map(String::from).collect();
    let mut lines = vec![format!("Why the law of {} is true:", general(law, &letters, budget))];
    let mut reasons: Vec<_> = law.descent.iter().map(|step| rank(step, &letters)).collect();
    reasons.dedup();
    lines.push(match (&law.descent[..], &reasons[..]) {
        ([], _) => "  1. Play ends, since no position can come back.".to_owned(),
        ([Step::Sum(_) | Step::Largest(_)], [rank]) => {
            format!("  1. Play ends. Each move makes {rank} smaller, and that cannot go on for ever.")
        }
        _ => format!(
            "  1. Play ends. Look in turn at {}. The first of these that a move changes gets smaller.",
            reasons.join(", then at ")
        ),
    });
    let example = example(law, budget)
        .map(|(from, to)| format!(" For example, {} moves to {}.", shown(from), shown(to)));
    let (example, is_misere) = (example.unwrap_or_default(), law.play() == Play::Misere);
    if law.has_values() {
        lines.push(
            "  2. The law gives each position a number, and no move keeps that number the same."
                .to_owned(),
        );
        let end = if is_misere { " A position with no move has the number 1." } else { "" };
        lines
            .push(format!("  3. From each position, some move leads to each smaller number.{end}"));
        lines.push(format!(
            "So the number is the Grundy value, and it is good to move to a 0.{example}"
        ));
    } else {
        lines.push("  2. Call a position good if the law says that it is losing. No move joins two good positions.".to_owned());
        let end = if is_misere { ", unless it has no move at all" } else { "" };
        lines.push(format!("  3. Every other position has a move to a good one{end}.{example}"));
        lines.push(
            "So whoever moves to a good position can do so again at every turn, and wins."
                .to_owned(),
        );
    }
    let (states, numeration) = (count(law.states(), "state"), law.numeration());
    lines.push(format!("Each step was checked for all positions at once, with the law as an automaton of {states} ({numeration})."));
    lines
}

/// The sum of the law's parts at `point`.
fn position(law: &Law, mut point: &[i64], budget: &Budget) -> Option<Position> {
    law.subject.parts.iter().try_fold(Position::default(), |sum, part| {
        let own;
        (own, point) = point.split_at(part.width());
        Some(sum + part.position(own, budget).ok()?)
    })
}

/// The position with letters for its numbers.
fn general(law: &Law, letters: &[String], budget: &Budget) -> String {
    let marks: Vec<_> = (0..letters.len() as i64).map(|index| 987_654_300 + index).collect();
    let Some(position) = position(law, &marks, budget) else {
        return law.subject.parts.iter().map(|part| part.name()).collect::<Vec<_>>().join(" + ");
    };
    let replace =
        |text: String, (mark, letter): (&i64, &String)| text.replace(&mark.to_string(), letter);
    shown(marks.iter().zip(letters).fold(position.to_string(), replace))
}

/// A small position and a winning move from it.
fn example(law: &Law, budget: &Budget) -> Option<(Position, Position)> {
    let points = (0..40i64).map(|shift| {
        let number = |(index, (&floor, bound)): (i64, (&u64, &Option<u64>))| {
            let number = 9 + shift / 2 + (3 + shift % 5) * index * (1 - 2 * (shift % 2));
            number.max(floor as i64).min(bound.map_or(i64::MAX, |bound| bound as i64))
        };
        (0..)
            .zip(law.subject.floors.iter().zip(&law.subject.bounds))
            .map(number)
            .collect::<Vec<_>>()
    });
    { points }.find_map(|point| {
        let mut rest = &point[..];
        let parts = law
            .subject
            .parts
            .iter()
            .map(|part| (part, rest.split_off(..part.width()).unwrap_or_default()));
        let covered =
            law.cover(&parts.collect::<Vec<_>>()).filter(|it| it.outcome() == Outcome::N)?;
        let mut option = None;
        let walk = covered.options_worth(Nimber::ZERO, budget, &mut |found| {
            option = Some(found);
            Err(Halt::ENOUGH)
        });
        game::completed(walk).ok()?;
        position(law, &point, budget).zip(option)
    })
}

fn rank(step: &Step, letters: &[String]) -> String {
    match step {
        Step::Sum(weights) => {
            let term = |(&weight, letter): (&i8, &String)| match weight {
                0 => String::new(),
                1 => format!(" + {letter}"),
                -1 => format!(" - {letter}"),
                _ => format!(" + {weight} * {letter}"),
            };
            let more: Vec<_> = ('a'..='z').map(String::from).collect();
            let sum: String = weights.iter().zip(&more).map(term).collect();
            sum.strip_prefix(" + ").map_or_else(|| sum.replacen(" - ", "-", 1), str::to_owned)
        }
        Step::Largest(0) => format!("the largest of {}", letters.join(", ")),
        Step::Largest(1) => "the second largest number".to_owned(),
        Step::Largest(skipped) => format!("the largest number after the first {skipped}"),
        Step::Trim => "how far the position is from the start or the end of play".to_owned(),
    }
}
