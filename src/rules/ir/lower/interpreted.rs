//! Calls that are left to the interpreter, from code that is lowered.

use std::rc::Rc;

use super::calls::{Given, Inlined};
use super::iteration::Source;
use super::value::{Container, Val, ZERO};
use super::{Declined, Flow, Lowering};
use crate::rules::interpreter::Callable;
use crate::rules::ir::feedback::Returned;
use crate::rules::ir::runtime::{Argument, InterpretedCall, Name, Snapshot};
use crate::rules::ir::types::ContainerType;
use crate::rules::ir::{Routine, Type};
use crate::rules::library;
use crate::rules::object::{Object, order};
use crate::rules::syntax::tree::{FormatPart, Known};

const TEXT: Returned = Returned { ty: Type::Str, is_iterator: false, is_shared: false };

impl Lowering<'_> {
    pub(super) fn call_interpreter(&mut self, callee: &Object, given: Given) -> Flow<Val> {
        let site = self.context.site;
        let Some(returned) =
            self.input.feedback.results.get(&site).map_or(Some(None), |it| it.clone().map(Some))
        else {
            return self.cannot_interpret(callee);
        };
        let result = self.interpret(callee, given, returned, false);
        if let (Some(reason), Object::Function(closure)) =
            (self.facts.interpreted.get(&site), callee)
        {
            let note = format!("`{}` is interpreted: {reason}", closure.function.name);
            if !self.program.interpreted.contains(&note) {
                self.program.interpreted.push(note);
            }
        }
        result
    }

    /// Refuses for the reason that first led here, if there is one.
    fn cannot_interpret<T>(&self, callee: &Object) -> Flow<T> {
        match (self.facts.interpreted.get(&self.context.site), callee) {
            (Some(reason), _) => self.refuse_because(reason.clone()),
            (_, Object::Native(native)) => {
                self.refuse(format_args!("`{}` on such values", native.name))
            }
            _ => self.refuse("a function that cannot be inlined"),
        }
    }

    fn interpret(
        &mut self,
        callee: &Object,
        given: Given,
        returned: Option<Returned>,
        never_fails: bool,
    ) -> Flow<Val> {
        let (Some(name), Some(module)) = (self.name_of(callee), self.input.module) else {
            return self.cannot_interpret(callee);
        };
        let (mut arguments, mut values, mut types) = (Vec::new(), Vec::new(), Vec::new());
        for value in given.values() {
            if let Val::Constant(object) = value
                && let Some(name) = self.name_of(object)
            {
                arguments.push(Argument::Named(name));
                continue;
            }
            let copy = self.with_addresses(value)?;
            let is_object = |ty: &Type| !ty.any(&|it| *it == Type::Position);
            let Some(ty) = self.type_of(&copy).filter(is_object) else {
                return self.cannot_interpret(callee);
            };
            arguments.push(Argument::Words);
            values.push(copy);
            types.push(ty);
        }
        let returned = returned.and_then(|it| Some(Returned { ty: self.widened(&it.ty)?, ..it }));
        // The result is a copy, which must not be of a container that the program also has.
        let is_new = |it: &Returned| match &it.ty {
            Type::Container(ty) => !it.is_shared && !ty.item.has_containers(),
            ty => !ty.has_containers(),
        };
        if types.iter().any(Type::has_containers) && returned.as_ref().is_some_and(|it| !is_new(it))
        {
            return self.cannot_interpret(callee);
        }
        let words = self.all_words(values.iter().zip(&types))?;
        let (address, since) = (self.place_words(&words), self.writes.len());
        let call = InterpretedCall {
            site: self.context.site,
            module: module.this.clone(),
            callee: name,
            arguments,
            keywords: given.keywords.iter().map(|(name, _)| name.clone()).collect(),
            has_rest: given.rest.is_some(),
            types,
            returned: returned.clone(),
            never_fails,
        };
        let address = self.routine(Routine::Interpret(call.into()), &[address]);
        let Some(Returned { ty, is_iterator, is_shared }) = returned else { return self.fail() };
        match self.load(&ty, address)? {
            items if is_iterator => Ok(self.iterator(Source::Listed {
                items,
                reads: given.values().cloned().collect(),
                since,
            })),
            Val::Container(container) if !is_shared => {
                let (items, _) = self.contents(&container)?;
                self.new_container(container.kind(), items, ZERO)
            }
            result => Ok(result),
        }
    }

    /// `value`, with a read-only copy in place of each container that has no address.
    fn with_addresses(&mut self, value: &Val) -> Flow<Val> {
        match value {
            Val::Record(fields) => fields
                .iter()
                .map(|it| self.with_addresses(it))
                .collect::<Flow<_>>()
                .map(Val::Record),
            Val::Container(Container::Local(kind, _)) => {
                let items = self.borrow(value).and_then(|items| self.with_addresses(&items))?;
                let ty = ContainerType {
                    kind: *kind,
                    item: self.item_type(&items)?,
                    is_read_only: true,
                };
                let slice = self.slice_of_type(&items, kind.holding(ty.item.clone()))?;
                Ok(Val::Container(Container::Boxed(
                    ty.into(),
                    self.allocate_words(&[slice.address, slice.len, ZERO]),
                )))
            }
            _ => Ok(value.clone()),
        }
    }

    fn name_of(&self, object: &Object) -> Option<Name> {
        let instance = match object {
            Object::Native(native) => return Some(Name::Native(native)),
            Object::Function(closure) => &closure.instance,
            Object::Callable(callable)
                if let Callable::Cached(Object::Function(closure), _) = &**callable =>
            {
                &closure.instance
            }
            Object::Callable(_) => &self.context.scope.instance,
            _ => {
                return self
                    .constants
                    .globals
                    .get(&order::address(object)?)
                    .map(|(_, name)| name.clone());
            }
        };
        let slot = instance.slot_of(object)?;
        Some(Name::Global(instance.module().this.clone(), slot))
    }

    /// The globals to watch, since an interpreted helper could change what is a constant here.
    pub(super) fn snapshots(&self) -> Result<Vec<Snapshot>, Declined> {
        const MAX_TEXT: usize = 1 << 12;

        if !self.program.routines.iter().any(Routine::may_run_rules) {
            return Ok(Vec::new());
        }
        let changeable =
            self.constants.globals.values().filter(|(it, _)| order::check_hashable(it).is_err());
        let snapshot = |(object, name): &(Object, Name)| match object.repr(self.input.budget)? {
            text if text.len() <= MAX_TEXT => Ok(Snapshot { name: name.clone(), text }),
            _ => Err(Declined::Reason(format!(
                "an interpreted helper could change {} that it reads",
                object.a_type()
            ))),
        };
        changeable.map(snapshot).collect()
    }

    /// An f-string.
    pub(super) fn formatted(&mut self, scope: &Rc<Inlined>, pieces: &[FormatPart]) -> Flow<Val> {
        let (mut template, mut fields, mut texts, mut is_plain) =
            (String::new(), Vec::new(), Vec::new(), true);
        for piece in pieces {
            match piece {
                FormatPart::Text(text) => {
                    template += &text.replace('{', "{{").replace('}', "}}");
                    texts.push(Object::from(&**text).into());
                }
                FormatPart::Field { value, conversion, spec } => {
                    let conversion = conversion.map(|it| format!("!{it}")).unwrap_or_default();
                    is_plain &= spec.is_empty() && conversion.is_empty();
                    fields.push(self.expr(scope, value)?);
                    texts.extend(fields.last().cloned());
                    template +=
                        &format!("{{{conversion}{}}}", if spec.is_empty() { "" } else { ":{}" });
                    fields.extend(
                        (!spec.is_empty()).then(|| self.formatted(scope, spec)).transpose()?,
                    );
                }
            }
        }
        if is_plain && !texts.is_empty() && texts.iter().all(|text| text.type_name() == "str") {
            return self.concatenate(&texts);
        }
        let format = Object::Native(library::attribute("str", "format").expect("strings have it"));
        let given = Given::of([vec![Object::from(template).into()], fields].concat());
        match self.fold_call(&format, &given, &|_| true)? {
            Some(text) => Ok(text),
            // With no formats nothing can fail, so a label that is not shown costs nothing.
            None => self.interpret(&format, given, Some(TEXT), is_plain),
        }
    }

    /// `template % values`
    pub(super) fn percent_formatted(&mut self, template: Val, values: Val) -> Flow<Val> {
        let Some(Known::Native(modulo)) = library::member("operator", "mod") else {
            unreachable!("the module has it")
        };
        self.interpret(&Object::Native(modulo), Given::of([template, values]), Some(TEXT), false)
    }
}
