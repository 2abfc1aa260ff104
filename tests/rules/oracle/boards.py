"""Writes random games on tuples, sets and strings, with their options by CPython, as JSON.

Usage: boards.py boards|heaps FIRST_SEED COUNT

Each game is short, so that a feature which does not compile takes few others with it. The position
of a game on `heaps` is one integer, and the other types are only those of its variables.
"""

import json
import re
import sys
import warnings

import grundy
from programs import Writer, attempt

HEADER = """\
from functools import cache, reduce
from itertools import *
from math import prod
from operator import xor

from grundy import components, divisors, game
from grundy.games import chomp, nim, subtraction, take

STEPS = ((0, 1), (1, 0), (0, -1))
MARKED = {0, 2, 3, 5, 70}
SWAPS = {"ab": "b", "a": "..", ".": ""}
COSTS = {0: 3, 1: 1, 4: 2}
SQUARES = {k: k * k for k in range(-2, 12)}
EDGES = {0: [1, 2], 1: [0], 2: [0, 3], 3: []}
LINES = [frozenset({0, 1, 2}), frozenset({2, 4}), frozenset({6})]
WORDS = {"a", "ab", "ba", "b", "..", "abba", "a.", ".a", "", "bb"}

def touch(a, b):
    return abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1

def pieces(n, most):
    if n == 0:
        yield ()
    for first in range(min(n, most), 0, -1):
        for rest in pieces(n - first, first):
            yield (first,) + rest

def total(items):
    return items[0] + total(items[1:]) if items else 0

def squeezed(text):
    return text if len(text) < 2 else text[0] * (text[0] != text[1]) + squeezed(text[1:])

@cache
def steps(n):
    return 0 if n <= 1 else 1 + steps(n // 2)

def without(items, at):
    return items[:at] + items[at + 1:]

def push(items, item):
    items.append(item)
    return len(items)

def around(cell):
    r, c = cell
    for dr, dc in STEPS:
        yield r + dr, c + dc

def flood(cells, cell, seen):
    if cell in cells and cell not in seen:
        seen.add(cell)
        for near in around(cell):
            flood(cells, near, seen)
    return seen

def adder(by):
    return lambda item: item + by

def subsets(items):
    if not items:
        return [[]]
    rest = subsets(items[1:])
    return rest + [[items[0]] + one for one in rest]

def paths(at, seen):
    yield seen
    for near in EDGES.get(at, ()):
        if near not in seen:
            yield from paths(near, seen + (near,))

def is_even(n):
    return n == 0 or is_odd(n - 1)

def is_odd(n):
    return n != 0 and is_even(n - 1)

def runs(items):
    start = 0
    for at in range(1, len(items) + 1):
        if at == len(items) or items[at] != items[start]:
            yield items[start:at]
            start = at

def first_gap(items):
    for at, item in enumerate(items):
        if not item:
            return at

def mixed(items):
    total = 1
    for item in items:
        total = (31 * total + item) % 1009
    return total

def put(items, at, item):
    copy = list(items)
    copy[at] = item
    return tuple(copy)

@game
def leaf(n, x):
    return
    yield

@game
def h(n):
    for k in divisors(n)[:2]:
        yield h(n - k)
"""

