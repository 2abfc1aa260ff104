//! Each way to a total against the rows.

use std::cell::RefCell;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;

use super::selected::{Case, Source};
use super::*;
use crate::base::testing::seeded;
use crate::base::{Play, period::Period};
use crate::laws::automata::Effort;
use crate::laws::pattern::{Periodic, Quantity};
use crate::planner::Family;

fn table(position: &str, ranges: &[String], filter: &str, losing: bool, solver: &Solver) -> Table {
    let filters = Vec::from_iter((!filter.is_empty()).then(|| filter.to_owned()));
    let family = Family::parse(solver, ranges, &filters, &[]).unwrap();
    Table { losing_only: losing, ..Table::parse(solver, position, family).unwrap() }
}

fn zero(has_values: bool) -> Totals {
    let (summary, counts) = (has_values.then(Summary::default), has_values.then(BTreeMap::new));
    Totals { summary, counts, total: Some(0.into()), is_observed: false }
}

fn shown(Totals { summary, counts, total, .. }: &Totals) -> String {
    let summary =
        summary.as_ref().map(|it| (it.positions(), it.losing(), it.sum(), it.max, it.counts()));
    format!("{summary:?} {counts:?} {total:?}")
}

fn by_rows(table: &Table, term: &Expression, mut totals: Totals, solver: &mut Solver) -> Totals {
    let (mut settings, wants_values) = (Vec::new(), totals.wants_values());
    let mut visit = |row: Row<'_>| {
        settings.push(row.at.to_vec());
        if wants_values { totals.add_row(&row) } else { Ok(()) }
    };
    table.rows(&table.family.unset(), u64::MAX, solver, &mut visit).unwrap();
    let mut evaluator = Evaluator::new(&solver.scope);
    let number = |at: Vec<Term>| evaluator.term(term, &at, &mut solver.context()).unwrap();
    let numbers = settings.into_iter().map(number).map(|it| whole_number(term, it).unwrap());
    Totals { total: Some(numbers.map(BigInt::from).sum()), ..totals }
}

const FILTERS: &[&str] = &["", "", "a < b", "(a + b) % 3 != 1", "a >= 7 or 2 * b > a + 3"];
const TERMS: &[&str] = &[
    "1",
    "a + 2 * b - 9",
    "a * b * b - a ** 3",
    "a * (a + 1) // 2",
    "max(a, b) - 20",
    "a // 3",
    "a > b",
];

#[test]
fn automata_add_up_as_the_rows_do() {
    // Each with whether its values have a law.
    let families = [
        ("nim(a + 3, 2 * b + 6)", Play::Normal, true),
        ("piles(a + 3, b + 3)", Play::Misere, true),
        ("wythoff(a + 3, b + 3)", Play::Normal, false),
        ("dawsons_kayles(3 * a + b + 20) + kayles(5)", Play::Normal, true),
        ("all_but(a + 3, moves={2, 3}) + take(b + 3, most=2)", Play::Normal, true),
    ];
    let solver = RefCell::new(Solver::new());
    let ranges = (-3..9, 9..40, select(&["-3", "0", "5", "a"][..]), 40..50);
    let cases = (select(families.to_vec()), ranges, select(FILTERS), select(TERMS), any::<bool>());
    type Family<'a> = (&'a str, Play, bool);
    type Ends<'a> = (i32, i32, &'a str, i32);
    let test = |((position, play, has_values), (low, high, from, to), filter, term, losing): (
        Family,
        Ends,
        _,
        _,
        bool,
    )| {
        let solver = &mut *solver.borrow_mut();
        solver.play = play;
        let ranges = [format!("a={low}..{high}"), format!("b={from}..{to}")];
        let table = table(position, &ranges, filter, losing || !has_values, solver);
        let term = table.family.compile(solver, term, Role::Claim).unwrap();
        let (region, at) = (&table.family.region(solver).unwrap(), &table.family.unset());
        let (mut totals, effort) = (zero(true), &mut Effort::new(FULL_EFFORT, &solver.budget));
        let case = Case { table: &table, region, at, source: Source::Rules };
        case.add_up(Some(&term), &mut totals, solver, effort).unwrap();
        prop_assert_eq!(shown(&totals), shown(&by_rows(&table, &term, zero(true), solver)));
        Ok(())
    };
    TestRunner::new(seeded(30)).run(&cases, test).unwrap();
}

