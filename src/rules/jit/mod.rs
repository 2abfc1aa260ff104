//! Compiles rules over integers to machine code, with the table look-up inside the generated loop.
//!
//! A game is compiled for one variant and one box of positions, which are constants in the code.
//! Errors, numbers past 64 bits and cycles are left to the interpreter, which defines the meaning.
//!
//! 1. [`Compiler`] counts the interpreter's steps, and creates a [`Unit`] once compiling pays.
//! 2. `specialisation` flattens the arguments to a point, and `table` gives it an index in a box.
//! 3. `translate` generates a function that visits each option, looks it up and marks its value.
//! 4. `search` calls that function, takes the mex, and is called back for each unsolved option.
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

mod code;
mod mex;
mod search;
mod specialisation;
mod table;
mod trampoline;
mod translate;
mod unit;

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;

use super::instance::Instance;
use super::interpreter::Slots;
use super::module::Module;
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::value::{Nimber, Play};
use mex::MexRows;
use specialisation::{MAX_COORDINATES, Point, Specialisation};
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

/// Compiling takes about as long as this many steps of the interpreter.
const COMPILE_THRESHOLD: u64 = 1 << 15;

/// What a position costs the interpreter apart from its loops, in steps.
const STEPS_PER_POSITION: u64 = 8;

/// Where a specialisation is compiled: its unit, and its number there.
#[derive(Clone, Copy)]
struct CodeIndex {
    unit: usize,
    number: usize,
}

/// The counters and the compilation state of one variant of a game.
#[derive(Default)]
struct Profile {
    /// The steps that the interpreter has spent on it since it was last compiled.
    steps: u64,
    /// Its compiled specialisation that was used last.
    recent: Option<(Specialisation, CodeIndex)>,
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
    locations: HashMap<Specialisation, CodeIndex>,
    marks: MexRows,
    reasons: BTreeSet<String>,
    threshold: u64,
    /// The interpreter's count of steps when it was last read.
    steps: Option<u64>,
    wants_restart: bool,
}

impl Compiler {
    pub fn new(module: Arc<Module>, play: Play) -> Self {
        let (profiles, units, locations, marks, reasons) = Default::default();
        let (threshold, steps, wants_restart) = (COMPILE_THRESHOLD, None, false);
        Self {
            module,
            play,
            profiles,
            units,
            locations,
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
        let Some((variant, location)) = self.locate(key, &mut point, budget)? else {
            return Ok(None);
        };
        let Some(unit) = &mut self.units[location.unit] else { return Ok(None) };
        let known = unit.specs().len();
        match unit.value(location.number, &point, &mut self.marks, budget) {
            Ok(value) => {
                for (number, spec) in unit.specs().iter().enumerate().skip(known) {
                    self.locations.entry(spec.clone()).or_insert(CodeIndex { number, ..location });
                }
                Ok(Some(value))
            }
            Err(JitError::Error(error)) => Err(error),
            Err(JitError::Declined(reason)) => {
                self.reasons.insert(format!("`{}` is not compiled: {reason}", unit.name()));
                self.profiles.entry(variant).or_default().is_declined = true;
                self.units[location.unit] = None;
                Ok(None)
            }
        }
    }

    /// The variant of `key` and where its code is, if it is compiled. Sets `point` to its
    /// coordinates.
    fn locate(
        &mut self,
        key: &[u8],
        point: &mut Point,
        budget: &Budget,
    ) -> Result<Option<(usize, CodeIndex)>> {
        let registry = &self.module.registry;
        let (variant, arguments) = registry.decode(key);
        let profile = self.profiles.entry(variant).or_default();
        if profile.is_declined {
            return Ok(None);
        }
        let arguments: Slots = arguments.collect();
        if let Some((spec, location)) = &profile.recent
            && spec.locate(&arguments, point, registry)
        {
            return Ok(Some((variant, *location)));
        }
        let spec = Specialisation::of(variant, &arguments, registry)?;
        spec.locate(&arguments, point, registry);
        let location = match self.locations.get(&spec).copied() {
            Some(location) => location,
            None if self.should_compile(variant, point, budget)? => {
                self.add_unit(spec.clone(), point)
            }
            None => return Ok(None),
        };
        self.profiles.entry(variant).or_default().recent = Some((spec, location));
        Ok(Some((variant, location)))
    }

    /// Whether to compile `variant` now, for the position at `point`.
    fn should_compile(&mut self, variant: usize, point: &[i64], budget: &Budget) -> Result<bool> {
        let profile = self.profiles.entry(variant).or_default();
        let volume =
            point.iter().fold(1_u64, |volume, x| volume.saturating_mul(x.unsigned_abs() + 1));
        // A point that is too long is declined at once, and its variant then costs no more time here.
        if profile.steps.max(volume) > self.threshold || point.len() > MAX_COORDINATES {
            profile.steps = 0;
            return Ok(true);
        }
        let now = Instance::of(&self.module, budget)?.steps.get();
        let before = self.steps.replace(now).unwrap_or(now);
        profile.steps += STEPS_PER_POSITION + now.saturating_sub(before);
        self.wants_restart = profile.steps > self.threshold;
        if self.wants_restart { Err(Error::too_large("it is time to compile")) } else { Ok(false) }
    }

    fn add_unit(&mut self, spec: Specialisation, start: &[i64]) -> CodeIndex {
        let location = CodeIndex { unit: self.units.len(), number: 0 };
        self.units.push(Some(Unit::new(self.module.clone(), self.play, spec.clone(), start)));
        self.locations.insert(spec, location);
        location
    }

    /// What was compiled, and why the rest was not.
    pub fn methods(&self) -> Vec<String> {
        const SHOWN: usize = 8;
        let units = || self.units.iter().flatten();
        let mut methods: Vec<_> = units().take(SHOWN).map(Unit::method).collect();
        let more = units().skip(SHOWN).count();
        methods.extend((more > 0).then(|| format!("so are {more} more settings of the rules")));
        methods.extend(self.reasons.iter().cloned());
        if methods.is_empty() && !self.profiles.is_empty() {
            methods.push("too small to be worth compiling".into());
        }
        methods
    }
}