# The holes are Int, Bool, Tuple, List and Set of integers, any iterable of them (Q), Dict, teXt,
# an Optional integer, a Cell, a tuple of cells (P), a set of cells (Z) and a Grid of rows. Then
# come a tuple of Words, a set of words (K), a Family of sets, a set of tuples (U), a set of
# triples (V), a tuple of bools (Y), a tuple of letters or None (N), and a dict of lists (E).
# `ordered(s)` is `s` itself in the rule file, whose sets iterate in order, and is sorted for CPython.
TEMPLATES = {
    "I": """<I> + <I> | <I> - <I> | <I> * <I> | <I> % 4 | <I> // 2 | len(<T>) | len(<L>) | len(<S>)
        | len(<X>) | len(<Z>) | len(<D>) | len(<G>) | sum(<Q>) | <T>[0] | <T>[-1] | <L>[<I> % 3]
        | max(<Q>) | min(<Q>, default=<I>) | min(<S>) | max(<T>, key=lambda e: e % 3) | <C>[0]
        | <C>[<I> % 2] | <L>.count(<I>) | <T>.index(<I>) | <D>.get(<I>, <I>) | <D>[<I>]
        | <X>.find(<X>) | <X>.find(<X>, <I>) | <X>.count(<X>) | <X>.rfind('b') | ord(<X>[0])
        | <G>[<I> % 2][<I> % 2] | total(<T>) | steps(<I>) | adder(<I>)(<I>) | <O> or <I>
        | <I> if <B> else <I> | next(iter(<Q>), <I>) | next((e for e in <Q> if e > <I>), -1)
        | sum(1 for e in <Q> if e != <I>) | sum(e == 'a' for e in <X>) | sum(map(sum, <G>))
        | COSTS.get(<I>, 0) | l.pop() | push(m, <I>) | int(str(<I>)[-1]) | <I> * 40 | 1 << <I> % 70
        | len(<W>) | len(<K>) | len(<F>) | len(<U>) | len(<V>) | sum(<Y>) | <N>.count(None)
        | <W>.index(<X>) | <X>.index('a') | SQUARES[<I>] | SQUARES.get(<I>, -1) | len(<E>[<I> % 2])
        | max(map(len, <W>), default=0) | max(<D>, key=<D>.get) | sum(<D>.values()) | max(<S>)
        | reduce(xor, <Q>, 0) | prod(<T>[:2]) | d.setdefault(<I>, <I>) | int(''.join(map(str, <T>)))
        | sum(len(e) for e in runs(<X>)) | len(subsets(<T>[:3])) | min(<P>, key=sum)[1]""",
    "B": """<I> < <I> | <I> == <I> | <T> < <T> | <T> == <T> | <L> >= <L> | <L> != <L> | <S> <= <S>
        | <S> > <S> | <S> == <S> | <Z> <= <Z> | <X> < <X> | <X> == <X> | <C> < <C> | <C> == <C>
        | <G> == <G> | <I> in <T> | <I> in <L> | <I> not in <S> | <I> in <D> | <X> in <X>
        | <C> in <Z> | <C> in <P> | <T> in <G> | <O> is None | <O> == <I> | not <T> | not <S>
        | not <X> | bool(<Z>) | any(<Q>) | all(e > <I> for e in <Q>) | <S>.isdisjoint(<S>)
        | <S>.issubset(<T>) | <X>.startswith(<X>) | <X>.endswith('a') | touch(<C>, <C>)
        | <B> and <B> | <B> or <B> | not <B> | 0 <= <I> < len(<T>) | <X> in SWAPS
        | <X> in <W> | <X> in <K> | <X> in WORDS | <K> <= <K> | <W> < <W> | <W> == <W> | <N> == <N>
        | frozenset(<S>) in <F> | <F> == <F> | <T> in <U> | <U> >= <U> | (<I>, 1, <I>) in <V>
        | all(<Y>) | <Y>[<I> % 2] | None in <N> | <N>[<I> % 2] is None | <N>[0] == <X> | <D> == <D>
        | is_even(<I> % 7) | <P> < <P> | <G> < <G> | any(e <= <S> for e in LINES) | <I> in EDGES[<I> % 4]
        | <X>.isdigit() | <X>.startswith(('a', <X>)) | <L> == sorted(<L>) | m is l""",
    "T": """(<I>, <I>) | (<I>,) | <T> + <T> | <T> * (<I> % 3) | <T>[<I>:] | <T>[:<I>] | <T>[<I>:<I>]
        | <T>[::-1] | <T>[::2] | (*<T>, <I>) | tuple(<Q>) | tuple(<L>) | tuple(sorted(<Q>))
        | without(<T>, <I> % 3) | <T>[:<I>] + (<I>,) + <T>[<I>:] | tuple(e - 1 for e in <Q> if e)
        | <G>[<I> % 2] | min(<T>, <T>) | <T> if <B> else <T> | <C>
        | put(<T>, <I> % 3, <I>) | <T>[<I>:<I>:-1] | <T>[1::2] | max(<U>, default=()) | (0,) * (<I> % 20)
        | tuple(map(int, <Y>)) | tuple(map(len, <W>)) | max(paths(<I> % 4, ()), key=len)
        | tuple(e + f for e, f in zip(<T>, <Q>)) | tuple(len(list(e)) for _, e in groupby(<Q>))""",
    "L": """[<I>, <I>, <I>] | list(<Q>) | <L> + <L> | <L>[:<I>] | <L>[:] | <L>.copy() | [<I>] * (<I> % 4)
        | sorted(<Q>) | sorted(<Q>, reverse=True) | sorted(<Q>, key=lambda e: e % 3) | sorted(<S>)
        | sorted(<Q>, key=lambda e: (e % 2, -e), reverse=<B>) | [e + <I> for e in <Q>]
        | [e * f for e in <Q> if e for f in <T>[:2]] | divisors(abs(<I>) % 50) | list(<D>.values())
        | [len(e) for e in <X>.split('.')] | [i for i, e in enumerate(<X>) if e == 'a']
        | [len(e) for e in components(<Z>, touch)] | [f - e for e, f in zip(<T>, <T>[1:])]
        | <L> * 2 | <L>[::-1] | [*<Q>, *<T>] | list(<E>.get(<I>, [])) | subsets(<L>[:3])[-1]
        | sorted(map(len, <F>)) | sorted(<D>, key=<D>.get) | [ord(e) for e in <X>]""",
    "S": """{<I>, <I>} | set(<Q>) | frozenset(<Q>) | <S>|<S> | <S> & <S> | <S> - <S> | <S> ^ <S>
        | <S> - {<I>} | <S>|{<I>} | {e % 5 for e in <Q>} | {e for e in <S> if e % 3 != <I>}
        | frozenset(e - <I> for e in <S>) | <S>.union(<T>) | <S>.difference(<Q>) | set(<D>)
        | <S>.intersection(<S>) | {r for r, c in <Z>} | <S> if <B> else <S>
        | set().union(*<F>) | {sum(e) for e in <V>} | {len(e) for e in <K>} | <D>.keys() & <S>
        | set(EDGES[<I> % 4]) | LINES[<I> % 3] | <S>.symmetric_difference(<L>) | <S>.copy()""",
    "Q": """<T> | <L> | ordered(<S>) | range(<I> % 6) | range(<I> % 9, -2, -2) | reversed(<T>) | <D>
        | (e + <I> for e in <Q> if e % 3) | map(abs, <Q>) | map(adder(<I>), <Q>) | filter(None, <Q>)
        | chain(<Q>, <Q>) | accumulate(<Q>) | (i * e for i, e in enumerate(<Q>)) | islice(<Q>, 3)
        | (e ^ f for e, f in combinations(<T>[:4], 2)) | (e - f for e, f in product(<T>[:2], <Q>))
        | (len(e) for e in pieces(<I> % 5, 3)) | (e for row in <G> for e in row)
        | (f - e for e, f in pairwise(<Q>)) | <D>.values() | takewhile(bool, <Q>) | map(min, <Q>, <T>)
        | chain.from_iterable(<G>) | map(sum, product(<T>[:2], repeat=<I> % 3)) | compress(<T>, <Y>)""",
    "D": """{<I>: <I>, <I>: <I>} | {e: <I> for e in <Q>} | dict(zip(<Q>, <Q>)) | dict(<P>) | dict(<D>)
        | dict(enumerate(<T>)) | {f: e for e, f in <D>.items()} | dict.fromkeys(<Q>, 0) | <D>|<D>
        | {**<D>, <I>: 1} | <D>.copy() | {e: len(f) for e, f in <E>.items()}""",
    "X": """<X> + <X> | <X>[<I>:] | <X>[:<I>] | <X>[<I>:<I>] | <X>[::-1] | <X>[<I> % 3] | <X> * (<I> % 3)
        | <X>[:<I>] + '.' + <X>[<I>:] | <X>.replace('a', <X>) | <X>.replace('ab', '', 1)
        | <X>.strip('.') | <X>.lstrip('a') | ''.join(sorted(<X>)) | ''.join(reversed(<X>))
        | ''.join(e for e in <X> if e != 'a') | ''.join('ab'[e % 2] for e in <Q>) | str(<I>)
        | '.'.join(<X>.split('b')) | squeezed(<X>) | min(<X>, <X>) | SWAPS.get(<X>, <X>)
        | <X> if <B> else <X> | f'{x}a{n}' | <W>[<I> % 2] | ''.join(<W>) | '|'.join(sorted(<K>))
        | max(<W>, key=len) | <N>[-1] or '.' | ''.join(e or '.' for e in <N>) | chr(97 + <I> % 3)
        | <X>.upper() | <X>.rstrip('.a') | <X>.partition('b')[2] | <X>.removeprefix('a') | <X>[::2]
        | <X>.ljust(4, '.') | bin(<I>)[2:] | ''.join(put(<X>, <I> % 3, 'b'))""",
    "O": "None | <I> | <I> if <B> else None | <D>.get(<I>) | max(<T>, default=None) | first_gap(<T>)",
    "C": "(<I>, <I>) | (<I> % 3, <I> % 4) | <P>[0] | <P>[-1] | min(<Z>) | divmod(<I>, 3) | <C>[::-1]",
    "P": """(<C>, <C>) | <P> + (<C>,) | <P>[1:] | without(<P>, <I> % 3) | tuple(sorted(<Z>))
        | tuple(sorted(<P>)) | tuple(sorted(<P>, key=lambda e: e[1])) | tuple(around(<C>))
        | tuple(e for e in <P> if e != <C>) | tuple((c, r) for r, c in <P>) | tuple(<D>.items())
        | tuple(enumerate(<Q>)) | tuple(zip(<T>, <L>)) | tuple(ordered(<Z>))""",
    "Z": """{<C>, <C>} | set(<P>) | <Z> - {<C>} | <Z>|{<C>} | <Z> & <Z> | <Z> ^ <Z> | <Z> - set(around(<C>))
        | frozenset((r + <I>, c) for r, c in <Z>) | {e for e in <Z> if not touch(e, <C>)}
        | components(<Z>, touch)[0] | flood(<Z>, <C>, set()) | set(product(range(<I> % 3), repeat=2))""",
    "G": """(<T>, <T>) | <G>[1:] | <G> + (<T>,) | <G>[::-1] | tuple(zip(*<G>)) | tuple(sorted(<G>))
        | tuple(row[:<I>] for row in <G>) | tuple(row for row in <G> if any(row)) | min(<G>, <G>)
        | tuple(tuple(e ^ 1 for e in row) for row in <G>) | tuple(map(tuple, rows))
        | tuple(tuple(row) for row in rows) | tuple(pieces(<I> % 4, 2)) | tuple(sorted(<G>, key=len))
        | tuple(combinations(<T>[:4], 2)) | tuple(permutations(<T>[:3])) | tuple(sorted(<U>))
        | tuple(runs(<T>)) | put(<G>, <I> % 2, <T>) | tuple(map(tuple, subsets(<T>[:2])))""",
    "W": """(<X>, <X>) | <W> + (<X>,) | <W>[1:] | <W>[::-1] | tuple(<X>) | tuple(<X>.split('.'))
        | tuple(sorted(<W>)) | tuple(sorted(<K>)) | tuple(e[::-1] for e in <W> if e) | min(<W>, <W>)
        | tuple(map(''.join, zip(*<W>))) | put(<W>, <I> % 2, <X>) | tuple(runs(<X>))
        | tuple(sorted(<W>, key=len, reverse=True)) | tuple(filter(None, <W>))""",
    "K": """{<X>, <X>} | set(<W>) | set(<X>) | <K> - {<X>} | <K>|{<X>} | <K> & WORDS | <K> ^ <K>
        | frozenset(e[1:] for e in <K>) | {e for e in <K> if e.startswith(<X>)}""",
    "F": """{frozenset(<S>), frozenset(<Q>)} | <F> - {frozenset(<S>)} | <F>|<F> | <F> & <F> | set(LINES)
        | {e - {<I>} for e in <F>} | frozenset(e for e in <F> if <I> not in e)
        | {e for e in <F> if not e & <S>} | set(components(<S>, lambda e, f: abs(e - f) < 3))
        | set(map(frozenset, <G>))""",
    "U": "{<T>, <T>} | set(<G>) | <U> - {<T>} | <U>|{<T>} | <U> ^ <U> | {e[1:] for e in <U>}",
    "V": """{(<I>, <I>, <I>)} | <V> - {(<I>, 0, 1)} | <V>|<V> | <V> ^ <V> | {(r, c, <I>) for r, c in <Z>}
        | frozenset(e[::-1] for e in <V>) | set(combinations(<T>[:4], 3))""",
    "Y": """(<I> > 2, <I> == 1) | tuple(not e for e in <Y>) | put(<Y>, <I> % 3, <I> < 3) | <Y>[1:] + <Y>[:1]
        | tuple(e > <I> for e in <Q>) | tuple(sorted(<Y>)) | (True,) * (<I> % 5) | tuple(map(bool, <T>))""",
    "N": """(None,) * (<I> % 4) | put(<N>, <I> % 3, 'r') | put(<N>, <I> % 3, None) | <N>[::-1] | <N> + <N>
        | tuple(None if e == '.' else e for e in <X>) | <N>[:<I>] + ('b',) + <N>[<I>:]""",
    "E": """{<I>: <L>, <I>: []} | {e: [f for f in <T> if f != e] for e in <Q>} | dict(enumerate(rows))
        | {e: f[1:] for e, f in <E>.items()}""",
}