#[test]
fn values_too_high_to_count_are_still_summed() {
    let solver = &mut Solver::new();
    let ranges = ["a=9990..10050".to_owned(), "b=9995..10001".to_owned()];
    let table = table("nim(a, 2 * b - 9995, b)", &ranges, "", false, solver);
    let (term, job) =
        (table.family.compile(solver, "1", Role::Claim).unwrap(), table.family.unset());
    let zero = Totals { counts: None, ..zero(true) };
    let (mut totals, effort) = (zero.clone(), &mut Effort::new(FULL_EFFORT, &solver.budget));
    let case = Case {
        table: &table,
        region: &table.family.region(solver).unwrap(),
        at: &job,
        source: Source::Rules,
    };
    case.add_up(Some(&term), &mut totals, solver, effort).unwrap();
    assert!(totals.summary.as_ref().unwrap().counts().is_none());
    assert_eq!(shown(&totals), shown(&by_rows(&table, &term, zero, solver)));
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn periods_add_up_as_the_rows_do(
        game in select(&["kayles(n)", "all_but(n, moves={2, 3, 7})", "subtraction(n, moves={2, 4, 7})", "officers(n)"][..]),
        (low, count, losing) in (0..200, 0..900, any::<bool>()),
        term in select(&["1", "n * n - 5 * n", "n * (n + 1) * (n + 2) // 6"][..]),
    ) {
        let solver = &mut Solver::new();
        let table = table(game, &[format!("n={low}..{}", low + count)], "", losing, solver);
        let (term, mut totals) = (table.family.compile(solver, term, Role::Claim).unwrap(), zero(true));
        prop_assert!(table.summand(&table.family.unset(), Some(&term), solver).unwrap().is_some());
        table.add_up(&table.family.unset(), Some(&term), &mut totals, solver).unwrap();
        prop_assert_eq!(shown(&totals), shown(&by_rows(&table, &term, zero(true), solver)));
    }

    #[test]
    fn an_observed_period_obeys_a_filter(
        terms in prop::collection::vec(0..4i64, 3..9),
        (first, start, saltus, losing) in (0..2i64, 0..3u64, 0..3i128, any::<bool>()),
    ) {
        let period = Period { start, length: terms.len() as u64 - start, saltus };
        let periodic = Periodic { first, period, terms: terms.into() };
        let values = Vec::from_iter((1..=60).map(|n| periodic.at(n).unwrap()));
        let solver = &mut Solver::new();
        let table = table(&format!("nim({values:?}[n - 1])"), &["n=1..60".to_owned()], "n % 3 != 0", losing, solver);
        let (term, at) = (table.family.compile(solver, "n", Role::Claim).unwrap(), &table.family.unset());
        let source = Source::Period(Quantity::Value, periodic);
        let (mut totals, effort) = (zero(true), &mut Effort::new(FULL_EFFORT, &solver.budget));
        let case = Case { table: &table, region: &table.family.region(solver).unwrap(), at, source };
        case.add_up(Some(&term), &mut totals, solver, effort).unwrap();
        prop_assert_eq!(shown(&totals), shown(&by_rows(&table, &term, zero(true), solver)));
    }
}

#[test]
fn a_quotient_that_is_not_always_whole_is_no_polynomial() {
    let solver = &Solver::new();
    let table = table("nim(a)", &["a=0..9".to_owned(), "b=0..9".to_owned()], "", false, solver);
    for (text, is_one) in
        [("a * b // 2", false), ("a * a * (b - b * b) // -2", true), ("a ** 99", false)]
    {
        let term = table.family.compile(solver, text, Role::Claim).unwrap();
        assert_eq!(
            table.summand(&table.family.unset(), Some(&term), solver).unwrap().is_some(),
            is_one,
            "{text}"
        );
    }
}
