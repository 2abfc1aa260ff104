"""Writes random rule files, with what CPython makes of them, as JSON.

Usage: programs.py integers|data FIRST_SEED COUNT

`f(a, b)` moves only to games with no move, so that its options show all that it computed. Files
over integers also have `g(a, b)`, whose values depend on one another.
"""

import json
import random
import re
import sys
import warnings

import grundy

HEADER = """\
import operator
from functools import cache, partial, reduce
from itertools import *
from math import ceil, comb, floor, gcd, isqrt, lcm, prod, sqrt

from grundy import divisors, game

TABLE = (3, -1, 4, 1, -5, 9, 2, 6)
MANY = tuple(k * k for k in range(20))
MARKED = {-3, 0, 2, 3, 5, 7, 70}
STEPS = [(0, 1), (1, -1), (-2, 3)]

@game
def leaf(a, b, x):
    return
    yield
"""

# In a template, a capital letter in angle brackets stands for an expression of that type:
# Int, Bool, Float, Tuple, List, Set, Dict, teXt, or any iterable (Q). All items are integers.
INTEGERS = {
    "I": """<I> + <I> | <I> - <I> | <I> * <I> | <I> // (<I> or 3) | <I> % (<I> or -4) | <I> // <I>
        | <I> // 4 | <I> % 5 | <I> % -3 | -<I> | ~<I> | <I> & <I> | <I> ^ <I> | <I>|<I> | <I> << <I> % 9
        | <I> >> abs(<I>) | (<I> % 4) ** (<I> % 5) | <I> ** 2 | 2 ** (<I> % 7) | abs(<I>) | min(<I>, <I>)
        | max(<I>, <I>, <I>) | <I> if <B> else <I> | <I> and <I> | <I> or <I> | int(<B>) | <B> + <I>
        | divmod(<I>, <I> or 2)[<I> % 2] | isqrt(abs(<I>)) | gcd(<I>, <I>) | TABLE[<I> % 16 - 8]
        | (<I>, <I>, <I>)[<I> % 3] | STEPS[<I> % 3][1] | (<I>).bit_length() | bin(<I>).count('1')
        | sum(<I> + i for i in range(<I> % 5) if <B>) | max(<I> - i for i in TABLE[:2])
        | min(i * <I> for i in range(<I> % 6)) | sorted((<I>, <I>, <I>))[1] | helper(<I>, y=<I>)
        | sum(upto(<I>)) | int(<F>) | floor(<F>) | ceil(<F>) | (<I> << 60) % 7 | len([<I>, <I>][1:])
        | sum(i * <I> - j for i, j in product(range(<I> % 3), (<I>, 2)))
        | sum(i ^ 3 * j for i, j in combinations(range(<I> % 7, 0, -2), 2))
        | sum(c[0] * c[-1] for c in combinations_with_replacement(range(<I> % 4), 3))""",
    "B": """<I> < <I> | <I> <= <I> | <I> == <I> | <I> != <I> | <I> > <I> >= <I> | not <I> | not <B>
        | <B> and <B> | <B> or <B> | <B> ^ <B> | <I> in MARKED | <I> not in (<I>, 2) | <I> in MANY
        | <I> in range(<I>, <I>) | (<I>, <I>) in STEPS | any(<I> > i for i in range(<I> % 4))
        | all(<I> != i for i in (<I>, <I>)) | <F> < <I> | <I> is None | <I> in {<I>, <I>}""",
    "F": "<I> / 4 | sqrt(abs(<I>)) | abs(<I>) ** 0.5 | <F> * 1.5 | <F> - <I> | -<F> | <I> / (<I> or 7)",
}

