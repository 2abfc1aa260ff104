//! Turns the rows of a table into the whole numbers in which patterns are sought.

use std::ops::RangeInclusive;

use crate::base::message::{message, setting_to};
use crate::base::{Budget, Error, Outcome, Result};
use crate::laws::pattern::{List, Sample};
use crate::planner::{Row, Solver, Table};
use crate::position::Term;

/// A table as far as it got.
#[derive(Default)]
pub(super) struct Sampled {
    pub sample: Sample,
    /// The variables that kept one value throughout, with that value.
    pub fixed: Vec<(String, String)>,
    pub has_draw: bool,
}

/// Where the patterns of a table were seen to hold.
#[derive(Clone, Default)]
pub(crate) struct Extent {
    pub names: Vec<String>,
    pub bounds: Vec<RangeInclusive<i64>>,
    pub positions: u64,
}

impl Extent {
    pub(super) fn of(sample: &Sample) -> Self {
        Self {
            names: sample.names.clone(),
            bounds: sample.bounds(),
            positions: sample.len() as u64,
        }
    }

    /// The end of the range, if there is one variable.
    pub fn last(&self) -> Option<i64> {
        if let [side] = &self.bounds[..] { Some(*side.end()) } else { None }
    }
}

/// "to n = 500", "for a=0..9 b=0..9", or "in 66 positions" where they fill no box.
impl std::fmt::Display for Extent {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let length =
            |side: &RangeInclusive<i64>| side.end().abs_diff(*side.start()).saturating_add(1);
        let volume = self.bounds.iter().map(length).reduce(u64::saturating_mul);
        if let Some(last) = self.last() {
            write!(f, "to {} = {last}", self.names[0])
        } else if volume == Some(self.positions) {
            f.write_str("for")?;
            let mut sides = self.names.iter().zip(&self.bounds);
            sides.try_for_each(|(name, side)| write!(f, " {name}={}..{}", side.start(), side.end()))
        } else {
            write!(f, "in {} positions", self.positions)
        }
    }
}

/// The rows of `table` for `job`, and how the walk over them ended.
pub(super) fn sample(table: &Table, job: &[Term], solver: &mut Solver) -> (Sampled, Result<()>) {
    let budget = solver.budget.clone();
    let mut sampler = Sampler { table, variables: Vec::new(), sampled: Sampled::default() };
    let walked = table.rows(job, u64::MAX, solver, &mut |row| sampler.add(&row, &budget));
    (sampler.finish(), walked.map(drop))
}

struct Sampler<'a> {
    table: &'a Table,
    /// Empty until the first row.
    variables: Vec<Variable>,
    sampled: Sampled,
}

struct Variable {
    name: String,
    first: Term,
    /// How many whole numbers it stands for. Any other kind of variable has none and must not vary.
    width: usize,
    varies: bool,
    /// Whether it is a tuple or a set whose length has changed. Its width is then the longest.
    is_list: bool,
}

impl Variable {
    fn new(name: &str, first: &Term) -> Self {
        let width = whole_numbers(first).map_or(0, <[Term]>::len);
        Self { name: name.to_owned(), first: first.clone(), width, varies: false, is_list: false }
    }

    /// How a claim refers to its items, if it has some.
    fn list_name(&self) -> Option<String> {
        match self.first {
            Term::Tuple(_) => Some(self.name.clone()),
            Term::Set(_) => Some(format!("sorted({})", self.name)),
            _ => None,
        }
    }

    fn coordinate_name(&self, index: usize) -> String {
        self.list_name().map_or_else(|| self.name.clone(), |list| format!("{list}[{index}]"))
    }

    /// The length of `term`, if both it and the first value are lists of numbers from 0 up.
    fn length_as_list(&self, term: &Term) -> Option<usize> {
        let length = |term: &Term| match term {
            Term::Tuple(items) | Term::Set(items) => Term::naturals(items).map(|items| items.len()),
            _ => None,
        };
        let is_alike = std::mem::discriminant(term) == std::mem::discriminant(&self.first);
        length(term).filter(|_| is_alike && length(&self.first).is_some())
    }

    fn push(&mut self, term: &Term, coordinates: &mut Vec<i64>) -> Result<()> {
        if let (Some(number), Some(first)) = (whole_number(term), whole_number(&self.first)) {
            self.varies |= number != first;
            coordinates.push(number);
            return Ok(());
        }
        if self.is_list {
            let length = self.length_as_list(term).ok_or_else(|| self.unfit(term))?;
            coordinates.extend(whole_numbers(term).into_iter().flatten().filter_map(whole_number));
            coordinates.extend(std::iter::repeat_n(List::ABSENT, self.width - length));
            return Ok(());
        }
        if self.width == 0 {
            let is_fixed = term.to_string() == self.first.to_string();
            return if is_fixed { Ok(()) } else { Err(self.unfit(term)) };
        }
        let numbers = whole_numbers(term).filter(|numbers| numbers.len() == self.width);
        let numbers = numbers.ok_or_else(|| self.unfit(term))?.iter().map(whole_number);
        let firsts = whole_numbers(&self.first).into_iter().flatten().map(whole_number);
        self.varies = self.varies || numbers.clone().ne(firsts);
        coordinates.extend(numbers.flatten());
        Ok(())
    }

