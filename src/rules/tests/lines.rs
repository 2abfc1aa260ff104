//! Random rules with lines of moves, against the interpreter and against a plain search.

use std::collections::{BTreeSet, HashMap};

use super::{Start, load};
use crate::base::{Budget, Engine, Play, Value};
use crate::engines::label::MemoSearch;
use crate::engines::lines::{Affine, Goal, LineSolver, Lines, Lookup, MAX_AXES, Point, Run};
use crate::rules::Scope;
use crate::rules::ir::Signature;
use crate::rules::lines::{LinearRule, RuleLines, padded};

struct Writer {
    seed: u64,
    names: &'static [&'static str],
    /// Whether the game keeps its coordinates in order.
    sorts: bool,
}

impl Writer {
    fn below(&mut self, bound: usize) -> usize {
        self.seed = self.seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.seed >> 33) as usize % bound
    }

    /// One of the choices between bars. Each `X` in it becomes some coordinate, `N` a small number,
    /// `BOUND` and `TEST` formulas in the position, and `GUARD` a test of `k`.
    fn pick(&mut self, choices: &str) -> String {
        let choices = Vec::from_iter(choices.split('|'));
        let mut text = choices[self.below(choices.len())].to_owned();
        let names = self.names.join("|");
        for (hole, choices) in [
            (
                "GUARD",
                "k > 0|k <= BOUND|k % N == 1|k != N|(X - k) % 3|k & 1|2 * k < X or k == N|TEST|\
                 k <= X / N|X * 0.7 > k|k != (X - 9) / 2|gcd(k, 6) == 1",
            ),
            (
                "BOUND",
                "int(X ** 0.5)|LIST[X % 7 * 9]|-(X // -2)|X|X|X|X|X // 2|min(X, N + 5)|N + 6|X + X|max(X - X, N)|X % 3 + 7|X * X % 11",
            ),
            ("TEST", "X > N|X % 2 == 0|X <= X + N|X != N|X ^ X > 2|not (X > 9 and X < 14)"),
            ("X", &names),
            ("N", "1|2|3|4|5"),
        ] {
            while text.contains(hole) {
                text = text.replacen(hole, &self.pick(choices), 1);
            }
        }
        text
    }

    /// Arguments in which `k` lowers one coordinate, and may change the others.
    fn option(&mut self) -> String {
        let (lowered, names) = (self.below(self.names.len()), self.names);
        let argument = |(axis, name): (usize, &&str)| {
            self.pick(
                &match axis.cmp(&lowered) {
                    std::cmp::Ordering::Less => "@|@|@|@ - k|@ - 1|@ // 2|max(@ - k, 0)",
                    std::cmp::Ordering::Equal => "@ - k|@ - k|@ - k|@ - 2 * k|@ - k - N",
                    std::cmp::Ordering::Greater => "@|@|@|@ - k|@ - k|@ + k|@ - 3 * k|k|N|@ + 1",
                }
                .replace('@', name),
            )
        };
        Vec::from_iter(names.iter().enumerate().map(argument)).join(", ")
    }

    fn statement(&mut self) -> String {
        let text = self.pick(
            "for k in range(1, BOUND + 1):\n  @|for k in range(1, BOUND + 1):\n  @|\
             for k in range(N, BOUND, N):\n  @|for k in range(BOUND, 0, -N):\n  @|\
             for k in range(X // 3 + 1, BOUND):\n  if GUARD:\n   @|\
             for k in range(1, BOUND):\n  if GUARD and not (GUARD):\n   continue\n  @|\
             for k in range(1, 40):\n  @\n  if k > BOUND:\n   break|\
             for k in range(1, BOUND):\n  if not (GUARD):\n   return\n  @|\
             k = N\n while k < BOUND:\n  @\n  k += N|\
             for i in range(1, BOUND):\n  for k in range(X + 2):\n   if 0 <= k - i < 2:\n    @|\
             for k in (1, 3):\n  if TEST:\n   @|k = X // 2 + 1\n @|k = N\n if TEST:\n  k = 7\n @|\
             assert X != N + 20 or X % 4|k = 9 // (X - 17) % 3 + 1\n @|if not (TEST):\n  return|\
             if TEST:\n  yield 0|for k in LIST:\n  @",
        );
        let (option, unchecked) = (self.option(), self.below(8) == 0);
        let check = if unchecked { "True".to_owned() } else { format!("legal({option})") };
        let option = if self.sorts { format!("*sorted([{option}])") } else { option };
        format!(" {}\n", text.replace('@', &format!("if {check}: yield f({option})")))
    }

    /// A game whose coordinates have moves only from 0 to `tops`.
    fn file(&mut self, tops: &[i64]) -> String {
        let parameters = self.names.join(", ");
        let ranges = self.names.iter().zip(tops).map(|(name, top)| format!("0 <= {name} <= {top}"));
        let ranges = Vec::from_iter(ranges).join(" and ");
        let body = String::from_iter((0..=self.below(4)).map(|_| self.statement()));
        format!(
            "from grundy import game\nfrom math import gcd\n\
             LIST = [*range(2, 9), 11, *range(14, 200, 3)]\ndef legal({parameters}):\n return {ranges}\n\
             @game\ndef f({parameters}):\n if not legal({parameters}):\n  return\n\
             {body} if False:\n  yield f({parameters})\n"
        )
    }
}