DATA = {
    "I": """<I> + <I> | <I> - <I> | <I> % 4 | <I> // -2 | len(<T>) | len(<S>) | len(<X>) | sum(<Q>)
        | <T>[<I> % 2 - 1] | max(<Q>, default=<I>) | min(<Q>, key=lambda x: -x % 3, default=0)
        | <L>.count(<I>) | <T>.index(<I>) | <D>.get(<I>, <I>) | <X>.find(<X>, <I>) | <X>.count('a')
        | <X>.rfind('b') | next(iter(<Q>), <I>) | reduce(operator.sub, <Q>, <I>) | prod(<T>[:3])
        | comb(abs(<I>) % 30, 3) | lcm(<I>, <I>) | round(<F>) | round(<I> * 15, -1) | pow(<I>, 5, 11)
        | pow(<I>, -1, 13) | int(str(<I>)) | (w := <I>) + w | (lambda x, *r, k=<I>: x + len(r) - k)(<I>, *<T>)
        | partial(max, <I>)(<I>) | fib(<I> % 40) | l.pop() | d.setdefault(<I>, <I>) | d.pop(<I>, 0)
        | ord(<X>[0]) | helper(<I>) | [f() for f in [lambda: i for i in <T>]][0]""",
    "B": """<I> < <I> | <T> < <T> | <L> >= <L> | <T> == <T> | <L> == <T> | <S> <= <S> | <S> > <S>
        | <X> < <X> | <D> == <D> | <I> in <Q> | <I> not in <S> | <I> in <D> | <X> in <X> | not <L>
        | any(<Q>) | all(x > <I> for x in <Q>) | <S>.isdisjoint(<T>) | <X>.startswith((<X>, 'a'))
        | <X>.isdigit() | isinstance(<B>, int) | <F> == <I> | <L> is l | <B> or <B>""",
    "F": "<I> / 8 | <I> / 3 | <F> % -1.5 | <F> // 0.7 | <F> * 1e15 | <F> / 1e5 | round(<F>, 2) | 2 ** -abs(<I> % 9)",
    "T": """(<I>, <I>) | (<I>,) | <T> + <T> | <T> * (<I> % 3) | <T>[<I>:] | <T>[<I>:<I>] | <T>[::-1]
        | <T>[<I>:<I>:<I> or -2] | (*<Q>, <I>) | tuple(<Q>) | divmod(<I>, 3)""",
    "L": """[<I>, <I>, <I>] | list(<Q>) | <L> + <L> | <L>[:<I>] | sorted(<Q>) | <L>.copy()
        | sorted(<Q>, key=abs, reverse=<B>) | [x * y for x in <Q> if x for y in <T>[:2]]
        | divisors(abs(<I>) % 50) | sorted(<S>) | list(<D>.values()) | [len(p) for p in <X>.split('a')]""",
    "S": """{<I>, <I>} | set(<Q>) | frozenset(<Q>) | <S>|<S> | <S> & <S> | <S> - <S> | <S> ^ <S>
        | {x % 3 for x in <Q>} | <S>.union(<T>, <L>) | <S>.difference(<Q>)""",
    "D": """{<I>: <I>, <I>: <I>} | {x: <I> for x in <Q>} | dict(zip(<Q>, <Q>)) | {**<D>, <I>: 0} | <D>|<D>
        | dict.fromkeys(<T>, <I>) | {v: k for k, v in <D>.items()}""",
    "X": """str(<I>) | repr(<T>) | str(<F>) | repr(<X>) | str(<D>) | <X> + <X> | <X>[<I>:<I>] | <X>[::-2]
        | <X>.replace('a', <X>) | '-'.join(map(str, <Q>)) | <X>.upper() | <X>.strip('a ') | bin(<I>)
        | format(<I>, '+05d') | format(<F>, '.2f') | format(<I> * 1234, '*^9,') | f'{a:>3}{b=}{t!r}'
        | '%d:%s' % (<I>, <X>) | '{1}{0:03b}'.format(<I>, <B>) | <X>.zfill(4) | str(<X>.split())
        | str(<X>.partition('b')) | str(list(combinations(<T>[:4], <I> % 4)))
        | str(list(permutations(<T>[:3], <I> % 4))) | str(list(product(<T>[:2], 'ab', repeat=<I> % 3)))
        | str(list(combinations_with_replacement(<T>[:3], 2))) | str(list(zip_longest(<Q>, <X>)))
        | str([(k, list(g)) for k, g in groupby(<Q>, key=bool)]) | str(list(enumerate(<X>, <I>)))
        | str(list(pairwise(<Q>))) | str(range(<I>, <I>, 2)[1:][::-1])""",
    "Q": """<T> | <L> | <D> | range(<I> % 6) | range(<I> % 9, -2, -2) | upto(<I>) | reversed(<L>)
        | (x + <I> for x in <Q> if x % 3) | map(operator.mul, <Q>, <Q>) | filter(None, <Q>)
        | chain(<Q>, <Q>) | accumulate(<Q>) | accumulate(<Q>, max, initial=<I>) | islice(count(<I>), 1, 6, 2)
        | islice(cycle(<Q>), 5) | takewhile(bool, <Q>) | dropwhile(bool, <Q>) | compress(<Q>, <T>)
        | repeat(<I>, <I> % 3) | starmap(min, zip(<Q>, <Q>)) | chain.from_iterable((<T>, <L>)) | stream""",
}

