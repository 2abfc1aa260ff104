"""Writes random games on tuples, sets and strings, with their options by CPython, as JSON.

Usage: boards.py FIRST_SEED COUNT

Each game is short, so that a feature which does not compile takes few others with it.
"""

import json
import re
import sys
import warnings

import grundy
from programs import Writer, attempt

HEADER = """\
from functools import cache
from itertools import *

from grundy import components, divisors, game

STEPS = ((0, 1), (1, 0), (0, -1))
MARKED = {0, 2, 3, 5, 70}
SWAPS = {"ab": "b", "a": "..", ".": ""}
COSTS = {0: 3, 1: 1, 4: 2}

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

@game
def h(n):
    for k in divisors(n)[:2]:
        yield h(n - k)
"""

# The holes are Int, Bool, Tuple, List and Set of integers, any iterable of them (Q), Dict, teXt,
# an Optional integer, a Cell, a tuple of cells (P), a set of cells (Z) and a Grid of rows.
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
        | COSTS.get(<I>, 0) | l.pop() | push(m, <I>) | int(str(<I>)[-1]) | <I> * 40 | 1 << <I> % 70""",
    "B": """<I> < <I> | <I> == <I> | <T> < <T> | <T> == <T> | <L> >= <L> | <L> != <L> | <S> <= <S>
        | <S> > <S> | <S> == <S> | <Z> <= <Z> | <X> < <X> | <X> == <X> | <C> < <C> | <C> == <C>
        | <G> == <G> | <I> in <T> | <I> in <L> | <I> not in <S> | <I> in <D> | <X> in <X>
        | <C> in <Z> | <C> in <P> | <T> in <G> | <O> is None | <O> == <I> | not <T> | not <S>
        | not <X> | bool(<Z>) | any(<Q>) | all(e > <I> for e in <Q>) | <S>.isdisjoint(<S>)
        | <S>.issubset(<T>) | <X>.startswith(<X>) | <X>.endswith('a') | touch(<C>, <C>)
        | <B> and <B> | <B> or <B> | not <B> | 0 <= <I> < len(<T>) | <X> in SWAPS""",
    "T": """(<I>, <I>) | (<I>,) | <T> + <T> | <T> * (<I> % 3) | <T>[<I>:] | <T>[:<I>] | <T>[<I>:<I>]
        | <T>[::-1] | <T>[::2] | (*<T>, <I>) | tuple(<Q>) | tuple(<L>) | tuple(sorted(<Q>))
        | without(<T>, <I> % 3) | <T>[:<I>] + (<I>,) + <T>[<I>:] | tuple(e - 1 for e in <Q> if e)
        | <G>[<I> % 2] | min(<T>, <T>) | <T> if <B> else <T> | <C>""",
    "L": """[<I>, <I>, <I>] | list(<Q>) | <L> + <L> | <L>[:<I>] | <L>[:] | <L>.copy() | [<I>] * (<I> % 4)
        | sorted(<Q>) | sorted(<Q>, reverse=True) | sorted(<Q>, key=lambda e: e % 3) | sorted(<S>)
        | sorted(<Q>, key=lambda e: (e % 2, -e), reverse=<B>) | [e + <I> for e in <Q>]
        | [e * f for e in <Q> if e for f in <T>[:2]] | divisors(abs(<I>) % 50) | list(<D>.values())
        | [len(e) for e in <X>.split('.')] | [i for i, e in enumerate(<X>) if e == 'a']
        | [len(e) for e in components(<Z>, touch)] | [f - e for e, f in zip(<T>, <T>[1:])]""",
    "S": """{<I>, <I>} | set(<Q>) | frozenset(<Q>) | <S>|<S> | <S> & <S> | <S> - <S> | <S> ^ <S>
        | <S> - {<I>} | <S>|{<I>} | {e % 5 for e in <Q>} | {e for e in <S> if e % 3 != <I>}
        | frozenset(e - <I> for e in <S>) | <S>.union(<T>) | <S>.difference(<Q>) | set(<D>)
        | <S>.intersection(<S>) | {r for r, c in <Z>} | <S> if <B> else <S>""",
    "Q": """<T> | <L> | ordered(<S>) | range(<I> % 6) | range(<I> % 9, -2, -2) | reversed(<T>) | <D>
        | (e + <I> for e in <Q> if e % 3) | map(abs, <Q>) | map(adder(<I>), <Q>) | filter(None, <Q>)
        | chain(<Q>, <Q>) | accumulate(<Q>) | (i * e for i, e in enumerate(<Q>)) | islice(<Q>, 3)
        | (e ^ f for e, f in combinations(<T>[:4], 2)) | (e - f for e, f in product(<T>[:2], <Q>))
        | (len(e) for e in pieces(<I> % 5, 3)) | (e for row in <G> for e in row)
        | (f - e for e, f in pairwise(<Q>))""",
    "D": """{<I>: <I>, <I>: <I>} | {e: <I> for e in <Q>} | dict(zip(<Q>, <Q>)) | dict(<P>) | dict(<D>)
        | dict(enumerate(<T>)) | {f: e for e, f in <D>.items()}""",
    "X": """<X> + <X> | <X>[<I>:] | <X>[:<I>] | <X>[<I>:<I>] | <X>[::-1] | <X>[<I> % 3] | <X> * (<I> % 3)
        | <X>[:<I>] + '.' + <X>[<I>:] | <X>.replace('a', <X>) | <X>.replace('ab', '', 1)
        | <X>.strip('.') | <X>.lstrip('a') | ''.join(sorted(<X>)) | ''.join(reversed(<X>))
        | ''.join(e for e in <X> if e != 'a') | ''.join('ab'[e % 2] for e in <Q>) | str(<I>)
        | '.'.join(<X>.split('b')) | squeezed(<X>) | min(<X>, <X>) | SWAPS.get(<X>, <X>)
        | <X> if <B> else <X> | f'{x}a{n}'""",
    "O": "None | <I> | <I> if <B> else None | <D>.get(<I>) | max(<T>, default=None)",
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
        | tuple(combinations(<T>[:4], 2)) | tuple(permutations(<T>[:3]))""",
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
}

