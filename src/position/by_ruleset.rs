//! A map from rulesets to what is kept for each.

use hashbrown::HashTable;

use super::Part;

/// A ruleset has no type of its own here, so its key is the first of its parts that was met.
pub(crate) struct ByRuleset<T>(HashTable<(Part, T)>);

impl<T> ByRuleset<T> {
    /// What is kept for the ruleset of `part`, which `new` makes the first time.
    pub fn get_or_insert_with(&mut self, part: &Part, new: impl FnOnce() -> T) -> &mut T {
        let has_same_rules = |(key, _): &(Part, T)| key.same_rules(part);
        let entry = self.0.entry(part.rules_hash(), has_same_rules, |(key, _)| key.rules_hash());
        &mut entry.or_insert_with(|| (part.clone(), new())).into_mut().1
    }

    pub fn iter(&self) -> impl Iterator<Item = &(Part, T)> {
        self.0.iter()
    }
}

impl<T> Default for ByRuleset<T> {
    fn default() -> Self {
        Self(HashTable::new())
    }
}