ATOMS = {
    "I": "a b a b u v 0 1 2 -1 3 7 -6",
    "B": "a<b u>0 v%2==0 True",
    "F": "0.5 a/2",
    "T": "t () TABLE",
    "L": "l m []",
    "S": "s set() MARKED",
    "D": "d {}",
    "X": "x 'ab' 'a\\tb' \"é'a\" ''",
    "Q": "t l stream",
}

STATEMENTS = {
    "integers": "u = <I> | v += <I> % 9 | u, v = v, <I> | v = <B> | u ^= <I> | u, *r = <I>, v, 1",
    "data": """u = <I> | t = <T> | l = <L> | m = l | s = set(<S>) | d = <D> | x = <X> | l.append(<I>)
        | m += <T> | l[<I> % 2] -= 1 | l[<I>:<I>] = <T> | del m[::2] | l.sort(key=abs) | m.reverse()
        | l.insert(<I>, <I>) | l.extend(<T>[:20]) | s.add(<I>) | s.discard(<I>) | s ^= <S>
        | s.update(<T>)
        | d[<I>] = <I> | d.update(<D>) | u, *m, v = <T> + (1, 2) | stream = upto(<I>) | bump(<I>)""",
}

LOOPS = {
    "integers": """range(<I> % 5) | range(<I> % 4, <I> % 7) | range(<I> % 9, -1, -2) | (<I>, <I>) | TABLE[:3]
        | range(0, <I> % 9 - 4, <I> % 5 - 2) | upto(<I>) | MANY | [<I> + i for i in (0, 1)]
        | reversed(range(<I> % 3, <I> % 6))""",
    "data": "tuple(<Q>)[:4] | upto(<I>) | islice(<Q>, 4)",
}

PRELUDE = """
    t, l, s, d, x = (a, b, 1), [b, a, 0], {a, 2}, {a: b}, 'abba c'[a:]
    m, stream = l, upto(b)
    def bump(by):
        nonlocal u
        u += by
"""


