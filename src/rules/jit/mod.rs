//! Compiles rules over integers to machine code, with the table look-up inside the generated loop.
//!
//! A game is compiled for one setting of its rules and one box of positions, which are constants in
//! the code. Whatever compiled code cannot do (an error, a number past 64 bits, a cycle) it leaves
//! to the interpreter, so there is one meaning and one set of messages.

mod bridge;
mod code;
mod marks;
mod member;
mod search;
mod table;
mod translate;
mod unit;

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;

use super::instance::Instance;
use super::machine::Slots;
use super::module::Module;
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::value::{Nimber, Play};
use marks::Marks;
use member::{Member, Point};
use unit::Unit;

/// Why compiled code gives no value.
enum Failure {
    /// The interpreter must do it, for this reason.
    Declined(String),
    Error(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// Compiling takes about as long as this many steps of the interpreter.
const WORTH_COMPILING: u64 = 1 << 15;

/// What a position costs the interpreter apart from its loops, in steps.
const STEPS_PER_POSITION: u64 = 8;

/// Where the code for a member is.
#[derive(Clone, Copy)]
struct Seat {
    unit: usize,
    number: usize,
}

/// What has become of one variant of a game.
#[derive(Default)]
struct Record {
    /// The steps that the interpreter has spent on it since it was last compiled.
    steps: u64,
    /// Its compiled member that was asked about last.
    recent: Option<(Member, Seat)>,
    is_declined: bool,
}

/// Decides which of a file's games to compile, and keeps their code and tables.
///
/// A game is interpreted until that has cost as much as compiling would, so a sweep over many small
/// games pays for no code. The search is then begun again, for its largest positions are still open.
pub(super) struct Compiler {
    module: Arc<Module>,
    play: Play,
    records: HashMap<usize, Record>,
    /// A unit that has been declined is dropped.
    units: Vec<Option<Unit>>,
    seats: HashMap<Member, Seat>,
    marks: Marks,
    reasons: BTreeSet<String>,
    threshold: u64,
    /// The interpreter's count of steps when it was last read.
    steps: Option<u64>,
    wants_restart: bool,
}

impl Compiler {
    pub fn new(module: Arc<Module>, play: Play) -> Self {
        let (records, units, seats, marks, reasons) = Default::default();
        let (threshold, steps, wants_restart) = (WORTH_COMPILING, None, false);
        Self {
            module,
            play,
            records,
            units,
            seats,
            marks,
            reasons,
            threshold,
            steps,
            wants_restart,
        }
    }

    /// A compiler that takes on even the smallest game.
    #[cfg(test)]
    pub fn eager(module: Arc<Module>, play: Play) -> Self {
        Self { threshold: 0, ..Self::new(module, play) }
    }

    /// Every state that compiled code has solved.
    #[cfg(test)]
    pub fn solved(&self) -> Vec<super::game::State> {
        self.units.iter().flatten().flat_map(Unit::solved).collect()
    }

    /// Whether the last error was only a request to begin the search again.
    pub fn take_restart(&mut self) -> bool {
        std::mem::take(&mut self.wants_restart)
    }

    /// The value of the state `key`, unless that is a job for the interpreter.
    pub fn value(&mut self, key: &[u8], budget: &Budget) -> Result<Option<Nimber>> {
        let mut point = Point::new();
        let Some((variant, seat)) = self.locate(key, &mut point, budget)? else { return Ok(None) };
        let Some(unit) = &mut self.units[seat.unit] else { return Ok(None) };
        let known = unit.members().len();
        match unit.value(seat.number, &point, &mut self.marks, budget) {
            Ok(value) => {
                for (number, member) in unit.members().iter().enumerate().skip(known) {
                    self.seats.entry(member.clone()).or_insert(Seat { number, ..seat });
                }
                Ok(Some(value))
            }
            Err(Failure::Error(error)) => Err(error),
            Err(Failure::Declined(reason)) => {
                self.reasons.insert(format!("`{}` is not compiled: {reason}", unit.name()));
                self.records.entry(variant).or_default().is_declined = true;
                self.units[seat.unit] = None;
                Ok(None)
            }
        }
    }

    /// The variant and the seat of `key`, if it is for compiled code. `point` gets its coordinates.
    fn locate(
        &mut self,
        key: &[u8],
        point: &mut Point,
        budget: &Budget,
    ) -> Result<Option<(usize, Seat)>> {
        let registry = &self.module.registry;
        let (variant, arguments) = registry.decode(key);
        let record = self.records.entry(variant).or_default();
        if record.is_declined {
            return Ok(None);
        }
        let arguments: Slots = arguments.collect();
        if let Some((member, seat)) = &record.recent
            && member.locate(&arguments, point, registry)
        {
            return Ok(Some((variant, *seat)));
        }
        let member = Member::of(variant, &arguments, registry)?;
        member.locate(&arguments, point, registry);
        let seat = match self.seats.get(&member).copied() {
            Some(seat) => seat,
            None if self.is_due(variant, point, budget)? => self.add_unit(member.clone(), point),
            None => return Ok(None),
        };
        self.records.entry(variant).or_default().recent = Some((member, seat));
        Ok(Some((variant, seat)))
    }

    /// Whether to compile `variant` now, for the position at `point`.
    fn is_due(&mut self, variant: usize, point: &[i64], budget: &Budget) -> Result<bool> {
        let record = self.records.entry(variant).or_default();
        let volume =
            point.iter().fold(1_u64, |volume, x| volume.saturating_mul(x.unsigned_abs() + 1));
        if record.steps.max(volume) > self.threshold {
            record.steps = 0;
            return Ok(true);
        }
        let now = Instance::of(&self.module, budget)?.steps.get();
        let before = self.steps.replace(now).unwrap_or(now);
        record.steps += STEPS_PER_POSITION + now.saturating_sub(before);
        self.wants_restart = record.steps > self.threshold;
        if self.wants_restart { Err(Error::too_large("it is time to compile")) } else { Ok(false) }
    }

    fn add_unit(&mut self, member: Member, start: &[i64]) -> Seat {
        let seat = Seat { unit: self.units.len(), number: 0 };
        self.units.push(Some(Unit::new(self.module.clone(), self.play, member.clone(), start)));
        self.seats.insert(member, seat);
        seat
    }

    /// What was compiled, and what kept the rest from it.
    pub fn methods(&self) -> Vec<String> {
        const SHOWN: usize = 8;
        let units = || self.units.iter().flatten();
        let mut methods: Vec<_> = units().take(SHOWN).map(Unit::method).collect();
        let more = units().skip(SHOWN).count();
        methods.extend((more > 0).then(|| format!("so are {more} more settings of the rules")));
        methods.extend(self.reasons.iter().cloned());
        if methods.is_empty() && !self.records.is_empty() {
            methods.push("too small to be worth compiling".into());
        }
        methods
    }
}
