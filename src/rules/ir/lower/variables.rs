//! The variables of all the functions that are being inlined.

use std::collections::BTreeMap;

use super::value::Val;
use super::{Flow, Lowering, Site, site_within};

/// One variable of one inlined call, the contents of one container, or a running total.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place(pub usize);

/// A place is missing if it is unassigned on some path, or if its values could not be joined.
pub type Variables = BTreeMap<Place, Val>;

#[derive(Clone, Copy)]
pub struct PlaceInfo {
    pub site: Site,
    pub joining: Joining,
}

/// How much is done to keep a variable where paths meet. Most are dead by then, so it rises only
/// when a missing one is read.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Joining {
    /// Only if that needs no memory.
    #[default]
    Cheaply,
    Always,
    /// Even if it is unassigned. It then holds `None`, and otherwise a tuple of its one value.
    EvenUnassigned,
}

impl Lowering<'_> {
    fn place(&mut self, site: Site, joining: Joining) -> Place {
        self.places.push(PlaceInfo { site, joining });
        Place(self.places.len() - 1)
    }

    /// A place for a variable of the program, which is unassigned.
    pub(super) fn variable(&mut self, site: Site) -> Place {
        let place = self.place(site, self.facts.joining.get(&site).copied().unwrap_or_default());
        self.unassign(place);
        place
    }

    /// A place of the present node. `purpose` tells it from others of that node.
    pub(super) fn temporary(&mut self, purpose: &str, value: Val) -> Place {
        let place = self.place(site_within(self.context.site, purpose), Joining::Always);
        self.variables.insert(place, value);
        place
    }

    /// The value of a temporary.
    pub(super) fn current(&self, place: Place) -> Flow<Val> {
        let value = self.variables.get(&place).cloned();
        value.map_or_else(|| self.refuse("a collection whose items differ in type"), Ok)
    }

    pub(super) fn take(&mut self, place: Place) -> Flow<Val> {
        self.current(place).inspect(|_| drop(self.variables.remove(&place)))
    }

    fn may_be_unassigned(&self, place: Place) -> bool {
        self.places[place.0].joining == Joining::EvenUnassigned
    }

    pub(super) fn assign(&mut self, place: Place, value: Val) {
        let value = if self.may_be_unassigned(place) { Val::record([value]) } else { value };
        self.variables.insert(place, value);
    }

    pub(super) fn unassign(&mut self, place: Place) {
        match self.may_be_unassigned(place) {
            true => self.variables.insert(place, Val::NONE),
            false => self.variables.remove(&place),
        };
    }

    pub(super) fn read(&mut self, place: Place, name: &str) -> Flow<Val> {
        let stored = self.stored(place, name)?;
        if !self.may_be_unassigned(place) {
            return Ok(stored);
        }
        let Val::Record(one) = self.present(stored)? else { unreachable!("`assign` wraps it") };
        Ok(one[0].clone())
    }

    /// What the place of a variable holds.
    pub(super) fn stored(&mut self, place: Place, name: &str) -> Flow<Val> {
        if let Some(value) = self.variables.get(&place) {
            return Ok(value.clone());
        }
        let PlaceInfo { site, joining } = self.places[place.0];
        let more = match joining {
            Joining::Cheaply => Joining::Always,
            Joining::Always => Joining::EvenUnassigned,
            Joining::EvenUnassigned => {
                return self.refuse(format_args!("`{name}`, whose type changes"));
            }
        };
        self.facts.joining.insert(site, more);
        self.restart()
    }

    /// `value`, which must not be `None`.
    pub(super) fn present(&mut self, value: Val) -> Flow<Val> {
        match value {
            Val::Optional(is_there, inner) => self.require(is_there).map(|()| (*inner).clone()),
            _ if value.is_none() => self.fail(),
            _ => Ok(value),
        }
    }
}
