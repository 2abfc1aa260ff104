//! Compiles the IR to machine code, in two forms that differ only in what becomes of an option.
//!
//! `bounds` finds the interval of each variable, `codegen` turns the IR into Cranelift's
//! instructions, and `code` holds the result. Errors and numbers past 64 bits are left to the
//! interpreter, which defines the meaning.
//!
//! [`MachineCode`] takes any position, and hands each option over as `keys`. The other form is for
//! games over a few integers. It has a box of positions as constants, and looks options up itself:
//!
//! 1. [`Compiler`] counts the interpreter's steps, and creates a [`Unit`] once compiling pays.
//! 2. A `Signature` flattens the arguments to a point, and `table` gives it an index in a box.
//! 3. `lookup` generates the code that finds each option's cell and marks its value.
//! 4. `search` calls that code, takes the mex, and is called back for each unsolved option.
//! 5. An option outside the box makes the unit enlarge the table and compile again.
//!
//! For example, take `f(n, *, most)` with `for k in range(1, min(n, most) + 1): yield f(n - k,
//! most=most)`. `f(10**6, most=3)` gets the box `0..=1000000` and, in effect, this code:
//!
//! ```text
//! for k in 1..=min(n, 3):
//!     cell = table[n - k]
//!     if cell is unsolved: cell = descend(n - k)
//!     row[cell.value] = stamp
//! ```

mod bounds;
mod code;
mod codegen;
mod context;
mod keys;
mod lookup;
mod machine;
mod mex;
mod search;
mod symmetry;
mod table;
mod trampoline;
mod unit;

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;

use super::instance::Instance;
use super::ir::{Declined, Point, Signature};
use super::module::Module;
use crate::base::{Budget, Error, Play, Result};
use crate::engines::label::Lookup;
use crate::position::ForeignEngines;
#[cfg(test)]
pub(super) use machine::IS_FORBIDDEN;
pub(super) use machine::MachineCode;
use mex::MexRows;
use search::Shared;
use unit::Unit;

/// Why compiled code gives no value.
enum JitError {
    /// The interpreter must do it, for this reason.
    Declined(String),
    Error(Error),
}

