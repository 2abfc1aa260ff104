//! Writes proofs from what the engines know, and checks them without the engines.

use std::path::Path;

use crate::base::engine::Recall;
use crate::base::message::{message, setting};
use crate::base::{Budget, Error, Halt, Nimber, Outcome, Play, Result, Value, game};
use crate::graph;
use crate::laws::automata::Effort;
use crate::laws::proof::{self, Adviser, Claim, Failure, Lemmas, Proof, Reason, StepReader};
use crate::laws::prover::{Certificate, Mona};
use crate::planner::{Findings, Planner, Solver};
use crate::position::{Part, Pieces, Position};

/// What the checker made of a proof.
pub(crate) enum Verification {
    Valid {
        position: Position,
        claim: Claim,
        parts: usize,
    },
    /// A law for all positions.
    ValidLaw(Certificate),
    Invalid {
        reason: String,
    },
}

/// Fails, before any search, if no proof could be about `position`.
pub(crate) fn check_provable(solver: &mut Solver, position: &Position) -> Result<()> {
    const MOST_PARTS: usize = 1000;
    if position.parts().len() > MOST_PARTS {
        return Err(Error::too_large(format!("a proof is limited to a sum of {MOST_PARTS} parts")));
    }
    if solver.parse(&position.to_string()).ok().as_ref() != Some(position) {
        return Err(Error::input("a proof names its position, and this one cannot be read back")
            .help("for a token on a graph, write `token(graph('FILE'), 'VERTEX')`"));
    }
    Ok(())
}

/// A proof of the value that was found in normal play, or failing that of the outcome.
pub(crate) fn prove(solver: &mut Solver, findings: &Findings) -> Result<Proof> {
    let value = findings.value.finite();
    let claim = match (value, findings.outcome) {
        (Some(value), _) => Claim::Worth(value),
        (None, Some(Outcome::P)) => Claim::Worth(Nimber::ZERO),
        (None, Some(Outcome::N)) => Claim::Wins,
        (None, _) => return Err(endless()),
    };
    let budget = &solver.budget;
    let mut prover = Prover { planner: &mut solver.planner, budget, steps: Vec::new() };
    match proof::check(findings.position.parts(), claim, &mut prover, budget) {
        Ok(_) => Ok(Proof { position: findings.position.to_string(), claim, steps: prover.steps }),
        Err(Failure::Error(error)) => Err(error.note("no proof was written")),
        Err(Failure::Unsound(reason)) => Err(Error::input(format!("there is no proof: {reason}"))),
    }
}

pub(crate) fn verify(solver: &mut Solver, path: &Path) -> Result<Verification> {
    let text = graph::read_text(path, None, &solver.budget)?;
    let verification = match Certificate::read(&text) {
        Some(certificate) => certificate.and_then(|certificate| check_law(solver, certificate)),
        None => Proof::read(&text).and_then(|proof| follow(solver, &proof)),
    };
    match verification {
        Ok(verification) => Ok(verification),
        Err(Failure::Unsound(reason)) => Ok(Verification::Invalid { reason }),
        Err(Failure::Error(error)) => Err(error),
    }
}

fn check_law(solver: &Solver, certificate: Certificate) -> Result<Verification, Failure> {
    match certificate.check(
        &solver.scope,
        &mut Mona::unwanted(),
        &mut Effort::new(u64::MAX, &solver.budget),
    ) {
        Err(Failure::Error(error)) if !error.is_stop() => {
            let note = message![
                "this is the proof's claim; it needs the same ",
                setting("rules"),
                " as before"
            ];
            Err(error.note(note).into())
        }
        checked => checked.map(|()| Verification::ValidLaw(certificate)),
    }
}

fn follow(solver: &mut Solver, proof: &Proof) -> Result<Verification, Failure> {
    let position = solver.parse(&proof.position).map_err(|error| {
        error.note(message![
            "this is the proof's position; it needs the same ",
            setting("rules"),
            " and graph files as before"
        ])
    })?;
    let mut reader = StepReader(&proof.steps);
    let parts = proof::check(position.parts(), proof.claim, &mut reader, &solver.budget)?;
    if !reader.0.is_empty() {
        return Err(Failure::Unsound("it has steps left over".to_owned()));
    }
    Ok(Verification::Valid { position, claim: proof.claim, parts })
}

