//! Turns one function of the IR into Cranelift's instructions.

mod arithmetic;
mod division;
mod emit;
mod keys;
mod loops;
mod memory;

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, Block, InstBuilder, Value};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use foldhash::HashSet;

use super::bounds::Bounds;
use crate::rules::ir::{Function, Label, Op, Operand, Stmt, Var, visit_all};
pub use emit::{Emitter, Int, Linkage};
pub use keys::generate_key_writer;

/// What a walk does with the options that it finds.
pub trait Output {
    /// Starts a walk, and gives the words of its position.
    fn begin(&mut self, emit: &mut Emitter, parameters: usize) -> Vec<Value>;

    fn part(&mut self, emit: &mut Emitter, target: usize, arguments: &[Int]);

    fn option(&mut self, emit: &mut Emitter);

    /// A part that ends an option.
    fn last_part(&mut self, emit: &mut Emitter, target: usize, arguments: &[Int]) {
        self.part(emit, target, arguments);
        self.option(emit);
    }

    /// What the walk returns at its end, which is not 0.
    fn result(&mut self, emit: &mut Emitter) -> Value;

    /// Whether an option takes only a few instructions, so that loops are worth unrolling.
    fn is_inline(&self) -> bool;
}

/// Where a variable of the IR is.
#[derive(Clone, Copy)]
enum Home {
    Unassigned,
    Value(Value),
    /// `Set` assigns to it, so Cranelift places its block parameters.
    Variable(Variable),
}

struct Generator<'a, 'o, 'b> {
    emit: Emitter<'b>,
    bounds: &'a Bounds,
    /// A helper has none.
    output: Option<&'o mut dyn Output>,
    homes: Vec<Home>,
    /// Where a `Break` of each label goes.
    exits: Vec<Option<Block>>,
    /// The blocks that have been jumped to.
    reached: HashSet<Block>,
    /// Whether the current block still lacks its last instruction.
    is_open: bool,
}

/// Fills `into`, which has its signature. With an `output` it is a walk, and otherwise a helper.
pub fn generate(
    function: &Function,
    bounds: &Bounds,
    mut output: Option<&mut dyn Output>,
    linkage: Linkage,
    into: &mut ir::Function,
    scratch: &mut FunctionBuilderContext,
) -> Result<(), String> {
    let (mut emit, mut parameters) = Emitter::new(FunctionBuilder::new(into, scratch), linkage);
    let (mut homes, mut refusal) = (vec![Home::Unassigned; function.variables()], None);
    visit_all(&function.body, &mut |stmt| match stmt {
        Stmt::Set(pairs) => {
            for (var, _) in pairs {
                if let home @ Home::Unassigned = &mut homes[var.index()] {
                    *home = Home::Variable(emit.builder.declare_var(I64));
                }
            }
        }
        Stmt::Let(_, Op::Ask(..)) => refusal = Some("it asks who wins a position"),
        Stmt::Part { .. } | Stmt::Yield if output.is_none() => {
            refusal = Some("a recursive helper yields positions");
        }
        _ => {}
    });
    if let Some(refusal) = refusal {
        return Err(refusal.into());
    }
    match &mut output {
        Some(output) => parameters = output.begin(&mut emit, function.parameters),
        // Recursion can take long without any loop.
        None => {
            let one = emit.number(1);
            emit.burn_fuel(one);
        }
    }
    let (exits, reached) = (vec![None; function.labels], HashSet::default());
    let mut generator = Generator { emit, bounds, output, homes, exits, reached, is_open: true };
    (0..).zip(parameters).for_each(|(at, value)| generator.assign(Var(at), value));
    generator.block(&function.body);
    if generator.is_open {
        generator.leave(None);
    }
    generator.emit.finish();
    Ok(())
}

