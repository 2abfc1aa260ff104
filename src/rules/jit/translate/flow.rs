//! Builds SSA for branches, joins and loops, carrying the abstract values along each edge.

use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{Block, BlockArg, InstBuilder};

use super::value::{Class, Int, Val};
use super::{Translated, Translator};

/// An edge whose target is not generated yet: an empty block, and the variables on entering it.
pub struct Edge {
    block: Block,
    variables: Vec<Val>,
}

pub type Edges = Vec<Edge>;

/// The address of a loop's node, and the number of variables where it is inlined.
pub type LoopId = (usize, usize);

/// How a loop-carried variable arrives on the back edge. Each case is more general than the last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Carry {
    /// With the same types.
    SameType,
    /// With bools in place of ints, or the reverse.
    IntOrBool,
    Untracked,
}

pub struct LoopHead {
    id: LoopId,
    block: Block,
    variables: Vec<Val>,
}

impl Translator<'_, '_> {
    fn edge(&mut self) -> Edge {
        Edge { block: self.emit.builder.create_block(), variables: self.variables.clone() }
    }

    /// Ends the current block, if it is reachable, and returns its outgoing edge.
    pub(super) fn leave(&mut self) -> Edges {
        if !std::mem::take(&mut self.is_reachable) {
            return Edges::new();
        }
        let edge = self.edge();
        self.emit.ins().jump(edge.block, &[]);
        vec![edge]
    }

    /// Leaves with `result` as one more variable, for [`Self::join_with_result`].
    pub(super) fn leave_with(&mut self, count: usize, result: Val) -> Edges {
        let mut edges = self.leave();
        for edge in &mut edges {
            edge.variables.truncate(count);
            edge.variables.push(result.clone());
        }
        edges
    }

    /// Branches on `condition`. Returns the edges for nonzero, and those for zero.
    pub(super) fn fork(&mut self, condition: Int) -> (Edges, Edges) {
        match condition.value {
            Some(value) if condition.low <= 0 && 0 <= condition.high => {
                let (yes, no) = (self.edge(), self.edge());
                self.emit.ins().brif(value, yes.block, &[], no.block, &[]);
                self.is_reachable = false;
                (vec![yes], vec![no])
            }
            _ if condition.low == 0 => (Edges::new(), self.leave()),
            _ => (self.leave(), Edges::new()),
        }
    }

    /// Merges `edges` and the current block, keeping the first `count` variables. Returns whether
    /// the result is reachable.
    pub(super) fn join(&mut self, count: usize, mut edges: Edges) -> bool {
        if !edges.is_empty() {
            edges.extend(self.leave());
            let block = self.emit.builder.create_block();
            let mut passed = vec![Vec::new(); edges.len()];
            let column =
                |place: usize| edges.iter().map(|edge| edge.variables[place].clone()).collect();
            self.variables =
                (0..count).map(|place| self.merge(column(place), block, &mut passed)).collect();
            for (edge, passed) in edges.iter().zip(passed) {
                self.emit.builder.switch_to_block(edge.block);
                self.jump(block, &passed);
            }
            self.emit.builder.switch_to_block(block);
            self.is_reachable = true;
        }
        self.variables.resize(count, Val::Unusable);
        self.is_reachable
    }

    /// Merges the branches of an expression, and returns its value.
    pub(super) fn join_with_result(&mut self, count: usize, edges: Edges) -> Val {
        let is_reached = self.join(count + 1, edges);
        let result = self.variables.pop().filter(|_| is_reached);
        self.ensure_block();
        result.unwrap_or(Int::constant(0).into())
    }

    /// The rest of an expression needs a block, even one that nothing reaches.
    pub(super) fn ensure_block(&mut self) {
        if !std::mem::replace(&mut self.is_reachable, true) {
            let nowhere = self.emit.builder.create_block();
            self.emit.builder.switch_to_block(nowhere);
        }
    }

    fn jump(&mut self, block: Block, passed: &[Val]) {
        let argument = |val: &Val| match val {
            Val::Int(int) => BlockArg::from(self.emit.value(*int)),
            Val::Float(value) => BlockArg::from(*value),
            _ => unreachable!("only numbers are passed to a block"),
        };
        let arguments: Vec<_> = passed.iter().map(argument).collect();
        self.emit.ins().jump(block, &arguments);
    }

