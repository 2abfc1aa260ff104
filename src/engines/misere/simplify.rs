//! Conway's simplification rule.
//!
//! `G` equals `H` if `G` has every option of `H`, and each of its other options has a move to `H`.
//! If `H` is `0` there is a proviso: the player to move must win `G`.

use super::{Form, Forms, StepBudget};
use crate::base::Result;

impl Forms {
    /// A form other than a new atom that equals the game with these options, which are ascending.
    pub(super) fn simpler(
        &mut self,
        options: &[Form],
        quota: &mut StepBudget,
    ) -> Result<Option<Form>> {
        let mut by_age: Vec<_> = options.iter().map(|&form| (self.birthday(form), form)).collect();
        by_age.sort_unstable();
        let Some(&(last_day, youngest)) = by_age.last() else { return Ok(Some(Form::ZERO)) };

        // 1. No option is reversed, and the game is its youngest option plus `*1`.
        for &(_, option) in by_age.iter().rev().take_while(|&&(day, _)| day == last_day) {
            if !option.is_odd() && self.has_exactly(option.plus_one(), &by_age, options, quota)? {
                return Ok(Some(option.plus_one()));
            }
        }

        // 2. The options born before `H` are its own, and the rest reverse through it.
        for simpler in self.options(youngest, quota)? {
            let birthday = self.birthday(simpler);
            let (own, others) = by_age.split_at(by_age.partition_point(|&(day, _)| day < birthday));
            if others.first().is_some_and(|&(day, _)| day > birthday)
                && own.last().map_or(0, |&(day, _)| day + 1) == birthday
                && self.has_exactly(simpler, own, options, quota)?
                && self.all_move_to(others, simpler, quota)?
                && (simpler != Form::ZERO || self.has_losing(options.iter().copied()) == Some(true))
            {
                return Ok(Some(simpler));
            }
        }
        Ok(None)
    }

    /// Whether the options of `form` are `older`, those among `all` that were born before it.
    fn has_exactly(
        &mut self,
        form: Form,
        older: &[(u32, Form)],
        all: &[Form],
        quota: &mut StepBudget,
    ) -> Result<bool> {
        // Most candidates fail on one option, which spares listing the rest.
        let mut parts: Vec<_> = self.atoms(form).collect();
        if let Some(first) = parts.first_mut() {
            *first = self.atom_options(*first)[0].with_parity_of(form);
            if all.binary_search(&self.sum(&parts, quota)?).is_err() {
                return Ok(false);
            }
        }
        let mut own = self.options(form, quota)?;
        own.sort_unstable();
        own.dedup();
        Ok(own.len() == older.len()
            && older.iter().all(|(_, form)| own.binary_search(form).is_ok()))
    }

    fn all_move_to(
        &mut self,
        forms: &[(u32, Form)],
        to: Form,
        quota: &mut StepBudget,
    ) -> Result<bool> {
        for &(_, form) in forms {
            let has_move = if self.is_atom(form.even()) {
                let listed = self.atom_options(form).binary_search(&to.with_parity_of(form));
                listed.is_ok() || form.is_odd() && form.even() == to
            } else {
                self.options(form, quota)?.contains(&to)
            };
            if !has_move {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