struct Case {
    text: String,
    scope: Scope,
    lines: RuleLines,
    tops: Vec<i64>,
    writer: Writer,
}

impl Case {
    /// `None` if the rule has no lines. `sizes` has the tops for each number of axes.
    fn new(seed: u64, sizes: &[&[i64]]) -> Option<Self> {
        let mut writer =
            Writer { seed: seed.wrapping_mul(0x9e37_79b9_7f4a_7c15), names: &[], sorts: false };
        let tops = sizes[writer.below(sizes.len())].to_vec();
        writer.sorts = tops.len() < 4 && writer.below(3) == 0;
        writer.names = &["a", "b", "c", "d"][..tops.len()];
        let text = writer.file(&tops);
        let scope = load(&text);
        let lines = lines_of(&start(&scope, &tops))?;
        Some(Self { text, scope, lines, tops, writer })
    }

    fn point(&mut self) -> Point {
        let near_top = |&top: &i64| top - self.writer.below(top as usize / 2 + 1) as i64;
        let mut point = Vec::from_iter(self.tops.iter().map(near_top));
        if self.writer.sorts {
            point.sort_unstable();
        }
        padded(&point).unwrap()
    }

    fn start(&self, point: &Point) -> Start {
        start(&self.scope, &point[..self.tops.len()])
    }
}

fn start(scope: &Scope, point: &[i64]) -> Start {
    Start::new(scope, &format!("f(*{point:?})"))
}

fn locate(start: &Start, state: &super::State) -> (Signature, Point) {
    let (signature, point) = Signature::of_integers(&start.module, state.key().unwrap()).unwrap();
    (signature, padded(&point).unwrap())
}

fn lines_of(start: &Start) -> Option<RuleLines> {
    let (signature, point) = locate(start, &start.state);
    LinearRule::of(&signature, &Budget::new()).unwrap()?.lines(&point)
}

/// Stands for the option that leaves no game.
const END: Point = [i64::MIN; MAX_AXES];

/// One position's options by its lines, unless it fails.
fn options(lines: &mut RuleLines, point: &Point) -> Option<BTreeSet<Point>> {
    let mut options = BTreeSet::new();
    for (line, direction) in lines.directions().to_vec().into_iter().enumerate() {
        match lines.options(line, &point.map(Affine::constant), &mut 1) {
            Run::Empty => {}
            Run::Failure => return None,
            Run::End => _ = options.insert(END),
            Run::Between(ends) => {
                let [mut option, last] = ends.map(|end| end.map(|x| x.at));
                options.insert(last);
                while option != last {
                    options.insert(option);
                    option = std::array::from_fn(|axis| option[axis] + direction[axis]);
                }
            }
        }
    }
    Some(options)
}

