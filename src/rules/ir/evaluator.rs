//! Runs a program without machine code, as in a browser: it is flattened to instructions on registers.

use std::sync::Arc;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::{
    Binary, Compare, Fault, FloatOp, Function, Label, Op, Operand, Program, Receiver, Runtime,
    Stmt, Unary, WordOp,
};
use crate::base::Budget;
use crate::base::stack::with_room;

/// How many loop iterations, or words copied, pass between two polls of the budget.
const FUEL: i64 = 1 << 14;

pub(crate) struct Evaluator {
    program: Arc<Program>,
    targets: Vec<Option<Bytecode>>,
    helpers: Vec<Bytecode>,
}

type Register = u32;

/// The number of an instruction.
type Address = u32;

/// The first register is the result, where there is one.
#[derive(Clone, Copy)]
enum Instruction {
    Move(Register, Register),
    Unary(Unary, Register, Register),
    Binary(Binary, Register, Register, Register),
    Compare(Compare, Register, Register, Register),
    Select(Register, Register, Register, Register),
    Word(WordOp, Register, Register, Register),
    Float(FloatOp, Register, Register, Register),
    CompareFloats(Compare, Register, Register, Register),
    Load(Register, Register, i32),
    Store(Register, i32, Register),
    Copy(Register, Register, Register),
    Allocate(Register, Register),
    Mark(Register),
    Release(Register),
    Require(Register),
    /// These have the number of their list of arguments last.
    Routine(Register, u32, u32),
    Call(Register, u32, u32),
    Part(u32, u32),
    Yield,
    Return(Register),
    Jump(Address),
    JumpUnless(Compare, Register, Register, Address),
    /// Burns fuel, and jumps back.
    Repeat(Address),
    /// Adds a step to a counter, and repeats unless that passes the stop.
    Next(Register, Register, Register, Address),
}

/// Its registers are the variables, and then constants and temporaries.
#[derive(Default)]
struct Bytecode {
    code: Vec<Instruction>,
    variables: usize,
    constants: Vec<i64>,
    arguments: Vec<Box<[Register]>>,
}

impl Evaluator {
    pub fn new(program: &Arc<Program>) -> Self {
        let targets = program.targets.iter().map(|it| it.moves.as_ref().map(assemble)).collect();
        Self {
            program: program.clone(),
            targets,
            helpers: program.helpers.iter().map(assemble).collect(),
        }
    }

    /// Hands `receiver` the options of a position of `target`, which must have moves.
    pub fn walk(
        &self,
        target: usize,
        arguments: &[i64],
        runtime: &mut Runtime,
        budget: &Budget,
        receiver: &mut dyn Receiver,
    ) -> Result<(), Fault> {
        let moves = self.targets[target].as_ref().ok_or(Fault::Failed)?;
        Machine { evaluator: self, runtime, budget, receiver, fuel: FUEL, depth: 0 }
            .call(moves, arguments)
            .map(drop)
    }
}

struct Machine<'a> {
    evaluator: &'a Evaluator,
    runtime: &'a mut Runtime,
    budget: &'a Budget,
    receiver: &'a mut dyn Receiver,
    fuel: i64,
    depth: usize,
}

