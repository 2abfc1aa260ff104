//! Lists, and what sets and dicts share with them: their contents, and the copy before a change.
//!
//! `list(t)` and `tuple(x)` copy nothing. They share the items, with a capacity of 0, and the first
//! change to a container then moves its items to a place of their own.

use super::value::{Container, ONE, Slice, Val, ZERO};
use super::variables::Place;
use super::{Flow, Lowering, site_within};
use crate::rules::ir::signature::MAX_POINT_TUPLE;
use crate::rules::ir::types::{ContainerKind, ContainerType, MAX_RECORD};
use crate::rules::ir::{Binary, Compare, Op, Operand, Routine, Stmt, Type, WordOp};

/// A change to memory that was allocated earlier.
#[derive(Clone, PartialEq)]
pub enum Write {
    Local {
        place: Place,
        has_addresses: bool,
    },
    /// To some container with an address, and with items of this type.
    Boxed(Type),
    /// To a tuple that is being filled.
    Memory,
}

impl Write {
    /// Whether it may put an address into something that is older than the place `first`.
    pub fn may_keep_addresses(&self, first: Place) -> bool {
        match *self {
            Self::Local { place, has_addresses } => has_addresses && place < first,
            Self::Boxed(_) | Self::Memory => true,
        }
    }

    pub fn may_change(&self, container: &Container) -> bool {
        match (self, container) {
            (Self::Local { place, .. }, Container::Local(_, own)) => place == own,
            (Self::Boxed(item), Container::Boxed(ty, _)) => *item == ty.item,
            _ => false,
        }
    }

    /// Whether it may change a container that is reached from a value of the type `ty`.
    pub fn may_reach(&self, ty: &Type) -> bool {
        ty.any(&|it| matches!((self, it), (Self::Boxed(item), Type::Container(own)) if *item == own.item))
    }
}

fn contents_type(ty: &ContainerType) -> Type {
    Type::Contents(ty.kind.holding(ty.item.clone()).into())
}

