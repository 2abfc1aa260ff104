//! A position of a rule file's game, taken apart into the call that makes it.

use super::state::Decoder;
use crate::position::{Part, Term};
use crate::rules::Scope;
use crate::rules::module::Module;
use crate::rules::object::Object;

/// The game's name, and its state followed by all its rules, if it is of a file that `scope` loaded.
pub(crate) fn call_of(scope: &Scope, part: &Part) -> Option<(String, Vec<Term>)> {
    let (module, state) = part.downcast::<Module>().filter(|(it, _)| scope.has_loaded(it))?;
    let (name, arguments) = module.call(state.key()?);
    Some((name.to_owned(), arguments))
}

/// How many binary digits the integers of `part` have, if it is a position of a rule file's game
/// with no set in it. That tells the size of its box.
#[inline]
pub(crate) fn bits_of(part: &Part) -> Option<u32> {
    fn bits(object: &Object) -> Option<u32> {
        match object {
            Object::Int(number) => Some(u64::BITS - number.unsigned_abs().leading_zeros()),
            Object::Tuple(items) => {
                items.iter().try_fold(0u32, |sum, it| sum.checked_add(bits(it)?))
            }
            Object::Set(_) => None,
            _ => Some(0),
        }
    }
    let (module, state) = part.downcast::<Module>()?;
    module.registry.decode(state.key()?).1.try_fold(0u32, |sum, it| sum.checked_add(bits(&it)?))
}

impl Module {
    pub(super) fn call(&self, key: &[u8]) -> (&str, Vec<Term>) {
        let registry = &self.registry;
        let (variant, arguments) = registry.decode(key);
        let variant = registry.variant(variant);
        let function = &self.games[variant.game].function;
        let mut terms = Vec::from_iter(arguments.map(|argument| argument.decoded_term()));
        if let Some(Term::Tuple(rest)) = terms.pop_if(|_| function.parameters.variadic) {
            terms.extend_from_slice(&rest);
        }
        terms.extend(Decoder { rest: &variant.rules, registry }.map(|rule| rule.decoded_term()));
        (&function.name, terms)
    }
}
