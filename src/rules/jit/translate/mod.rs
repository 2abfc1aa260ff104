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

use super::Failure;
use super::code::{Constants, Plan};
use super::member::Member;
use crate::base::budget::Budget;
use crate::base::value::Play;
use crate::rules::instance::Instance;
use crate::rules::machine::Machine;
use crate::rules::module::Module;
use crate::rules::source::Span;
use crate::rules::syntax::tree::Function;
use emit::Emitter;
use flow::{Carry, LoopId};
use value::Val;

/// What to generate code for.
pub struct Request<'a> {
    pub module: &'a Module,
    pub play: Play,
    pub plan: &'a Plan,
    pub target: TargetFrontendConfig,
    pub budget: &'a Budget,
}

/// What earlier passes found out. A pass assumes the best, and is repeated if that was wrong.
pub struct Insights {
    /// The games, and shapes of arguments, that play can reach.
    pub members: Vec<Member>,
    /// The axes along which a move may leave the box.
    pub changing: BTreeSet<usize>,
    /// The variables that each loop changes.
    carried: HashMap<(LoopId, usize), Carry>,
}

impl Insights {
    pub fn new(member: Member) -> Self {
        Self { members: vec![member], changing: BTreeSet::new(), carried: HashMap::default() }
    }
}

/// What stands in the way, as in "it uses {what}", and where.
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
struct Scope<'f> {
    function: &'f Function,
    /// Where each of its slots is among the variables. Shared ones lie before `first`.
    places: Vec<usize>,
    first: usize,
    /// Whether it is the game itself, all of whose options are walked.
    is_game: bool,
}

struct Translator<'a, 'b> {
    request: &'a Request<'a>,
    insights: &'a mut Insights,
    emit: Emitter<'b>,
    instance: Rc<Instance>,
    machine: Machine<'a>,
    /// What is known here of the variables of all the functions being inlined, and of some totals.
    variables: Vec<Val>,
    /// Whether control can reach the place at hand.
    is_reachable: bool,
    /// Whether this pass assumed of some loop what turned out to be false.
    is_stale: bool,
    inlining: Vec<*const Function>,
    /// The longest `range` of constants that is unrolled.
    unrolls: u64,
    /// How many more nodes may be translated.
    steps_left: usize,
}

/// The function for `request`, and the arrays that it reads.
pub fn translate(
    request: &Request,
    insights: &mut Insights,
) -> Result<(Context, Constants), Failure> {
    const MAX_EFFORT: usize = 6000;
    let instance = Instance::of(request.module, request.budget)?;
    // Unrolling makes indices constant, which tuples need. It is given up if the code grows too long.
    let mut unrolls = 16;
    loop {
        request.budget.poll()?;
        let (mut context, mut scratch) = (Context::new(), FunctionBuilderContext::new());
        let mut translator = Translator {
            request,
            insights,
            emit: Emitter::new(
                FunctionBuilder::new(&mut context.func, &mut scratch),
                request.target,
            ),
            instance: instance.clone(),
            machine: Machine::new(&*request.module.host, request.budget),
            variables: Vec::new(),
            is_reachable: true,
            is_stale: false,
            inlining: Vec::new(),
            unrolls,
            steps_left: MAX_EFFORT,
        };
        match translator.all_members() {
            _ if translator.is_stale => {}
            Err(_) if translator.steps_left == 0 && unrolls > 0 => unrolls = 0,
            Err(Refusal { what, span }) => {
                request.budget.poll()?;
                let source = &request.module.top_level.source;
                let place = span.map_or("it".into(), |span| source.location(span));
                return Err(Failure::Declined(format!("{place} uses {what}")));
            }
            Ok(()) => {
                let constants = translator.emit.finish(request.target);
                return Ok((context, constants));
            }
        }
    }
}

impl Translator<'_, '_> {
    /// Counts one node.
    fn spend(&mut self) -> Translated<()> {
        self.steps_left = self.steps_left.saturating_sub(1);
        if self.steps_left == 0 { refuse("more code than is worth compiling") } else { Ok(()) }
    }
}
