//! Canonical forms, in which sums are multiplied out. Equal games have the same one.

use hashbrown::HashMap;

use super::{Form, Forms, Genus, StepBudget};
use crate::base::{Memo, Result};

#[derive(Default)]
pub(super) struct Canonical {
    /// Each is an atom, or one with `*1` added.
    pub forms: Forms,
    /// By the even forms added, the lesser first.
    sums: Memo<(Form, Form), Form>,
    /// The canonical form of each atom of the store whose sums are kept apart.
    atoms: HashMap<Form, Form>,
    /// By index.
    genera: Vec<Genus>,
}

impl Canonical {
    /// The canonical form of the sum of `parts`, which lie in `source` and are not deferred.
    pub fn of(&mut self, source: &Forms, parts: &[Form], quota: &mut StepBudget) -> Result<Form> {
        let is_known = |&part: &Form| source.atoms(part).all(|atom| self.atoms.contains_key(&atom));
        let unknown: Vec<_> = parts.iter().copied().filter(|part| !is_known(part)).collect();
        for atom in source.closure(&unknown, quota)? {
            if !self.atoms.contains_key(&atom) {
                let options = source.atom_options(atom).iter();
                let options = options.map(|&option| self.multiplied(source, &[option], quota));
                let options = options.collect::<Result<_>>()?;
                self.atoms.insert(atom, self.forms.with_options(options, quota)?);
            }
        }
        self.multiplied(source, parts, quota)
    }

    fn multiplied(
        &mut self,
        source: &Forms,
        parts: &[Form],
        quota: &mut StepBudget,
    ) -> Result<Form> {
        let mut sum = Form::ZERO;
        for &part in parts {
            for atom in source.atoms(part) {
                sum = self.add(sum, self.atoms[&atom], quota)?;
            }
            sum = sum.with_parity_of(part);
        }
        Ok(sum)
    }

    pub fn add(&mut self, a: Form, b: Form, quota: &mut StepBudget) -> Result<Form> {
        let mut pending = vec![(a, b)];
        while let Some(&(a, b)) = pending.last() {
            if self.known_sum(a, b).is_some() {
                pending.pop();
                continue;
            }
            let (a, b, before) = (a.even(), b.even(), pending.len());
            let in_a = self.forms.atom_options(a).iter().map(|&option| (option, b));
            let in_b = self.forms.atom_options(b).iter().map(|&option| (a, option));
            let mut options = Vec::new();
            for (a, b) in in_a.chain(in_b) {
                match self.known_sum(a, b) {
                    Some(option) => options.push(option),
                    None => pending.push((a, b)),
                }
            }
            quota.spend(options.len() + pending.len() - before)?;
            if pending.len() == before {
                let sum = self.forms.with_options(options, quota)?;
                self.sums.insert((a.min(b), a.max(b)), sum, quota.budget)?;
            }
        }
        Ok(self.known_sum(a, b).expect("nothing is pending"))
    }

    fn known_sum(&self, a: Form, b: Form) -> Option<Form> {
        let (lesser, greater) = (a.min(b).even(), a.max(b).even());
        let even =
            if lesser == Form::ZERO { greater } else { *self.sums.get(&(lesser, greater))? };
        Some(even.with_parity_of(a).with_parity_of(b))
    }

    pub fn genus(&mut self, form: Form, quota: &mut StepBudget) -> Result<Genus> {
        for next in self.forms.since(self.genera.len()).take_while(|&next| next <= form) {
            let genus = match self.forms.tame(next) {
                Some(heaps) => Genus::of_tame(heaps),
                None => {
                    let options = self.forms.options(next, quota)?;
                    let genera: Vec<_> = options.iter().map(|o| &self.genera[o.index()]).collect();
                    Genus::of_wild(self.forms.normal_value(next), &genera)
                }
            };
            self.genera.push(genus);
        }
        Ok(self.genera[form.index()].clone())
    }
}