impl Machine<'_> {
    fn call(&mut self, function: &Bytecode, arguments: &[i64]) -> Result<i64, Fault> {
        if self.depth > Runtime::MAX_CALL_DEPTH {
            return Err(Fault::Failed);
        }
        self.burn(1)?;
        // What an earlier call left does no harm, since a variable is assigned before it is read.
        let mut registers = self.runtime.spare_registers.pop().unwrap_or_default();
        registers.resize(function.variables, 0);
        registers.extend_from_slice(&function.constants);
        registers[..arguments.len()].copy_from_slice(arguments);
        self.depth += 1;
        let result = self.run(function, &mut registers);
        self.depth -= 1;
        self.runtime.spare_registers.push(registers);
        result
    }

    #[inline(always)]
    fn burn(&mut self, fuel: i64) -> Result<(), Fault> {
        self.fuel -= fuel;
        if self.fuel < 0 {
            self.fuel = FUEL;
            self.budget.poll().map_err(Fault::Stopped)?;
        }
        Ok(())
    }

    fn run(&mut self, function: &Bytecode, registers: &mut [i64]) -> Result<i64, Fault> {
        use Instruction as I;
        macro_rules! r {
            ($register:expr) => {
                registers[$register as usize]
            };
        }
        let words = |registers: &[i64], list: u32| -> SmallVec<[i64; 8]> {
            function.arguments[list as usize].iter().map(|&it| registers[it as usize]).collect()
        };
        let mut next = 0;
        while let Some(&instruction) = function.code.get(next) {
            next += 1;
            let memory = &mut self.runtime.memory;
            match instruction {
                I::Move(to, a) => r!(to) = r!(a),
                I::Unary(op, to, a) => r!(to) = op.apply(r!(a)).ok_or(Fault::Failed)?,
                I::Binary(op, to, a, b) => r!(to) = op.apply(r!(a), r!(b)).ok_or(Fault::Failed)?,
                I::Compare(op, to, a, b) => r!(to) = op.holds(r!(a), r!(b)).into(),
                I::Select(to, test, a, b) => r!(to) = r!(if r!(test) != 0 { a } else { b }),
                I::Word(op, to, a, b) => r!(to) = op.apply(r!(a), r!(b)),
                I::Float(op, to, a, b) => r!(to) = op.apply(r!(a), r!(b)).ok_or(Fault::Failed)?,
                I::CompareFloats(op, to, a, b) => r!(to) = op.holds_of_floats(r!(a), r!(b)).into(),
                I::Load(to, a, offset) => {
                    r!(to) = memory.words[(r!(a) + i64::from(offset)) as usize]
                }
                I::Store(a, offset, b) => {
                    memory.words[(r!(a) + i64::from(offset)) as usize] = r!(b)
                }
                I::Copy(to, from, count) => {
                    memory.copy(r!(to), r!(from), r!(count));
                    self.burn(r!(count) / 16)?;
                }
                I::Allocate(to, count) => r!(to) = memory.allocate(r!(count) as usize)? as i64,
                I::Mark(to) => r!(to) = memory.top as i64,
                I::Release(mark) => memory.top = r!(mark) as usize,
                I::Require(test) if r!(test) == 0 => return Err(Fault::Failed),
                I::Require(_) => {}
                I::Routine(to, routine, list) => {
                    let mut arguments = [0; 4];
                    let given = function.arguments[list as usize].iter();
                    arguments.iter_mut().zip(given).for_each(|(word, &it)| *word = r!(it));
                    let program = &self.evaluator.program;
                    r!(to) =
                        self.runtime.call(program, routine as usize, arguments, self.budget)?;
                }
                I::Call(to, helper, list) => {
                    let (helper, arguments) =
                        (&self.evaluator.helpers[helper as usize], words(registers, list));
                    r!(to) = with_room(|| self.call(helper, &arguments))?;
                }
                I::Part(target, list) => {
                    self.receiver.part(&memory.words, target as usize, &words(registers, list))?;
                }
                I::Yield => self.receiver.option()?,
                I::Return(result) => return Ok(r!(result)),
                I::Jump(address) => next = address as usize,
                I::JumpUnless(op, a, b, address) if !op.holds(r!(a), r!(b)) => {
                    next = address as usize
                }
                I::JumpUnless(..) => {}
                I::Repeat(address) => next = self.burn(1).map(|()| address as usize)?,
                I::Next(counter, step, stop, address) => {
                    let (x, step, stop) =
                        (r!(counter).saturating_add(r!(step)), r!(step), r!(stop));
                    if if step > 0 { x < stop } else { x > stop } {
                        r!(counter) = x;
                        next = self.burn(1).map(|()| address as usize)?;
                    }
                }
            }
        }
        Ok(0)
    }
}

fn assemble(function: &Function) -> Bytecode {
    let mut assembler = Assembler::default();
    assembler.bytecode.variables = function.variables();
    assembler.body(&function.body);
    assembler.bytecode
}

#[derive(Default)]
struct Assembler {
    bytecode: Bytecode,
    constants: HashMap<i64, Register>,
    /// The jumps that wait for the end of a loop or block.
    breaks: HashMap<Label, Vec<usize>>,
}

impl Assembler {
    fn extra_register(&mut self, value: i64) -> Register {
        self.bytecode.constants.push(value);
        (self.bytecode.variables + self.bytecode.constants.len() - 1) as Register
    }

    fn register(&mut self, operand: Operand) -> Register {
        match operand {
            Operand::Var(var) => var.0,
            Operand::Int(number) if let Some(&known) = self.constants.get(&number) => known,
            Operand::Int(number) => {
                let register = self.extra_register(number);
                *self.constants.entry(number).or_insert(register)
            }
        }
    }

    fn list(&mut self, operands: &[Operand]) -> u32 {
        let registers = operands.iter().map(|&it| self.register(it)).collect();
        self.bytecode.arguments.push(registers);
        self.bytecode.arguments.len() as u32 - 1
    }

    fn push(&mut self, instruction: Instruction) -> usize {
        self.bytecode.code.push(instruction);
        self.bytecode.code.len() - 1
    }

    /// Makes these jumps lead to the next instruction.
    fn land(&mut self, jumps: impl IntoIterator<Item = usize>) {
        let here = self.bytecode.code.len() as Address;
        for jump in jumps {
            if let Instruction::Jump(to) | Instruction::JumpUnless(.., to) =
                &mut self.bytecode.code[jump]
            {
                *to = here;
            }
        }
    }

