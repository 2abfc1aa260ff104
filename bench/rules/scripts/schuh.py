"""Schuh's game: name a divisor above 1, which strikes out all its multiples."""

from grundy import divisors, game


def factors(n):
    return frozenset(d for d in divisors(n) if d > 1)


@game
def schuh(numbers):
    for named in numbers:
        multiples = {m for m in numbers if m % named == 0}
        yield schuh(numbers - multiples)
