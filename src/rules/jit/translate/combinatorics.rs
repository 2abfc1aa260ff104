//! Loops over `product`, `combinations` and `reversed` of ranges whose ends change.

use super::calls::CallArguments;
use super::loops::{Consumer, Item};
use super::value::{Int, Sequence, Val};
use super::{Translated, Translator};
use crate::rules::library::Native;
use crate::rules::object::Object;
use crate::rules::syntax::tree::{BinaryOp, Expr};

pub const NAMES: [&str; 4] =
    ["product", "combinations", "combinations_with_replacement", "reversed"];

/// The most loops that one call becomes.
const MAX_WIDTH: usize = 8;

/// What the next place of a tuple ranges over, given the places before it.
type Choices<'c, 'a, 'b> = &'c dyn Fn(&mut Translator<'a, 'b>, &[Val]) -> Translated<Val>;

impl<'a, 'b> Translator<'a, 'b> {
    /// Loops over the result of one of [`NAMES`].
    pub(super) fn each_arrangement(
        &mut self,
        native: &'static Native,
        node: &Expr,
        given: CallArguments,
        consumer: Consumer<'_, 'a, 'b>,
    ) -> Translated<()> {
        let one = Int::constant(1);
        let changes = given.positional.iter().any(|argument| argument.constant().is_none());
        match (native.name, &given.positional[..], changes && given.keywords.is_empty()) {
            ("reversed", &[Val::Range(start, stop, step)], true) if step == one => {
                let [first, end] = [stop, start].map(|x| self.emit.integers(BinaryOp::Sub, x, one));
                self.each_of(node, &Val::Range(first, end, Int::constant(-1)), consumer)
            }
            ("product", pools, true) if pools.len() <= MAX_WIDTH && pools.iter().all(is_pool) => {
                let choices: Choices = &|_, chosen| Ok(pools[chosen.len()].clone());
                self.each_tuple(node, &[], pools.len(), choices, consumer)
            }
            (name, &[Val::Range(start, stop, step), Val::Int(width)], true)
                if name.starts_with("combinations")
                    && let Some(width) = width.known().and_then(|it| usize::try_from(it).ok())
                    && width <= MAX_WIDTH =>
            {
                let gap = if name == "combinations" { step } else { Int::constant(0) };
                let choices: Choices = &|this, chosen| {
                    let Some(last) = chosen.last() else {
                        return Ok(Val::Range(start, stop, step));
                    };
                    Ok(Val::Range(this.emit.integers(BinaryOp::Add, last.int()?, gap), stop, step))
                };
                self.each_tuple(node, &[], width, choices, consumer)
            }
            _ => {
                let items = self.call_given(&Object::Native(native), node, given)?;
                self.each_of(node, &items, consumer)
            }
        }
    }

    /// One loop for each place of a tuple of `width` items that is not yet `chosen`.
    fn each_tuple(
        &mut self,
        node: &Expr,
        chosen: &[Val],
        width: usize,
        choices: Choices<'_, 'a, 'b>,
        consumer: Consumer<'_, 'a, 'b>,
    ) -> Translated<()> {
        if chosen.len() == width {
            return consumer(self, Item::Value(Val::Items(Sequence::Tuple, chosen.into())));
        }
        let pool = choices(self, chosen)?;
        self.each_of(node, &pool, &mut |this, item| {
            let chosen = [chosen, &[this.item(item)?]].concat();
            this.each_tuple(node, &chosen, width, choices, consumer)
        })
    }
}

/// Whether it can surely be looped over. An inner loop may never be reached to find that out.
fn is_pool(pool: &Val) -> bool {
    matches!(pool, Val::Range(..) | Val::Constant(Object::Range(_))) || pool.sequence().is_some()
}