/// By the definition, unless play meets a failure. A cycle counts as one.
fn plain_value(
    lines: &mut RuleLines,
    point: &Point,
    play: Play,
    memo: &mut HashMap<Point, Option<u64>>,
) -> Option<u64> {
    if let Some(&known) = memo.get(point) {
        return known;
    } else if *point == END {
        return Some(play.end_value().0);
    }
    memo.insert(*point, None);
    let options = options(lines, point)?;
    let values = options.iter().map(|option| plain_value(lines, option, play, memo));
    let values: BTreeSet<_> = values.collect::<Option<_>>()?;
    let mex = (0..).find(|value| !values.contains(value));
    let value = if values.is_empty() { Some(play.end_value().0) } else { mex };
    memo.insert(*point, value);
    value
}

fn filled(solver: &mut LineSolver<RuleLines>, point: &Point) -> Option<u64> {
    loop {
        match solver.lookup(point, &Budget::new()).unwrap() {
            Lookup::Known(value) => return Some(value),
            Lookup::Needs(_) => solver.start(&Budget::new()),
            Lookup::Declined => return None,
        }
    }
}

/// Compares both kinds of table with `expected` at a few points, and counts the answers.
fn compare(
    case: &mut Case,
    play: Play,
    mut expected: impl FnMut(&Case, &Point) -> Option<u64>,
) -> usize {
    let mut solvers =
        [Goal::Values, Goal::Outcomes].map(|goal| LineSolver::new(case.lines.clone(), goal, play));
    let mut answers = 0;
    for _ in 0..12 {
        let point = case.point();
        let wanted = expected(case, &point);
        for (solver, wanted) in solvers.iter_mut().zip([wanted, wanted.map(|it| it.min(1))]) {
            if let Some(found) = filled(solver, &point) {
                assert_eq!(Some(found), wanted, "{play:?} at {point:?}\n{}", case.text);
                answers += 1;
            }
        }
    }
    answers
}

fn check_small(seeds: std::ops::Range<u64>) {
    let (mut answers, count) = (0, seeds.clone().count());
    for seed in seeds {
        let Some(mut case) = Case::new(seed, &[&[40], &[9, 12], &[4, 3, 8], &[2, 5, 1, 5]]) else {
            continue;
        };
        for _ in 0..8 {
            let point = case.point();
            let start = case.start(&point);
            let parts = start.parts().ok();
            let expected = parts.map(|it| it.iter().map(|part| locate(&start, part).1).collect());
            let found = options(&mut case.lines, &point).map(|all| &all - &[END].into());
            assert_eq!(found, expected, "{point:?}\n{}", case.text);
        }
        let play = [Play::Normal, Play::Misere][seed as usize % 2];
        let mut search = MemoSearch::new(case.start(&Point::default()).module, play);
        answers += compare(&mut case, play, |case, point| {
            let value: Value = search.value(&case.start(point).state, &Budget::new()).ok()?;
            Some(value.finite()?.0)
        });
    }
    assert!(answers > count * 24 * 2 / 3, "only {answers} answers");
}

fn check_large(seeds: std::ops::Range<u64>, sizes: &[&[i64]]) {
    let (mut answers, count) = (0, seeds.clone().count());
    for seed in seeds {
        let Some(mut case) = Case::new(seed, sizes) else { continue };
        let play = [Play::Normal, Play::Misere][seed as usize % 2];
        let (mut lines, mut memo) = (case.lines.clone(), HashMap::new());
        answers +=
            compare(&mut case, play, |_, point| plain_value(&mut lines, point, play, &mut memo));
    }
    assert!(answers > count * 24 / 2, "only {answers} answers");
}

