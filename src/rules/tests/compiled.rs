//! Compiled code against the interpreter, on the cases that its tables and search treat specially.

use super::{Start, load};

use crate::base::{Play, Value};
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
