//! Runs a game's moves as a compiled program, once the interpreter has spent enough time on it.
//!
//! All threads share the programs of a file. A position that a program cannot walk goes to the
//! interpreter, which skips the options that have been given already.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;

use super::state::split_number;
use super::{Parts, State, walk};
use crate::base::{Budget, Halt, Result, Walk};
use crate::position::Ruleset;
use crate::rules::instance::Instance;
use crate::rules::ir::{
    Declined, Evaluator, Fault, Feedback, Point, Program, Receiver, Runtime, Signature, lower_any,
};
use crate::rules::jit::MachineCode;
use crate::rules::module::Module;

/// Compiling takes about as long as this many steps of the interpreter.
const THRESHOLD: u64 = 1 << 16;

/// What a position costs the interpreter apart from its loops, in steps.
const STEPS_PER_POSITION: u64 = 16;

/// A game whose types have not settled after so many compilations is left to the interpreter.
const MAX_COMPILATIONS: u32 = 32;

/// A program, ready to run.
struct Executable {
    program: Arc<Program>,
    feedback: Feedback,
    /// Or why there is none, and the evaluator must serve.
    machine_code: Result<MachineCode, String>,
    evaluator: Evaluator,
    /// How many programs it replaces.
    generation: u32,
}

/// The program of each variant that has been tried, or why it has none.
#[derive(Default)]
pub(in crate::rules) struct Programs(Mutex<HashMap<usize, Result<Arc<Executable>, String>>>);

/// What one thread needs to run the programs of a file.
#[derive(Default)]
pub(in crate::rules) struct Walkers {
    /// Those that are not in the middle of a walk, with the latest last.
    #[expect(clippy::vec_box, reason = "each walk takes one out and puts it back")]
    idle: Vec<Box<Walker>>,
    /// For each variant, the interpreter's steps that are left until it asks for a program.
    patience: HashMap<usize, u64>,
}

struct Walker {
    executable: Arc<Executable>,
    runtime: Runtime,
    words: Point,
    parts: Parts,
    /// The parts of each position of another game that has been moved to, by its target and key.
    foreign: HashMap<Box<[u8]>, Vec<State>>,
    walks: u64,
    failures: u64,
}

/// Why a program did not finish a walk.
enum Unfinished {
    /// It has no target for the position.
    Misfit,
    Fault(Fault),
    Halted(Halt),
}

impl Module {
    /// Calls `visit` with each option of the state `key`.
    pub(in crate::rules) fn walk_keys(
        &self,
        key: &[u8],
        budget: &Budget,
        visit: &mut dyn FnMut(&Parts) -> Walk,
    ) -> Walk {
        self.walk_compiling_after(THRESHOLD, key, budget, visit).map(drop)
    }

    /// The same, compiling after so many steps. Says whether a program gave all the options.
    pub(in crate::rules) fn walk_compiling_after(
        &self,
        threshold: u64,
        key: &[u8],
        budget: &Budget,
        visit: &mut dyn FnMut(&Parts) -> Walk,
    ) -> Result<bool, Halt> {
        let (instance, variant) = (
            Instance::of(self, budget)?,
            split_number(&mut &*key).expect("a key is whole") as usize,
        );
        let mut given = 0;
        let mut next = self.walker(&instance, variant, threshold, key, budget)?;
        while let Some(mut walker) = next.take() {
            let unfinished = walker.walk(self, key, budget, &mut given, visit).err();
            let outdated = walker.executable.clone();
            let lesson = match unfinished {
                Some(Unfinished::Fault(Fault::OutOfMemory))
                    if walker.runtime.grow(&outdated.program, budget) =>
                {
                    next = Some(walker);
                    continue;
                }
                Some(Unfinished::Fault(Fault::Retype)) => Ok(walker.runtime.feedback),
                Some(Unfinished::Misfit) if Signature::of_any(self, key).is_some() => {
                    Ok(walker.runtime.feedback)
                }
                Some(
                    Unfinished::Misfit | Unfinished::Fault(Fault::Failed | Fault::OutOfMemory),
                ) if walker.fails_too_often() => Err(
                    "too many of its positions need the interpreter, as numbers past 64 bits do",
                ),
                _ => {
                    instance.walkers.borrow_mut().idle.push(walker);
                    match unfinished {
                        None => return Ok(true),
                        Some(Unfinished::Halted(halt)) => return Err(halt),
                        Some(Unfinished::Fault(Fault::Stopped(error))) => return Err(error.into()),
                        Some(_) => break,
                    }
                }
            };
            instance.walkers.borrow_mut().idle.retain(|it| !Arc::ptr_eq(&it.executable, &outdated));
            next = self.replace(variant, &outdated, lesson, key, budget)?.map(Walker::new);
        }
        let (before, mut parts) = (instance.steps.get(), Parts::default());
        let walked = walk::walk(self, key, budget, |states| {
            if let Some(left) = given.checked_sub(1) {
                given = left;
                return Ok(());
            }
            parts.clear();
            states.iter().for_each(|state| parts.push(state));
            visit(&parts)
        });
        let steps = STEPS_PER_POSITION + instance.steps.get() - before;
        instance
            .walkers
            .borrow_mut()
            .patience
            .entry(variant)
            .and_modify(|left| *left = left.saturating_sub(steps));
        walked.map(|()| false)
    }