ATOMS = {
    "I": "n n n u v v 0 1 2 3 -1",
    "B": "n<3 u>v v%2==0",
    "T": "t t t () (1,2,3)",
    "L": "l l m []",
    "S": "s s k MARKED set()",
    "Q": "t l range(n%5)",
    "D": "d d COSTS",
    "X": "x x x 'a' 'ab' '.' '' 'é'",
    "O": "o o None",
    "C": "cell cell (0,1) (v,u)",
    "P": "p p STEPS",
    "Z": "z z y",
    "G": "grid",
    "W": "words",
    "K": "names names WORDS",
    "F": "family",
    "U": "shapes",
    "V": "cubes",
    "Y": "flags",
    "N": "paints",
    "E": "links links EDGES",
}

STATEMENTS = """u = <I> | u += <I> | t = <T> | t += <T> | l = <L> | m = l | x = <X> | x += <X> | o = <O>
    | s = frozenset(<S>) | k = set(<S>) | z = frozenset(<Z>) | p = <P> | grid = <G> | cell = <C>
    | u, v = <C> | u, *m = <T> | l.append(<I>) | m += <T> | l[<I> % 3] -= 1 | m[0], m[-1] = m[-1], m[0]
    | l[<I>:<I>] = <T> | del m[<I> % 2] | l.sort() | m.sort(key=abs, reverse=True) | m.reverse()
    | l.insert(<I>, <I>) | l.extend(<T>) | l.remove(<I>) | u = m.pop(0) | k.add(<I>) | k.discard(<I>)
    | k.remove(<I>) | k ^= <S> | k -= <S> | k.update(<T>) | u = k.pop() if len(k) == 1 else u
    | y.add(<C>) | y.discard(<C>) | y -= <Z> | d[<I>] = <I> | d[<I> % 3] += 1 | d.pop(<I>, 0)
    | d = dict(<D>) | rows[<I> % 2][<I> % 2] = <I> | m = rows[0] | rows.append(l) | bump(<I>)
    | assert <B> or <B> | words = <W> | names = frozenset(<K>) | family = frozenset(<F>) | flags = <Y>
    | paints = <N> | links.setdefault(<I>, []).append(<I>) | links[0] = m | m = links[<I> % 2]
    | del d[<I>] | d.update(<D>) | l, m = m, l | m = list(l) | l.clear() | m *= <I> % 3 | del l[<I>:]
    | rows.sort() | rows.reverse() | rows[0], rows[-1] = rows[-1], rows[0] | rows = [l] * 2
    | rows = [row[:] for row in rows] | m = rows.pop() | rows[-1] += <T> | k &= <S> | k.clear()
    | y.update(around(<C>)) | (u, v), *_ = <P> | x, _ = <W>[:2] | t, l = tuple(l), list(t)"""

