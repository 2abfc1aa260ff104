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
use crate::base::{Budget, Error, Play, Result};
use crate::engines::label::Lookup;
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
}

impl Compiler {
    pub fn new(module: Arc<Module>, play: Play) -> Self {
        let (profiles, units, locations, marks, reasons) = Default::default();
        let (threshold, steps) = (COMPILE_THRESHOLD, None);
        Self { module, play, profiles, units, locations, marks, reasons, threshold, steps }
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
        let known = unit.specs().len();
        match unit.value(location.number, &point, &mut self.marks, budget) {
            Ok(value) => {
                for (number, spec) in unit.specs().iter().enumerate().skip(known) {
                    self.locations.entry(spec.clone()).or_insert(CodeIndex { number, ..location });
                }
                Ok(Lookup::Hit(value))
            }
            Err(JitError::Error(error)) => Err(error),
            Err(JitError::Declined(reason)) => {
                self.reasons.insert(format!("`{}` is not compiled: {reason}", unit.name()));
                self.profiles.entry(variant).or_default().is_declined = true;
                self.units[location.unit] = None;
                Ok(Lookup::Miss)
            }
        }
    }

    /// How the state `key` is to be solved. Sets `point` to its coordinates.
    fn tier(&mut self, key: &[u8], point: &mut Point, budget: &Budget) -> Result<Tier> {
        let registry = &self.module.registry;
        let (variant, arguments) = registry.decode(key);
        let profile = self.profiles.entry(variant).or_default();
        if profile.is_declined {
            return Ok(Tier::Interpreted);
        }
        let arguments: Slots = arguments.collect();
        if let Some((spec, location)) = &profile.recent
            && spec.locate(&arguments, point, registry)
        {
            return Ok(Tier::Compiled { variant, location: *location });
        }
        let spec = Specialisation::of(variant, &arguments, registry)?;
        spec.locate(&arguments, point, registry);
        let location = match self.locations.get(&spec).copied() {
            Some(location) => location,
            None if self.should_compile(variant, point) => self.add_unit(spec.clone(), point),
            None => return self.charge(variant, budget),
        };
        self.profiles.entry(variant).or_default().recent = Some((spec, location));
        Ok(Tier::Compiled { variant, location })
    }

    /// Whether to compile `variant` now, for the position at `point`.
    fn should_compile(&mut self, variant: usize, point: &[i64]) -> bool {
        let profile = self.profiles.entry(variant).or_default();
        let volume =
            point.iter().fold(1_u64, |volume, x| volume.saturating_mul(x.unsigned_abs() + 1));
        // A point that is too long is declined at once, so that its variant costs no more time.
        let is_due = profile.steps.max(volume) > self.threshold || point.len() > MAX_COORDINATES;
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
