"""The stop card: for every way that a turn can stand, the winnings at which `best-ev` banks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from ..._output.page import Card, Table
from ..._output.progress import progress
from ..._output.words import as_text, capital, listing
from ..base import LuckRules
from ..turn.function import Position
from ..turn.graph import BANKED
from ..turn.solver import TOLERANCE, best_ev
from .decisions import Decisions, bank_or_go_on, column_of, decisions_of, shown

_MOST_COLUMNS = 8


class Span(NamedTuple):
    """Winnings from `low` to `high`, or with no `high` from `low` up."""

    low: int
    high: int | None


class Line(NamedTuple):
    pot: int  # as the turn began
    values: tuple[Any, ...]  # of the card's fields
    banks: list[Span]


class StopCard(NamedTuple):
    game: LuckRules
    fields: tuple[str, ...]
    lines: list[Line]

    def entries(self) -> list[dict[str, Any]]:
        """The lines as JSON and CSV give them."""
        entries = []
        for line in self.lines:
            entry: dict[str, Any] = {"pot": line.pot} if self.game.has_pot else {}
            entry |= {column_of(name): shown(value) for name, value in zip(self.fields, line.values, strict=True)}
            entry["bank_at"] = line.banks[0].low if line.banks else None
            entry["banks"] = _briefly(line.banks)
            entries.append(entry)
        return entries

    def table(self, in_words: bool = False) -> Table:
        """A row for each pot and a column for each value of the one field, where that fits. Otherwise a list."""
        texts = [self._in_words(line.banks) if in_words else _briefly(line.banks) for line in self.lines]
        pot_heading = ["pot as the turn began"] if self.game.has_pot else []
        columns = _in_order({line.values for line in self.lines})
        if self.game.has_pot and len(self.fields) == 1 and len(columns) <= _MOST_COLUMNS:
            cells = {(line.pot, line.values): text for line, text in zip(self.lines, texts, strict=True)}
            pots = sorted({line.pot for line in self.lines})
            headings = [f"{as_text(shown(value))} {_spaced(self.fields[0])}" for (value,) in columns]
            return Table(pot_heading + headings, [[pot, *(cells.get((pot, each)) for each in columns)] for pot in pots])
        rows = []
        for line, text in zip(self.lines, texts, strict=True):
            pot = [line.pot] if self.game.has_pot else []
            rows.append([*pot, *(as_text(shown(value)) for value in line.values), text])
        return Table([*pot_heading, *map(_spaced, self.fields), "bank at"], rows)

    def printable(self, file: str = "") -> Card:
        """The card as a block of a page. It needs no key."""
        words = self.game.words
        subtitle = (
            f"For the most {words.score}: bank when your winnings are as the table says, and otherwise {words.draw} on."
        )
        table = self.table(in_words=True)
        header = [capital(heading) for heading in table.header]
        return Card(f"{self.game.title}: when to stop", subtitle, [Table(header, table.rows)], file)

    def _in_words(self, spans: Sequence[Span]) -> str:
        parts = []
        for low, high in spans:
            if high is None:
                parts.append(f"{low:,} or more")
            else:
                parts.append(f"{low:,}" if low == high else f"{low:,} to {high:,}")
        return listing(parts, "or") if parts else f"{self.game.words.draw} on"


def _briefly(spans: Sequence[Span]) -> str:
    """As `3, 5-7, 9+`."""
    parts = []
    for low, high in spans:
        if high is None:
            parts.append(f"{low}+")
        else:
            parts.append(f"{low}" if low == high else f"{low}-{high}")
    return ", ".join(parts) or "never"


def _spaced(field: str) -> str:
    return column_of(field).replace("_", " ")


def _in_order(values: set[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
    """Numbers by size, and anything else by its text."""

    def key(each: tuple[Any, ...]) -> list[tuple[float, str]]:
        return [(0, part) if isinstance(part, str) else (part, "") for part in map(shown, each)]

    return sorted(values, key=key)


def stop_card(game: LuckRules, largest_pot: int | None = None) -> StopCard:
    """For every pot that a turn of this game can begin with, or else for every pot up to the one given."""
    found = decisions_of(game)
    pots = found.pots() if largest_pot is None else found.pots_up_to(largest_pot)
    verdicts = {}
    with progress("Working out the stop card", len(pots), "pots") as advance:
        for pot in pots:
            verdicts[pot] = _verdicts(found, pot)
            advance(1)
    fields = _fields_that_matter(found.game, verdicts) if found.fields is None else found.fields
    lines = [line for pot in pots for line in _lines(found.game, pot, fields, verdicts[pot])]
    return StopCard(game, fields, lines)


def _verdicts(found: Decisions, pot: int) -> dict[Position, bool]:
    """Whether to bank, at each position where one can."""
    graph = found.game.turn_rules.graph(found.game.turn_rules.opening(pot))
    going_on = best_ev(graph).values
    verdicts = {each: bool(going_on[node] <= each.winnings + TOLERANCE) for each, node in bank_or_go_on(graph).items()}
    return verdicts | dict.fromkeys(found.forced_banks(pot), True)


def _fields_that_matter(game: LuckRules, verdicts: dict[int, dict[Position, bool]]) -> tuple[str, ...]:
    """Those that vary. What is left in the pot usually follows from the rest, and is then left out."""
    positions = [position for each in verdicts.values() for position in each]
    others = [name for name in game.turn_fields if name not in ("winnings", "pot")]
    fields = tuple(name for name in others if len({getattr(position, name) for position in positions}) > 1)
    if game.has_pot:
        for each in verdicts.values():
            but_for_pot = {position._replace(pot=None): verdict for position, verdict in each.items()}
            if any(but_for_pot[position._replace(pot=None)] != verdict for position, verdict in each.items()):
                return (*fields, "pot")
    return fields


def _lines(game: LuckRules, pot: int, fields: tuple[str, ...], verdicts: dict[Position, bool]) -> Iterator[Line]:
    graph = game.turn_rules.graph(game.turn_rules.opening(pot))
    by_values: dict[tuple[Any, ...], dict[int, bool]] = defaultdict(dict)
    for position, banks in verdicts.items():
        by_values[tuple(getattr(position, name) for name in fields)][position.winnings] = banks
    reaches_limit = graph.endings[:, BANKED].max() >= graph.limit
    for values in _in_order(set(by_values)):
        by_winnings = by_values[values]
        if reaches_limit:
            by_winnings[graph.limit] = True
        yield Line(pot, values, _spans(by_winnings))


def _spans(banks: dict[int, bool]) -> list[Span]:
    """The runs of winnings that are banked. Amounts that cannot arise do not break a run."""
    amounts, spans = sorted(banks), []
    for is_banked, together in groupby(amounts, banks.__getitem__):
        run = list(together)
        if is_banked:
            spans.append(Span(run[0], None if run[-1] == amounts[-1] else run[-1]))
    return spans
