"""Slide a coin left, never past another, or trade all the coins for a Nim heap of their span."""

from grundy import game
from grundy.games import nim


@game
def strip_coins(coins):
    for i, coin in enumerate(coins):
        wall = coins[i - 1] if i else -1
        for square in range(wall + 1, coin):
            moved = list(coins)
            moved[i] = square
            yield strip_coins(tuple(moved))
    if sum(coins) % 3 == 0:
        yield nim(max(coins) - min(coins))
