"""Peg solitaire for two, on one line: jump over a neighbour into a hole, and remove it."""

from grundy import game

JUMPS = {"xx.": "..x", ".xx": "x.."}


@game
def pegs(line):
    for before, after in JUMPS.items():
        at = line.find(before)
        while at >= 0:
            yield pegs(line[:at] + after + line[at + 3 :])
            at = line.find(before, at + 1)
