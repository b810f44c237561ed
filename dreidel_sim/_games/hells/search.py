"""The `search` guesser: at each position the most promising guesses race, each searched to the end.

Effort is counted in scorings, never timed, so the tree is the same at any speed and on any number of threads.
"""

from contextlib import closing, suppress
from functools import partial

import numpy as np

from ..._core.jit import Array
from ..._core.options import Scalar
from ..._core.settings import read_threads
from ..._core.workers import Threads, side_by_side
from ..._output.progress import note
from . import store
from .board import board_of
from .lookahead import forecast, total_guesses
from .options import MAX_GUESSES, HellsRules
from .ranking import UNIT, best_guesses
from .tree import Played, Tree, grow

_ENTRANTS = 64  # guesses in the first heat
_WIDTHS = (1, 4, 16)  # guesses tried at each later position, heat by heat
_EFFORT = 170_000  # scorings in a heat, for each candidate
_THREADED = 25  # fewer candidates than this are not worth a thread's while
_QUICK = 2_000  # codes that are searched in a few seconds
_CLASSIC_OPTIMUM = 5_625  # the published total for classic Mastermind, over all its secrets

_found: dict[HellsRules, Tree] = {}


def _heat(game: HellsRules, candidates: Array, entrants: list[int], width: int) -> list[int]:
    """The entrants that the effort stretches to, best first."""
    board = board_of(game)
    allowance = _EFFORT * len(candidates)
    halt = np.zeros(1, np.int64)
    search = partial(total_guesses, board, forecast(len(board.places)), candidates, width, allowance, halt)
    threads = read_threads(None)
    totals, spent = {}, 0
    with Threads(threads) as pool:
        if len(candidates) < _THREADED:
            results = (search(guess) for guess in entrants)
        else:
            results = side_by_side(pool, (partial(search, guess) for guess in entrants), threads + 1)
        try:
            with closing(results):
                for guess, (total, work) in zip(entrants, results, strict=True):
                    totals[guess] = total
                    spent += work
                    if spent > allowance and len(totals) > 1:
                        break
        finally:
            halt[0] = 1
    return sorted(totals, key=totals.__getitem__)


def search_position(game: HellsRules, candidates: Array) -> int:
    """The best guess found. Each heat looks wider than the last, so it gets through fewer entrants."""
    if len(candidates) <= 2:
        return int(candidates[0])
    board = board_of(game)
    window = int(UNIT * 0.6 * len(candidates) ** 0.7)  # a forecast is seldom out by more guesses than this
    shortlist, _ = best_guesses(board, candidates, forecast(len(board.places)), _ENTRANTS, window)
    entrants: list[int] = shortlist.tolist()
    for width in _WIDTHS:
        if len(entrants) > 1:
            entrants = _heat(game, candidates, entrants, width)
    return entrants[0]


def stored_tree(game: HellsRules) -> Tree | None:
    """The tree from an earlier search, in this process or on disk."""
    guesses = None if game in _found else store.load(game)
    if guesses:
        script = iter(guesses)
        with suppress(StopIteration):
            tree = grow(board_of(game), lambda *_: next(script), MAX_GUESSES)
            if tree.needed.all():
                _found[game] = tree
    return _found.get(game)


def search_tree(game: HellsRules) -> Tree:
    guesses: list[int] = []

    def choose(_played: Played, candidates: Array) -> int:
        guesses.append(search_position(game, candidates))
        return guesses[-1]

    if stored_tree(game) is None:
        if game.code_count > _QUICK:
            note("searching these rules for the first time, which can take a minute. The tree is then kept.")
        _found[game] = grow(board_of(game), choose, MAX_GUESSES, "Searching")
        store.save(game, guesses)
    return _found[game]


def verdict(game: HellsRules, tree: Tree) -> tuple[str, dict[str, Scalar]]:
    """What may be claimed for the tree, in words and in figures."""
    total, codes = int(tree.needed.sum()), len(tree.needed)
    classic = game.changed_rules() == {"layers": 6}
    proven = total == (_CLASSIC_OPTIMUM if classic else 2 * codes - 1)  # one guess finds one secret at most
    claim = "that is the proven optimum" if proven else "that is the best it found, and a better tree may exist"
    told = f"With no guess limit, search takes {total:,} guesses over all {codes:,} secrets: {claim}."
    return told, {"search_total": total, "search_proven": proven}