class Writer:
    def __init__(self, kind, seed):
        self.kind = kind
        self.random = random.Random(seed)
        self.templates = INTEGERS if kind == "integers" else DATA
        self.atoms, self.statements, self.loops = ATOMS, STATEMENTS.get(kind), LOOPS.get(kind)
        self.depth = 2

    def pick(self, choices, without="$^"):
        allowed = [it for it in re.split(r"\s\|\s", choices) if not re.search(without, it)]
        return self.random.choice(allowed).strip()

    def fill(self, template, depth=2, without="$^"):
        def expression(hole):
            if depth == 0 or self.random.random() < 0.25:
                return f"({self.random.choice(self.atoms[hole[1]].split())})"
            chosen = self.pick(self.templates[hole[1]], without)
            # Python forbids `:=` in much of a comprehension.
            inner = without + "|:=" if " for " in chosen else without
            return f"({self.fill(chosen, depth - 1, inner)})"

        return re.sub(r"<([A-Z])>", expression, template)

    def block(self, results, depth, without="$^", in_loop=False):
        def fill(template):
            return self.fill(template, self.depth, without)

        def inner(is_loop=False):
            return [
                "    " + line
                for line in self.block(results, depth - 1, without, in_loop or is_loop)
            ]

        lines = []
        for _ in range(self.random.randint(1, 3)):
            roll = self.random.random() * (1 if depth else 0.6)
            if roll < 0.25:
                lines.append(fill(self.pick(self.statements)))
            elif roll < 0.53:
                lines.append(fill(self.pick(results)))
            elif roll < 0.6:
                lines.append(
                    fill("if <B>: " + self.pick("break | continue" if in_loop else "pass"))
                )
            elif roll < 0.75:
                lines += [fill("if <B>:"), *inner(), fill("elif <B>:"), *inner(), "else:", *inner()]
            else:
                if roll < 0.93:
                    lines += [
                        fill(f"for v in {self.pick(self.loops, without)}:"),
                        *inner(True),
                    ]
                else:
                    n = f"n{depth}"
                    lines += [fill(f"{n} = <I> % 4"), f"while {n}:", f"    {n} -= 1", *inner(True)]
                if self.random.random() < 0.3:
                    lines += ["else:", *inner()]
        return lines

    def function(self, head, results, last, depth, prelude="", without="$^"):
        body = [*self.block(results, depth, without), self.fill(last, 2, without)]
        return f"\n{head}\n    u, v = a + 1, 2{prelude}\n" + "".join(
            f"    {line}\n" for line in body
        )

    def program(self):
        helpers = Writer("integers", self.random.random())
        alone = "helper|upto"
        text = (
            HEADER + "\n@cache\ndef fib(n):\n    return n if n < 2 else fib(n - 1) + fib(n - 2)\n"
        )
        head = "def helper(a, y=3):\n    b = y"
        text += helpers.function(
            head, "return int(<I>) | u = v", "return int(<I>)", 1, without=alone
        )
        head = "def upto(a):\n    b = a % 3"
        text += helpers.function(head, "yield <I> % 11", "yield b", 1, without=alone)
        if self.kind == "data":
            shown = " | ".join(f"yield leaf(a, b, repr(<{kind}>))" for kind in "IBFTLDX")
            shown += " | yield leaf(a, b, repr(sorted(<S>))) | yield leaf(a, b, repr(list(<Q>)))"
            last = "yield leaf(a, b, repr((u, t, l, m, sorted(s), d, x, list(stream))))"
            return text + self.function("@game\ndef f(a, b):", shown, last, 2, PRELUDE)
        move = "yield leaf(a, b, <I> % 97)"
        text += self.function("@game\ndef f(a, b):", move, move, 2)
        part = "g(<I> % a, b)"
        moves = f"""yield {part} | yield 'label', g(a - 1, <I> % 4) | yield {part} + {part}
            | yield {part} if <B> else 0 | yield sum(g(i, b) for i in range(<I> % a))
            | yield from [{part}, {part}] | yield from [g(i, b) for i in range(<I> % a) if <B>]"""
        return text + self.function(
            "@game\ndef g(a, b):\n    if a <= 0: return", moves, f"yield {part}", 1
        )


MISTAKES = (ArithmeticError, AttributeError, LookupError, RuntimeError, TypeError, ValueError)


def attempt(compute):
    """The result, or None where Python raises an error."""
    try:
        return compute()
    except (*MISTAKES, AssertionError):
        return None


def case(kind, seed):
    source = Writer(kind, seed).program()
    names = {}
    exec(source, names)  # noqa: S102 (running the program is the point)

    def shown(a, b):
        (part,) = names["f"](a, b).parts
        return sorted({str(leaf[1][2]) for (leaf,) in grundy.options(part)})

    def value(a, b):
        return grundy.value(names["g"](a, b).parts[0])

    starts = [(9, 8), (-7, -5), (0, 0), (1, 2), (3, -1), (-2, 4), (5, 5)]
    found = {"seed": seed, "source": source, "values": []}
    found["options"] = [[a, b, attempt(lambda a=a, b=b: shown(a, b))] for a, b in starts]
    if kind == "integers":
        found["values"] = [
            [a, b, attempt(lambda a=a, b=b: value(a, b))] for a, b in [(12, 3), (7, 0)]
        ]
    return found


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    kind, first, count = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    json.dump([case(kind, seed) for seed in range(first, first + count)], sys.stdout)