LOOPS = "tuple(<Q>)[:4] | <T> | ordered(frozenset(<S>)) | range(len(<T>)) | range(<I> % 4) | sorted(<S>)"


def family(*members):
    return set(map(frozenset, members))


# The type of each part of a position, with some values.
STATE = {
    "t": ("T", [(3, 1, 2), (), (0, 5, 5, 1, 0, 2), (7,), (-20, 300, 2**40), tuple(range(18))]),
    "s": ("S", [{1, 2, 3, 6}, set(), {0, 4, 9}, {2, 63, 64, 130}, {-3, 5}, {1, 10**6}]),
    "x": ("X", ["abba.ab", "", "a", "aa..bab.a" * 3, "bé.a"]),
    "o": ("O", [None, 2, 0]),
    "cell": ("C", [(0, 0), (1, 2), (-1, 3)]),
    "p": ("P", [((0, 0), (0, 1), (2, 1)), (), ((1, 1), (1, 1)), ((5, -2),)]),
    "z": ("Z", [{(0, 0), (0, 1), (1, 1), (2, 0)}, set(), {(0, 1), (9, 12)}, {(-1, 0), (0, 0)}]),
    "grid": ("G", [((0, 1, 0), (1, 1, 0)), ((1, 2), (3, 4), (0, 0)), ((), (2,)), ()]),
    "words": ("W", [("ab.", "..a", "bba", "a.a"), ("a", "b"), (), ("", "é", "abab")]),
    "names": ("K", [{"a", "ab", "ba"}, set(), {"a", "b"}, {"", "..é"}]),
    "family": ("F", [family((0, 1), (1, 2), (2, 3, 6)), set(), family((), (5,), (1, 200), (-4,))]),
    "shapes": ("U", [{(1, 2), (3,), (0, 0, 1, 2)}, set(), {(0, 1), (1, 1)}, {()}]),
    "cubes": ("V", [{(0, 0, 1), (1, 2, 3)}, set(), {(0, 7, 1), (-1, 0, 0)}, {(40, 50, 60)}]),
    "flags": ("Y", [(True, False, True, True), (False, True), (), (True,) * 20]),
    "paints": ("N", [(None, "r", None, "b"), (None,) * 4, (), ("r", "b"), ("rb", None)]),
}