    /// A walker for `variant`, unless that is to be interpreted.
    #[inline]
    fn walker(
        &self,
        instance: &Instance,
        variant: usize,
        threshold: u64,
        key: &[u8],
        budget: &Budget,
    ) -> Result<Option<Box<Walker>>> {
        const MAX_IDLE: usize = 8;
        let mut walkers = instance.walkers.borrow_mut();
        if let Some(at) = walkers.idle.iter().rposition(|it| it.executable.has_moves_of(variant)) {
            return Ok(Some(walkers.idle.remove(at)));
        }
        let patience = walkers.patience.get(&variant).copied();
        if patience.is_some_and(|left| left > 0) {
            return Ok(None);
        }
        let excess = walkers.idle.len().saturating_sub(MAX_IDLE);
        walkers.idle.drain(..excess);
        let mut programs = self.programs.lock();
        if !programs.contains_key(&variant) && (patience.is_some() || threshold == 0) {
            let compiled = self.compile(key, &[], Feedback::default(), 0, budget)?;
            register(&mut programs, variant, compiled);
        }
        let (patience, walker) = match programs.get(&variant) {
            None => (threshold, None),
            Some(Err(_)) => (u64::MAX, None),
            Some(Ok(executable)) => (0, Some(Walker::new(executable.clone()))),
        };
        walkers.patience.insert(variant, patience);
        Ok(walker)
    }

    /// Compiles again with better feedback, or gives up for a reason, unless another thread has.
    #[cold]
    fn replace(
        &self,
        variant: usize,
        outdated: &Arc<Executable>,
        lesson: Result<Feedback, &str>,
        key: &[u8],
        budget: &Budget,
    ) -> Result<Option<Arc<Executable>>> {
        let mut programs = self.programs.lock();
        if matches!(programs.get(&variant), Some(Ok(current)) if Arc::ptr_eq(current, outdated)) {
            let targets = outdated.program.targets.iter().filter(|it| it.moves.is_some());
            let starts = Vec::from_iter(targets.map(|it| it.signature.clone()));
            let compiled = match lesson {
                _ if outdated.generation == MAX_COMPILATIONS => {
                    Err("the types of its values keep changing".into())
                }
                Ok(feedback) => {
                    self.compile(key, &starts, feedback, outdated.generation + 1, budget)?
                }
                Err(reason) => Err(reason.into()),
            };
            register(&mut programs, variant, compiled);
        }
        Ok(programs.get(&variant).cloned().and_then(Result::ok))
    }

    /// A program for the state `key`, and for the positions of `earlier` signatures.
    fn compile(
        &self,
        key: &[u8],
        earlier: &[Signature],
        mut feedback: Feedback,
        generation: u32,
        budget: &Budget,
    ) -> Result<Result<Arc<Executable>, String>> {
        let Some(own) = Signature::of_any(self, key) else {
            return Ok(Err(
                "its positions hold items of unrelated types, or numbers past 64 bits".into()
            ));
        };
        self.registry.decode(key).1.for_each(|argument| feedback.admit(&argument));
        let mut starts = earlier.to_vec();
        match starts.iter_mut().find_map(|start| start.join(&own).map(|joined| (start, joined))) {
            Some((start, joined)) => *start = joined,
            None => starts.push(own),
        }
        match lower_any(&starts, &feedback, budget).map(Arc::new) {
            Ok(program) => {
                let (machine_code, evaluator) =
                    (MachineCode::new(&program), Evaluator::new(&program));
                Ok(Ok(Executable { program, feedback, machine_code, evaluator, generation }.into()))
            }
            Err(Declined::Reason(reason)) => Ok(Err(reason)),
            Err(Declined::Error(error)) => Err(error),
        }
    }

    /// What has been compiled, and why the rest has not.
    pub(in crate::rules) fn compilation_notes(&self) -> Vec<String> {
        let mut notes = std::collections::BTreeSet::new();
        for (&variant, compiled) in self.programs.lock().iter() {
            let name = &self.games[self.registry.variant(variant).game].function.name;
            match compiled {
                Ok(executable) => {
                    notes.insert(match &executable.machine_code {
                        Ok(_) => format!("the moves of `{name}` are compiled to machine code"),
                        Err(why) => {
                            format!("the moves of `{name}` are compiled to bytecode: {why}")
                        }
                    });
                    notes.extend(executable.program.interpreted.iter().cloned());
                }
                Err(reason) => {
                    notes.extend([format!("the moves of `{name}` are interpreted: {reason}")])
                }
            }
        }
        notes.into_iter().rev().collect()
    }
}