STATEMENTS = """u = <I> | u += <I> | t = <T> | t += <T> | l = <L> | m = l | x = <X> | x += <X> | o = <O>
    | s = frozenset(<S>) | k = set(<S>) | z = frozenset(<Z>) | p = <P> | grid = <G> | cell = <C>
    | u, v = <C> | u, *m = <T> | l.append(<I>) | m += <T> | l[<I> % 3] -= 1 | m[0], m[-1] = m[-1], m[0]
    | l[<I>:<I>] = <T> | del m[<I> % 2] | l.sort() | m.sort(key=abs, reverse=True) | m.reverse()
    | l.insert(<I>, <I>) | l.extend(<T>) | l.remove(<I>) | u = m.pop(0) | k.add(<I>) | k.discard(<I>)
    | k.remove(<I>) | k ^= <S> | k -= <S> | k.update(<T>) | u = k.pop() if len(k) == 1 else u
    | y.add(<C>) | y.discard(<C>) | y -= <Z> | d[<I>] = <I> | d[<I> % 3] += 1 | d.pop(<I>, 0)
    | d = dict(<D>) | rows[<I> % 2][<I> % 2] = <I> | m = rows[0] | rows.append(l) | bump(<I>)
    | assert <B> or <B>"""

LOOPS = "tuple(<Q>)[:4] | <T> | ordered(frozenset(<S>)) | range(len(<T>)) | range(<I> % 4) | sorted(<S>)"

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
}

# How each other variable starts, if the game uses it. It may use those that follow it.
LOCALS = {
    "bump": "def bump(by):\n        nonlocal u\n        u += by",
    "m": "m = l",
    "l": "l = list(t)",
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


class BoardWriter(Writer):
    def __init__(self, seed):
        super().__init__("boards", seed)
        self.templates, self.atoms = TEMPLATES, ATOMS
        self.statements, self.loops = STATEMENTS, LOOPS
        self.depth = self.random.choice([1, 1, 2])
        self.state = self.random.sample(sorted(STATE), self.random.choice([1, 1, 2]))

    def program(self):
        move = f"g(<I> % 9, {', '.join(f'<{STATE[name][0]}>' for name in self.state)})"
        moves = f"yield {move} | yield {move} | yield {move} + h(<I> % 30) | yield h(abs(<I>))"
        moves += f" | yield from [{move} for v in range(<I> % 3)]"
        if self.state == ["z"]:
            moves += " | yield sum(g(n, piece) for piece in components(<Z>, touch))"
        body = self.block(moves, self.random.choice([0, 1, 1]))
        body.append(self.fill(f"yield {move}", self.depth))
        for name, start in LOCALS.items():
            is_used = name == "u" or re.search(rf"\b{name}\b", " ".join(body))
            if is_used and name not in self.state:
                body.insert(0, start)
        lines = "".join(f"    {line}\n" for line in body)
        return f"{HEADER}\n@game\ndef g(n, {', '.join(self.state)}):\n{lines}"

    def start(self, at):
        """The first position is a plain one. Later ones outgrow the types that it suggests."""
        choose = self.random.choice if at else lambda values: values[0]
        return (choose([5, 0, 2, 7]), *(frozen(choose(STATE[name][1])) for name in self.state))


def frozen(value):
    """The value as a game receives it."""
    if isinstance(value, (tuple, list)):
        return tuple(map(frozen, value))
    return frozenset(value) if isinstance(value, set) else value


def show(value):
    """Like `repr`, with sets in order."""
    if isinstance(value, frozenset):
        return f"frozenset({{{', '.join(map(show, sorted(value)))}}})" if value else "frozenset()"
    return repr(value)


def case(seed):
    most_positions, most_options, longest = 10, 60, 300
    writer = BoardWriter(seed)
    source, names = writer.program(), {"ordered": sorted}
    exec(source, names)  # noqa: S102 (running the program is the point)

    def options(state):
        (part,) = names["g"](*state).parts
        return [[frozen(it[1]) for it in parts] for parts in grundy.options(part)]

    def text(state):
        return ", ".join(map(show, state))

    states, positions = [writer.start(at) for at in range(5)], {}
    for state in states:
        if len(positions) == most_positions or len(text(state)) > longest:
            continue
        found = attempt(lambda state=state: options(state))
        if found is None or len(found) <= most_options:
            positions[text(state)] = found and [list(map(text, parts)) for parts in found]
            later = [it for parts in found or [] for it in parts if len(it) > 1]
            states += [it for it in later[-2:] if text(it) not in positions]
    return {
        "seed": seed,
        "source": source.replace("ordered(", "("),
        "positions": list(positions.items()),
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    first, count = int(sys.argv[1]), int(sys.argv[2])
    json.dump([case(seed) for seed in range(first, first + count)], sys.stdout)