# How each other variable starts, if the game uses it. It may use those that follow it.
LOCALS = {
    "bump": "def bump(by):\n        nonlocal u\n        u += by",
    "links": "links = {0: [n], 1: [0, 2]}",
    "words": "words = ('ab', 'b.a'[:n], 'a')",
    "names": "names = frozenset({'a', 'ab.'[:n]})",
    "family": "family = frozenset({frozenset({0, n}), frozenset({1})})",
    "shapes": "shapes = frozenset({(1, n), (2,)})",
    "cubes": "cubes = frozenset({(0, 0, 1), (1, n, 2)})",
    "flags": "flags = (n > 2, True, False)",
    "paints": "paints = (None, 'r' if n % 2 else None, 'b')",
    "m": "m = l",
    "l": "l = list(t)",
    "j": "j = k",
    "k": "k = set(s)",
    "y": "y = set(z)",
    "d": "d = {n: 1, 2: n}",
    "rows": "rows = [list(row) for row in grid]",
    "t": "t = tuple(range(n % 4 + 1))",
    "s": "s = frozenset(range(1, n % 5 + 2))",
    "x": "x = 'abba.ab'[n % 3:]",
    "o": "o = n if n % 2 else None",
    "cell": "cell = (n % 2, 1)",
    "p": "p = ((0, n % 3), (1, 1))",
    "z": "z = frozenset({(0, 0), (0, 1), (n % 3, 2)})",
    "grid": "grid = ((n, 0), (1, 1))",
    "u": "u, v = n + 1, 2",
}