fn endless() -> Error {
    Error::input("a proof cannot cover play that may go on for ever")
}

/// Advises the checker from the engines, and notes each step.
struct Prover<'a> {
    planner: &'a mut Planner,
    budget: &'a Budget,
    steps: Vec<u32>,
}

impl Prover<'_> {
    fn note(&mut self, step: usize) -> Result<usize, Failure> {
        let too_large = |_| Error::too_large("the value is too large to prove");
        self.steps.push(step.try_into().map_err(too_large)?);
        Ok(step)
    }

    fn recall(&mut self, part: &Part) -> Result<Recall> {
        self.planner.engine(part, Play::Normal).recall(part, self.budget)
    }

    /// Of the options known to be worth `value`, the one that leaves least to prove.
    fn known_option(
        &mut self,
        part: &Part,
        value: Nimber,
        lemmas: &Lemmas,
    ) -> Result<Option<usize>> {
        let (mut best, mut number) = (None, 0);
        game::completed(part.options(self.budget, &mut |pieces| {
            number += 1;
            let mut sum = Nimber::ZERO;
            for piece in pieces {
                let Some(value) = self.recall(piece)?.value else { return Ok(()) };
                sum += value;
            }
            if sum == value {
                let mut left = 0;
                for piece in pieces.iter().filter(|piece| !lemmas.has_value(piece)) {
                    left = left.max(1 + self.recall(piece)?.size);
                }
                best =
                    Some(best.map_or((left, number - 1), |best: (u32, usize)| {
                        best.min((left, number - 1))
                    }));
            }
            if matches!(best, Some((0, _))) || number > proof::MAX_OPTIONS {
                Err(Halt::ENOUGH)
            } else {
                Ok(())
            }
        }))?;
        Ok(best.map(|(_, number)| number))
    }

    /// Searches for an option worth `value`, which the table may have forgotten.
    fn any_option(&mut self, part: &Part, value: Nimber) -> Result<Option<usize>> {
        let mut found = None;
        let engine = self.planner.engine(part, Play::Normal);
        game::completed(engine.options_worth(part, value, self.budget, &mut |pieces| {
            found = Some(Pieces::from(pieces));
            Err(Halt::ENOUGH)
        }))?;
        let Some(found) = found else { return Ok(None) };
        let mut number = 0;
        game::completed(part.options(self.budget, &mut |pieces| {
            let is_it = game::same_parts(pieces, &found);
            number += usize::from(!is_it);
            if is_it || number > proof::MAX_OPTIONS { Err(Halt::ENOUGH) } else { Ok(()) }
        }))?;
        Ok(Some(number))
    }
}

impl Adviser for Prover<'_> {
    fn value(&mut self, part: &Part) -> Result<Nimber, Failure> {
        let value: Value = self.planner.engine(part, Play::Normal).value(part, self.budget)?;
        let value = value.finite().ok_or_else(endless)?;
        self.note(value.0.try_into().unwrap_or(usize::MAX))?;
        Ok(value)
    }

    fn option(&mut self, part: &Part, value: Nimber, lemmas: &Lemmas) -> Result<usize, Failure> {
        let number = match self.known_option(part, value, lemmas)? {
            Some(number) => number,
            // Without one the value is wrong, which the checker then says.
            None => self.any_option(part, value)?.unwrap_or(0),
        };
        self.note(number)
    }

    fn reason(&mut self, part: &Part, denied: Nimber, lemmas: &Lemmas) -> Result<Reason, Failure> {
        let mut number = self.known_option(part, denied, lemmas)?;
        if number.is_none() && self.recall(part)?.value.is_none_or(|value| value > denied) {
            number = self.any_option(part, denied)?;
        }
        let reason = number.map_or(Reason::OwnValue, Reason::Option);
        self.note(reason.step())?;
        Ok(reason)
    }

    fn last(&mut self, parts: &[&Part]) -> Result<usize, Failure> {
        let mut hardest = (false, 0, 0);
        for (index, part) in parts.iter().enumerate() {
            let Recall { value, size } = self.recall(part)?;
            hardest = hardest.max((value.is_none(), size, index));
        }
        self.note(hardest.2)
    }
}
