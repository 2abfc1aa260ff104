"""Discard any cards that add up to fifteen."""

from grundy import game


def hand(highest, suits):
    return tuple(sorted(list(range(1, highest + 1)) * suits))


def discards(cards, total):
    """What is left of the sorted cards, for each way to take out the total."""
    if total == 0:
        yield cards
        return
    for i, card in enumerate(cards):
        if card > total:
            break
        if i == 0 or card != cards[i - 1]:
            for rest in discards(cards[i + 1 :], total - card):
                yield cards[:i] + rest


@game
def fifteens(cards):
    for rest in discards(cards, 15):
        yield fifteens(rest)