# The integers in each variable, which the last moves show.
CONTENTS = {
    "l": "l",
    "m": "m",
    "t": "t",
    "k": "sorted(k)",
    "j": "sorted(j)",
    "s": "sorted(s)",
    "x": "map(ord, x)",
    "d": "(e for pair in d.items() for e in pair)",
    "y": "(e for pair in sorted(y) for e in pair)",
    "rows": "(e for row in rows for e in (*row, -1))",
    "grid": "(e for row in grid for e in (*row, -1))",
    "links": "(e for key, row in links.items() for e in (key, *row))",
}

# Changes to a few containers that may share their items, to be nested in loops.
CHANGES = [
    """l.append(v) | m.append(<I>) | m = l | l, m = m, l | m = list(l) | m = l[:2] | t = tuple(l)
    | l = list(t) | t += (v,) | l += t[:2] | l = l + [u] | l.sort() | m.reverse() | del l[:1]
    | u = l.pop() if l else u | l[1:2] = m[:2] | m.insert(1, u) | u += len(m) | push(m, u) | l.clear()
    | l[-1:] = [v] | t = t[1:] | m = sorted(l) | l = [e + 1 for e in m] | if l: l[0] += 1""",
    """rows.append(l) | rows.append([v]) | rows.append(l[:]) | m = rows[-1] | l = rows[0] | m.append(v)
    | l.append(u) | rows[0].append(<I>) | rows[-1] = list(t) | rows[0] += [v] | rows.sort() | l = [v, u]
    | grid = tuple(map(tuple, rows)) | rows = [list(row) for row in grid] + [m] | rows = rows[-1:] * 2
    | grid += (tuple(m),) | grid = (t + (v,), *grid[:2]) | t = tuple(rows[0]) | rows.reverse()
    | links[v] = l | links.setdefault(v, []).append(u) | m = links.get(v, m) | if m: m[-1] -= 1""",
    """k.add(v) | j.add(<I>) | k.discard(v) | j = k | j = set(k) | k, j = j, k | s = frozenset(k)
    | k = set(s) | k|={u} | k = k|{v} | j -= s | j ^= {v, 70} | s|={v} | s -= {v} | k &= j | j.clear()
    | u += len(j) | l = sorted(k) | k.update(l) | l.append(v) | y.add((v, u)) | y -= {(0, v)}""",
    """d[v] = u | d[u] = len(x) | d.pop(v, 0) | d = dict(d) | u = d.get(v, 1) | t = tuple(d) | x += 'ab'[v % 2]
    | x = x[1:] + x[:1] | x = x.replace('a', 'ba') | x = squeezed(x) | t = without(t, 1) | t += (u,)
    | x, t = x[::-1], t[::-1] | t = max(pieces(v % 4, 2)) + t | bump(v) | x = str(u) + x[:3]""",
]

