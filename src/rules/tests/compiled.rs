//! Compiled code against the interpreter, on the cases that its tables and search treat specially.

use super::oracle::boards::walk;
use super::{Start, load};

use crate::base::{Play, Value};
use crate::rules::Scope;
use crate::rules::jit::Compiler;

const RULES: &str = "
from grundy import game

@game
def sink(n, steps):
    if n > 0:
        for k in steps:
            yield sink(n - k, steps)

@game
def pass_half(x, y):
    for i in range(1, x // 2 + 1):
        yield pass_half(x - 2 * i, y + i)
    for i in range(1, y // 2 + 1):
        yield pass_half(x + i, y - 2 * i)

@game
def divide(n):
    for by in (2, 3, 5, 7):
        if n:
            yield divide(n // by)

@game
def sparse(n):
    for k in (10**6, 3 * 10**6):
        if k <= n:
            yield sparse(n - k)

@game
def ping(n, may_pass):
    if may_pass:
        yield ping(n, False)
    yield from (pong(n - k, k, most=3) for k in (1, 2) if k <= n)

@game
def pong(n, last, *, most):
    for k in range(1, min(n, most) + 1):
        if k != last:
            yield ping(n - k, k == 2)

@game
def rows(*heaps):
    for i, heap in enumerate(heaps):
        for left in range(heap):
            yield rows(*sorted(heaps[:i] + (left,) + heaps[i + 1 :]))

@game
def circle(n):
    yield circle((n + 1) % 5)

@game
def wide(n):
    if n:
        yield wide((n << 70) % n)

@game
def letters(n, word):
    if n:
        yield letters(n - 1, word + 'ab'[n % 2])

@game
def listed(n):
    if n == 0:
        return
    if n == 1:
        return [listed(0)]
    return [listed(k) + listed(n - 2 - k) for k in range(n - 1)]

@game
def digits(n):
    for digit in sorted(str(n)):
        if digit != '0':
            yield digits(n - int(digit))

@game
def hoard(n):
    smaller = [k for k in range(n) if k * k % 7 < 3]
    for k in smaller[::-1]:
        yield hoard(k)

@game
def leaf(*items):
    return
    yield

@game
def spliced(items, at):
    yield leaf(items[:at] + (-1,) + items[at:])

@game
def kept(item):
    yield kept(item)

@game
def summed(low, high):
    yield leaf(sum(k % 97 for k in range(low, high)), sum(k % 97 for k in range(low, high, 7)))
    yield leaf(sum(k % 97 for k in range(high, low, -3)), sum(1 for k in range(low, high, 2000)))
    yield leaf(next(k for k in range(low, 2**63 - 1) if k >= high))

@game
def nudged(n, by):
    yield leaf(n + by % 5 if by < 5 else n - by % 5 if by < 10 else n + by % -5)

@game
def coins(row):
    for at in range(6):
        if row[at]:
            yield coins(row[:at] + (row[at] - 1,) + row[at + 1 :])
            if at:
                yield coins(row[: at - 1] + (row[at - 1] + 1, row[at] - 1) + row[at + 1 :])
";

/// The value by compiled code if there is one, and how that came about.
fn compiled(start: &Start, play: Play) -> (Option<Value>, String) {
    let mut compiler = Compiler::eager(start.module.clone(), play);
    (start.compiled(&mut compiler).unwrap(), compiler.methods().concat())
}

#[test]
fn every_kind_of_table_gives_the_interpreters_value() {
    let scope = load(RULES);
    for (text, table) in [
        ("sink(9001, (1, 4, 10))", "dense"),
        ("sink(100, {2, 5, 7})", "dense"),
        ("pass_half(30, 1)", "dense"),
        ("divide(10**9)", "hashed"),
        ("sparse(6002 * 10**6)", "hashed"),
        ("ping(41, True)", "dense"),
        ("rows(2, 5, 6)", "dense"),
        ("digits(1234)", "dense"),
        ("hoard(300)", "dense"),
        ("coins((0, 1, 0, 0, 2, 1))", "table of"),
    ] {
        for play in [Play::Normal, Play::Misere] {
            let start = Start::new(&scope, text);
            let (value, method) = compiled(&start, play);
            assert_eq!(value, Some(start.interpreted(play).unwrap()), "{text}: {method}");
            assert!(method.contains(table), "{text}: {method}");
        }
    }
}

#[test]
fn only_a_symmetric_loop_is_halved() {
    for (shift, first) in [(0, 0), (0, 1), (0, 2), (1, 1), (1, 2)] {
        let body =
            format!("for k in range({first}, n - {first}): yield f(k) + f(n - 1 - k - {shift})");
        let scope = load(&format!("from grundy import game\n@game\ndef f(n):\n    {body}"));
        let mut compiler = Compiler::eager(Start::new(&scope, "f(0)").module, Play::Normal);
        for n in (0..30).rev() {
            let start = Start::new(&scope, &format!("f({n})"));
            let expected = Some(start.interpreted(Play::Normal).unwrap());
            assert_eq!(start.compiled(&mut compiler).unwrap(), expected, "f({n}) with {body}");
        }
    }
}

#[test]
fn a_game_may_return_its_options() {
    let start = Start::new(&load(RULES), "listed(30)");
    assert_eq!(compiled(&start, Play::Normal).0, Some(start.interpreted(Play::Normal).unwrap()));
}

#[test]
fn what_is_left_to_the_interpreter_says_why() {
    let scope = load(RULES);
    for (text, play, reason) in [
        ("circle(0)", Play::Normal, "cycle"),
        ("wide(3)", Play::Normal, "64-bit"),
        ("letters(3, '')", Play::Normal, "test.py:59 uses"),
        ("listed(9)", Play::Misere, "a sum"),
    ] {
        let (value, method) = compiled(&Start::new(&scope, text), play);
        assert!(value.is_none() && method.contains(reason), "{text}: {method}");
    }
}

/// Says whether compiled code did all the work.
fn has_the_interpreters_options(scopes: &[Scope; 2], text: &str) -> bool {
    let (ours, is_compiled) = walk(&Start::new(&scopes[0], text), 0);
    assert_eq!(ours, walk(&Start::new(&scopes[1], text), u64::MAX).0, "{text}");
    is_compiled
}

#[test]
fn copies_and_loops_of_any_length_are_whole() {
    let scopes = [RULES; 2].map(load);
    for at in 0..=14 {
        assert!(has_the_interpreters_options(&scopes, &format!("spliced(range(14), {at})")));
    }
    for low in [-1500, 0, i64::MAX - 9000] {
        for high in [-1, 0, 1, 1023, 1024, 1025, 2048, 4001].map(|length| low + length) {
            assert!(has_the_interpreters_options(&scopes, &format!("summed({low}, {high})")));
        }
    }
}

#[test]
fn a_step_past_64_bits_is_left_to_the_interpreter() {
    let scopes = [RULES; 2].map(load);
    for n in [i64::MIN + 1, i64::MIN + 2, i64::MAX - 2, i64::MAX] {
        for (by, step) in [(0, 0), (2, 2), (3, 3), (5, 0), (7, -2), (8, -3), (10, 0), (13, -2)] {
            let is_compiled = has_the_interpreters_options(&scopes, &format!("nudged({n}, {by})"));
            assert_eq!(is_compiled, n.checked_add(step).is_some(), "{n} and {step}");
        }
    }
}

#[test]
fn machine_code_writes_the_interpreters_keys() {
    let numbers =
        "(-2**63, -2**32, -65536, -17, -16, 199, 200, 2**16, 2**31, 2**32 + 1, 2**63 - 1)";
    let one_odd = |plain: &str, odd: &str| {
        let row = format!("{plain} * at + odd + {plain} * (n - at - 1)");
        format!("[{row} for n in (1, 3, 4, 9) for at in range(n) for odd in {odd}]")
    };
    for kind in [
        vec![one_odd("(7,)", &format!("zip({numbers})")), "[range(n) for n in range(20)]".into()],
        vec!["[(0,) * 130, (1,) * 9000]".into(), "[(2**40,) * 9000, ()]".into()],
        vec![one_odd("'a'", r"('\x7f', '')"), one_odd("'a'", r"'\x80\U00010061'")],
        vec![
            "{0, 63}".into(),
            "set()".into(),
            "set(range(-40, 250))".into(),
            numbers.replace('(', "{").replace(')', "}"),
        ],
        vec!["{(0, 6), (6, -1)}".into(), "{(9, 20), (-3, 0)}".into(), "{(900, 900)}".into()],
        vec!["{(0, 1, 2), (3, 0, 3)}".into(), "{(9, 1, 5)}".into()],
        vec!["(None, 'r', None, 'b')".into(), "('é', None) * 3".into(), "(None,) * 20000".into()],
        vec!["(True, 0.5, None)".into(), "(False, -0.0, None)".into()],
    ] {
        let scopes = [RULES; 2].map(load);
        for item in kind {
            assert!(has_the_interpreters_options(&scopes, &format!("kept({item})")), "{item}");
        }
    }
}