impl Lowering<'_> {
    pub(super) fn new_container(
        &mut self,
        kind: ContainerKind,
        items: Val,
        capacity: Operand,
    ) -> Flow<Val> {
        let purpose = ["list", "set", "dict"][kind as usize];
        let site = site_within(self.context.site, purpose);
        if !self.facts.boxed.contains(&site) {
            let place = self.temporary(purpose, Val::Contents(items.into(), capacity));
            return Ok(Val::Container(Container::Local(kind, place)));
        }
        let item = match self.item_type(&items)? {
            Type::Never(_) => Type::Never(site),
            item => item,
        };
        let ty = Type::Container(ContainerType { kind, item, is_read_only: false }.into());
        let Some(Type::Container(ty)) = self.widened(&ty) else {
            return self.refuse("lists that are nested ever more deeply");
        };
        let words = self.words(&Val::Contents(items.into(), capacity), &contents_type(&ty))?;
        Ok(Val::Container(Container::Boxed(ty, self.allocate_words(&words))))
    }

    /// The items of a container, which its next change may overwrite, and its capacity.
    pub(super) fn contents(&mut self, container: &Container) -> Flow<(Val, Operand)> {
        let contents = match container {
            Container::Local(_, place) => self.current(*place)?,
            Container::Boxed(ty, address) => self.load(&contents_type(ty), *address)?,
        };
        let Val::Contents(items, capacity) = contents else {
            unreachable!("a container holds contents")
        };
        Ok(((*items).clone(), capacity))
    }

    /// The items of a collection as a tuple, a frozenset or a string, until its next change.
    pub(super) fn borrow(&mut self, collection: &Val) -> Flow<Val> {
        match collection {
            Val::Container(container) => Ok(self.contents(container)?.0),
            Val::Constant(object) => Ok(self.constant_items(object)),
            _ => Ok(collection.clone()),
        }
    }

    /// The same, for good.
    pub(super) fn freeze(&mut self, collection: &Val) -> Flow<Val> {
        let items = self.borrow(collection)?;
        match collection {
            Val::Container(Container::Local(_, place)) => {
                self.variables.insert(*place, Val::Contents(items.clone().into(), ZERO));
            }
            &Val::Container(Container::Boxed(_, address)) => {
                self.push(Stmt::Store { address, offset: 2, value: ZERO })
            }
            _ => {}
        }
        Ok(items)
    }

    /// `collection` as a container that may be changed.
    pub(super) fn changeable(&self, collection: &Val) -> Flow<Container> {
        match collection {
            Val::Container(Container::Boxed(ty, _)) if ty.is_read_only => {}
            Val::Container(container) => return Ok(container.clone()),
            _ => {}
        }
        self.refuse(format_args!("a change to {} that was made elsewhere", collection.described()))
    }

    pub(super) fn set_contents(
        &mut self,
        container: &Container,
        items: Val,
        capacity: Operand,
    ) -> Flow<()> {
        match container {
            &Container::Local(_, place) => {
                let has_addresses =
                    matches!(&items, Val::Slice(slice) if slice.ty.item().has_addresses());
                self.writes.push(Write::Local { place, has_addresses });
                self.variables.insert(place, Val::Contents(items.into(), capacity));
                Ok(())
            }
            Container::Boxed(ty, address) => {
                let item = self.item_type(&items)?;
                self.item_type_with(container, &ty.item, &item)?;
                self.writes.push(Write::Boxed(ty.item.clone()));
                self.store(&Val::Contents(items.into(), capacity), &contents_type(ty), *address)
            }
        }
    }

    /// The type of the items of `container`, now `item`, once it holds a `new` one too.
    fn item_type_with(&mut self, container: &Container, item: &Type, new: &Type) -> Flow<Type> {
        let joined = self.join_types(item, new)?;
        match container {
            Container::Boxed(..) if joined != *item => self.widen_containers(item, &joined),
            _ => Ok(joined),
        }
    }

    /// The contents in memory, with a type that includes items of the type `new`.
    pub(super) fn contents_for(
        &mut self,
        container: &Container,
        new: &Type,
    ) -> Flow<(Slice, Operand)> {
        let (items, capacity) = self.contents(container)?;
        let item = self.item_type(&items)?;
        let ty = container.kind().holding(self.item_type_with(container, &item, new)?);
        let stays = matches!(&items, Val::Slice(slice) if slice.ty.has_layout_of(&ty));
        Ok((self.slice_of_type(&items, ty)?, if stays { capacity } else { ZERO }))
    }

    /// Moves `items` unless there is a capacity for `more` of them. Gives their address and capacity.
    pub(super) fn reserve(
        &mut self,
        items: &Slice,
        capacity: Operand,
        more: Operand,
        width: usize,
    ) -> Flow<[Operand; 2]> {
        const SPARE: Operand = Operand::Int(14);
        let needed = self.word(WordOp::Add, items.len, more);
        let is_short =
            if capacity == ZERO { ONE } else { self.word(WordOp::Below, capacity, needed) };
        let reserved = self.branch(is_short, |this, is_short| {
            let (mut address, mut capacity) = (items.address, capacity);
            if is_short {
                let doubled = this.item_address(SPARE, needed, 2);
                capacity = if more == ZERO { needed } else { doubled };
                address = this.allocate(capacity, width);
                this.copy_items(address, items.address, items.len, width);
            }
            Ok(Val::record([address, capacity].map(Val::int)))
        })?;
        let words = self.words(&reserved, &Type::Record([Type::Int, Type::Int].into()))?;
        Ok([words[0], words[1]])
    }

    /// The contents of a list as separate values, if there are at most so many.
    fn listed(&mut self, list: &Container, most: usize) -> Flow<Option<Vec<Val>>> {
        let items = self.contents(list)?.0.known_items();
        Ok(items.filter(|items| items.len() <= most).map(|items| items.to_vec()))
    }

    /// `list[index] = value`
    pub(super) fn set_item(&mut self, list: &Container, index: &Val, value: &Val) -> Flow<()> {
        let (items, _) = self.contents(list)?;
        let at = self.locate(&items, index)?;
        if let Some(mut all) = self.listed(list, MAX_POINT_TUPLE)? {
            let candidates = Val::record([items.clone(), Val::record([value.clone()])]);
            if let Operand::Int(at) = at {
                all[at as usize] = value.clone();
                return self.set_contents(list, Val::record(all), ZERO);
            } else if self.is_worth_selecting(all.len(), &candidates) {
                for (number, item) in (0..).zip(&mut all) {
                    let is_it = self.compare(Compare::Eq, at, Operand::Int(number));
                    *item = self.choose(is_it, value, item)?;
                }
                return self.set_contents(list, Val::record(all), ZERO);
            }
        }
        let new = self.stored_type(value)?;
        let (items, capacity) = self.contents_for(list, &new)?;
        let item = items.ty.item();
        let [address, capacity] = self.reserve(&items, capacity, ZERO, item.width())?;
        let to = self.item_address(address, at, item.width());
        self.store(value, &item, to)?;
        self.set_contents(list, Val::Slice(Slice { address, ..items }), capacity)
    }

    pub(super) fn append(&mut self, list: &Container, value: Val) -> Flow<()> {
        let (items, _) = self.contents(list)?;
        let len = self.len(&items)?;
        self.splice(list, [len, len], true, &Val::record([value]))
    }

    /// `list.pop()`, which needs no copy.
    pub(super) fn pop(&mut self, list: &Container) -> Flow<Val> {
        let (items, capacity) = self.contents(list)?;
        let last = self.index(&items, &Val::int(Operand::Int(-1)))?;
        let rest = self.part_of(&items, [None, Some(Operand::Int(-1))], 1)?;
        let stays =
            matches!((&items, &rest), (Val::Slice(a), Val::Slice(b)) if a.address == b.address);
        self.set_contents(list, rest, if stays { capacity } else { ZERO }).map(|()| last)
    }

    /// `list[start:stop] = new`, for a tuple and ascending bounds within the list.
    pub(super) fn splice(
        &mut self,
        list: &Container,
        [start, stop]: [Operand; 2],
        is_at_end: bool,
        new: &Val,
    ) -> Flow<()> {
        let known = new.known_items();
        if let (Operand::Int(start), Operand::Int(stop), Some(new)) = (start, stop, &known)
            && let Some(mut all) = self.listed(list, MAX_RECORD - new.len().min(MAX_RECORD))?
        {
            all.splice(start as usize..stop as usize, new.iter().cloned());
            return self.set_contents(list, Val::record(all), ZERO);
        }
        let (item, count) = (self.item_type(new)?, self.len(new)?);
        let (items, capacity) = self.contents_for(list, &item)?;
        let removed = if start == stop { ZERO } else { self.word(WordOp::Sub, stop, start) };
        self.replace_items(list, (items, capacity), start, [removed, count], is_at_end, new)
    }

    /// Replaces `removed` items from `start` on by the `count` items of the tuple `new`.
    pub(super) fn replace_items(
        &mut self,
        container: &Container,
        (items, capacity): (Slice, Operand),
        start: Operand,
        [removed, count]: [Operand; 2],
        is_at_end: bool,
        new: &Val,
    ) -> Flow<()> {
        let (item, growth) = (items.ty.item(), self.word(WordOp::Sub, count, removed));
        let more = if count == ZERO { ZERO } else { self.integers(Binary::Max, growth, ZERO) };
        let [address, capacity] = self.reserve(&items, capacity, more, item.width())?;
        let gap = self.item_address(address, start, item.width());
        if !is_at_end {
            let [to, from] = [count, removed].map(|it| self.item_address(gap, it, item.width()));
            let end = self.item_address(address, items.len, item.width());
            let words = self.word(WordOp::Sub, end, from);
            self.routine(Routine::Move, &[to, from, words]);
        }
        self.write_items(gap, new, &item)?;
        let len = self.word(WordOp::Add, items.len, growth);
        self.set_contents(container, Val::Slice(Slice { address, len, ..items }), capacity)
    }

    /// Sorts a list stably: by its items, or with `by_first` by the first field of each.
    pub(super) fn sort(
        &mut self,
        list: &Container,
        by_first: bool,
        is_reversed: Operand,
    ) -> Flow<()> {
        let (items, _) = self.contents(list)?;
        let item = self.item_type(&items)?;
        let key = match &item {
            Type::Record(pair) if by_first => pair[0].clone(),
            _ => item.clone(),
        };
        if !key.is_ordered() {
            return self.refuse("the sorting of values that `<` does not order");
        }
        let most = if item == Type::Int {
            MAX_POINT_TUPLE
        } else if item.has_addresses() {
            1
        } else {
            4
        };
        if let (Some(all), Operand::Int(is_reversed)) = (self.listed(list, most)?, is_reversed) {
            let sorted = self.sorting_network(all, by_first, is_reversed != 0)?;
            return self.set_contents(list, Val::record(sorted), ZERO);
        }
        let (items, capacity) = self.contents_for(list, &item)?;
        let [address, capacity] = self.reserve(&items, capacity, ZERO, item.width())?;
        self.routine(
            Routine::Sort { key, width: item.width() },
            &[address, items.len, is_reversed],
        );
        self.set_contents(list, Val::Slice(Slice { address, ..items }), capacity)
    }

    /// An insertion sort, as a fixed series of exchanges.
    fn sorting_network(
        &mut self,
        mut items: Vec<Val>,
        by_first: bool,
        is_reversed: bool,
    ) -> Flow<Vec<Val>> {
        for at in (1..items.len()).flat_map(|last| (1..=last).rev()) {
            self.spend(2)?;
            let (low, high) = if is_reversed { (at, at - 1) } else { (at - 1, at) };
            (items[low], items[high]) = match (&items[low], &items[high]) {
                (&Val::Scalar(Type::Int, a), &Val::Scalar(Type::Int, b)) => {
                    [Binary::Min, Binary::Max]
                        .map(|op| Val::int(self.op(Op::Binary(op, a, b))))
                        .into()
                }
                (a, b) => {
                    let mut key = |it: &Val| {
                        if by_first { self.index(it, &Val::int(ZERO)) } else { Ok(it.clone()) }
                    };
                    let (first, second) = (key(a)?, key(b)?);
                    let is_inverted = self.order(Compare::Lt, second, first)?;
                    (self.choose(is_inverted, b, a)?, self.choose(is_inverted, a, b)?)
                }
            };
        }
        Ok(items)
    }
}
