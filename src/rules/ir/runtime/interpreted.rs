//! Calls from a program to a function that is left to the interpreter.

use std::rc::Rc;
use std::sync::Weak;

use foldhash::HashMap;

use super::objects::{Reader, Writer};
use super::{Fault, Memory, Runtime, keys};
use crate::base::{Budget, Result};
use crate::rules::instance::Instance;
use crate::rules::interpreter::{Arguments, Interpreter, Iter};
use crate::rules::ir::feedback::Returned;
use crate::rules::ir::{Program, Type};
use crate::rules::library::Native;
use crate::rules::module::Module;
use crate::rules::object::{Items, Object, order};
use crate::rules::syntax::tree::Slot;

/// How any thread finds its own copy of an object.
#[derive(Clone)]
pub(crate) enum Name {
    Native(&'static Native),
    Global(Weak<Module>, Slot),
}

impl Name {
    fn object(&self, budget: &Budget) -> Result<Object, Fault> {
        match self {
            Self::Native(native) => Ok(Object::Native(native)),
            Self::Global(module, slot) => {
                let module = module.upgrade().ok_or(Fault::Failed)?;
                Ok(Instance::of(&module, budget)?.global(*slot)?)
            }
        }
    }
}

/// A global that could change, as it was when the program took it for a constant.
pub(crate) struct Snapshot {
    pub name: Name,
    pub text: String,
}

pub(crate) enum Argument {
    /// The next of [`InterpretedCall::types`].
    Words,
    Named(Name),
}

pub(crate) struct InterpretedCall {
    /// Its key in the feedback.
    pub site: u64,
    pub module: Weak<Module>,
    pub callee: Name,
    /// The last ones have the names in `keywords`.
    pub arguments: Vec<Argument>,
    pub keywords: Vec<String>,
    /// The last positional argument is a tuple of further ones.
    pub has_rest: bool,
    pub types: Vec<Type>,
    /// What it is expected to return. The first call only finds that out.
    pub returned: Option<Returned>,
    pub never_fails: bool,
}

/// The results of one call, for as long as the same arguments come up often enough.
#[derive(Default)]
pub(super) struct CallMemo {
    addresses: HashMap<Box<[u8]>, usize>,
    hits: usize,
    is_given_up: bool,
    key: Vec<u8>,
}

impl CallMemo {
    pub fn forget(&mut self, goes_on: bool) {
        self.addresses = HashMap::default();
        self.is_given_up |= !goes_on;
    }

    fn has_room(&self) -> bool {
        const FREE: usize = 1 << 12;
        const MOST: usize = 1 << 18;
        self.addresses.len() < MOST.min(FREE + self.hits)
    }
}

impl Runtime {
    pub(super) fn interpret(
        &mut self,
        program: &Program,
        routine: usize,
        call: &InterpretedCall,
        arguments: usize,
        budget: &Budget,
    ) -> Result<i64, Fault> {
        let (memo, memory) = (&mut self.memos[routine], &self.memory.words);
        let (universes, words) = (&program.universes, &memory[arguments..]);
        let mut is_kept = !memo.is_given_up && call.types.iter().all(Type::is_data);
        if is_kept {
            memo.key.clear();
            keys::encode(0, &call.types, words, universes, memory, &mut memo.key)?;
            if let Some(&address) = memo.addresses.get(&*memo.key) {
                memo.hits += 1;
                return Ok(address as i64);
            }
            is_kept = memo.has_room();
        }
        let read = || Reader { universes, memory }.all(&call.types, words).ok_or(Fault::Failed);
        let given = read()?;
        let (result, is_iterator) = call.run(&given, budget)?;
        if call.may_run_rules() {
            // A change would be lost, since the function had copies and the program has constants.
            let has_changed_arguments = call.types.iter().any(Type::has_containers)
                && !given
                    .iter()
                    .zip(read()?.iter())
                    .all(|(a, b)| order::equal(a, b).unwrap_or(false));
            if has_changed_arguments || has_changed_globals(program, budget)? {
                return Err(Fault::Failed);
            }
        }
        let is_shared = is_shared(&result);
        let fits = |it: &&Returned| it.is_iterator == is_iterator && (it.is_shared || !is_shared);
        if let Some(returned) = call.returned.as_ref().filter(fits)
            && let Some(address) = write(&result, &returned.ty, program, &mut self.memory, is_kept)?
        {
            memo.addresses.extend(is_kept.then(|| (memo.key[..].into(), address)));
            return Ok(address as i64);
        }
        let found = Type::of(&result).map(|ty| Returned { ty, is_iterator, is_shared });
        let joined = call.returned.as_ref().map_or(found.clone(), |it| it.join(found.as_ref()?));
        self.feedback.results.insert(call.site, joined);
        self.feedback.admit(&result);
        Err(Fault::Retype)
    }
}

impl InterpretedCall {
    /// Whether it may run code of a rule file, and not only of the library.
    pub fn may_run_rules(&self) -> bool {
        let is_global = |it: &Argument| matches!(it, Argument::Named(Name::Global(..)));
        matches!(self.callee, Name::Global(..)) || self.arguments.iter().any(is_global)
    }

