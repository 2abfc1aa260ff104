//! Sets: bit sets for small numbers and cells, and sorted arrays for all other items.

use super::value::{Container, ONE, Slice, Val, ZERO};
use super::{Flow, Lowering};
use crate::rules::ir::feedback::Universe;
use crate::rules::ir::types::{ContainerKind, entries};
use crate::rules::ir::{Binary, Compare, Op, Operand, Routine, Type, WordOp};
use crate::rules::object::{Items, Object, SortedSet, order};
use crate::rules::syntax::tree::BinaryOp;

pub fn empty_set() -> Val {
    Val::Constant(SortedSet::of_sorted(Items::default(), true))
}

const BITS_PER_WORD_LOG: Operand = Operand::Int(6);

impl Lowering<'_> {
    fn universe(&self, set: &Slice) -> Option<Universe> {
        self.facts.universes.of(&set.ty.item()).cloned()
    }

    pub(super) fn is_bit_set(&self, set: &Slice) -> bool {
        matches!(set.ty, Type::FrozenSet(_)) && self.universe(set).is_some()
    }

    fn hashable_type(&mut self, item: &Val) -> Flow<Type> {
        let ty = self.type_of(item).filter(Type::is_hashable);
        ty.map_or_else(
            || self.refuse(format_args!("{} in a set or as a key", item.described())),
            Ok,
        )
    }

    pub(super) fn check_hashable(&mut self, item: &Val) -> Flow<()> {
        self.hashable_type(item).map(drop)
    }

    pub(super) fn set_len(&mut self, set: &Slice) -> Operand {
        let Some(universe) = self.universe(set) else { return set.len };
        self.load_words(set.address, universe.words()).into_iter().fold(ZERO, |total, word| {
            let ones = self.word(WordOp::CountOnes, word, ZERO);
            self.word(WordOp::Add, total, ones)
        })
    }

    /// The number of the bit for a point, and whether the point is within the universe.
    fn bit_of(&mut self, universe: &Universe, point: &[Operand]) -> (Operand, Operand) {
        universe.0.iter().zip(point).fold((ZERO, ONE), |(index, is_inside), (axis, &x)| {
            let steps = self.word(WordOp::Sub, x, Operand::Int(axis.low));
            let is_on_axis = self.word(WordOp::Below, steps, Operand::Int(axis.size));
            (
                self.item_address(steps, index, axis.size as usize),
                self.op(Op::Both(is_inside, is_on_axis)),
            )
        })
    }

    /// The address of the word that holds bit number `index` of so many words.
    fn word_of_bit(&mut self, bits: Operand, words: usize, index: Operand) -> Operand {
        let offset =
            if words == 1 { ZERO } else { self.word(WordOp::Shr, index, BITS_PER_WORD_LOG) };
        self.word(WordOp::Add, bits, offset)
    }

    /// Whether bit number `index` is set, where `is_inside` says that there is such a bit.
    fn has_bit(
        &mut self,
        bits: Operand,
        words: usize,
        index: Operand,
        is_inside: Operand,
    ) -> Operand {
        let index = self.op(Op::Select(is_inside, index, ZERO));
        let address = self.word_of_bit(bits, words, index);
        let word = self.op(Op::Load { address, offset: 0 });
        let shifted = self.word(WordOp::Shr, word, index);
        self.integers(Binary::And, shifted, is_inside)
    }

    /// Looks for `item` in a sorted collection whose items start with a `key`. Gives whether it is
    /// there, and its index. There is no answer if it is not of that type.
    pub(super) fn search(
        &mut self,
        sorted: &Slice,
        key: &Type,
        item: &Val,
    ) -> Flow<Option<[Operand; 2]>> {
        let own = self.hashable_type(item)?;
        let Some(key) = key
            .join(&own)
            .filter(|joined| key.has_layout_of(joined) && key.width() == joined.width())
        else {
            return Ok(None);
        };
        let words = self.words(item, &key)?;
        let (address, width) = (self.place_words(&words), sorted.ty.item().width());
        let result =
            self.routine(Routine::Search { key, width }, &[sorted.address, sorted.len, address]);
        Ok(Some([self.integers(Binary::And, result, ONE), self.word(WordOp::Shr, result, ONE)]))
    }

    /// `item in set`, for a frozenset in memory.
    pub(super) fn is_member(&mut self, set: &Slice, item: &Val) -> Flow<Operand> {
        let (member, own) = (set.ty.item(), self.hashable_type(item)?);
        match self.universe(set) {
            _ if matches!(member, Type::Never(_)) => return Ok(ZERO),
            Some(universe)
                if member.join(&own).is_some_and(|joined| member.has_layout_of(&joined)) =>
            {
                let point = self.words(item, &own)?;
                let (index, is_inside) = self.bit_of(&universe, &point);
                return Ok(self.has_bit(set.address, universe.words(), index, is_inside));
            }
            None if let Some([is_there, _]) = self.search(set, &member, item)? => {
                return Ok(is_there);
            }
            _ => {}
        }
        self.library_test("contains", [Val::Slice(set.clone()), item.clone()])
    }

    /// `item in constant`, for a long collection of immutable items, if there is a quick way.
    pub(super) fn is_constant_member(
        &mut self,
        constant: &Object,
        item: &Val,
    ) -> Flow<Option<Operand>> {
        const MAX_BITS: i64 = 1 << 24;
        let sorted = self.derived(constant, "sorted", |constant| {
            let mut items = Items::from(&entries(constant)[..]);
            SortedSet::normalise(&mut items).map_or(Object::None, |()| Object::tuple(items))
        });
        let Object::Tuple(items) = &sorted else { return Ok(None) };
        if let (Some(x), Some(&Object::Int(low)), Some(&Object::Int(high))) =
            (item.as_integer(), items.first(), items.last())
            && let Some(size) = high.checked_sub(low).filter(|&size| size < MAX_BITS)
            && items.iter().all(|it| matches!(it, Object::Int(_)))
        {
            let bits = self.derived(constant, "bits", |_| {
                let mut words = vec![0; size as usize / 64 + 1];
                for index in
                    items.iter().filter_map(Object::as_integer).map(|it| (it as i64 - low) as usize)
                {
                    words[index / 64] |= 1 << (index % 64);
                }
                Object::tuple(words.into_iter().map(Object::Int).collect::<Items>())
            });
            let bits = self.constant_words(&bits, &Type::Tuple(Type::Int.into()))?[0];
            let index = self.word(WordOp::Sub, x, Operand::Int(low));
            let is_inside = self.word(WordOp::Below, index, Operand::Int(size + 1));
            return Ok(Some(self.has_bit(bits, size as usize / 64 + 1, index, is_inside)));
        }
        let (Some(Type::Tuple(member)), Some(own)) =
            (self.constant_type(&sorted), self.type_of(item))
        else {
            return Ok(None);
        };
        let Some(key) = member.join(&own).filter(Type::is_hashable) else { return Ok(None) };
        let sorted = self.slice_of_type(&Val::Constant(sorted), Type::Tuple(key.clone().into()))?;
        Ok(self.search(&sorted, &key, item)?.map(|[is_there, _]| is_there))
    }

    /// The value of `key` in a long constant dict, as a tuple of one or `None`, if there is a quick way.
    pub(super) fn constant_entry(&mut self, dict: &Object, key: &Val) -> Flow<Option<Val>> {
        let sorted = self.derived(dict, "sorted", |dict| {
            let mut pairs = entries(dict);
            let key = |pair: &Object| pair.with_items(|pair| pair[0].copy()).unwrap_or_default();
            pairs.sort_by(|a, b| order::total(&key(a), &key(b)));
            Object::tuple(&pairs[..])
        });
        let Some(Type::Tuple(pair)) = self.constant_type(&sorted) else { return Ok(None) };
        let Type::Record(fields) = &*pair else { return Ok(None) };
        let sorted = self.slice_of(&Val::Constant(sorted))?;
        let Some([is_there, at]) = self.search(&sorted, &fields[0], key)? else { return Ok(None) };
        let found = self.branch(is_there, |this, is_there| match is_there {
            true => {
                this.item_at(&sorted, at).and_then(|pair| this.part_of(&pair, [Some(ONE), None], 1))
            }
            false => Ok(Val::NONE),
        });
        found.map(Some)
    }

    /// `set.add(item)`
    pub(super) fn add(&mut self, set: &Container, item: &Val) -> Flow<()> {
        /// Each insertion into a sorted array moves half of it.
        const MAX_SORTED: Operand = Operand::Int(1 << 12);
        let own = self.hashable_type(item)?;
        let (items, capacity) = self.contents_for(set, &own)?;
        let member = items.ty.item();
        if let Some(universe) = self.universe(&items) {
            let point = self.words(item, &member)?;
            let (index, is_inside) = self.bit_of(&universe, &point);
            let is_outside = self.not(is_inside);
            self.when(is_outside, |this| {
                this.routine(Routine::Outgrown(point.len()), &point);
                this.fail()
            })?;
            return self.change_bit(set, (items, capacity), index, Binary::Or);
        }
        self.set_contents(set, Val::Slice(items.clone()), capacity)?;
        let [is_there, at] =
            self.search(&items, &member, item)?.expect("its type was widened for the item");
        let is_new = self.not(is_there);
        self.when(is_new, |this| {
            let has_room = this.compare(Compare::Lt, items.len, MAX_SORTED);
            this.require(has_room)?;
            this.replace_items(
                set,
                (items.clone(), capacity),
                at,
                [ZERO, ONE],
                false,
                &Val::record([item.clone()]),
            )
        })
    }

    /// `set.discard(item)`
    pub(super) fn discard(&mut self, set: &Container, item: &Val) -> Flow<()> {
        let own = self.hashable_type(item)?;
        let (items, capacity) = self.contents_for(set, &own)?;
        self.set_contents(set, Val::Slice(items.clone()), capacity)?;
        let member = items.ty.item();
        if let Some(universe) = self.universe(&items) {
            let point = self.words(item, &member)?;
            let (index, is_inside) = self.bit_of(&universe, &point);
            let is_there = self.has_bit(items.address, universe.words(), index, is_inside);
            return self.when(is_there, |this| {
                this.change_bit(set, (items.clone(), capacity), index, Binary::Xor)
            });
        }
        let [is_there, at] =
            self.search(&items, &member, item)?.expect("its type was widened for the item");
        self.when(is_there, |this| {
            this.replace_items(
                set,
                (items.clone(), capacity),
                at,
                [ONE, ZERO],
                false,
                &Val::record([]),
            )
        })
    }

    /// The capacity of a bit set that is not shared is its number of words.
    fn change_bit(
        &mut self,
        set: &Container,
        (items, capacity): (Slice, Operand),
        index: Operand,
        op: Binary,
    ) -> Flow<()> {
        let words = self.universe(&items).map_or(0, |universe| universe.words());
        let len = Operand::Int(words as i64);
        let [bits, _] = self.reserve(&Slice { len, ..items.clone() }, capacity, ZERO, 1)?;
        let address = self.word_of_bit(bits, words, index);
        let (word, bit) =
            (self.op(Op::Load { address, offset: 0 }), self.word(WordOp::Shl, ONE, index));
        let changed = self.integers(op, word, bit);
        self.store_words(address, &[changed]);
        self.set_contents(set, Val::Slice(Slice { address: bits, ..items }), len)
    }

    /// The same frozenset, with items of the wider type `item`.
    pub(super) fn rebuild_set(&mut self, set: &Slice, item: &Type) -> Flow<Val> {
        let empty =
            Val::Slice(self.slice_of_type(&empty_set(), Type::FrozenSet(item.clone().into()))?);
        if matches!(set.ty.item(), Type::Never(_)) {
            return Ok(empty);
        }
        let place = self.temporary("wider set", Val::Contents(empty.into(), ZERO));
        let rebuilt = Container::Local(ContainerKind::Set, place);
        self.each_value(&Val::Slice(set.clone()), &mut |this, member| this.add(&rebuilt, &member))?;
        self.borrow(&Val::Container(rebuilt))
    }

    /// Two sets as frozensets of one type, until the next change to either.
    pub(super) fn alike_sets(&mut self, a: &Val, b: &Val) -> Flow<[Slice; 2]> {
        let (a, b) = (self.borrow(a)?, self.borrow(b)?);
        let (first, second) = (self.item_type(&a)?, self.item_type(&b)?);
        let ty = Type::FrozenSet(self.join_types(&first, &second)?.into());
        Ok([self.slice_of_type(&a, ty.clone())?, self.slice_of_type(&b, ty)?])
    }

    /// The words of `a op b`, if those are bit sets.
    fn combined_bits(&mut self, op: BinaryOp, [a, b]: &[Slice; 2]) -> Option<Vec<Operand>> {
        let words = self.universe(a)?.words();
        let pairs =
            self.load_words(a.address, words).into_iter().zip(self.load_words(b.address, words));
        let combine = |(x, y)| match op {
            BinaryOp::Or => self.integers(Binary::Or, x, y),
            BinaryOp::And => self.integers(Binary::And, x, y),
            BinaryOp::Xor => self.integers(Binary::Xor, x, y),
            _ => {
                let others = self.integers(Binary::Xor, y, Operand::Int(-1));
                self.integers(Binary::And, x, others)
            }
        };
        Some(pairs.map(combine).collect())
    }

    /// `a op b` as a new frozenset, and its capacity.
    pub(super) fn combine_sets(&mut self, op: BinaryOp, a: &Val, b: &Val) -> Flow<(Val, Operand)> {
        if !matches!(op, BinaryOp::Or | BinaryOp::And | BinaryOp::Sub | BinaryOp::Xor) {
            return self.fail();
        }
        let both = self.alike_sets(a, b)?;
        let [a, b] = &both;
        let (address, len, capacity) = match self.combined_bits(op, &both) {
            Some(bits) => (self.allocate_words(&bits), ZERO, Operand::Int(bits.len() as i64)),
            None => {
                let (address, item) = (self.op(Op::Mark), a.ty.item());
                let len = self
                    .routine(Routine::Merge { item, op }, &[a.address, a.len, b.address, b.len]);
                (address, len, len)
            }
        };
        Ok((Val::Slice(Slice { ty: a.ty.clone(), address, len }), capacity))
    }

    /// Whether `a op b` is empty.
    pub(super) fn combine_to_nothing(&mut self, op: BinaryOp, a: &Val, b: &Val) -> Flow<Operand> {
        let both = self.alike_sets(a, b)?;
        let any = match self.combined_bits(op, &both) {
            Some(bits) => {
                bits.into_iter().fold(ZERO, |all, word| self.integers(Binary::Or, all, word))
            }
            None => {
                let [a, b] = both.map(Val::Slice);
                self.combine_sets(op, &a, &b).and_then(|(combined, _)| self.len(&combined))?
            }
        };
        Ok(self.not(any))
    }

    /// Loops over the members of a bit set.
    pub(super) fn each_bit(
        &mut self,
        set: &Slice,
        visit: &mut dyn FnMut(&mut Self, Val) -> Flow<()>,
    ) -> Flow<()> {
        let universe = self.universe(set).expect("it is a bit set");
        let mut each_in_word = |this: &mut Self, number: Operand| {
            let address = this.word(WordOp::Add, set.address, number);
            let (word, first) =
                (this.op(Op::Load { address, offset: 0 }), this.words_in(number, 64));
            let rest = this.temporary("bits", Val::int(word));
            this.block(|this, done| {
                this.repeat(None, &mut |this, _| {
                    let word = this.current(rest).and_then(|word| this.integer(&word))?;
                    let is_done = this.not(word);
                    this.when(is_done, |this| this.exit(done, Val::NONE))?;
                    let (bit, less) = (
                        this.word(WordOp::TrailingZeros, word, ZERO),
                        this.word(WordOp::Sub, word, ONE),
                    );
                    let (index, others) = (
                        this.word(WordOp::Add, first, bit),
                        this.integers(Binary::And, word, less),
                    );
                    this.variables.insert(rest, Val::int(others));
                    let member = this.member_at(&universe, index);
                    visit(this, member)
                })?;
                Ok(Val::NONE)
            })?;
            this.take(rest).map(drop)
        };
        match universe.words() {
            1 => each_in_word(self, ZERO),
            words => self.repeat(Some((ZERO, Operand::Int(words as i64), 1)), &mut each_in_word),
        }
    }

    fn member_at(&mut self, universe: &Universe, mut index: Operand) -> Val {
        let mut point = Vec::new();
        for (number, axis) in universe.0.iter().enumerate().rev() {
            let steps = if number == 0 {
                index
            } else {
                self.integers(Binary::And, index, Operand::Int(axis.size - 1))
            };
            point.insert(0, Val::int(self.word(WordOp::Add, steps, Operand::Int(axis.low))));
            index = self.word(WordOp::Shr, index, Operand::Int(axis.size.trailing_zeros().into()));
        }
        if point.len() == 1 { point.remove(0) } else { Val::record(point) }
    }
}
