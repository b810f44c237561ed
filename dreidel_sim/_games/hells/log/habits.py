"""How did people play? The candidates left after each guess, and the memory that fits the guesses."""

import math
from collections import Counter, deque
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import accumulate
from operator import and_, itemgetter
from typing import Any

from ...._output.words import many
from ...._playtest.check import Study
from ...._playtest.findings import FEWEST, Listing, Part, Shown
from ...._playtest.misplays import Replayed
from ...._playtest.unusual import Lineup, bot_strategy
from ..guessers import Forgetful
from ..options import HellsRules
from ..rules import answer, show_code
from .candidates import Codes

_COLUMNS = ("game", "row", "guess", "could_be_secret", "candidates_left")
_SHOWN: Shown = {
    "Game": itemgetter("game"),
    "Row": itemgetter("row"),
    "Guess": itemgetter("guess"),
    "Could be the secret": lambda row: "yes" if row["could_be_secret"] else "no",
    "Codes left": lambda row: f"{row['candidates_left']:,}",
}
_LONGEST_MEMORY = 12
_SLIPS = (0.001, 0.01, 0.03, 0.1, 0.2, 0.35, 0.5)  # shares of guesses that may be any code at all


def study(replays: Sequence[Replayed]) -> Study:
    """What people's guesses show, and the `forgetful:K` that makes them likeliest."""
    game = replays[0].game
    assert isinstance(game, HellsRules)
    codes = Codes(game)
    fitting = lru_cache(maxsize=10_000)(codes.fitting)
    memories = range(1, min(_LONGEST_MEMORY, max(1, game.guess_limit - 1)) + 1)
    # For each memory, how often a guess was one of so many codes that fit it; 0 when it did not fit.
    picks = {memory: Counter[int]() for memory in memories}
    rows: list[dict[str, Any]] = []
    for each in replays:
        left = codes.all
        recent = deque[int](maxlen=len(memories))  # the codes that fit each answer, the latest first
        for entry, guess in zip(each.logged.entries, each.moves, strict=False):
            misled = bool(each.problems) and entry.row > each.problems[0].row
            if recent and not misled and not entry.bot:
                sizes = [fits.bit_count() if codes.holds(fits, guess.code) else 0 for fits in accumulate(recent, and_)]
                for memory in memories:
                    picks[memory][sizes[min(memory, len(sizes)) - 1]] += 1
            could_be = codes.holds(left, guess.code)
            recent.appendleft(fitting(guess.code, answer(game, guess.secret, guess.code)))
            left &= recent[0]
            if not entry.bot:
                values = (each.name, entry.row, show_code(game, guess.code), could_be, left.bit_count())
                rows.append(dict(zip(_COLUMNS, values, strict=True)))

    guesser = None
    if picks[1].total() >= FEWEST:
        # Of memories that fit alike, the longest: nothing was seen to be forgotten.
        memory = max(reversed(memories), key=lambda memory: _log_likelihood(picks[memory], len(codes.index)))
        guesser = Forgetful(str(memory))

    def fit(games: Sequence[Replayed]) -> Mapping[Lineup, int]:
        role = game.roles()[0]
        person = guesser.label if guesser else role.default
        return Counter((bot_strategy(role, each.logged.entries[0].bot) or person,) for each in games)

    return Study(fit, guesser.label if guesser else "", players=[_part(rows, guesser)])


def _part(rows: Sequence[Mapping[str, Any]], guesser: Forgetful | None) -> Part:
    question, topic, listings = "How did people play?", "Players", [Listing("guesses", _COLUMNS, rows, _SHOWN)]
    if not rows:
        return Part(question=question, topic=topic, answer="Only bots guessed.", listings=listings)
    wasted = f"{sum(not row['could_be_secret'] for row in rows):,} of {many(len(rows), 'guess')}"
    fit = (
        f"The best fit is a guesser who {guesser.wording}." if guesser else "They are too few to tell how people guess."
    )
    return Part(
        question=question,
        topic=topic,
        answer=f"{wasted} could not have been the secret, given the answers before. {fit}",
        details=[
            "The codes left are those that fit every answer so far, as the answers should have been given. "
            "A guess that could not be the secret can still be a good probe."
        ],
        listings=listings,
    )


def _log_likelihood(picks: Counter[int], codes: int) -> float:
    """People slip, so a share of guesses may be any code at all. That share is fitted too."""
    fits = []
    for slips in _SLIPS:
        total = 0.0
        for size, count in picks.items():
            on_purpose = (1 - slips) / size if size else 0
            total += count * math.log(slips / codes + on_purpose)
        fits.append(total)
    return round(max(fits), 6)