    /// The phi of a variable: its value in `block`, given its value on each incoming edge.
    fn merge(&mut self, inputs: Vec<Val>, block: Block, passed: &mut [Vec<Val>]) -> Val {
        if inputs.iter().all(|input| input.is_same(&inputs[0])) {
            return inputs[0].clone();
        }
        if let Some(all) = inputs.iter().map(Val::sequence).collect::<Option<Vec<_>>>() {
            let (kind, len) = (all[0].0, all[0].1.len());
            if all.iter().any(|(its_kind, items)| (*its_kind, items.len()) != (kind, len)) {
                return Val::Unusable;
            }
            let column = |at: usize| all.iter().map(|(_, items)| items[at].clone()).collect();
            return Val::Items(
                kind,
                (0..len).map(|at| self.merge(column(at), block, passed)).collect(),
            );
        }
        let merged = if let Ok(all) = inputs.iter().map(Val::int).collect::<Translated<Vec<_>>>() {
            let hull = |(low, high, class): (i64, i64, Class), input: &Int| {
                (low.min(input.low), high.max(input.high), class.or(input.class))
            };
            let (low, high, class) = all.iter().fold((i64::MAX, i64::MIN, all[0].class), hull);
            Int::between(self.emit.builder.append_block_param(block, I64), low, high)
                .of_class(class)
                .into()
        } else if inputs.iter().all(|input| matches!(input, Val::Float(_))) {
            Val::Float(self.emit.builder.append_block_param(block, F64))
        } else {
            return Val::Unusable;
        };
        passed.iter_mut().zip(inputs).for_each(|(passed, input)| passed.push(input));
        merged
    }

    /// Begins the loop at `node`. Variables that it is not yet known to change are taken to be fixed.
    pub(super) fn begin_loop<T>(&mut self, node: &T) -> LoopHead {
        let id = (std::ptr::from_ref(node).addr(), self.variables.len());
        self.emit.note_loop();
        let (block, mut passed) = (self.emit.builder.create_block(), Vec::new());
        for place in 0..self.variables.len() {
            if let Some(&carry) = self.facts.carried.get(&(id, place)) {
                self.variables[place] =
                    self.widen(self.variables[place].clone(), carry, block, &mut passed);
            }
        }
        self.jump(block, &passed);
        self.emit.builder.switch_to_block(block);
        LoopHead { id, block, variables: self.variables.clone() }
    }

    /// Any value of the type of `first`, as parameters of `block`.
    fn widen(&mut self, first: Val, carry: Carry, block: Block, passed: &mut Vec<Val>) -> Val {
        let widened = match (&first, first.sequence()) {
            _ if carry == Carry::Untracked => return Val::Unusable,
            (Val::Int(int), _) => {
                let any = Int::any(self.emit.builder.append_block_param(block, I64));
                any.of_class(if carry == Carry::IntOrBool { Class::Either } else { int.class })
                    .into()
            }
            (Val::Float(_), _) => Val::Float(self.emit.builder.append_block_param(block, F64)),
            (_, Some((kind, items))) => {
                let items = items.iter().map(|item| self.widen(item.clone(), carry, block, passed));
                return Val::Items(kind, items.collect());
            }
            _ => return Val::Unusable,
        };
        passed.push(first);
        widened
    }

    /// Emits the back edge to `head`, if the current block is reachable.
    pub(super) fn repeat(&mut self, head: &LoopHead) {
        if !std::mem::take(&mut self.is_reachable) {
            return;
        }
        let mut passed = Vec::new();
        for (place, (before, now)) in head.variables.iter().zip(&self.variables).enumerate() {
            let assumed = self.facts.carried.get(&(head.id, place)).copied();
            let needed = match assumed {
                None if matches!(before, Val::Unusable) || before.is_same(now) => None,
                None => Some(Carry::SameType),
                Some(_) => Some(back_edge_arguments(before, now, &mut passed)),
            };
            if let Some(needed) = needed.filter(|_| needed > assumed) {
                self.facts.carried.insert((head.id, place), needed);
                self.is_stale = true;
            }
        }
        self.jump(head.block, &passed);
    }
}

/// Adds the values in `now` for the block parameters in `widened`. Returns the [`Carry`] needed.
fn back_edge_arguments(widened: &Val, now: &Val, passed: &mut Vec<Val>) -> Carry {
    let carry = match (widened, now) {
        (Val::Unusable, _) => return Carry::SameType,
        (Val::Int(a), Val::Int(b)) if a.class.or(b.class) == a.class => Carry::SameType,
        (Val::Int(_), Val::Int(_)) => Carry::IntOrBool,
        (Val::Float(_), Val::Float(_)) => Carry::SameType,
        (Val::Items(kind, widened), _) => {
            let Some((_, items)) =
                now.sequence().filter(|it| (it.0, it.1.len()) == (*kind, widened.len()))
            else {
                return Carry::Untracked;
            };
            let each = widened
                .iter()
                .zip(&*items)
                .map(|(widened, now)| back_edge_arguments(widened, now, passed));
            return each.fold(Carry::SameType, Carry::max);
        }
        _ => return Carry::Untracked,
    };
    passed.push(now.clone());
    carry
}
