//! From the syntax tree to a [`Program`], by partial evaluation.
//!
//! A pass walks the tree once, with a [`Val`](value::Val) for each variable: what is known of its value there.
//! Constants are computed now, helpers and generators are inlined, and tuples and lists of known
//! length are taken apart. Code is emitted for what is left.
//!
//! A pass is optimistic. It assumes, say, that a loop changes no variable, and that a list is never
//! stored in another. Where it finds otherwise it adds to the [`Facts`], and the next pass starts
//! from those. The first pass that learns nothing gives the program.
//!
//! If a helper cannot be lowered, its call is left to the interpreter, and the rest is still lowered.

mod aggregates;
mod builtins;
mod calls;
mod cases;
mod comparisons;
mod constants;
mod containers;
mod emit;
mod expressions;
mod flow;
mod gathering;
mod interpreted;
mod iteration;
mod library;
mod moves;
mod numbers;
mod recursion;
mod sequences;
mod sets;
mod statements;
mod value;
mod variables;
mod words;

use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash};
use std::rc::Rc;
use std::sync::Arc;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};

use super::feedback::Universes;
use super::{Feedback, Function, Op, Program, Signature, Stmt, Target, Type, visit_all};
use crate::base::{Budget, Error};
use crate::rules::instance::Instance;
use crate::rules::module::Module;
use crate::rules::source::Span;
use crate::rules::syntax::tree;
use crate::rules::{Expression, Host, Scope};
use calls::Inlined;
use constants::Constants;
use containers::Write;
use emit::Code;
use recursion::OpenHelper;
use variables::{Joining, PlaceInfo, Variables};

/// Why there is no program.
#[derive(Debug)]
pub(crate) enum Declined {
    /// Such as "rules.py:7 uses a list whose items change their type".
    Reason(String),
    Error(Error),
}

impl From<Error> for Declined {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// The moves from positions that are a few integers. The words of each target are its coordinates,
/// and `starts` are the first targets.
pub(crate) fn lower_integers(
    starts: &[Signature],
    feedback: &Feedback,
    budget: &Budget,
) -> Result<Program, Declined> {
    lower_games(Positions::Integers, starts, feedback, budget)
}

/// The moves from positions of any type. The first targets are `starts`, perhaps with wider types.
pub(in crate::rules) fn lower_any(
    starts: &[Signature],
    feedback: &Feedback,
    budget: &Budget,
) -> Result<Program, Declined> {
    lower_games(Positions::Any, starts, feedback, budget)
}

/// A function of the integer variables of `claim` that returns its value, an integer or a condition.
pub(crate) fn lower_claim(
    claim: &Expression,
    variables: usize,
    scope: &Scope,
    budget: &Budget,
) -> Result<(Program, Function), Declined> {
    let (root, host, feedback) = (claim.function(), &scope.host, &Feedback::default());
    let input =
        Input { positions: Positions::Integers, module: None, root, host, feedback, budget };
    passes(&input, Facts::new(&input, &[]), |lowering| lowering.claim(variables))
}

fn lower_games(
    positions: Positions,
    starts: &[Signature],
    feedback: &Feedback,
    budget: &Budget,
) -> Result<Program, Declined> {
    let module = starts.first().and_then(Signature::module);
    let module =
        module.ok_or_else(|| Declined::Reason("it is not a game of a rule file".into()))?;
    let (root, host) = (&module.games[0].function, &module.host);
    let input = Input { positions, module: Some(&module), root, host, feedback, budget };
    let lower = |case_tests| {
        let facts = Facts { case_tests, ..Facts::new(&input, starts) };
        let (mut program, moves) = passes(&input, facts, |lowering| lowering.all_moves())?;
        program.targets.iter_mut().zip(moves).for_each(|(target, moves)| target.moves = moves);
        Ok(program)
    };
    let plain = lower(None);
    if !feedback.is_for_proof || plain.as_ref().is_ok_and(|program| !allocates(program)) {
        return plain;
    }
    match lower(Some(HashSet::default())) {
        Err(Declined::Reason(_)) => plain,
        by_cases => by_cases,
    }
}

fn allocates(program: &Program) -> bool {
    let mut is_found = false;
    for moves in program.targets.iter().filter_map(|target| target.moves.as_ref()) {
        visit_all(&moves.body, &mut |stmt| {
            is_found |= matches!(stmt, Stmt::Let(_, Op::Allocate(_)))
        });
    }
    is_found
}

/// What the arguments of games may be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Positions {
    /// Integers, also in short tuples, and constants. There is a target for each shape.
    Integers,
    /// There is a target for each game, with types that cover all its positions.
    Any,
}

