"""Writes random uses of `%`, `format` and dict views, with what CPython makes of them, as JSON."""

import json
import random

VALUES = """0 7 -42 65 1234567 -2**70 True 0.0 -0.0 0.5 -2.5 0.0001 0.00001234 -0.001 99.9999 100.0
    123456.0 1234567.891 1e16 1e30 float('inf') -float('inf') float('nan') 'a' 'héllo' None [1,2]"""

FIXED = r"""
'{k} {0} {k!r:>{w}} {0[1]} {d[a]} {{}}'.format((1, 2), k='é', w=6, d={'a': 3})
'{:{}.{}f} {!a}'.format(1.5, 8, 2, 'é€😀')
'{a}-{b:03}'.format_map({'a': 1, 'b': 2})
'{} {0}'.format(1)
'{k}'.format(j=1)
'{'.format()
'}'.format()
'{:{:{}}}'.format(1, 2, 3)
'%(a)d %(b)-4s| %%' % {'a': 1, 'b': 'x'}
'%(a)d %s' % {'a': 1}
'%(z)d' % {'a': 1}
'%*d|%-*.*f|%*d|' % (5, 1, 8, 2, 1.5, -3, 2)
'plain' % {'a': 1}
'plain' % 1
'100%' % ()
f'{"é"!a} {1234.5:,.1f} {0.1:g}'
sorted({1: 2, 3: 4}.keys() & {1, 5})
sorted(frozenset({1, 5}) | {1: 2, 3: 4}.keys())
sorted([1, 5] - {1: 2, 3: 4}.keys())
sorted({1: 2, 3: 4}.keys() ^ range(3))
sorted({1: 2, 3: 4}.items() - {1: 2, 3: 5}.items())
isinstance(frozenset({1}) & {1: 2}.keys(), set)
{1: 2}.keys() == {1}, {1: 2}.keys() == {1: 3}.keys(), {1: 2}.items() != {1: 3}.items()
{1: 2}.keys() < {1, 2}, {1, 2} <= {1: 2}.keys(), {1: 2}.keys().isdisjoint([2])
{1: 2}.keys(), {1: 2}.values(), {1: 2}.items()
{1: 2}.values() & {2}
{1: 2}.keys() + {2}
{1: 2}.keys() & 2
""".strip().splitlines()


def some(*choices):
    return random.choice(["", *choices]) if random.random() < 0.5 else ""


def spec():
    layout = some("<", ">", "^", "=", "*^", "0=", "0<") + some(*"+- ") + some("#") + some("0")
    sizes = some("1", "8", "9", "12") + some(*",_") + some(".0", ".1", ".3", ".17")
    return layout + sizes + random.choice(["", "", *"sbcdoxXneEfFgG%"])


def percent():
    flags = "".join(some(flag) for flag in "-+ #0")
    sizes = some("1", "5", "12") + some(".", ".0", ".3") + some("l")
    return "%" + flags + sizes + random.choice("diuoxXeEfFgGcrsa")


def result(expression):
    try:
        return str(eval(expression))
    except (ArithmeticError, LookupError, TypeError, ValueError):
        return None


random.seed(1)
values = VALUES.split()
expressions = [f"({line})" for line in FIXED]
expressions += [f"format({random.choice(values)}, {spec()!r})" for _ in range(8000)]
expressions += [f"{percent()!r} % ({random.choice(values)},)" for _ in range(4000)]
print(json.dumps([(expression, result(expression)) for expression in expressions]))