impl From<Error> for JitError {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl From<Declined> for JitError {
    fn from(declined: Declined) -> Self {
        match declined {
            Declined::Reason(reason) => Self::Declined(reason),
            Declined::Error(error) => Self::Error(error),
        }
    }
}

/// Compiling takes about as long as this many steps of the interpreter.
const COMPILE_THRESHOLD: u64 = 1 << 15;

/// What a position costs the interpreter apart from its loops, in steps.
const STEPS_PER_POSITION: u64 = 8;

/// Where a signature is compiled: its unit, and its target there.
#[derive(Clone, Copy)]
struct CodeIndex {
    unit: usize,
    number: usize,
}

/// How a state is to be solved.
enum Tier {
    Interpreted,
    /// Its variant is compiled at the next look-up, which should be of the search's first state.
    RestartCompiled,
    Compiled {
        variant: usize,
        location: CodeIndex,
    },
}

/// The counters and the compilation state of one variant of a game.
#[derive(Default)]
struct Profile {
    /// The steps that the interpreter has spent on it since it was last compiled.
    steps: u64,
    /// Its compiled signature that was used last.
    recent: Option<(Signature, CodeIndex)>,
    is_declined: bool,
}

/// Decides which of a file's games to compile, and keeps their code and tables.
///
/// A game is interpreted until that has cost as much as compiling would, so a sweep over many small
/// games compiles nothing. The search then restarts, so that compiled code solves the open
/// positions.
pub(super) struct Compiler {
    module: Arc<Module>,
    play: Play,
    profiles: HashMap<usize, Profile>,
    /// A unit that has been declined is dropped.
    units: Vec<Option<Unit>>,
    locations: HashMap<Signature, CodeIndex>,
    shared: Shared,
    reasons: BTreeSet<String>,
    threshold: u64,
    /// The interpreter's count of steps when it was last read.
    steps: Option<u64>,
}

impl Compiler {
    pub fn new(module: Arc<Module>, play: Play) -> Self {
        let (profiles, units, locations, reasons) = Default::default();
        let shared = Shared { marks: MexRows::default(), foreign: ForeignEngines::new(play) };
        let (threshold, steps) = (COMPILE_THRESHOLD, None);
        Self { module, play, profiles, units, locations, shared, reasons, threshold, steps }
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

    /// The value of the state `key`, unless that is a job for the interpreter.
    pub fn lookup(&mut self, key: &[u8], budget: &Budget) -> Result<Lookup> {
        let mut point = Point::new();
        let (variant, location) = match self.tier(key, &mut point, budget)? {
            Tier::Interpreted => return Ok(Lookup::Miss),
            Tier::RestartCompiled => return Ok(Lookup::Restart),
            Tier::Compiled { variant, location } => (variant, location),
        };
        let Some(unit) = &mut self.units[location.unit] else { return Ok(Lookup::Miss) };
        let known = unit.signatures().count();
        match unit.value(location.number, &point, &mut self.shared, budget) {
            Ok(value) => {
                for (number, signature) in unit.signatures().enumerate().skip(known) {
                    self.locations
                        .entry(signature.clone())
                        .or_insert(CodeIndex { number, ..location });
                }
                Ok(Lookup::Hit(value))
            }
            Err(JitError::Error(error)) => Err(error),
            Err(JitError::Declined(reason)) => {
                self.decline(variant, &reason);
                self.units[location.unit] = None;
                Ok(Lookup::Miss)
            }
        }
    }

    /// How the state `key` is to be solved. Sets `point` to its coordinates.
    fn tier(&mut self, key: &[u8], point: &mut Point, budget: &Budget) -> Result<Tier> {
        let variant = self.module.registry.decode(key).0;
        let profile = self.profiles.entry(variant).or_default();
        if profile.is_declined {
            return Ok(Tier::Interpreted);
        }
        if let Some((signature, location)) = &profile.recent
            && signature.locate(key, point)
        {
            return Ok(Tier::Compiled { variant, location: *location });
        }
        let Some((signature, start)) = Signature::of_integers(&self.module, key) else {
            self.decline(variant, "its positions are not a few integers");
            return Ok(Tier::Interpreted);
        };
        *point = start;
        let location = match self.locations.get(&signature).copied() {
            Some(location) => location,
            None if !self.should_compile(variant, point) => return self.charge(variant, budget),
            None => match self.add_unit(&signature, point, budget) {
                Ok(location) => location,
                Err(JitError::Error(error)) => return Err(error),
                Err(JitError::Declined(reason)) => {
                    self.decline(variant, &reason);
                    return Ok(Tier::Interpreted);
                }
            },
        };
        self.profiles.entry(variant).or_default().recent = Some((signature, location));
        Ok(Tier::Compiled { variant, location })
    }

    fn decline(&mut self, variant: usize, reason: &str) {
        let name = &self.module.games[self.module.registry.variant(variant).game].function.name;
        self.reasons.insert(format!("`{name}` has no table of integers: {reason}"));
        self.profiles.entry(variant).or_default().is_declined = true;
    }

    /// Whether to compile `variant` now, for the position at `point`.
    fn should_compile(&mut self, variant: usize, point: &[i64]) -> bool {
        let profile = self.profiles.entry(variant).or_default();
        let volume =
            point.iter().fold(1_u64, |volume, x| volume.saturating_mul(x.unsigned_abs() + 1));
        let is_due = profile.steps.max(volume) > self.threshold;
        if is_due {
            profile.steps = 0;
        }
        is_due
    }

    /// Charges `variant` for the interpreter's work since the last call.
    fn charge(&mut self, variant: usize, budget: &Budget) -> Result<Tier> {
        let profile = self.profiles.entry(variant).or_default();
        let now = Instance::of(&self.module, budget)?.steps.get();
        let before = self.steps.replace(now).unwrap_or(now);
        profile.steps += STEPS_PER_POSITION + now.saturating_sub(before);
        Ok(if profile.steps > self.threshold { Tier::RestartCompiled } else { Tier::Interpreted })
    }

    fn add_unit(
        &mut self,
        signature: &Signature,
        start: &[i64],
        budget: &Budget,
    ) -> Result<CodeIndex, JitError> {
        let unit = Unit::new(self.module.clone(), self.play, signature, start, budget)?;
        for (number, signature) in unit.signatures().enumerate() {
            let location = CodeIndex { unit: self.units.len(), number };
            self.locations.entry(signature.clone()).or_insert(location);
        }
        self.units.push(Some(unit));
        Ok(self.locations[signature])
    }

    /// Which games have a table, and why others do not.
    pub fn methods(&self) -> Vec<String> {
        const SHOWN: usize = 8;
        let units = || self.units.iter().flatten();
        let mut methods: Vec<_> = units().take(SHOWN).map(Unit::method).collect();
        let more = units().skip(SHOWN).count();
        methods.extend((more > 0).then(|| format!("so are {more} more settings of the rules")));
        methods.extend(self.reasons.iter().cloned());
        methods
    }
}
