//! Turns the tree of a game into Cranelift's instructions, by partial evaluation.
//!
//! Whatever is constant is computed now, by the interpreter. Helpers, generators and comprehensions
//! are inlined, tuples of known length are taken apart, and only integers and floats are left.

mod arithmetic;
mod builtins;
mod calls;
mod combinatorics;
mod emit;
mod expressions;
mod flow;
mod lookup;
mod loops;
mod moves;
mod statements;
mod value;

use std::collections::BTreeSet;
use std::rc::Rc;

use cranelift_codegen::Context;
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use foldhash::HashMap;

use super::JitError;
use super::code::{Constants, TableFormat};
use super::specialisation::Specialisation;
use crate::base::{Budget, Play};
use crate::rules::instance::Instance;
use crate::rules::interpreter::Interpreter;
use crate::rules::module::Module;
use crate::rules::source::Span;
use crate::rules::syntax::tree::Function;
use emit::Emitter;
use flow::{Carry, LoopId};
use value::Val;

/// What to generate code for.
pub struct CompileInput<'a> {
    pub module: &'a Module,
    pub play: Play,
    pub format: &'a TableFormat,
    pub target: TargetFrontendConfig,
    pub budget: &'a Budget,
}

/// What earlier passes found. A pass is optimistic, and is repeated if an assumption fails.
pub struct PassFacts {
    /// The specialisations that play can reach.
    pub specs: Vec<Specialisation>,
    /// The axes along which a move may leave the box.
    pub changing: BTreeSet<usize>,
    /// The variables that each loop changes.
    carried: HashMap<(LoopId, usize), Carry>,
}

impl PassFacts {
    pub fn new(spec: Specialisation) -> Self {
        Self { specs: vec![spec], changing: BTreeSet::new(), carried: HashMap::default() }
    }
}

/// A construct that cannot be compiled, as in "it uses {what}", and where it is.
struct Refusal {
    what: String,
    span: Option<Span>,
}

type Translated<T> = Result<T, Refusal>;

fn refuse<T>(what: impl Into<String>) -> Translated<T> {
    Err(Refusal { what: what.into(), span: None })
}

/// Points a refusal at `span`, unless it points somewhere already.
fn at<T>(span: Span, translated: Translated<T>) -> Translated<T> {
    translated.map_err(|refusal| Refusal { span: refusal.span.or(Some(span)), ..refusal })
}

/// A function being inlined.
struct Inlined<'f> {
    function: &'f Function,
    /// The index in `variables` of each of its slots. Captured ones lie before `first`.
    places: Vec<usize>,
    first: usize,
    /// Whether it is the game itself, all of whose options are walked.
    is_game: bool,
}

struct Translator<'a, 'b> {
    input: &'a CompileInput<'a>,
    facts: &'a mut PassFacts,
    emit: Emitter<'b>,
    instance: Rc<Instance>,
    vm: Interpreter<'a>,
    /// What is known here of the variables of all the functions being inlined, and of some totals.
    variables: Vec<Val>,
    /// Whether the current block is reachable.
    is_reachable: bool,
    /// Whether this pass made a false assumption about a loop, and must be repeated.
    is_stale: bool,
    inlining: Vec<*const Function>,
    /// The longest `range` of constants that is unrolled.
    max_unrolled: u64,
    /// How many more nodes may be translated.
    nodes_left: usize,
}

/// The function for `input`, and the arrays that it reads.
pub fn translate(
    input: &CompileInput,
    facts: &mut PassFacts,
) -> Result<(Context, Constants), JitError> {
    const MAX_NODES: usize = 6000;
    let instance = Instance::of(input.module, input.budget)?;
    // Unrolling makes indices constant, which tuples need. It is given up if the code grows too long.
    let mut max_unrolled = 16;
    loop {
        input.budget.poll()?;
        let (mut context, mut scratch) = (Context::new(), FunctionBuilderContext::new());
        let mut translator = Translator {
            input,
            facts,
            emit: Emitter::new(FunctionBuilder::new(&mut context.func, &mut scratch), input.target),
            instance: instance.clone(),
            vm: Interpreter::new(&*input.module.host, input.budget),
            variables: Vec::new(),
            is_reachable: true,
            is_stale: false,
            inlining: Vec::new(),
            max_unrolled,
            nodes_left: MAX_NODES,
        };
        match translator.all_specs() {
            _ if translator.is_stale => {}
            Err(_) if translator.nodes_left == 0 && max_unrolled > 0 => max_unrolled = 0,
            Err(Refusal { what, span }) => {
                input.budget.poll()?;
                let source = &input.module.top_level.source;
                let place = span.map_or("it".into(), |span| source.location(span));
                return Err(JitError::Declined(format!("{place} uses {what}")));
            }
            Ok(()) => {
                let constants = translator.emit.finish(input.target);
                return Ok((context, constants));
            }
        }
    }
}

impl Translator<'_, '_> {
    /// Counts one syntax node against the limit on code size.
    fn count_node(&mut self) -> Translated<()> {
        self.nodes_left = self.nodes_left.saturating_sub(1);
        if self.nodes_left == 0 { refuse("more code than is worth compiling") } else { Ok(()) }
    }
}