    fn unfit(&self, term: &Term) -> Error {
        let Self { name, first, .. } = self;
        Error::input(format!("no formula can use `{name}`, which is first {first} and then {term}"))
            .note("a variable must be a 64-bit whole number, or a tuple of them; one tuple of numbers from 0 up may vary in length")
            .help(message![
                "for a separate answer at each value, add ",
                setting_to("each", name.to_string())
            ])
    }
}

fn whole_number(term: &Term) -> Option<i64> {
    if let Term::Int(number) = term { i64::try_from(*number).ok() } else { None }
}

fn whole_numbers(term: &Term) -> Option<&[Term]> {
    let items = match term {
        Term::Tuple(items) | Term::Set(items) => items,
        other => std::slice::from_ref(other),
    };
    items.iter().all(|item| whole_number(item).is_some()).then_some(items)
}

impl Sampler<'_> {
    /// Each coordinate multiplies the formulas to try.
    const MAX_COORDINATES: usize = 24;

    fn check_width(coordinates: usize) -> Result<()> {
        let most = Self::MAX_COORDINATES;
        if coordinates > most {
            return Err(Error::too_large(format!("a pattern has at most {most} coordinates")));
        }
        Ok(())
    }

    /// Makes variable number `index` the list if `term` has another length, and widens the points
    /// so far if it is longer.
    fn make_room(
        variables: &mut [Variable],
        index: usize,
        term: &Term,
        sample: &mut Sample,
        budget: &Budget,
    ) -> Result<()> {
        let width = variables[index].width;
        let is_new = matches!(term, Term::Tuple(items) | Term::Set(items) if items.len() != width);
        if !is_new || variables.iter().enumerate().any(|(at, it)| it.is_list && at != index) {
            return Ok(());
        }
        let Some(length) = variables[index].length_as_list(term) else { return Ok(()) };
        let stride = variables.iter().map(|it| it.width).sum::<usize>();
        let end = variables[..=index].iter().map(|it| it.width).sum::<usize>();
        let points = || (0..sample.len()).map(|at| &sample.coordinates[at * stride..][..stride]);
        if !variables[index].is_list
            && points().any(|it| it[end - width..end].iter().any(|&x| x < 0))
        {
            return Ok(());
        }
        if length > width {
            Self::check_width(stride + length - width)?;
            budget.claim::<i64>(sample.len() * (stride + length - width))?;
            let padding = vec![List::ABSENT; length - width];
            let widened =
                points().flat_map(|it| [&it[..end], &padding[..], &it[end..]].concat()).collect();
            sample.coordinates = widened;
        }
        let variable = &mut variables[index];
        (variable.width, variable.is_list, variable.varies) = (width.max(length), true, true);
        Ok(())
    }

    fn add(&mut self, row: &Row<'_>, budget: &Budget) -> Result<()> {
        let (family, sample) = (&self.table.family, &mut self.sampled.sample);
        if self.variables.is_empty() {
            let setting = family.setting(row.at, false).into_iter();
            self.variables = setting.map(|(name, first)| Variable::new(name, first)).collect();
            Self::check_width(self.variables.iter().map(|it| it.width).sum())?;
        }
        for (index, term) in family.values(row.at, false).enumerate() {
            Self::make_room(&mut self.variables, index, term, sample, budget)?;
        }
        if sample.losing.len() == sample.losing.capacity() {
            budget.claim::<i64>(sample.coordinates.len() + 2 * sample.len())?;
        }
        for (variable, term) in self.variables.iter_mut().zip(family.values(row.at, false)) {
            variable.push(term, &mut sample.coordinates)?;
        }
        let value = row.value.finite();
        sample.values.extend(value.and_then(|value| i64::try_from(value.0).ok()));
        sample.losing.push((row.outcome == Outcome::P).into());
        self.sampled.has_draw |= row.outcome == Outcome::D;
        Ok(())
    }

    fn finish(self) -> Sampled {
        let Self { variables, mut sampled, .. } = self;
        let sample = &mut sampled.sample;
        if sample.values.len() < sample.len() {
            sample.values = Vec::new();
        }
        let (mut is_kept, mut list) = (Vec::new(), None);
        for variable in variables {
            if let Some(name) = variable.list_name().filter(|_| variable.is_list) {
                list = Some((name, sample.names.len(), variable.width));
            }
            is_kept.resize(is_kept.len() + variable.width, variable.varies);
            if variable.varies {
                sample.names.extend((0..variable.width).map(|at| variable.coordinate_name(at)));
            } else {
                sampled.fixed.push((variable.name, variable.first.to_string()));
            }
        }
        // A row that failed may have left some of its coordinates.
        sample.coordinates.truncate(sample.len() * is_kept.len());
        if is_kept.contains(&false) {
            let mut is_kept = is_kept.iter().cycle();
            sample.coordinates.retain(|_| is_kept.next() == Some(&true));
        }
        if let Some((name, first, width)) = list {
            let stride = sample.names.len();
            sample.names[first..].rotate_left(width);
            let (start, mut may_be_empty) = (stride - width, false);
            for point in sample.coordinates.chunks_mut(stride) {
                point[first..].rotate_left(width);
                may_be_empty |= point[start] == List::ABSENT;
            }
            sample.list = Some(List { name, start, may_be_empty });
        }
        sampled
    }
}