struct Input<'a> {
    positions: Positions,
    /// The file whose games get moves. An expression has none.
    module: Option<&'a Arc<Module>>,
    /// The expression, or any function of the file.
    root: &'a Arc<tree::Function>,
    host: &'a Arc<dyn Host>,
    feedback: &'a Feedback,
    budget: &'a Budget,
}

/// A node of the tree, with the chain of calls by which it was inlined. It is the same in each pass.
type Site = u64;

fn site_within(site: Site, what: impl Hash) -> Site {
    FixedState::default().hash_one((site, what))
}

/// The longest `range`, and the longest tuple, whose loops are unrolled. That makes indices
/// constant. The next pair is tried if the code grows too long.
const UNROLLING: [(i64, usize); 4] = [(16, 64), (8, 16), (3, 4), (0, 1)];

/// What earlier passes have found.
struct Facts {
    targets: Vec<Signature>,
    /// The targets of the positions that are kept in memory.
    stored_targets: BTreeSet<usize>,
    universes: Universes,
    /// An index into [`UNROLLING`].
    unrolling: usize,
    /// For a loop and a variable that it changes, the type of all its values, if they have one.
    carried: HashMap<(Site, Site), Option<Type>>,
    joining: HashMap<Site, Joining>,
    /// Where lists, sets and dicts are made that need an address.
    boxed: HashSet<Site>,
    /// Containers with an address whose items have the first type must be made with the second.
    widened: HashMap<Type, Type>,
    /// The loops that may change what they loop over.
    changing_loops: HashSet<Site>,
    recursive: HashSet<*const tree::Function>,
    helpers: HashMap<Site, recursion::HelperFacts>,
    /// The calls that are left to the interpreter, and why.
    interpreted: HashMap<Site, String>,
    /// The calls on constants that take too long to be made now.
    slow_calls: HashSet<Site>,
    /// The tests that make [`cases`], if any may.
    case_tests: Option<HashSet<Site>>,
}

/// Why lowering a piece of the tree gives no value.
enum NoValue {
    /// Control never gets past it: it jumps, or it always fails.
    Diverges,
    /// A fact was learnt without which this pass cannot go on.
    Restart,
    Refused(Box<Refusal>),
    Stopped(Error),
}

type Flow<T> = Result<T, NoValue>;

impl From<Error> for NoValue {
    fn from(error: Error) -> Self {
        Self::Stopped(error)
    }
}

/// `None` in place of [`NoValue::Diverges`], where another path may go on.
fn reached<T>(flow: Flow<T>) -> Flow<Option<T>> {
    match flow {
        Err(NoValue::Diverges) => Ok(None),
        _ => flow.map(Some),
    }
}

struct Refusal {
    reason: String,
    /// The innermost call around it that the interpreter could take over.
    call: Option<Site>,
}

/// The node that is being lowered.
#[derive(Clone)]
struct Context {
    scope: Rc<Inlined>,
    site: Site,
    span: Span,
}

/// The state of one pass.
struct Lowering<'a> {
    input: &'a Input<'a>,
    facts: &'a mut Facts,
    program: Program,
    constants: Constants,
    /// The function that is being built.
    code: Code,
    context: Context,
    variables: Variables,
    places: Vec<PlaceInfo>,
    /// Each change to a container so far, in the order of the text.
    writes: Vec<Write>,
    open_helpers: Vec<Rc<OpenHelper>>,
    /// Whether this pass has made a false assumption, and must be repeated.
    is_stale: bool,
    nodes_left: usize,
}