impl Generator<'_, '_, '_> {
    fn block(&mut self, mut body: &[Stmt]) {
        while let [stmt, rest @ ..] = body
            && self.is_open
        {
            body = rest;
            if let (Stmt::Part { target, arguments }, [Stmt::Yield, rest @ ..]) = (stmt, rest) {
                let arguments: Vec<_> = arguments.iter().map(|&it| self.int(stmt, it)).collect();
                self.with_output(|output, emit| output.last_part(emit, *target, &arguments));
                body = rest;
            } else {
                self.statement(stmt);
            }
        }
    }

    fn statement(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::Let(var, op) => {
                let value = self.operation(stmt, op);
                self.assign(*var, value);
            }
            Stmt::Set(pairs) => {
                let values: Vec<_> = pairs.iter().map(|pair| self.int(stmt, pair.1)).collect();
                pairs.iter().zip(values).for_each(|(pair, int)| self.assign(pair.0, int.value));
            }
            Stmt::If(condition, yes, no) => {
                let condition = self.int(stmt, *condition);
                self.branch(condition, yes, no);
            }
            Stmt::For(range) => self.range_loop(stmt, range),
            Stmt::Loop(label, body) => self.endless_loop(*label, body),
            Stmt::Block(label, body) => {
                let [done] = self.emit.blocks();
                self.exits[label.0 as usize] = Some(done);
                self.block(body);
                self.join(done);
            }
            Stmt::Break(label) => self.jump(self.exit(*label)),
            Stmt::Assert(condition) | Stmt::Require(condition) => {
                let condition = self.int(stmt, *condition);
                match condition.bounds.truth() {
                    Some(true) => {}
                    Some(false) => self.jump(self.emit.stop),
                    None => self.emit.require(condition.value),
                }
            }
            Stmt::Part { target, arguments } => {
                let arguments: Vec<_> = arguments.iter().map(|&it| self.int(stmt, it)).collect();
                self.with_output(|output, emit| output.part(emit, *target, &arguments));
            }
            Stmt::Yield => self.with_output(|output, emit| output.option(emit)),
            Stmt::Store { address, offset, value } => {
                let [address, value] = [address, value].map(|it| self.int(stmt, *it).value);
                self.emit.store_word(address, *offset, value);
            }
            Stmt::Copy { to, from, words } => {
                let [to, from, words] = [to, from, words].map(|it| self.int(stmt, *it));
                self.emit.copy(to.value, from.value, words);
            }
            Stmt::Release(mark) => {
                let mark = self.int(stmt, *mark).value;
                self.emit.release(mark);
            }
            Stmt::Return(result) => {
                let result = self.int(stmt, *result).value;
                self.leave(Some(result));
            }
        }
    }

    fn operation(&mut self, stmt: &Stmt, op: &Op) -> Value {
        let mut int = |operand: &Operand| self.int(stmt, *operand);
        let (a, b) = match op {
            Op::Binary(_, a, b)
            | Op::Compare(_, a, b)
            | Op::Word(_, a, b)
            | Op::Float(_, a, b)
            | Op::CompareFloats(_, a, b)
            | Op::Both(a, b)
            | Op::Either(a, b)
            | Op::Select(_, a, b) => (int(a), int(b)),
            Op::Unary(_, a) | Op::Load { address: a, .. } | Op::Allocate(a) => (int(a), int(a)),
            Op::Routine(number, operands) | Op::Call(number, operands) => {
                let words: Vec<_> = operands.iter().map(int).collect();
                return match op {
                    Op::Routine(..) => self.emit.call_routine(*number, &words),
                    _ => self.emit.call_helper(*number, &words),
                };
            }
            Op::Mark => return self.emit.mark(),
            Op::Ask(..) => unreachable!("it has been refused"),
        };
        let (x, y) = (a.value, b.value);
        match op {
            Op::Unary(op, _) => self.emit.unary(*op, a),
            Op::Binary(op, ..) => self.emit.binary(*op, a, b),
            Op::Compare(op, ..) => self.emit.compare(*op, a, b),
            Op::Word(op, ..) => self.emit.word(*op, x, y),
            Op::Float(op, ..) => self.emit.float(*op, a, b),
            Op::CompareFloats(op, ..) => self.emit.compare_floats(*op, x, y),
            Op::Both(..) => self.emit.ins().band(x, y),
            Op::Either(..) => self.emit.ins().bor(x, y),
            Op::Select(condition, ..) => {
                let condition = self.int(stmt, *condition).value;
                self.emit.ins().select(condition, x, y)
            }
            Op::Load { offset, .. } => self.emit.load_word(x, *offset),
            _ => self.emit.allocate(x),
        }
    }

    /// An operand of `stmt`.
    fn int(&mut self, stmt: &Stmt, operand: Operand) -> Int {
        let bounds = self.bounds.at(stmt, operand);
        let value = match operand {
            Operand::Var(var) if bounds.known().is_none() => match self.homes[var.index()] {
                Home::Value(value) => value,
                Home::Variable(variable) => self.emit.builder.use_var(variable),
                Home::Unassigned => unreachable!("a variable is assigned before it is read"),
            },
            _ => self.emit.number(bounds.low),
        };
        Int { value, bounds }
    }

    fn assign(&mut self, var: Var, value: Value) {
        match &mut self.homes[var.index()] {
            Home::Variable(variable) => self.emit.builder.def_var(*variable, value),
            home => *home = Home::Value(value),
        }
    }

    fn with_output(&mut self, work: impl FnOnce(&mut dyn Output, &mut Emitter)) {
        work(&mut **self.output.as_mut().expect("a helper that yields is refused"), &mut self.emit);
    }

    fn branch(&mut self, condition: Int, yes: &[Stmt], no: &[Stmt]) {
        if let Some(holds) = condition.bounds.truth() {
            return self.block(if holds { yes } else { no });
        }
        let [done] = self.emit.blocks();
        let [first, second] =
            [yes, no].map(|it| if it.is_empty() { done } else { self.emit.builder.create_block() });
        self.fork(condition.value, first, second);
        for (start, body) in [(first, yes), (second, no)] {
            if start != done {
                self.join(start);
                self.block(body);
                self.jump(done);
            }
        }
        self.join(done);
    }

    fn exit(&self, label: Label) -> Block {
        self.exits[label.0 as usize].expect("a label encloses its uses")
    }

    /// Ends the current block, unless it has ended.
    fn jump(&mut self, to: Block) {
        if std::mem::take(&mut self.is_open) {
            self.emit.ins().jump(to, &[]);
            self.reached.insert(to);
        }
    }

    fn fork(&mut self, condition: Value, yes: Block, no: Block) {
        self.emit.ins().brif(condition, yes, &[], no, &[]);
        self.reached.extend([yes, no]);
        self.is_open = false;
    }

    /// Goes on in `block`, if anything has jumped there. The current block falls through.
    fn join(&mut self, block: Block) {
        if self.reached.contains(&block) {
            self.jump(block);
            self.emit.enter(block);
            self.is_open = true;
        }
    }

    fn leave(&mut self, result: Option<Value>) {
        let result = match &mut self.output {
            Some(output) => output.result(&mut self.emit),
            None => result.unwrap_or_else(|| self.emit.number(0)),
        };
        self.emit.ins().return_(&[result]);
        self.is_open = false;
    }
}