#[test]
fn lines_give_the_options_and_the_values_that_the_interpreter_does() {
    check_small(0..120);
}

#[test]
fn rows_of_many_words_are_filled_as_a_plain_search_would() {
    check_large(1000..1024, &[&[300], &[7, 70]]);
}

#[test]
#[ignore = "takes a minute in a release build"]
fn thousands_of_linear_rules() {
    check_small(2000..8000);
    check_large(8000..8600, &[&[4500], &[20, 300], &[70, 70], &[8, 9, 70]]);
}

#[test]
fn the_usual_ways_to_write_a_line_are_found() {
    for (body, count) in [
        ("for left in range(a):\n  yield f(left, b)", 1),
        ("for k in range(1, min(a // 2, b) + 1):\n  yield f(a - 2 * k, b - k)", 1),
        (
            "for i in range(a + b + 1):\n  if a >= i and i > 0 and i % 2 == 1:\n   yield f(a - i, b)",
            1,
        ),
        ("yield from (f(a, left) for left in reversed(range(b // 2, b)))", 1),
        ("for k in range(1, a + 1):\n  yield f(*sorted((a, b - k)))", 2),
        ("while a and b:\n  a, b = a - 1, b - 1\n  yield f(a, b)", 0),
        ("for k in range(1, a // b + 1):\n  yield f(a - k * b, b)", 1),
        (
            "for i in range(1, a + 1):\n  for j in range(1, b + 1):\n   if abs(i - j) < 3:\n    \
             yield f(a - i, b - j)",
            5,
        ),
        ("for k in range(1, a + 1):\n  if k <= a / 2:\n   yield f(a - k, b)", 0),
        ("for k in list(range(1, 400)) + [1000, 2000]:\n  if k <= a:\n   yield f(a - k, b)", 0),
        ("return [f(k, b) for k in range(a)] + [f(a, k) for k in range(b)] + [f(0, 0)]", 3),
        (
            "moves = [f(0, 0)]\n for k in range(a):\n  moves.append(f(k, b))\n if a < b:\n  \
             return moves\n moves += [f(a, k) for k in range(b)]\n return moves",
            3,
        ),
        ("moves = []\n moves.extend(f(k, b) for k in range(a))\n yield from moves", 1),
        (
            "for i in range(1, a + 1):\n  for j in range(b + 1):\n   \
             if i % 2 and j % 2 == 0 and 0 < i - j < 4:\n    yield f(a - i, b - j)",
            0,
        ),
        ("for k in range(1, a + 1):\n  yield f'take {k}', f(a - k, b)", 1),
    ] {
        let scope = load(&format!("from grundy import game\n@game\ndef f(a, b):\n {body}\n"));
        let start = start(&scope, &[9, 4]);
        let mut lines = lines_of(&start).unwrap_or_else(|| panic!("{body}"));
        assert!(count == 0 || lines.directions().len() == count, "{body}");
        let expected = start.parts().unwrap().iter().map(|part| locate(&start, part).1).collect();
        assert_eq!(options(&mut lines, &[9, 4, 0, 0, 0, 0]), Some(expected), "{body}");
    }
}

#[test]
fn a_list_of_options_that_is_read_or_dropped_is_not_taken_for_lines() {
    for rest in [
        "moves.pop()",
        "if b:\n  return []",
        "if b:\n  moves = []",
        "same = moves\n same.clear()",
        "(lambda: moves.clear())()",
        "moves.append(f(a, len(moves)))",
    ] {
        let scope = load(&format!(
            "from grundy import game\n@game\ndef f(a, b):\n moves = []\n for k in range(a):\n  \
             moves.append(f(k, b))\n {rest}\n return moves\n"
        ));
        assert!(lines_of(&start(&scope, &[9, 4])).is_none(), "{rest}");
    }
}