/// Repeats `pass` until it learns nothing new.
fn passes<T>(
    input: &Input,
    mut facts: Facts,
    mut pass: impl FnMut(&mut Lowering) -> Flow<T>,
) -> Result<(Program, T), Declined> {
    const MAX_NODES: usize = 8000;
    const MAX_NODES_IN_ALL: usize = 50 * MAX_NODES;
    let too_long = || Declined::Reason("it has more code than is worth compiling".into());
    let max_nodes = if facts.case_tests.is_some() { 8 * MAX_NODES } else { MAX_NODES };
    let mut nodes_left = MAX_NODES_IN_ALL;
    while nodes_left > 0 {
        input.budget.poll()?;
        let mut lowering = Lowering::new(input, &mut facts, max_nodes)?;
        let result = pass(&mut lowering);
        nodes_left = nodes_left.saturating_sub(max_nodes + 100 - lowering.nodes_left);
        match result {
            Err(NoValue::Stopped(error)) => return Err(error.into()),
            _ if lowering.nodes_left == 0 => {
                facts.unrolling += 1;
                UNROLLING.get(facts.unrolling).ok_or_else(too_long)?;
            }
            _ if lowering.is_stale => {}
            Err(NoValue::Restart | NoValue::Diverges) => {}
            Err(NoValue::Refused(refusal)) => match refusal.call {
                Some(call) if !facts.interpreted.contains_key(&call) => {
                    facts.interpreted.insert(call, refusal.reason);
                    facts.carried.clear();
                }
                _ => return Err(Declined::Reason(refusal.reason)),
            },
            Ok(result) => return Ok((lowering.finish()?, result)),
        }
    }
    Err(too_long())
}

impl Facts {
    fn new(input: &Input, starts: &[Signature]) -> Self {
        Self {
            targets: starts.into(),
            stored_targets: BTreeSet::new(),
            universes: input.feedback.universes.clone(),
            unrolling: if input.positions == Positions::Integers { 0 } else { 2 },
            carried: HashMap::default(),
            joining: HashMap::default(),
            boxed: HashSet::default(),
            widened: HashMap::default(),
            changing_loops: HashSet::default(),
            recursive: HashSet::default(),
            helpers: HashMap::default(),
            interpreted: HashMap::default(),
            slow_calls: HashSet::default(),
            case_tests: None,
        }
    }
}

impl<'a> Lowering<'a> {
    fn new(input: &'a Input<'a>, facts: &'a mut Facts, nodes_left: usize) -> Result<Self, Error> {
        let instance = input.module.map(|module| Instance::of(module, input.budget)).transpose()?;
        let scope = Inlined::outermost(input.root, instance.unwrap_or_default());
        Ok(Self {
            input,
            facts,
            program: Program::default(),
            constants: Constants::default(),
            code: Code::default(),
            context: Context { scope, site: 0, span: input.root.span },
            variables: Variables::new(),
            places: Vec::new(),
            writes: Vec::new(),
            open_helpers: Vec::new(),
            is_stale: false,
            nodes_left,
        })
    }

    fn finish(mut self) -> Result<Program, Declined> {
        self.program.snapshots = self.snapshots()?;
        let targets = self.facts.targets.iter().cloned();
        self.program.targets = targets.map(|signature| Target { signature, moves: None }).collect();
        self.program.universes = self.facts.universes.clone();
        Ok(self.program)
    }

    /// Lowers something in `context`.
    fn within<T>(&mut self, context: Context, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context, context);
        let result = crate::base::stack::with_room(|| lower(self));
        self.context = outer;
        result
    }

    /// Lowers `node`, which belongs to the function of `scope`.
    fn at<N, T>(
        &mut self,
        scope: &Rc<Inlined>,
        node: &N,
        span: Span,
        lower: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<T> {
        self.spend(1)?;
        let site = site_within(scope.site, (std::ptr::from_ref(node), size_of::<N>()));
        self.within(Context { scope: scope.clone(), site, span }, lower)
    }

    /// Counts work against the limit on the size of the code.
    fn spend(&mut self, nodes: usize) -> Flow<()> {
        self.nodes_left = self.nodes_left.saturating_sub(nodes);
        if self.nodes_left == 0 { Err(NoValue::Restart) } else { Ok(()) }
    }

    /// Starts again after a change in how values are represented, which outdates the types in loops.
    fn restart<T>(&mut self) -> Flow<T> {
        self.facts.carried.clear();
        Err(NoValue::Restart)
    }

    /// Gives up on a construct, as in "it uses {what}".
    fn refuse<T>(&self, what: impl std::fmt::Display) -> Flow<T> {
        self.refuse_because(self.uses(what))
    }

    fn refuse_because<T>(&self, reason: String) -> Flow<T> {
        let call = self.context.scope.callers().find_map(|scope| scope.interpretable_call);
        Err(NoValue::Refused(Refusal { reason, call }.into()))
    }

    /// The same, where it would not help to interpret the helper around it.
    fn refuse_game<T>(&self, what: impl std::fmt::Display) -> Flow<T> {
        Err(NoValue::Refused(Refusal { reason: self.uses(what), call: None }.into()))
    }

    fn uses(&self, what: impl std::fmt::Display) -> String {
        let (source, span) = self.context.origin();
        format!("{} uses {what}", source.location(span))
    }
}
