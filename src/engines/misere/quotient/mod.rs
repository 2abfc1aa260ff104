//! Misère quotients, after Plambeck and Siegel: the sums of some games, up to what those sums can
//! tell apart.

mod diagram;
mod monoid;
mod presentation;
mod transitions;

use std::sync::Arc;

use hashbrown::HashMap;

use super::{Form, Forms, StepBudget};
use crate::base::Result;
use diagram::{Diagram, Level, Word};
pub(crate) use monoid::{Element, Monoid};
pub(crate) use presentation::Presentation;
use transitions::Transitions;

/// The quotient of all sums of its generators, which are `*1` and atoms. They are added one at a
/// time, and if that is stopped the quotient stays as it was.
pub(crate) struct Quotient {
    monoid: Arc<Monoid>,
    transitions: Transitions,
    levels: HashMap<Form, Level>,
    /// By level, less one.
    elements: Vec<Element>,
    options: Vec<Vec<Word>>,
    diagram: Diagram,
    /// The generator that the diagram has begun on and not finished, and its level.
    unfinished: Option<(Form, Level)>,
}

impl Default for Quotient {
    fn default() -> Self {
        let monoid = Arc::new(Monoid::trivial());
        let transitions = Transitions::new(monoid.clone());
        let (levels, elements, options, diagram) = Default::default();
        Self { monoid, transitions, levels, elements, options, diagram, unfinished: None }
    }
}

impl Quotient {
    /// It is replaced whenever it grows, and the elements of all forms then change.
    pub fn monoid(&self) -> &Arc<Monoid> {
        &self.monoid
    }

    pub fn generators(&self) -> impl ExactSizeIterator<Item = Form> {
        self.levels.keys().copied()
    }

    /// The element of each generator, in the order in which they were added.
    pub fn elements(&self) -> &[Element] {
        &self.elements
    }

    /// The element of `form`, if it is a sum of generators.
    #[inline]
    pub fn element(&self, forms: &Forms, form: Form) -> Option<Element> {
        factors(forms, form).try_fold(Monoid::IDENTITY, |product, factor| {
            let level = *self.levels.get(&factor)?;
            Some(self.monoid.times(product, self.elements[level as usize - 1]))
        })
    }

    /// Whether the player to move loses the sum of `parts`, if they are sums of generators.
    pub fn is_losing(&self, forms: &Forms, parts: &[Form]) -> Option<bool> {
        let times = |sum, &part| Some(self.monoid.times(sum, self.element(forms, part)?));
        Some(self.monoid.is_losing(parts.iter().try_fold(Monoid::IDENTITY, times)?))
    }

    /// Makes `atom` a generator, if the quotient need not grow for that. Its options must be sums
    /// of generators.
    fn fit(&mut self, forms: &Forms, atom: Form, quota: &mut StepBudget) -> Result<bool> {
        if self.levels.contains_key(&atom) {
            return Ok(true);
        }
        let options = self.words(forms, atom);
        let known = option_elements(&self.monoid, &self.elements, &options);
        let Some(element) = self.transitions.fit(&known, quota)? else { return Ok(false) };
        self.elements.push(element);
        self.options.push(options);
        self.levels.insert(atom, self.options.len() as Level);
        Ok(true)
    }

    /// The same for each atom of `form`, up to the first that does not fit.
    pub fn fit_all(&mut self, forms: &Forms, form: Form, quota: &mut StepBudget) -> Result<bool> {
        factors(forms, form).try_fold(true, |fits, atom| Ok(fits && self.fit(forms, atom, quota)?))
    }

    /// Makes `*1` and then `atoms` generators. Each comes after the atoms of its options.
    pub fn extend(
        &mut self,
        forms: &Forms,
        atoms: impl IntoIterator<Item = Form>,
        quota: &mut StepBudget,
    ) -> Result<()> {
        for atom in [Form::ONE].into_iter().chain(atoms) {
            if !self.fit(forms, atom, quota)? {
                self.grow(forms, atom, quota)?;
            }
        }
        Ok(())
    }

    fn grow(&mut self, forms: &Forms, atom: Form, quota: &mut StepBudget) -> Result<()> {
        let level = self.options.len() as Level + 1;
        // The diagram knows generators by level, which another one may have taken since.
        if self.unfinished.replace((atom, level)).is_some_and(|other| other != (atom, level)) {
            self.diagram = Diagram::default();
        }
        self.options.push(self.words(forms, atom));
        let solved = self.solve(quota);
        (self.monoid, self.elements, self.transitions) =
            solved.inspect_err(|_| self.options.truncate(level as usize - 1))?;
        self.levels.insert(atom, level);
        self.unfinished = None;
        Ok(())
    }

    /// Finds the quotient from the lost sums, and checks it by a method that shares no code with that.
    fn solve(
        &mut self,
        quota: &mut StepBudget,
    ) -> Result<(Arc<Monoid>, Vec<Element>, Transitions)> {
        let losing = self.diagram.losing(&self.options, quota)?;
        let (monoid, elements) = Monoid::of(&mut self.diagram, losing, self.options.len(), quota)?;
        let monoid = Arc::new(monoid);
        let mut transitions = Transitions::new(monoid.clone());
        for (&element, options) in elements.iter().zip(&self.options) {
            let options = option_elements(&monoid, &elements, options);
            let is_right = transitions.verify(element, &options, quota)?;
            assert!(is_right, "a quotient made from the lost sums is right for every sum");
        }
        Ok((monoid, elements, transitions))
    }

    fn words(&self, forms: &Forms, atom: Form) -> Vec<Word> {
        let options = if atom == Form::ONE { &[Form::ZERO] } else { forms.atom_options(atom) };
        let word = |&option| factors(forms, option).map(|factor| self.levels[&factor]).collect();
        options.iter().map(word).collect()
    }
}

/// The atoms of `form`, and its `*1`.
fn factors(forms: &Forms, form: Form) -> impl Iterator<Item = Form> {
    forms.atoms(form).chain(form.is_odd().then_some(Form::ONE))
}

fn option_elements(monoid: &Monoid, elements: &[Element], options: &[Word]) -> Vec<Element> {
    let element =
        |word: &Word| monoid.product(word.iter().map(|&level| elements[level as usize - 1]));
    let mut found: Vec<_> = options.iter().map(element).collect();
    found.sort_unstable();
    found.dedup();
    found
}
