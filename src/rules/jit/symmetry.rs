//! Halves a loop whose second half repeats the options of its first.
//!
//! `for k in range(n - 1): yield f(k) + f(n - 2 - k)` is such a loop. Its counter runs from 0 to
//! `n - 2`, and putting `n - 2 - k` for `k` gives the same sum with its parts swapped. The mex needs
//! each option only once, and the positions are still met in the same order.
//!
//! 1. Each argument is written as a linear form in the counter and in what the loop leaves alone.
//! 2. The counter is mirrored in each form, and the options are compared as sets of sums.
//! 3. If they are the same, the loop stops after its middle round.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use crate::rules::ir::{Binary, For, Function, Op, Operand, Stmt, Var, visit_all};

/// A sum of multiples of variables. The constant is the multiple of `None`.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Linear(BTreeMap<Option<Var>, i64>);

impl Linear {
    fn term(var: Option<Var>, factor: i64) -> Self {
        Self([(var, factor)].into_iter().filter(|_| factor != 0).collect())
    }

    /// `self + factor * other`
    fn plus(mut self, factor: i64, other: &Self) -> Option<Self> {
        for (&var, &multiple) in &other.0 {
            let sum = self.0.entry(var).or_default();
            *sum = sum.checked_add(multiple.checked_mul(factor)?)?;
        }
        self.0.retain(|_, multiple| *multiple != 0);
        Some(self)
    }

    /// The form with `var + change` in place of `var`.
    fn shifted(&self, var: Var, change: &Self) -> Option<Self> {
        self.clone().plus(self.0.get(&Some(var)).copied().unwrap_or(0), change)
    }
}

/// The target and the arguments of each part of an option, in order of size.
type Sum = Vec<(usize, Vec<Linear>)>;

struct Halver<'a> {
    origins: &'a mut Vec<u32>,
    /// The variables of `Set`. A form in one of them holds only until it is next assigned.
    changing: HashSet<Var>,
    forms: HashMap<Var, Linear>,
}

pub fn halve_symmetric_loops(function: &mut Function) {
    let mut changing = HashSet::default();
    visit_all(&function.body, &mut |stmt| {
        if let Stmt::Set(pairs) = stmt {
            changing.extend(pairs.iter().map(|(var, _)| *var));
        }
    });
    Halver { origins: &mut function.origins, changing, forms: HashMap::default() }
        .block(&mut function.body);
}

impl Halver<'_> {
    fn block(&mut self, body: &mut Vec<Stmt>) {
        for mut stmt in std::mem::take(body) {
            match &mut stmt {
                Stmt::Let(var, op) => {
                    let is_lasting = |form: &Linear| {
                        !form.0.keys().flatten().any(|var| self.changing.contains(var))
                    };
                    if let Some(form) = self.linear(op).filter(is_lasting) {
                        self.forms.insert(*var, form);
                    }
                }
                Stmt::If(_, yes, no) => [yes, no].into_iter().for_each(|it| self.block(it)),
                Stmt::Loop(_, inner) | Stmt::Block(_, inner) => self.block(inner),
                Stmt::For(range) => {
                    self.block(&mut range.body);
                    if self.is_symmetric(range) == Some(true) {
                        range.stop = self.middle(range, body);
                    }
                }
                _ => {}
            }
            body.push(stmt);
        }
    }

    fn form(&self, operand: Operand) -> Linear {
        match operand {
            Operand::Int(x) => Linear::term(None, x),
            Operand::Var(var) => {
                self.forms.get(&var).cloned().unwrap_or_else(|| Linear::term(Some(var), 1))
            }
        }
    }

    fn linear(&self, op: &Op) -> Option<Linear> {
        match *op {
            Op::Binary(Binary::Add, a, b) => self.form(a).plus(1, &self.form(b)),
            Op::Binary(Binary::Sub, a, b) => self.form(a).plus(-1, &self.form(b)),
            Op::Binary(Binary::Mul, a, Operand::Int(factor))
            | Op::Binary(Binary::Mul, Operand::Int(factor), a) => {
                Linear::default().plus(factor, &self.form(a))
            }
            _ => None,
        }
    }

    /// `None` if the body does anything but linear arithmetic and whole options.
    fn is_symmetric(&self, range: &For) -> Option<bool> {
        if range.step != 1 || !matches!(range.body.last(), Some(Stmt::Yield)) {
            return None;
        }
        let (mut options, mut sum) = (Vec::new(), Sum::new());
        for stmt in &range.body {
            match stmt {
                Stmt::Let(var, _) if self.forms.contains_key(var) => {}
                Stmt::Part { target, arguments } => {
                    sum.push((*target, arguments.iter().map(|&it| self.form(it)).collect()));
                }
                Stmt::Yield => options.push(std::mem::take(&mut sum)),
                _ => return None,
            }
        }
        // The mirror image of `k` is `start + stop - 1 - k`.
        let ends = self.form(range.start).plus(1, &self.form(range.stop))?;
        let to_mirror = ends.plus(-1, &Linear::term(None, 1))?;
        let to_mirror = to_mirror.plus(-2, &Linear::term(Some(range.var), 1))?;
        let shifted = |change: &Linear| -> Option<BTreeSet<Sum>> {
            let part = |(target, forms): &(usize, Vec<Linear>)| {
                let forms = forms.iter().map(|form| form.shifted(range.var, change));
                Some((*target, forms.collect::<Option<_>>()?))
            };
            let sorted = |sum: &Sum| {
                let mut sum = sum.iter().map(part).collect::<Option<Sum>>()?;
                sum.sort();
                Some(sum)
            };
            options.iter().map(sorted).collect()
        };
        Some(shifted(&Linear::default())? == shifted(&to_mirror)?)
    }

    /// Adds to `body` the statements for `(start + stop + 1) // 2`.
    fn middle(&mut self, range: &For, body: &mut Vec<Stmt>) -> Operand {
        let (one, origin) = (Operand::Int(1), self.origins[range.var.index()]);
        let steps = [(Binary::Add, range.start), (Binary::Add, one), (Binary::Shr, one)];
        steps.into_iter().fold(range.stop, |so_far, (op, operand)| {
            let var = Var(self.origins.len() as u32);
            self.origins.push(origin);
            body.push(Stmt::Let(var, Op::Binary(op, so_far, operand)));
            Operand::Var(var)
        })
    }
}
