//! The checked program, which both the interpreter and the compiler read.

use std::sync::{Arc, OnceLock};

use super::int_expr::FastPath;
use crate::position::Term;
use crate::rules::Builtin;
use crate::rules::library::{Methods, Native};
use crate::rules::module::Module;
use crate::rules::source::{Source, Span};

/// The number of a variable in a frame, or among the globals of a file.
pub type Slot = usize;

pub struct Expr {
    pub span: Span,
    pub kind: Kind,
    /// The same expression on 64-bit integers, which the interpreter tries first.
    pub fast_path: Option<FastPath>,
}

impl Expr {
    pub fn new(span: Span, kind: Kind) -> Self {
        Self { span, fast_path: FastPath::of(&kind), kind }
    }

    /// Splits `label, position` if the label's syntax shows it is a string. Otherwise it has no
    /// label.
    #[inline]
    pub fn label_and_option(&self) -> (Option<&Self>, &Self) {
        match &self.kind {
            Kind::Tuple(pair) if pair.len() == 2 && pair[0].is_text() => (Some(&pair[0]), &pair[1]),
            _ => (None, self),
        }
    }

    fn is_text(&self) -> bool {
        match &self.kind {
            Kind::Format(_) | Kind::Literal(Literal::Str(_)) => true,
            Kind::Constant(_, first) | Kind::Chain(first, _) => first.is_text(),
            Kind::Binary(_, operands) => operands[0].is_text(),
            Kind::If(parts) => parts[1].is_text() && parts[2].is_text(),
            Kind::Call(call) => match &call.callee.kind {
                Kind::Method(owner, methods) => {
                    owner.is_text() && ["format", "format_map", "join"].contains(&methods.name)
                }
                Kind::Known(Known::Native(native)) => native.name == "str",
                _ => false,
            },
            _ => false,
        }
    }

    /// Whether its outermost operation cannot give a position.
    pub fn is_arithmetic(&self) -> bool {
        match &self.kind {
            Kind::Binary(BinaryOp::Add, both) => {
                both.iter().any(|it| matches!(it.kind, Kind::Int(1..)))
            }
            Kind::Binary(..) => true,

            Kind::Chain(_, rest) => rest.last().is_some_and(|(op, _)| *op != BinaryOp::Add),
            _ => matches!(self.kind, Kind::Unary(..)),
        }
    }
}

pub enum Kind {
    Local(Slot),
    Int(i64),
    Literal(Literal),
    Global(Slot),
    Known(Known),
    /// An immutable literal, built once and then kept in this global.
    Constant(Slot, Box<Expr>),
    /// An argument of a game that is the same in every row of a table, and its value once known.
    Invariant(Box<(Expr, OnceLock<Term>)>),
    Unary(UnaryOp, Box<Expr>),
    Not(Box<Expr>),
    Binary(BinaryOp, Box<[Expr; 2]>),
    /// A long run of operators that group to the left, kept flat so that nothing recurses on it.
    Chain(Box<Expr>, Box<[(BinaryOp, Expr)]>),
    Compare(Box<Expr>, Box<[(Comparison, Expr)]>),
    And(Box<[Expr]>),
    Or(Box<[Expr]>),
    /// The condition, the value if it holds, and the value if not.
    If(Box<[Expr; 3]>),
    Tuple(Box<[Expr]>),
    List(Box<[Expr]>),
    Set(Box<[Expr]>),
    /// An entry with no key is `**other`.
    Dict(Box<[(Option<Expr>, Expr)]>),
    /// Only among the items of a tuple, list or set, or the arguments of a call.
    Starred(Box<Expr>),
    Comprehension(Box<Comprehension>),
    /// A generator expression, as a function of its first iterable.
    Generator(Arc<Function>, Box<Expr>),
    Function(Box<Definition>),
    Index(Box<[Expr; 2]>),
    Slice(Box<Slice>),
    Call(Box<Call>),
    /// A method of the value of the expression. It is usually the callee of a call.
    Method(Box<Expr>, Box<Methods>),
    /// `name := value`
    Named(Box<(Target, Expr)>),
    Format(Box<[FormatPart]>),
}

#[derive(Clone)]
pub enum Literal {
    None,
    Bool(bool),
    Wide(Box<i128>),
    Float(f64),
    Str(Box<str>),
}

