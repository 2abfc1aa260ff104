//! Recursive helpers, which become functions of their own. A generator returns all that it yields.

use std::rc::Rc;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::calls::{Activation, Closure, Role};
use super::containers::Write;
use super::iteration::Source;
use super::value::{Val, ZERO};
use super::variables::Place;
use super::{Flow, Lowering, Site};
use crate::rules::ir::{Compare, Function, Op, Operand, Routine, Stmt, Type};
use crate::rules::syntax::tree::Aggregate;

/// What is known of a helper, as it is called from one place outside itself.
#[derive(Default)]
pub struct HelperFacts {
    /// The inputs that are not the same in every call, though they are constants in the first.
    varying: HashSet<usize>,
    inputs: HashMap<usize, Type>,
    result: Option<Type>,
    writes: Vec<Write>,
}

impl HelperFacts {
    pub fn forget_types(&mut self) {
        *self = Self { varying: std::mem::take(&mut self.varying), ..Self::default() };
    }
}

/// A helper that is being lowered. Its inputs are its arguments, and then the variables it shares.
pub struct OpenHelper {
    closure: Rc<Closure>,
    site: Site,
    number: usize,
    shared: Vec<Place>,
    /// The inputs that are constants of its code.
    fixed: Vec<Option<Val>>,
}