impl Programs {
    /// Entries are whole, so a poisoned lock still guards valid data.
    fn lock(&self) -> std::sync::MutexGuard<'_, HashMap<usize, Result<Arc<Executable>, String>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A program serves every variant that it has moves for.
fn register(
    programs: &mut HashMap<usize, Result<Arc<Executable>, String>>,
    variant: usize,
    compiled: Result<Arc<Executable>, String>,
) {
    if let Ok(executable) = &compiled {
        let targets = executable.program.targets.iter().filter(|it| it.moves.is_some());
        programs.extend(targets.filter_map(|it| Some((it.signature.variant()?, compiled.clone()))));
    }
    programs.insert(variant, compiled);
}

impl Executable {
    #[inline]
    fn has_moves_of(&self, variant: usize) -> bool {
        self.program
            .targets
            .iter()
            .any(|it| it.moves.is_some() && it.signature.variant() == Some(variant))
    }
}

impl Walker {
    fn new(executable: Arc<Executable>) -> Box<Self> {
        let runtime = Runtime::new(&executable.program, executable.feedback.clone());
        let (words, parts, foreign, walks, failures) = Default::default();
        Box::new(Self { executable, runtime, words, parts, foreign, walks, failures })
    }

    fn fails_too_often(&mut self) -> bool {
        self.failures += 1;
        self.failures > 256 && 2 * self.failures > self.walks
    }

    /// Visits the options of `key` after the first `given`, and counts them in that.
    #[inline]
    fn walk(
        &mut self,
        module: &Module,
        key: &[u8],
        budget: &Budget,
        given: &mut usize,
        visit: &mut dyn FnMut(&Parts) -> Walk,
    ) -> Result<(), Unfinished> {
        let Self { executable, runtime, words, parts, foreign, .. } = self;
        let program = &*executable.program;
        self.walks += 1;
        for (number, target) in
            program.targets.iter().enumerate().filter(|(_, it)| it.moves.is_some())
        {
            runtime.memory.top = program.data.len();
            if target
                .signature
                .read_key(key, program, &mut runtime.memory, words)
                .map_err(Unfinished::Fault)?
            {
                parts.clear();
                let mut receiver = KeyReceiver {
                    module,
                    program,
                    budget,
                    parts,
                    foreign,
                    visit,
                    count: 0,
                    skipped: *given,
                    halt: None,
                };
                let walked = match &executable.machine_code {
                    Ok(code) => code.walk(number, words, runtime, budget, &mut receiver),
                    Err(_) => {
                        executable.evaluator.walk(number, words, runtime, budget, &mut receiver)
                    }
                };
                *given = receiver.count.max(*given);
                return walked.map_err(|fault| {
                    receiver.halt.map_or(Unfinished::Fault(fault), Unfinished::Halted)
                });
            }
        }
        Err(Unfinished::Misfit)
    }
}

/// Turns the words of each option into keys.
struct KeyReceiver<'a> {
    module: &'a Module,
    program: &'a Program,
    budget: &'a Budget,
    parts: &'a mut Parts,
    foreign: &'a mut HashMap<Box<[u8]>, Vec<State>>,
    visit: &'a mut dyn FnMut(&Parts) -> Walk,
    count: usize,
    /// How many options an earlier attempt has given.
    skipped: usize,
    halt: Option<Halt>,
}

impl KeyReceiver<'_> {
    /// Adds the parts of a position of another game, whose key has been written from `start` on.
    fn foreign_part(
        &mut self,
        memory: &[i64],
        target: usize,
        words: &[i64],
        start: usize,
    ) -> Result<(), Fault> {
        const MAX_REMEMBERED: usize = 1 << 14;
        self.parts.bytes.push(target as u8);
        let key = &self.parts.bytes[start..];
        if !self.foreign.contains_key(key) {
            let position = self.program.targets[target].signature.position_in(
                words,
                self.program,
                memory,
                self.budget,
            )?;
            if self.foreign.len() == MAX_REMEMBERED {
                self.foreign.clear();
            }
            self.foreign.insert(
                key.into(),
                position.parts().iter().filter_map(|it| self.module.adopt(it)).collect(),
            );
        }
        let states = &self.foreign[key];
        self.parts.bytes.truncate(start);
        states.iter().for_each(|state| self.parts.push(state));
        Ok(())
    }
}

impl AsMut<Parts> for KeyReceiver<'_> {
    #[inline]
    fn as_mut(&mut self) -> &mut Parts {
        self.parts
    }
}

impl Receiver for KeyReceiver<'_> {
    #[inline]
    fn part(&mut self, memory: &[i64], target: usize, words: &[i64]) -> Result<(), Fault> {
        let (game, start) = (&self.program.targets[target], self.parts.bytes.len());
        game.signature.write_key(words, self.program, memory, &mut self.parts.bytes)?;
        if game.moves.is_none() {
            return self.foreign_part(memory, target, words, start);
        }
        self.parts.end_key();
        Ok(())
    }

    #[inline]
    fn option(&mut self) -> Result<(), Fault> {
        self.count += 1;
        if self.count > self.skipped
            && let Err(halt) = (self.visit)(self.parts)
        {
            self.halt = Some(halt);
            return Err(Fault::Enough);
        }
        self.parts.clear();
        Ok(())
    }
}
