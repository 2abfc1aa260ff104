//! The statements and operations of a [`Program`].
//!
//! Every variable holds one word: an integer, a bool as 0 or 1, the bits of a float, or an address.
//! An address is an index into the words of [`Memory`](super::Memory).
//!
//! An operation *fails* where Python would raise an error. Integers are unbounded here, so code that
//! runs in 64 bits also fails where they do not fit. The interpreter then walks that position.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::feedback::Universes;
use super::runtime::Snapshot;
use super::{Routine, Signature};
use crate::base::Play;
use crate::rules::source::{Source, Span};

/// The moves of a game, and of all the games of its file that play can reach.
#[derive(Default)]
pub(crate) struct Program {
    /// The kinds of position that are met. Play starts from the first.
    pub targets: Vec<Target>,
    /// The recursive helpers. All others are inlined.
    pub helpers: Vec<Function>,
    pub routines: Vec<Routine>,
    /// Constants, which are the first words of memory.
    pub data: Vec<i64>,
    /// Why some helpers are left to the interpreter.
    pub interpreted: Vec<String>,
    pub universes: Universes,
    /// The lists, sets and dicts among the globals whose contents it has as constants.
    pub(super) snapshots: Vec<Snapshot>,
    /// Where the variables were computed. See [`Function::origins`].
    pub(super) places: Vec<(Arc<Source>, Span)>,
}

impl Program {
    /// `file.py:LINE` and the text of the expression that gave `var` its value.
    pub fn origin(&self, function: &Function, var: Var) -> (String, &str) {
        let (source, span) = &self.places[function.origins[var.index()] as usize];
        (source.location(*span), source.slice(*span))
    }
}

/// A game with the types of its arguments.
pub(crate) struct Target {
    pub signature: Signature,
    /// Yields the options of the position in its parameters. A built-in game or one of another file
    /// has none here.
    pub moves: Option<Function>,
}

#[derive(Default)]
pub(crate) struct Function {
    /// The first so many variables are the words of its arguments.
    pub parameters: usize,
    /// For each variable, the number of its place in the source.
    pub origins: Vec<u32>,
    /// How many labels there are.
    pub labels: usize,
    pub body: Vec<Stmt>,
}

