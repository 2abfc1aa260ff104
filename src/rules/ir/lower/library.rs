//! The part of the library that is written in the rule language, and inlined like any helper.

use std::rc::Rc;
use std::sync::{Arc, OnceLock};

use super::calls::{Closure, Given};
use super::value::{Container, Val};
use super::{Flow, Lowering, Site};
use crate::base::Budget;
use crate::rules::Scope;
use crate::rules::instance::Instance;
use crate::rules::ir::Operand;
use crate::rules::ir::types::{ContainerKind, ContainerType};
use crate::rules::module::Module;
use crate::rules::object::Object;
use crate::rules::shipped::Alone;
use crate::rules::syntax::tree::{Aggregate, Function};

static LIBRARY: OnceLock<Arc<Module>> = OnceLock::new();

fn module() -> &'static Arc<Module> {
    LIBRARY.get_or_init(|| {
        let (text, scope) = (include_str!("library.py").into(), Scope::new(Arc::new(Alone)));
        Module::load("library.py", text, None, &scope, &Budget::new())
            .expect("it is a valid rule file")
            .0
    })
}

pub fn defines(function: &Function) -> bool {
    LIBRARY.get().is_some_and(|library| Arc::ptr_eq(&library.top_level.source, &function.source))
}

impl Lowering<'_> {
    pub(super) fn library_function(&self, name: &str) -> Flow<Option<Rc<Closure>>> {
        let instance = Instance::of(module(), self.input.budget)?;
        Ok(match module().globals.get_index_of(name).and_then(|slot| instance.get(slot)) {
            Some(Object::Function(closure)) => Closure::of_global(&closure, false),
            _ => None,
        })
    }

    pub(super) fn library<const N: usize>(&mut self, name: &str, arguments: [Val; N]) -> Flow<Val> {
        let closure = self.library_function(name)?.expect("the library has it");
        Ok(self
            .call_library(&closure, Given::of(arguments), None)?
            .expect("it takes these arguments"))
    }

    pub(super) fn library_test<const N: usize>(
        &mut self,
        name: &str,
        arguments: [Val; N],
    ) -> Flow<Operand> {
        self.library(name, arguments).and_then(|result| self.truth(&result))
    }

    /// Inlines a function of the library, unless it does not take these arguments.
    pub(super) fn call_library(
        &mut self,
        closure: &Rc<Closure>,
        given: Given,
        interpretable: Option<Site>,
    ) -> Flow<Option<Val>> {
        let Some(parameters) = self.bind(closure, given)? else { return Ok(None) };
        match closure.function.name.strip_prefix("intrinsic_") {
            Some(name) => self.intrinsic(name, &parameters),
            None => self.call_closure(closure, parameters, interpretable),
        }
        .map(Some)
    }

    /// The functions that `library.py` declares and cannot define.
    fn intrinsic(&mut self, name: &str, arguments: &[Val]) -> Flow<Val> {
        let first = match name {
            "refuse" => return self.refuse("a library function in a way that cannot be compiled"),
            "key" => return self.check_hashable(&arguments[0]).map(|()| Val::NONE),
            "kind" => return Ok(Object::from(arguments[0].type_name()).into()),
            // `None` often asks for another behaviour, so it is no error.
            "text" if matches!(arguments[0], Val::Constant(Object::None)) => Val::NONE,
            _ => self.present(arguments[0].clone())?,
        };
        match (name, &first, first.type_name()) {
            ("is_known", ..) => Ok(Val::bool(Operand::Int(first.constant().is_some().into()))),
            ("text", _, "str") | ("sequence", _, "str" | "tuple" | "list" | "range") => Ok(first),
            ("sequence", _, "set" | "frozenset") => self.collect(Aggregate::Tuple, &first),
            ("sequence", Val::Iterator(stream), _) if self.is_timeless(stream) => {
                self.collect(Aggregate::Tuple, &first)
            }
            ("entries", Val::Constant(dict), "dict") => Ok(self.constant_tuple(dict)),
            ("entries", Val::Container(dict), "dict") => Ok(Val::Container(match dict {
                Container::Local(_, place) => Container::Local(ContainerKind::List, *place),
                Container::Boxed(ty, address) => Container::Boxed(
                    ContainerType { kind: ContainerKind::List, ..(**ty).clone() }.into(),
                    *address,
                ),
            })),
            ("look_up", ..) => {
                const FEW: u64 = 8;
                let found = match &first {
                    Val::Constant(dict) if dict.len() > Some(FEW) => {
                        self.constant_entry(dict, &arguments[1])?
                    }
                    _ => None,
                };
                found.map_or_else(
                    || self.library("search_entries", [first, arguments[1].clone()]),
                    Ok,
                )
            }
            ("sort", _, "list") => {
                let (list, is_reversed) = (self.changeable(&first)?, self.truth(&arguments[2])?);
                let by_first = self.truth(&arguments[1])? == Operand::Int(1);
                self.sort(&list, by_first, is_reversed).map(|()| Val::NONE)
            }
            _ => self.refuse(format_args!("{} where that cannot be compiled", first.described())),
        }
    }
}
