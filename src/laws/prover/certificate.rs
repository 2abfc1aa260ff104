//! Proved claims as a file, and its checker.
//!
//! The file is JSON. It holds the claims, and for each law that they need, its automata and the steps
//! that show that play ends. It does not hold the rules: the checker reads those afresh, so the proof
//! is valid for just the games that obey it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::claim::{Claim, Proposition, Reading};
use super::kernel::{Encoding, Flaw, Guess};
use super::law::Law;
use super::relations::Relations;
use super::termination::{self, Step};
use super::tracks::{self, VALUE};
use super::{Goal, Subject, recurrence};
use crate::base::{Error, ErrorKind, Play, Result};
use crate::laws::automata::{Automaton, Effort, Listing, Numeration};
use crate::laws::logic::{Formula, Mona};
use crate::laws::pattern::Quantity;
use crate::laws::proof::Failure;
use crate::rules::Scope;

const FORMAT: &str = "grundy law";
const VERSION: u64 = 1;

/// A proposition that is proved, with the laws that it follows from.
#[derive(Clone)]
pub(crate) struct Theorem {
    pub proposition: Proposition,
    pub method: Method,
    pub laws: Vec<Arc<Law>>,
}

/// What is shown of a proposition, and how.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Method {
    /// It follows from the laws.
    Laws,
    /// It follows from the recurrence of Maximum Nim.
    Recurrence,
    /// The laws give its expression at each setting. It need not be a true claim.
    Evaluation,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Certificate {
    format: String,
    version: u64,
    pub theorems: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Entry {
    pub proposition: Proposition,
    pub method: Method,
    laws: Vec<Evidence>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Evidence {
    games: Vec<String>,
    bounds: Vec<Option<u64>>,
    floors: Vec<u64>,
    misere: bool,
    encoding: Encoding,
    numeration: Numeration,
    descent: Vec<Step>,
    /// One for each kind of position, in the order in which the rules reach them.
    sets: Vec<Listing>,
}

impl Certificate {
    pub fn of<'a>(theorems: impl IntoIterator<Item = &'a Theorem>) -> Self {
        let evidence = |law: &Arc<Law>| Evidence {
            games: names(&law.subject),
            bounds: law.subject.bounds.clone(),
            floors: law.subject.floors.clone(),
            misere: law.play() == Play::Misere,
            encoding: law.encoding(),
            numeration: law.numeration(),
            descent: law.descent.clone(),
            sets: law.guess.sets.iter().map(|set| set.listing()).collect(),
        };
        let entry = |theorem: &Theorem| Entry {
            proposition: theorem.proposition.clone(),
            method: theorem.method,
            laws: theorem.laws.iter().map(evidence).collect(),
        };
        Self {
            format: FORMAT.to_owned(),
            version: VERSION,
            theorems: theorems.into_iter().map(entry).collect(),
        }
    }

    /// `None` if `text` is not meant as a certificate.
    pub fn read(text: &str) -> Option<Result<Self, Failure>> {
        #[derive(Deserialize)]
        struct Header {
            version: u64,
        }
        let is_meant = text.trim_start().starts_with('{') && text.contains(FORMAT);
        is_meant.then(|| {
            let damaged = |error| Failure::Unsound(format!("the file is damaged: {error}"));
            if serde_json::from_str::<Header>(text).map_err(damaged)?.version > VERSION {
                return Err(
                    Error::input("the proof was written by a newer version of grundy").into()
                );
            }
            let certificate: Self = serde_json::from_str(text).map_err(damaged)?;
            if (&*certificate.format, certificate.version) != (FORMAT, VERSION) {
                let reason =
                    format!("the file is damaged: its format is not `{FORMAT}`, version {VERSION}");
                return Err(Failure::Unsound(reason));
            }
            if certificate.theorems.is_empty() {
                return Err(Failure::Unsound("the file is damaged: it states nothing".to_owned()));
            }
            Ok(certificate)
        })
    }

    /// Checks each theorem, and tells `mona` all the facts that this takes.
    pub fn check(
        &self,
        scope: &Scope,
        mona: &mut Mona,
        effort: &mut Effort,
    ) -> Result<(), Failure> {
        self.theorems.iter().try_for_each(|entry| entry.check(scope, mona, effort))
    }
}

impl Entry {
    fn check(&self, scope: &Scope, mona: &mut Mona, effort: &mut Effort) -> Result<(), Failure> {
        let claim = Claim::new(&self.proposition, scope, effort.budget())?;
        if self.method == Method::Recurrence {
            return recurrence::prove(&claim, mona, effort).map_err(|error| match error.kind() {
                ErrorKind::TooLarge => Failure::Unsound(error.message().to_owned()),
                _ => error.into(),
            });
        }
        let (mut checked, mut objection) = (Vec::<Arc<Law>>::new(), None);
        let reading = Reading::of(&claim, effort, &mut |subject, goal, effort| {
            if let Some(law) = checked.iter().find(|law| law.serves(subject, goal)) {
                return Ok(law.clone());
            }
            let mut reason = format!("it has no law of `{}`", names(subject).join(" + "));
            for evidence in self.laws.iter().filter(|evidence| evidence.may_serve(subject, goal)) {
                match evidence.check(subject, mona, effort) {
                    Ok(law) if law.serves(subject, goal) => {
                        checked.push(Arc::new(law));
                        return Ok(checked[checked.len() - 1].clone());
                    }
                    Ok(_) => {}
                    Err(Failure::Unsound(why)) => reason = why,
                    Err(Failure::Error(error)) => return Err(error),
                }
            }
            Err(Error::too_large(objection.insert(reason).clone()))
        });
        if let Some(reason) = objection {
            return Err(Failure::Unsound(reason));
        }
        let Reading { mut logic, meaning, .. } = reading?;
        let is_false =
            if self.method == Method::Evaluation { Formula::FALSE } else { !meaning.holds };
        let is_false = logic.and([meaning.is_setting, is_false]);
        let numerations = logic.numerations();
        if numerations.len() > 1 {
            return Err(Failure::Unsound("its automata are in several numerations".to_owned()));
        }
        let numeration = numerations.first().copied().unwrap_or(Numeration::BINARY);
        for (formula, what) in
            [(meaning.is_unknown, "is not covered by its laws"), (is_false, "is false")]
        {
            if !logic.is_empty(formula, numeration, effort)? {
                return Err(Failure::Unsound(format!(
                    "`{}` {what} at some setting",
                    self.proposition.claim
                )));
            }
        }
        mona.add("The claim follows.", &mut logic);
        Ok(())
    }
}

impl Evidence {
    fn play(&self) -> Play {
        if self.misere { Play::Misere } else { Play::Normal }
    }

    fn may_serve(&self, subject: &Subject, (quantity, play, _): Goal) -> bool {
        self.games == names(subject)
            && [self.bounds.len(), self.floors.len()] == [subject.bounds.len(); 2]
            && self.play() == play
            && (self.encoding != Encoding::Losing || quantity == Quantity::Outcome)
    }

    fn check(
        &self,
        subject: &Subject,
        mona: &mut Mona,
        effort: &mut Effort,
    ) -> Result<Law, Failure> {
        let unsound = |reason: &str| Err(Failure::Unsound(reason.to_owned()));
        let (bounds, floors) = (self.bounds.clone(), self.floors.clone());
        let subject = Subject { parts: subject.parts.clone(), bounds, floors };
        let relations = &mut Relations::of(&subject, effort)?;
        mona.add(
            "Moves stay among the positions where the rules do not fail.",
            &mut relations.logic,
        );
        if !termination::check(relations, &self.descent, effort)? {
            return unsound("it does not show that play ends");
        }
        mona.add("Play ends.", &mut relations.logic);

        let is_for_kind = |(listing, kind): (&Listing, &super::relations::Kind)| {
            let mut own = tracks::sources(kind.width);
            own.extend((self.encoding != Encoding::Losing).then_some(VALUE));
            listing.tracks.iter().all(|track| own.contains(track))
        };
        let needs_binary = self.encoding == Encoding::Power || relations.splits();
        if self.sets.len() != relations.kinds.len()
            || !self.sets.iter().zip(&relations.kinds).all(is_for_kind)
            || needs_binary && self.numeration != Numeration::BINARY
        {
            return unsound("its automata are for other positions");
        }
        let mut sets = Vec::new();
        for listing in &self.sets {
            match Automaton::from_listing(listing, self.numeration, effort) {
                Err(error) if !error.is_stop() => return unsound(error.message()),
                set => sets.push(Arc::new(set?)),
            }
        }
        let guess = Guess { encoding: self.encoding, play: self.play(), sets };
        if let Some((flaw, kind, point)) = guess.find_flaw(relations, effort)? {
            let position = relations.describe(kind, &point, effort);
            return unsound(&match (self.encoding, flaw) {
                (Encoding::Losing, Flaw::MoveWithin) => {
                    format!("it calls {position} losing, and its options deny that")
                }
                (Encoding::Losing, _) => {
                    format!("it calls {position} winning, and there is no winning move")
                }
                _ => format!("its value of {position} is not the mex of those of the options"),
            });
        }
        mona.add(
            "No move stays in the set, and every other position has a move into it.",
            &mut relations.logic,
        );
        Ok(Law::new(guess, relations, &self.descent, effort)?)
    }
}

fn names(subject: &Subject) -> Vec<String> {
    subject.parts.iter().map(|part| part.name().to_owned()).collect()
}
