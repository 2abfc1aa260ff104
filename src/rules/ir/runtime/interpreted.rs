//! Calls from a program to a function that is left to the interpreter.

use std::rc::Rc;
use std::sync::Weak;

use super::objects::Reader;
use super::{Fault, Runtime};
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
pub(in crate::rules) enum Name {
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
pub(in crate::rules) struct Snapshot {
    pub name: Name,
    pub text: String,
}

pub(in crate::rules) enum Argument {
    /// The next of [`InterpretedCall::types`].
    Words,
    Named(Name),
}

pub(crate) struct InterpretedCall {
    /// Its key in the feedback.
    pub site: u64,
    pub(in crate::rules) module: Weak<Module>,
    pub(in crate::rules) callee: Name,
    /// The last ones have the names in `keywords`.
    pub(in crate::rules) arguments: Vec<Argument>,
    pub keywords: Vec<String>,
    /// The last positional argument is a tuple of further ones.
    pub has_rest: bool,
    pub types: Vec<Type>,
    /// What it is expected to return. The first call only finds that out.
    pub returned: Option<Returned>,
    pub never_fails: bool,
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
        if call.types.iter().all(Type::is_data)
            && let Some(address) = memo.recall(&call.types, arguments, program, memory)?
        {
            return Ok(address as i64);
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
            && let Some(address) = memo.write(&result, &returned.ty, program, &mut self.memory)?
        {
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