impl Function {
    pub fn variables(&self) -> usize {
        self.origins.len()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Var(pub u32);

impl Var {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Names a loop or a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Label(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operand {
    Var(Var),
    Int(i64),
}

/// A condition is 0 or 1. Nothing follows a statement that never completes.
#[derive(Clone, Debug)]
pub(crate) enum Stmt {
    /// The only assignment to this variable in the function. It may be read wherever this has
    /// surely run, which includes after the end of a block.
    Let(Var, Op),
    /// Assigns all at once to variables that join several paths. Only `Set` assigns to those, just
    /// before a loop, at the end of a branch or a loop's body, or before a `Break`.
    Set(Vec<(Var, Operand)>),
    If(Operand, Vec<Stmt>, Vec<Stmt>),
    For(For),
    /// Repeats until a `Break` leaves it.
    Loop(Label, Vec<Stmt>),
    /// Runs once, so that a `Break` can skip the rest: an inlined `return`, say.
    Block(Label, Vec<Stmt>),
    /// Goes on after the loop or block, which may be any that encloses this.
    Break(Label),
    /// The rule's own `assert`. It fails unless the condition holds.
    Assert(Operand),
    /// Fails unless the condition holds: an index is within bounds, say.
    Require(Operand),
    /// Adds a position to the option that is being put together.
    Part {
        target: usize,
        arguments: Vec<Operand>,
    },
    /// The parts since the last `Yield` or `Op::Ask` are one option. There may be none.
    Yield,
    /// Writes `value` at `address + offset`.
    Store {
        address: Operand,
        offset: i64,
        value: Operand,
    },
    /// Copies words between places that do not overlap.
    Copy {
        to: Operand,
        from: Operand,
        words: Operand,
    },
    /// Frees what was allocated since `Op::Mark` gave this.
    Release(Operand),
    /// Ends a helper, or a claim, with its result. A helper's result is one word.
    Return(Operand),
}

impl Stmt {
    /// The lists of statements that it holds.
    pub fn bodies(&self) -> impl Iterator<Item = &[Self]> {
        let (first, second) = match self {
            Self::If(_, yes, no) => (Some(yes), Some(no)),
            Self::For(For { body, .. }) | Self::Loop(_, body) | Self::Block(_, body) => {
                (Some(body), None)
            }
            _ => (None, None),
        };
        first.into_iter().chain(second).map(Vec::as_slice)
    }

    pub fn bodies_mut(&mut self) -> impl Iterator<Item = &mut Vec<Self>> {
        let (first, second) = match self {
            Self::If(_, yes, no) => (Some(yes), Some(no)),
            Self::For(For { body, .. }) | Self::Loop(_, body) | Self::Block(_, body) => {
                (Some(body), None)
            }
            _ => (None, None),
        };
        first.into_iter().chain(second)
    }
}

/// Calls `visit` with each statement of `body`, however deep, in the order of the text.
pub(crate) fn visit_all<'a>(body: &'a [Stmt], visit: &mut impl FnMut(&'a Stmt)) {
    for stmt in body {
        visit(stmt);
        stmt.bodies().for_each(|inner| visit_all(inner, visit));
    }
}

/// `for var in range(start, stop, step)`. The operands are read once, and `step` is not 0.
#[derive(Clone, Debug)]
pub(crate) struct For {
    pub label: Label,
    pub var: Var,
    pub start: Operand,
    pub stop: Operand,
    pub step: i64,
    pub body: Vec<Stmt>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    Unary(Unary, Operand),
    Binary(Binary, Operand, Operand),
    Compare(Compare, Operand, Operand),
    /// `and` and `or` of two conditions. `not x` is `x == 0`.
    Both(Operand, Operand),
    Either(Operand, Operand),
    /// The second if the first holds, and else the third.
    Select(Operand, Operand, Operand),
    Word(WordOp, Operand, Operand),
    /// It fails unless the result is finite. One that takes one operand ignores the second.
    Float(FloatOp, Operand, Operand),
    CompareFloats(Compare, Operand, Operand),
    /// Reads `address + offset`, which is within memory.
    Load {
        address: Operand,
        offset: i64,
    },
    /// The address of so many fresh words, of any content. The count is from 0 to 2^32.
    Allocate(Operand),
    /// The address of the next allocation.
    Mark,
    /// Runs one of [`Program::routines`] on up to four words.
    Routine(usize, Vec<Operand>),
    /// Calls one of [`Program::helpers`]. What that allocates stays.
    Call(usize, Vec<Operand>),
    /// In a claim, a question about the sum of the parts since the last. With no `Play`, it is in
    /// the convention of the request.
    Ask(Question, Option<Play>),
}

impl Op {
    pub fn operands(&self) -> SmallVec<[Operand; 4]> {
        match *self {
            Self::Mark | Self::Ask(..) => smallvec![],
            Self::Unary(_, a) | Self::Load { address: a, .. } | Self::Allocate(a) => smallvec![a],
            Self::Binary(_, a, b)
            | Self::Compare(_, a, b)
            | Self::Both(a, b)
            | Self::Either(a, b)
            | Self::Word(_, a, b)
            | Self::Float(_, a, b)
            | Self::CompareFloats(_, a, b) => smallvec![a, b],
            Self::Select(a, b, c) => smallvec![a, b, c],
            Self::Routine(_, ref all) | Self::Call(_, ref all) => all[..].into(),
        }
    }
}

/// Python's functions of one integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Unary {
    Abs,
    BitLength,
    BitCount,
    /// It fails at 0.
    V2,
    /// It fails below 0.
    Isqrt,
}

/// Python's operators on integers. `Pow` fails for a negative exponent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Binary {
    Add,
    Sub,
    Mul,
    FloorDiv,
    Mod,
    Pow,
    Shl,
    Shr,
    And,
    Or,
    Xor,
    Min,
    Max,
    Gcd,
    NimProduct,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Compare {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

/// Arithmetic on addresses, lengths and bit sets. It wraps at 64 bits, and never fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum WordOp {
    Add,
    Sub,
    Mul,
    /// The count is taken modulo 64, and zeros are shifted in.
    Shl,
    Shr,
    /// Whether the first is less, with both taken as unsigned.
    Below,
    /// These two ignore the second operand.
    CountOnes,
    TrailingZeros,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FloatOp {
    Add,
    Sub,
    Mul,
    Div,
    Pow,
    Abs,
    Sqrt,
    /// From an integer, and towards 0 to an integer. They fail past 2^53.
    FromInt,
    ToInt,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Question {
    /// The Grundy value, where it is finite.
    Value,
    /// Whether the player to move loses, and whether that player wins.
    Losing,
    Winning,
}