# Moves into built-in games. Some of their arguments are refused.
BUILT_IN = """nim(<I> % 9) | nim(*<T>) | nim(<I>, 2) | take(<I>, most=3) | take(7, most=<I> % 4)
    | subtraction(abs(<I>), moves={1, 3}) | subtraction(9, moves=<S>) | chomp(<I> % 4, 2)
    | chomp(tuple(sorted(<T>, reverse=True)))"""


class BoardWriter(Writer):
    def __init__(self, kind, seed):
        super().__init__(kind, seed)
        self.templates, self.atoms = TEMPLATES, ATOMS
        self.statements, self.loops = STATEMENTS, LOOPS
        self.depth = self.random.choice([1, 1, 2])
        size = self.random.choice([1, 1, 2]) if kind == "boards" else 0
        self.state = self.random.sample(sorted(STATE), size)
        self.nesting = self.random.choice([0, 1, 1])
        if seed % 2:
            self.statements, self.depth, self.nesting = self.random.choice(CHANGES), 0, 2
            self.state = self.random.sample(["t", "s", "x", "grid"], min(size, 1))

    def moves(self):
        """The last move, and the statements that may yield others."""
        if not self.state:
            shown = ["<I>", "<I>", "int(<B>)", "mixed(<Q>)", "mixed(map(ord, <X>))"]
            moves = [f"yield leaf(n, {it} % 1009)" for it in shown]
            return self.random.choice(moves), " | ".join(moves)
        move = f"g(<I> % 9, {', '.join(f'<{STATE[name][0]}>' for name in self.state)})"
        moves = f"""yield {move} | yield {move} | yield {move} + h(<I> % 30) | yield h(abs(<I>))
            | yield from [{move} for v in range(<I> % 3)] | yield f'take {{u}}', {move}
            | yield {self.pick(BUILT_IN)} | yield {move} + {self.pick(BUILT_IN)}
            | yield sum(h(e % 9) for e in <Q>) | yield {move} if <B> else 0"""
        if self.state == ["z"]:
            moves += " | yield sum(g(n, piece) for piece in components(<Z>, touch))"
        return f"yield {move}", moves

    def program(self):
        last, moves = self.moves()
        if self.nesting == 2:
            moves = " | ".join([self.statements, *[last] * 4])
        body = [*self.block(moves, self.nesting), self.fill(last, self.depth)]
        if self.nesting == 2:
            body += self.block(self.statements, 1)
        for name, contents in CONTENTS.items():
            if re.search(rf"\b{name}\b", " ".join(body)):
                body.append(f"yield leaf(n, mixed({contents}))")
        for name, start in LOCALS.items():
            is_used = name == "u" or re.search(rf"\b{name}\b", " ".join(body))
            if is_used and name not in self.state:
                body.insert(0, start)
        lines = "".join(f"    {line}\n" for line in body)
        return f"{HEADER}\n@game\ndef g({', '.join(['n', *self.state])}):\n{lines}"

    def start(self, at):
        """The first position is a plain one. Later ones outgrow the types that it suggests."""
        choose = self.random.choice if at else lambda values: values[0]
        return (choose([5, 0, 2, 7]), *(frozen(choose(STATE[name][1])) for name in self.state))


