"""Juniper Green: take a card that divides the last one or is a multiple of it."""

from grundy import divisors, game


def deck(n):
    return frozenset(range(2, n + 1))


def playable(last, cards):
    if last is None:
        return [card for card in sorted(cards) if card % 2 == 0]
    below = [d for d in divisors(last) if d in cards]
    return below + [card for card in sorted(cards) if card % last == 0]


@game
def juniper(cards, last=None):
    for card in playable(last, cards):
        yield juniper(cards - {card}, card)
