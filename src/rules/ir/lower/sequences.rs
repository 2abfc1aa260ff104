//! Reading tuples, lists, strings and ranges, and making new ones from them.

use super::value::{ONE, Slice, Val, ZERO};
use super::{Flow, Lowering, Positions};
use crate::rules::interpreter::get_item;
use crate::rules::ir::signature::MAX_POINT_TUPLE;
use crate::rules::ir::types::{ContainerKind, MAX_RECORD};
use crate::rules::ir::{Binary, Compare, Op, Operand, Type, WordOp};
use crate::rules::object::{IntRange, Object};

impl Lowering<'_> {
    /// The type of the items of a tuple, a frozenset or a string.
    pub(super) fn item_type(&mut self, items: &Val) -> Flow<Type> {
        match self.stored_type(items)? {
            Type::Char => Ok(Type::Char),
            Type::Record(fields) => {
                fields.iter().try_fold(Type::NEVER, |all, it| self.join_types(&all, it))
            }
            ty => Ok(ty.item()),
        }
    }

    /// A tuple or a string, in memory.
    pub(super) fn slice_of(&mut self, items: &Val) -> Flow<Slice> {
        let ty = if items.type_name() == "str" {
            Type::Str
        } else {
            Type::Tuple(self.item_type(items)?.into())
        };
        self.slice_of_type(items, ty)
    }

    pub(super) fn len(&mut self, collection: &Val) -> Flow<Operand> {
        Ok(match collection {
            Val::Constant(object) if let Some(len) = object.len() => Operand::Int(len as i64),
            Val::Record(items) => Operand::Int(items.len() as i64),
            Val::Scalar(Type::Char, _) => ONE,
            Val::Slice(set @ Slice { ty: Type::FrozenSet(_), .. }) => self.set_len(set),
            Val::Slice(slice) if slice.ty != Type::Position => slice.len,
            Val::Container(_) => self.borrow(collection).and_then(|items| self.len(&items))?,
            &Val::Range([start, stop, step]) => {
                let is_rising = self.compare(Compare::Gt, step, ZERO);
                let back = self.op(Op::Select(is_rising, Operand::Int(-1), ONE));
                let last = self.integers(Binary::Add, stop, back);
                let distance = self.integers(Binary::Sub, last, start);
                let steps = self.integers(Binary::FloorDiv, distance, step);
                let count = self.integers(Binary::Add, steps, ONE);
                self.integers(Binary::Max, count, ZERO)
            }
            _ => return self.refuse(format_args!("the length of {}", collection.described())),
        })
    }

    /// Where `index` points among `items`. A negative one counts from the end.
    pub(super) fn locate(&mut self, items: &Val, index: &Val) -> Flow<Operand> {
        let (index, len) = (self.integer(index)?, self.len(items)?);
        let is_negative = self.compare(Compare::Lt, index, ZERO);
        // In memory, one unsigned comparison checks both ends.
        let is_in_memory = matches!(items, Val::Slice(_));
        let from_end = self.op(match is_in_memory {
            true => Op::Word(WordOp::Add, index, len),
            false => Op::Binary(Binary::Add, index, len),
        });
        let at = self.op(Op::Select(is_negative, from_end, index));
        let is_inside = match is_in_memory {
            _ if len == ZERO => ZERO,
            true => self.word(WordOp::Below, at, len),
            false => self.is_between(ZERO, at, len),
        };
        self.require(is_inside).map(|()| at)
    }

    pub(super) fn item_at(&mut self, items: &Slice, at: Operand) -> Flow<Val> {
        let item = items.ty.item();
        let address = self.item_address(items.address, at, item.width());
        self.load(&item, address)
    }

    /// Whether to choose among `count` values one by one. `tuples` is a tuple of tuples of them.
    /// That keeps a rule over integers free of memory, for the sake of lines and proofs.
    pub(super) fn is_worth_selecting(&mut self, count: usize, tuples: &Val) -> bool {
        let most =
            if self.input.positions == Positions::Integers { 2 * MAX_POINT_TUPLE } else { 4 };
        let tuples = tuples.known_items().unwrap_or_default();
        let items =
            tuples.iter().flat_map(|tuple| tuple.known_items().unwrap_or_default().to_vec());
        let types = items.map(|item| self.type_of(&item)).collect::<Option<Vec<_>>>();
        types
            .and_then(Type::join_all)
            .is_some_and(|ty| !ty.has_addresses() && count * ty.width() <= most)
    }

    /// `owner[index]`
    pub(super) fn index(&mut self, owner: &Val, index: &Val) -> Flow<Val> {
        let owner = self.present(owner.clone())?;
        if let (Val::Constant(owner), Some(index)) = (&owner, index.constant()) {
            return get_item(owner, &index).map_or_else(|_| self.fail(), |item| Ok(item.into()));
        }
        match owner.type_name() {
            "tuple" | "list" | "str" | "range" => {}
            "dict" => return self.library("get_entry", [owner, index.clone()]),
            _ => return self.refuse(format_args!("an index into {}", owner.described())),
        }
        let items = self.borrow(&owner)?;
        let at = self.locate(&items, index)?;
        match (&items, items.known_items(), at) {
            (&Val::Range([start, _, step]), ..) => {
                let offset = self.integers(Binary::Mul, at, step);
                Ok(Val::int(self.integers(Binary::Add, start, offset)))
            }
            (_, Some(all), Operand::Int(at)) => Ok(all[at as usize].clone()),
            (_, Some(all), _)
                if self.is_worth_selecting(all.len(), &Val::record([items.clone()])) =>
            {
                (1..).zip(&all[1..]).try_fold(all[0].clone(), |chosen, (number, item)| {
                    let is_it = self.compare(Compare::Eq, at, Operand::Int(number));
                    self.choose(is_it, item, &chosen)
                })
            }
            _ => self.slice_of(&items).and_then(|items| self.item_at(&items, at)),
        }
    }

    /// The start and stop of a slice of `len` items. With a step of 1, the stop is not below the start.
    pub(super) fn slice_bounds(
        &mut self,
        bounds: [Option<Operand>; 2],
        step: i64,
        len: Operand,
    ) -> [Operand; 2] {
        let last = self.word(WordOp::Sub, len, ONE);
        let (low, high) = if step > 0 { (ZERO, len) } else { (Operand::Int(-1), last) };
        let mut clamp = |index: Operand| {
            let is_negative = self.compare(Compare::Lt, index, ZERO);
            let from_end = self.word(WordOp::Add, index, len);
            let (from_end, from_start) = (
                self.integers(Binary::Max, from_end, low),
                self.integers(Binary::Min, index, high),
            );
            if index == ZERO && step > 0 {
                ZERO
            } else {
                self.op(Op::Select(is_negative, from_end, from_start))
            }
        };
        let (first, end) = if step > 0 { (low, high) } else { (high, low) };
        let (start, stop) =
            (bounds[0].map_or(first, &mut clamp), bounds[1].map_or(end, &mut clamp));
        let may_cross = step == 1 && start != ZERO && bounds[1].is_some();
        [start, if may_cross { self.integers(Binary::Max, start, stop) } else { stop }]
    }

    /// A slice of a tuple or a string. With a step of 1 it shares the items.
    pub(super) fn part_of(
        &mut self,
        items: &Val,
        bounds: [Option<Operand>; 2],
        step: i64,
    ) -> Flow<Val> {
        let len = self.len(items)?;
        let [start, stop] = self.slice_bounds(bounds, step, len);
        if let (Some(all), Operand::Int(start), Operand::Int(stop)) =
            (items.known_items(), start, stop)
        {
            let picked = IntRange { start, stop, step };
            let picked =
                Val::record((0..picked.len()).map(|at| all[picked.get(at) as usize].clone()));
            return if items.type_name() == "str" { self.text_of(&picked) } else { Ok(picked) };
        }
        let whole = self.slice_of(items)?;
        let item = whole.ty.item();
        let (address, len) = if step == 1 {
            (
                self.item_address(whole.address, start, item.width()),
                self.word(WordOp::Sub, stop, start),
            )
        } else {
            let count = self.len(&Val::Range([start, stop, Operand::Int(step)]))?;
            let picked = self.generate(count, &item, &mut |this, number| {
                let offset = this.word(WordOp::Mul, number, Operand::Int(step));
                let at = this.word(WordOp::Add, start, offset);
                this.item_at(&whole, at)
            })?;
            (picked.address, count)
        };
        Ok(Val::Slice(Slice { ty: whole.ty, address, len }))
    }

    /// `owner[start:stop:step]`
    pub(super) fn sliced(
        &mut self,
        owner: Val,
        bounds: [Option<Operand>; 2],
        step: i64,
    ) -> Flow<Val> {
        match owner.type_name() {
            "tuple" | "str" => self.part_of(&owner, bounds, step),
            "list" => {
                let items = self.borrow(&owner)?;
                let part = self.part_of(&items, bounds, step)?;
                self.new_list_from(&[part])
            }
            _ => self.refuse(format_args!("a slice of {}", owner.described())),
        }
    }

    /// The string of the characters in a tuple.
    pub(super) fn text_of(&mut self, letters: &Val) -> Flow<Val> {
        let code = |letter: &Val| letter.constant()?.text().ok().map(String::from);
        if let Some(text) =
            letters.known_items().and_then(|all| all.iter().map(code).collect::<Option<String>>())
        {
            return Ok(Object::from(text).into());
        }
        let letters = self.slice_of_type(letters, Type::Tuple(Type::Char.into()))?;
        Ok(Val::Slice(Slice { ty: Type::Str, ..letters }))
    }

    /// Stores the items of a tuple or a string from `address` on, as values of the type `item`.
    pub(super) fn write_items(&mut self, address: Operand, items: &Val, item: &Type) -> Flow<()> {
        const FEW: usize = 8;
        if let Some(all) =
            items.known_items().filter(|all| all.len() <= FEW || items.constant().is_none())
        {
            let words = self.all_words(all.iter().map(|value| (value, item)))?;
            self.store_words(address, &words);
        } else {
            let ty = if items.type_name() == "str" {
                Type::Str
            } else {
                Type::Tuple(item.clone().into())
            };
            let from = self.slice_of_type(items, ty)?;
            self.copy_items(address, from.address, from.len, item.width());
        }
        Ok(())
    }

    /// The tuples, or else the strings, end to end. What is in memory is a new copy.
    pub(super) fn concatenate(&mut self, pieces: &[Val]) -> Flow<Val> {
        let is_text = pieces.iter().any(|piece| piece.type_name() == "str");
        if let Some(all) = pieces.iter().map(Val::known_items).collect::<Option<Vec<_>>>()
            && all.iter().map(|items| items.len()).sum::<usize>() <= MAX_RECORD
        {
            let joined = Val::record(all.concat());
            self.spend(joined.size(self.nodes_left) / 8)?;
            return if is_text { self.text_of(&joined) } else { Ok(joined) };
        }
        let (mut item, mut starts, mut len) = (Type::NEVER, Vec::new(), ZERO);
        for piece in pieces {
            let (own, count) = (self.item_type(piece)?, self.len(piece)?);
            item = self.join_types(&item, &own)?;
            starts.push(len);
            len = self.word(WordOp::Add, len, count);
        }
        let address = self.allocate(len, item.width());
        for (piece, start) in pieces.iter().zip(starts) {
            let to = self.item_address(address, start, item.width());
            self.write_items(to, piece, &item)?;
        }
        let ty = if is_text { Type::Str } else { Type::Tuple(item.into()) };
        Ok(Val::Slice(Slice { ty, address, len }))
    }

    /// A list of the items of some tuples, which may be borrowed.
    pub(super) fn new_list_from(&mut self, pieces: &[Val]) -> Flow<Val> {
        let items = self.concatenate(pieces)?;
        let capacity = if let Val::Slice(slice) = &items { slice.len } else { ZERO };
        self.new_container(ContainerKind::List, items, capacity)
    }

    /// `sequence * times`
    pub(super) fn repeated(&mut self, sequence: &Val, times: Operand) -> Flow<Val> {
        /// More than memory holds.
        const TOO_MANY: Operand = Operand::Int(1 << 24);
        let (items, times) = (self.borrow(sequence)?, self.integers(Binary::Max, times, ZERO));
        let len = self.len(&items)?;
        let total = self.integers(Binary::Mul, len, times);
        let repeated = match (items.known_items(), times, total) {
            (Some(all), Operand::Int(times), Operand::Int(total))
                if total.max(times) <= MAX_POINT_TUPLE as i64 =>
            {
                Val::record(vec![all; times as usize].concat())
            }
            (known, ..) => {
                let is_few = self.compare(Compare::Lt, total, TOO_MANY);
                self.require(is_few)?;
                let whole = self.slice_of(&items)?;
                Val::Slice(self.generate(total, &whole.ty.item(), &mut |this, at| {
                    match known.as_deref() {
                        Some([only]) => Ok(only.clone()),
                        _ => {
                            let at = this.integers(Binary::Mod, at, len);
                            this.item_at(&whole, at)
                        }
                    }
                })?)
            }
        };
        match sequence.type_name() {
            "str" => self.text_of(&repeated),
            "list" => {
                let capacity = if let Val::Slice(_) = repeated { total } else { ZERO };
                self.new_container(ContainerKind::List, repeated, capacity)
            }
            _ => Ok(repeated),
        }
    }
}