/// What a name means that the program did not define itself.
#[derive(Clone)]
pub enum Known {
    Native(&'static Native),
    Float(f64),
    Host(Builtin),
    /// A global of a rule file.
    Export(Arc<Module>, Slot),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UnaryOp {
    Minus,
    Plus,
    Invert,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    FloorDiv,
    Mod,
    Pow,
    Shl,
    Shr,
    And,
    Or,
    Xor,
}

impl BinaryOp {
    pub fn symbol(self) -> &'static str {
        ["+", "-", "*", "/", "//", "%", "**", "<<", ">>", "&", "|", "^"][self as usize]
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Comparison {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    Is,
    IsNot,
    In,
    NotIn,
}

impl Comparison {
    pub fn symbol(self) -> &'static str {
        ["==", "!=", "<", "<=", ">", ">=", "is", "is not", "in", "not in"][self as usize]
    }
}

/// Loops that run in the enclosing frame and yield into a [`Aggregate`].
///
/// `sum(x for ...)` and its like are comprehensions too, since nothing else sees their generator.
pub struct Comprehension {
    pub aggregate: Aggregate,
    /// Its own variables.
    pub slots: std::ops::Range<Slot>,
    pub body: Block,
}

/// How a stream of items is reduced to one value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aggregate {
    List,
    Tuple,
    Set,
    FrozenSet,
    Dict,
    Sum,
    Min,
    Max,
    Any,
    All,
}

pub struct Slice {
    pub sequence: Expr,
    /// Start, stop and step.
    pub bounds: [Option<Expr>; 3],
}

pub struct Call {
    pub callee: Expr,
    pub positional: Box<[Expr]>,
    pub keywords: Box<[(Box<str>, Expr)]>,
}

/// A part of an f-string.
pub enum FormatPart {
    Text(Box<str>),
    Field { value: Expr, conversion: Option<char>, spec: Box<[FormatPart]> },
}

/// A `def` or a `lambda`.
pub struct Definition {
    pub function: Arc<Function>,
    pub defaults: Box<[(Slot, Expr)]>,
    /// Its number among the games of the file, if it is one.
    pub game: Option<usize>,
}

/// The code of a function, an expression or the top level of a file.
pub struct Function {
    pub name: Box<str>,
    pub source: Arc<Source>,
    pub span: Span,
    pub parameters: Parameters,
    /// The name of each slot. Parameters come first.
    pub names: Box<[Box<str>]>,
    pub captures: Box<[Capture]>,
    pub body: Block,
    pub is_generator: bool,
    /// Whether it defines functions, which may refer to themselves.
    pub defines_functions: bool,
}

/// How many parameters there are of each kind, in the order of their slots.
#[derive(Clone, Copy, Default)]
pub struct Parameters {
    pub positional: usize,
    /// How many of the positional ones cannot be named.
    pub positional_only: usize,
    pub variadic: bool,
    pub keyword_only: usize,
}

impl Parameters {
    /// How many slots come before the keyword-only ones. In a game they are the state.
    pub fn state(self) -> usize {
        self.positional + usize::from(self.variadic)
    }

    pub fn count(self) -> usize {
        self.state() + self.keyword_only
    }
}

/// A variable that a function shares with the one around it.
#[derive(Clone, Copy)]
pub struct Capture {
    pub outer: Slot,
    pub inner: Slot,
}

pub type Block = Box<[Stmt]>;

pub enum Stmt {
    Expr(Expr),
    Assign(Box<[Target]>, Expr),
    /// `target += value`
    Update(Target, BinaryOp, Expr),
    Delete(Target),
    /// Each condition with its block, and then the `else`.
    If(Box<[(Expr, Block)]>, Block),
    For(Box<For>),
    While {
        test: Expr,
        body: Block,
        otherwise: Block,
    },
    Break,
    Continue,
    Return(Expr),
    Assert(Expr, Option<Expr>),
    Yield(Expr),
    YieldFrom(Expr),
}

pub struct For {
    pub target: Target,
    pub iterable: Expr,
    pub body: Block,
    pub otherwise: Block,
}

/// The left of an assignment.
pub enum Target {
    Local(Slot),
    Global(Slot),
    Index(Span, Box<[Expr; 2]>),
    Slice(Span, Box<Slice>),
    Unpack { span: Span, targets: Box<[Target]>, starred: Option<usize> },
}
