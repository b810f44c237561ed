"""The four workloads of plain.c as one would first write them in Python. Each returns one trial's outcome."""

import itertools
import random
from collections import Counter

Code = tuple[int, ...]
CODES = list(itertools.product(range(9), repeat=4))


def dreidel_turn(start: int = 20) -> int:
    won = aside = 0
    while True:
        for face in random.choices("NGHS", k=3):
            pot = start - won - aside
            if face == "S" and (won or pot):
                won, aside = max(0, won - 1), aside + 1
                if aside == 3:
                    return 0
            elif face in "GH":
                paid = min(won if face == "G" and won else 1, pot or aside)
                won, aside = won + paid, aside if pot else aside - paid
        if won >= min(5, start):
            return won


def dreidel_game() -> float:
    gelt, seats = [0] * 4, itertools.cycle(range(4))
    while pot := 20 - sum(gelt):
        gelt[next(seats)] += dreidel_turn(pot)
    return (gelt[0] == max(gelt)) / gelt.count(max(gelt))


def traps_game() -> int:
    markers, trip, trap, holder, rolls = [3] * 3, 101, 101, 0, 0
    for seat in itertools.cycle(range(3)):
        if markers.count(0) == 2:
            break
        if markers[seat]:
            roll, rolls = random.randint(1, 100), rolls + 1
            if roll < trip:
                trip = roll
            elif roll > trap:
                markers[seat] -= 1
                markers[holder] += holder != seat and markers[holder] == 1
            elif trip < roll < trap:
                trap, holder = roll, seat
    return rolls


def _answer(guess: Code, secret: Code) -> tuple[int, int]:
    return sum(a == b for a, b in zip(guess, secret, strict=True)), (Counter(guess) & Counter(secret)).total()


def hells_game() -> int:
    secret, live, guesses = random.choice(CODES), CODES, 1
    while (guess := random.choice(live)) != secret:
        heard = _answer(guess, secret)
        live, guesses = [code for code in live if _answer(guess, code) == heard], guesses + 1
    return guesses