    /// The result, and whether that is a tuple in place of an iterator.
    fn run(&self, given: &[Object], budget: &Budget) -> Result<(Object, bool), Fault> {
        /// An iterator with more items may have no end.
        const MAX_ITEMS: usize = 1 << 18;
        let mut given = given.iter();
        let argument = |it: &Argument| match it {
            Argument::Words => given.next().cloned().ok_or(Fault::Failed),
            Argument::Named(name) => name.object(budget),
        };
        let mut positional = self.arguments.iter().map(argument).collect::<Result<Items, _>>()?;
        let first_named = positional.len() - self.keywords.len();
        let keywords = Vec::from_iter(
            self.keywords.iter().map(String::as_str).zip(positional.drain(first_named..)),
        );
        let module = self.module.upgrade().ok_or(Fault::Failed)?;
        let mut vm = Interpreter::new(&*module.host, budget);
        vm.expansion = Instance::of(&module, budget)?.next_expansion();
        if self.has_rest {
            let rest = positional.pop().ok_or(Fault::Failed)?;
            vm.extend(&mut positional, &rest)?;
        }
        let arguments = Arguments { positional: &positional, keywords: &keywords };
        let result = vm.call_with(&self.callee.object(budget)?, arguments)?;
        if !matches!(result, Object::Iterator(_)) {
            return Ok((result, false));
        }
        let (mut stream, mut items) = (Iter::of(result)?, Items::default());
        while let Some(item) = stream.next(&mut vm)? {
            items.push(item);
            // A generator can yield one list again and again, and change it in between.
            let is_reused = self.may_run_rules() && items.last().is_some_and(has_shared);
            if items.len() > MAX_ITEMS || is_reused {
                return Err(Fault::Failed);
            }
        }
        Ok((Object::tuple(items), true))
    }
}

fn has_changed_globals(program: &Program, budget: &Budget) -> Result<bool, Fault> {
    for Snapshot { name, text } in &program.snapshots {
        if name.object(budget)?.repr(budget)? != *text {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether `object` is a list, a set or a dict that something else refers to.
pub(in crate::rules::ir) fn is_shared(object: &Object) -> bool {
    match object {
        Object::List(list) => Rc::strong_count(list) > 1,
        Object::Set(set) => !set.is_frozen && Rc::strong_count(set) > 1,
        Object::Dict(dict) => Rc::strong_count(dict) > 1,
        _ => false,
    }
}

fn has_shared(object: &Object) -> bool {
    let within = || {
        crate::base::stack::with_room(|| object.with_items(|items| items.iter().any(has_shared)))
    };
    is_shared(object) || within() == Some(true)
}

/// Puts `object` on the stack, or with `is_kept` beyond it. Gives its address if it has the type.
fn write(
    object: &Object,
    ty: &Type,
    program: &Program,
    memory: &mut Memory,
    is_kept: bool,
) -> Result<Option<usize>, Fault> {
    let mut is_full = false;
    let mut place = |words: &[i64]| {
        let mut address = memory.allocate(words.len()).inspect_err(|_| is_full = true).ok()?;
        if is_kept {
            (memory.top, memory.limit) = (address, memory.limit - words.len());
            address = memory.limit;
        }
        memory.words[address..][..words.len()].copy_from_slice(words);
        Some(address)
    };
    let mut words = Vec::new();
    let written =
        Writer { universes: &program.universes, place: &mut place }.write(object, ty, &mut words);
    let address = written.and_then(|()| place(&words));
    if is_full { Err(Fault::OutOfMemory) } else { Ok(address) }
}