    fn jump_unless(&mut self, op: Compare, a: Operand, b: Operand) -> usize {
        let jump = Instruction::JumpUnless(op, self.register(a), self.register(b), 0);
        self.push(jump)
    }

    fn body(&mut self, body: &[Stmt]) {
        body.iter().for_each(|stmt| with_room(|| self.statement(stmt)));
    }

    /// The body of a loop, up to the instruction that repeats it. Gives its address.
    fn loop_body(&mut self, body: &[Stmt]) -> Address {
        let head = self.bytecode.code.len() as Address;
        self.body(body);

        head
    }

    fn end(&mut self, label: Label) {
        let breaks = self.breaks.remove(&label);
        self.land(breaks.into_iter().flatten());
    }

    fn statement(&mut self, stmt: &Stmt) {
        use Instruction as I;
        let instruction = match *stmt {
            Stmt::Let(var, ref op) => self.operation(var.0, op),
            Stmt::Set(ref pairs) => {
                // A value that an earlier move would overwrite is first moved aside.
                let mut moves = Vec::new();
                for (at, &(var, value)) in pairs.iter().enumerate() {
                    let mut from = self.register(value);
                    if pairs[..at].iter().any(|(earlier, _)| earlier.0 == from) {
                        let aside = self.extra_register(0);
                        self.push(I::Move(aside, std::mem::replace(&mut from, aside)));
                    }
                    moves.extend((var.0 != from).then_some(I::Move(var.0, from)));
                }
                return self.bytecode.code.extend(moves);
            }
            Stmt::If(test, ref yes, ref no) => {
                let mut skip = self.jump_unless(Compare::Ne, test, Operand::Int(0));
                self.body(yes);
                if !no.is_empty() {
                    let end = self.push(I::Jump(0));
                    self.land([std::mem::replace(&mut skip, end)]);
                    self.body(no);
                }
                return self.land([skip]);
            }
            Stmt::For(ref each) => {
                let [start, stop, step] =
                    [each.start, each.stop, Operand::Int(each.step)].map(|it| self.register(it));
                let before = if each.step > 0 { Compare::Lt } else { Compare::Gt };
                let skip = self.jump_unless(before, each.start, each.stop);
                self.push(I::Move(each.var.0, start));
                let head = self.loop_body(&each.body);
                self.push(I::Next(each.var.0, step, stop, head));
                self.land([skip]);
                return self.end(each.label);
            }
            Stmt::Loop(label, ref body) => {
                let head = self.loop_body(body);
                self.push(I::Repeat(head));
                return self.end(label);
            }
            Stmt::Block(label, ref body) => {
                self.body(body);
                return self.end(label);
            }
            Stmt::Break(label) => {
                let jump = self.push(I::Jump(0));
                return self.breaks.entry(label).or_default().push(jump);
            }
            Stmt::Assert(test) | Stmt::Require(test) => I::Require(self.register(test)),
            Stmt::Part { target, ref arguments } => I::Part(target as u32, self.list(arguments)),
            Stmt::Yield => I::Yield,
            Stmt::Store { address, offset, value } => {
                I::Store(self.register(address), offset as i32, self.register(value))
            }
            Stmt::Copy { to, from, words } => {
                I::Copy(self.register(to), self.register(from), self.register(words))
            }
            Stmt::Release(mark) => I::Release(self.register(mark)),
            Stmt::Return(result) => I::Return(self.register(result)),
        };
        self.push(instruction);
    }

    fn operation(&mut self, to: Register, op: &Op) -> Instruction {
        use Instruction as I;
        let r = Vec::from_iter(op.operands().into_iter().map(|it| self.register(it)));
        match *op {
            Op::Unary(op, _) => I::Unary(op, to, r[0]),
            Op::Binary(op, ..) => I::Binary(op, to, r[0], r[1]),
            Op::Compare(op, ..) => I::Compare(op, to, r[0], r[1]),
            Op::Both(..) => I::Binary(Binary::And, to, r[0], r[1]),
            Op::Either(..) => I::Binary(Binary::Or, to, r[0], r[1]),
            Op::Select(..) => I::Select(to, r[0], r[1], r[2]),
            Op::Word(op, ..) => I::Word(op, to, r[0], r[1]),
            Op::Float(op, ..) => I::Float(op, to, r[0], r[1]),
            Op::CompareFloats(op, ..) => I::CompareFloats(op, to, r[0], r[1]),
            Op::Load { offset, .. } => I::Load(to, r[0], offset as i32),
            Op::Allocate(_) => I::Allocate(to, r[0]),
            Op::Mark => I::Mark(to),
            Op::Routine(routine, ref all) => I::Routine(to, routine as u32, self.list(all)),
            Op::Call(helper, ref all) => I::Call(to, helper as u32, self.list(all)),
            // Only a claim asks, and no claim is run this way.
            Op::Ask(..) => I::Require(self.register(Operand::Int(0))),
        }
    }
}
