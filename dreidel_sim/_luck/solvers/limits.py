"""Listing a game's tables within the solvers' limits, so that a game that is too large is refused within seconds.

A game that the estimate expects to fit has the full limits. Any other gets a short try, since the estimate may err.

Where nothing bounds the scores or the laps, the tables have no end. Such a game is listed further and further, until
the solver finds that what lies beyond cannot matter.
"""

import math
from collections.abc import Iterator

from ..._output.errors import Unsolvable
from ..._output.progress import progress
from ..table.graph import Listing, TableGraph
from ..table.keys import ALL_LAPS, Detail
from ..table.lineup import Lineup
from ..table.openings import kept_value_counts, what_multiplies
from ..table.probe import forgets_too_much, with_more_detail
from ..table.referee import TableState
from ..table.size import USUAL_LAPS, Size, estimate_size

LIMITS = Size(tables=12_000_000, moves=100_000_000, depth=100_000, positions=40_000_000, questions=1_000_000)
SHORT_TRY = Size(tables=1_000_000, moves=8_000_000, depth=4_000, positions=40_000_000, questions=150_000)
_ALWAYS_LISTED = 1_000_000  # moves, however many questions they take
_COUNTED = {
    "positions": "positions",
    "tables": "tables",
    "moves": "moves between tables",
    "questions": "different calls of after_turn",
    "depth": "turns in a row",
}
_SLACK = 1.5  # a listing that passes its estimate by more than this has outgrown it
_FEW_VALUES = 3  # a kept field with more is named in a refusal
_MOST_LAPS = 256  # that an estimate grows to
_FIRST_WORK, _MOST_WORK = 100_000, 2_000_000  # between two looks at the size, in moves


class PastLimit(Unsolvable):
    """`need` says by how much, and follows the name of what was asked for."""

    def __init__(self, need: str) -> None:
        super().__init__(f"This game is too large to solve: the solver {need}.")
        self.need = need


def _first_passed(size: Size, limits: Size) -> str | None:
    return next((name for name in _COUNTED if getattr(size, name) > getattr(limits, name)), None)


def _past_limit(lineup: Lineup, name: str, amount: str, limits: Size) -> PastLimit:
    need = f"would need {amount} {_COUNTED[name]} here, and its limit is {getattr(limits, name):,}"
    if limits is SHORT_TRY:
        need += " where the table's options set no bound to them"
    kept = kept_value_counts(lineup.referee.turn, lineup.results.array)
    if max(kept.values(), default=0) > _FEW_VALUES:
        need += f". {what_multiplies(kept)}"
    return PastLimit(need)


def _check(lineup: Lineup, size: Size, estimate: Size, limits: Size) -> None:
    if name := _first_passed(size, limits):
        raise _past_limit(lineup, name, f"at least {getattr(size, name):,}", limits)
    if name := _first_passed(size if size.moves > _ALWAYS_LISTED else size._replace(questions=0), SHORT_TRY):
        if not _foresees(estimate, size):
            raise _past_limit(lineup, name, f"at least {getattr(size, name):,}", SHORT_TRY)
        if name := _first_passed(estimate, limits):
            raise _past_limit(lineup, name, f"up to about {getattr(estimate, name):.2g}", limits)


def _foresees(estimate: Size, size: Size) -> bool:
    return size.tables <= _SLACK * estimate.tables < math.inf


def list_tables(lineup: Lineup, scores: int, estimate: Size, limits: Size, start: TableState) -> Iterator[TableGraph]:
    """Ever larger parts of the graph, with at least these scores. The last is whole, and most games have no other."""
    listing = Listing(lineup, lineup.detail(scores), start)
    while True:
        estimate = _list_on(lineup, listing, estimate, limits)
        if listing.is_outdated:
            detail = Detail(*map(max, listing.detail, lineup.detail(scores)))
        elif forgets_too_much(lineup, graph := listing.graph()):
            detail = with_more_detail(listing.detail)
        else:
            yield graph
            if listing.is_whole:
                return
            continue
        listing, estimate = Listing(lineup, detail, start), estimate_size(lineup, detail)


def _list_on(lineup: Lineup, listing: Listing, estimate: Size, limits: Size) -> Size:
    """Go on to the end or, if none is in sight, until the work has doubled. Returns the estimate as it then stands."""
    rules, work_before = lineup.referee.rules, listing.work
    has_endless_laps = listing.detail.laps == ALL_LAPS and not rules.laps
    with progress("Listing the tables", None, "tables") as advance:
        while True:
            followed = listing.followed
            listing.follow(min(max(_FIRST_WORK, listing.work // 4), _MOST_WORK))
            advance(listing.followed - followed)
            size = listing.size()
            if listing.is_outdated or (listing.is_whole and not _first_passed(size, limits)):
                return estimate
            if not _foresees(estimate, size):
                laps = min(max(USUAL_LAPS, int(size.depth) // rules.players), _MOST_LAPS)
                estimate = estimate_size(lineup, listing.detail, laps, lineup.results.array)
            _check(lineup, size, estimate, limits)
            if (has_endless_laps or not _foresees(estimate, size)) and listing.work > 2 * work_before:
                return estimate