def frozen(value):
    """The value as a game receives it."""
    if isinstance(value, (tuple, list)):
        return tuple(map(frozen, value))
    return frozenset(value) if isinstance(value, set) else value


def ordered(items):
    """A set's items in the order of the rule language."""
    return sorted(items, key=lambda it: sorted(it) if isinstance(it, frozenset) else it)


def show(value):
    """Like `repr`, with sets in order."""
    if isinstance(value, frozenset):
        return f"frozenset({{{', '.join(map(show, ordered(value)))}}})" if value else "frozenset()"
    return repr(value)


def text(part):
    rules, state, keywords = part
    arguments = [*map(show, state), *(f"{name}={show(it)}" for name, it in keywords)]
    return f"{rules.__name__}({', '.join(arguments)})"


def options(part):
    """Each is frozen before the game goes on to change its lists."""
    return [[frozen(it) for it in parts] for parts in grundy.options(part)]


def case(kind, seed):
    most_positions, most_options, longest = 10, 60, 300
    writer = BoardWriter(kind, seed)
    source, names = writer.program(), {"ordered": ordered}
    exec(source, names)  # noqa: S102 (running the program is the point)
    states, positions = [writer.start(at) for at in range(5)], {}
    for state in states:
        (part,) = names["g"](*state).parts
        if len(positions) == most_positions or len(text(part)) > longest or text(part) in positions:
            continue
        found = attempt(lambda part=part: options(part))
        if found is None or len(found) <= most_options:
            positions[text(part)] = found and [list(map(text, parts)) for parts in found]
            later = [it for parts in found or [] for it in parts if it[0] is part[0]]
            states += [it[1] for it in later[-2:]]
    return {
        "seed": seed,
        "source": source.replace("ordered(", "("),
        "positions": list(positions.items()),
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    kind, first, count = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    json.dump([case(kind, seed) for seed in range(first, first + count)], sys.stdout)