impl Lowering<'_> {
    pub(super) fn call_recursive(
        &mut self,
        closure: &Rc<Closure>,
        parameters: Vec<Val>,
        interpretable: Option<Site>,
    ) -> Flow<Val> {
        let is_it = |it: &&Rc<OpenHelper>| Arc::ptr_eq(&it.closure.function, &closure.function);
        let (open, since) = (self.open_helpers.iter().find(is_it).cloned(), self.writes.len());
        let shared = match &open {
            Some(open) if open.closure.captured == closure.captured => open.shared.clone(),
            Some(_) => return self.refuse("an inner function that is made again as it recurses"),
            None => self.shared_places(closure, &parameters)?,
        };
        let mut inputs = parameters;
        for &place in &shared {
            inputs.push(self.stored(place, "a shared variable")?);
        }
        let helper = open.clone().unwrap_or_else(|| self.open_helper(closure, shared, &inputs));
        let types = self.input_types(&helper, &inputs, open.is_some())?;
        let routines = self.program.routines.len();
        if open.is_none() {
            self.open_helpers.push(helper.clone());
            self.program.helpers[helper.number] = self.helper(&helper, &types, interpretable)?;
            self.open_helpers.pop();
        }
        let passed =
            inputs.iter().zip(&types).filter_map(|(value, ty)| Some((value, ty.as_ref()?)));
        let words = self.all_words(passed)?;
        let (result, types) = (
            self.facts.helpers.entry(helper.site).or_default().result.clone(),
            Vec::from_iter(types.into_iter().flatten()),
        );
        let is_pure = !self.program.routines[routines..].iter().any(Routine::may_run_rules);
        // A generator over numbers, such as one of partitions, is slow and often asked the same.
        let word = match result.filter(Type::is_data) {
            Some(result @ Type::Tuple(_))
                if self.open_helpers.is_empty()
                    && is_pure
                    && !types.iter().any(Type::has_addresses) =>
            {
                self.memoised_call(helper.number, words, types, result)?
            }
            _ => self.op(Op::Call(helper.number, words)),
        };
        let facts = self.facts.helpers.entry(helper.site).or_default();
        self.writes.extend_from_slice(&facts.writes);
        let result = match facts.result.clone().unwrap_or(Type::NEVER) {
            ty if ty.width() == 1 => self.value_of_words(&ty, &[word])?,
            Type::Never(_) if closure.function.is_generator => Val::record([]),
            ty => self.load(&ty, word)?,
        };
        Ok(match closure.function.is_generator {
            true => self.iterator(Source::Listed { items: result, reads: inputs, since }),
            false => result,
        })
    }

    /// Calls a helper unless its result is remembered, and gives the address of that.
    fn memoised_call(
        &mut self,
        helper: usize,
        words: Vec<Operand>,
        types: Vec<Type>,
        result: Type,
    ) -> Flow<Operand> {
        let (arguments, recall) = (self.place_words(&words), self.program.routines.len());
        let found = self.routine(Routine::Recall(types), &[arguments]);
        let is_known = self.compare(Compare::Ge, found, ZERO);
        let address = self.branch(is_known, |this, is_known| {
            if is_known {
                return Ok(Val::int(found));
            }
            let address = this.op(Op::Call(helper, words.clone()));
            this.routine(Routine::Remember { recall, ty: result.clone() }, &[address]);
            Ok(Val::int(address))
        })?;
        self.integer(&address)
    }

    /// The variables that a call can reach through `closure`, and through other inner functions.
    fn shared_places(&mut self, closure: &Rc<Closure>, parameters: &[Val]) -> Flow<Vec<Place>> {
        let (mut shared, mut open) =
            (Vec::new(), [parameters, &[Val::Function(closure.clone())]].concat());
        while let Some(value) = open.pop() {
            let Val::Function(inner) = value else { continue };
            if inner.defaults.iter().any(|(_, default)| default.constant().is_none()) {
                return self.refuse("a recursive function with a default that changes");
            }
            for &place in &inner.captured {
                if !shared.contains(&place) {
                    shared.push(place);
                    open.push(self.stored(place, "a shared variable")?);
                }
            }
        }
        // A generator is run ahead of time, so it would miss a later assignment to one.
        let is_variable = |place| !matches!(self.variables.get(place), Some(Val::Function(_)));
        if closure.function.is_generator && shared.iter().any(is_variable) {
            return self.refuse("a recursive generator that shares variables");
        }
        Ok(shared)
    }

    fn open_helper(
        &mut self,
        closure: &Rc<Closure>,
        shared: Vec<Place>,
        inputs: &[Val],
    ) -> Rc<OpenHelper> {
        let (site, number) = (self.context.site, self.program.helpers.len());
        self.program.helpers.push(Function::default());
        let varying = &self.facts.helpers.entry(site).or_default().varying;
        let is_fixed = |at, value: &Val| {
            matches!(value, Val::Constant(_) | Val::Function(_)) && !varying.contains(&at)
        };
        let fixed = inputs
            .iter()
            .enumerate()
            .map(|(at, value)| is_fixed(at, value).then(|| value.clone()))
            .collect();
        OpenHelper { closure: closure.clone(), site, number, shared, fixed }.into()
    }

    /// The type of each input that is not fixed, widened for `inputs`.
    fn input_types(
        &mut self,
        helper: &OpenHelper,
        inputs: &[Val],
        is_within: bool,
    ) -> Flow<Vec<Option<Type>>> {
        let mut types = Vec::new();
        for (at, (value, fixed)) in inputs.iter().zip(&helper.fixed).enumerate() {
            if fixed.as_ref().is_some_and(|fixed| !fixed.is_same(value)) {
                self.facts.helpers.entry(helper.site).or_default().varying.insert(at);
                return self.restart();
            }
            let own = fixed.is_none().then(|| self.stored_type(value)).transpose()?;
            let known = self.facts.helpers.entry(helper.site).or_default().inputs.get(&at).cloned();
            let ty =
                own.map(|own| self.join_types(&own, known.as_ref().unwrap_or(&own))).transpose()?;
            self.is_stale |= is_within && ty != known;
            self.facts
                .helpers
                .entry(helper.site)
                .or_default()
                .inputs
                .extend(ty.clone().map(|ty| (at, ty)));
            types.push(ty);
        }
        Ok(types)
    }

    fn helper(
        &mut self,
        helper: &OpenHelper,
        types: &[Option<Type>],
        interpretable: Option<Site>,
    ) -> Flow<Function> {
        let since = self.writes.len();
        let function =
            self.function(types.iter().flatten().map(Type::width).sum(), |this, mut words| {
                // Without containers, only the result can reach what the helper allocates.
                let mark =
                    (!types.iter().flatten().any(Type::has_containers)).then(|| this.op(Op::Mark));
                let mut parameters = Vec::new();
                for (ty, fixed) in types.iter().zip(&helper.fixed) {
                    let passed = ty.as_ref().map(|ty| {
                        this.value_of_words(ty, words.split_off(..ty.width()).unwrap_or_default())
                    });
                    parameters.extend(passed.transpose()?.or(fixed.clone()));
                }
                let shared = parameters.split_off(parameters.len() - helper.shared.len());
                this.variables.extend(helper.shared.iter().copied().zip(shared.iter().cloned()));
                let (closure, role) = (
                    helper.closure.clone(),
                    interpretable.map_or(Role::Other, Role::Interpretable),
                );
                let activation =
                    Activation { closure, parameters, caller: this.context.clone(), role };
                let result = match helper.closure.function.is_generator {
                    true => this.aggregate(Aggregate::Tuple, None, &mut |this, it| {
                        this.inline(&activation, it).map(drop)
                    })?,
                    false => this.inline(&activation, &mut |_, _| Ok(()))?,
                };
                let is_kept = |(place, value): (&Place, &Val)| {
                    this.variables.get(place).is_some_and(|it| it.is_same(value))
                };
                if !helper.shared.iter().zip(&shared).all(is_kept) {
                    return this.refuse("`nonlocal` in a recursive function");
                }
                this.return_from(helper, &result, mark)
            })?;
        let facts = self.facts.helpers.entry(helper.site).or_default();
        for write in self.writes[since..].iter().filter(|it| matches!(it, Write::Boxed(_))) {
            if !facts.writes.contains(write) {
                facts.writes.push(write.clone());
                self.is_stale = true;
            }
        }
        Ok(function)
    }

    fn return_from(
        &mut self,
        helper: &OpenHelper,
        result: &Val,
        mark: Option<Operand>,
    ) -> Flow<()> {
        let known = self.facts.helpers.entry(helper.site).or_default().result.clone();
        let own = match self.stored_type(result)? {
            _ if result.is_zero() && known == Some(Type::Position) => Type::Position,
            _ if helper.closure.function.is_generator => {
                Type::Tuple(self.item_type(result)?.into())
            }
            own => own,
        };
        let ty = self.join_types(&own, known.as_ref().unwrap_or(&own))?;
        self.is_stale |= known.as_ref() != Some(&ty);
        self.facts.helpers.entry(helper.site).or_default().result = Some(ty.clone());
        let words = self.words(result, &ty)?;
        let mut word = if let [word] = words[..] { word } else { self.place_words(&words) };
        if let Some(mark) = mark.filter(|_| ty.is_data() && ty.has_addresses()) {
            word = self.routine(Routine::Compact(ty), &[mark, word]);
        }
        self.push(Stmt::Return(word));
        Ok(())
    }
}
