"""The stop card: for every way that a turn can stand, the winnings at which `best-ev` banks."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from ..._output.page import Card, Table
from ..._output.progress import progress
from ..._output.words import as_text, capital, listing, rule_text
from ..base import LuckRules, TableGameRules
from ..turn.graph import BANKED, NO_CEILING, Graph
from ..turn.positions import Position, exact
from ..turn.solver import TOLERANCE, best_ev
from .decisions import Decisions, bank_or_go_on, decisions_of
from .fields import column_of, shown
from .roll import how_to_ask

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
    graph: Graph  # of its largest pot

    @property
    def opening(self) -> dict[str, Any]:
        """What it assumes of the fields that the table sets, but for the pot."""
        rules = self.game.turn_rules
        names = [name for name in self.game.turn_fields if name in (*rules.sees, *rules.kept_names)]
        return {name: shown(getattr(self.graph.opening, name)) for name in names}

    def notes(self) -> list[str]:
        """What a player must know besides the table."""
        game, notes = self.game, []
        if isinstance(game, TableGameRules) and game.referee.ceiling(0) != NO_CEILING:
            notes.append(f"Whatever this says, bank as soon as that reaches the target of {game.table.target:,}.")
        if self.opening:
            notes.append(f"It is for a turn that begins with {rule_text(self.opening)}.")
        if self.graph.has_picks:
            notes.append(f"It is for the position after your pick. {how_to_ask(game, self.graph)}")
        return notes

    def _for_which_game(self) -> list[str]:
        """The rules that it depends on, since it may lie beside a rules card for any number of players."""
        game, turn = self.game, self.game.turn()
        named = {"players", "target"} | (game.changed_rules().keys() & turn.rules.keys()) - {"pot"}
        rules = [game.rule_wording(name) for name, value in game.rules.items() if name in named and value != "none"]
        rules += [turn.rule_wording("pot")] if game.has_pot else []
        return [f"For a game with {listing(rules)}."] if rules else []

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
        blocks: list[str | Table] = [*self._for_which_game(), *self.notes(), Table(header, table.rows)]
        return Card(f"{self.game.title}: when to stop", subtitle, blocks, file)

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
            between = "-" if low >= 0 else " to "
            parts.append(f"{low}" if low == high else f"{low}{between}{high}")
    return ", ".join(parts) or "never"


def _spaced(field: str) -> str:
    return column_of(field).replace("_", " ")


def _in_order(values: set[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
    """Numbers by size, and anything else by its text."""

    def key(each: tuple[Any, ...]) -> list[tuple[float, str]]:
        return [(0, part) if isinstance(part, str) else (part, "") for part in map(shown, each)]

    return sorted(values, key=key)


_Verdicts = list[tuple[Position, bool]]  # whether to bank, at each position where one can


def stop_card(game: LuckRules, largest_pot: int | None = None, start: Mapping[str, Any] | None = None) -> StopCard:
    """For every pot that a turn of this game can begin with, or else for every pot up to the one given.

    `start` holds any other fields that the turn begins with, where they are not as a game begins.
    """
    found = decisions_of(game, start)
    pots = found.pots() if largest_pot is None else found.pots_up_to(largest_pot)
    verdicts = {}
    with progress("Working out the stop card", len(pots), "pots") as advance:
        for pot in pots:
            verdicts[pot] = _verdicts(found, pot)
            advance(1)
    fields = _fields_that_matter(found.game, verdicts) if found.fields is None else found.fields
    lines = [line for pot in pots for line in _lines(found.graph(pot), fields, verdicts[pot])]
    return StopCard(game, fields, lines, found.graph(pots[-1]))


def _verdicts(found: Decisions, pot: int) -> _Verdicts:
    graph = found.graph(pot)
    going_on = best_ev(graph).values
    free = [(each, bool(going_on[node] <= each.winnings + TOLERANCE)) for node, each in bank_or_go_on(graph).items()]
    return free + [(position, True) for position in found.forced_banks(pot)]


def _disagree(verdicts: Sequence[tuple[Any, bool]]) -> bool:
    """Whether any two whose keys are equal have different verdicts."""
    last = dict(verdicts)
    return any(last[key] != verdict for key, verdict in verdicts)


def _fields_that_matter(game: LuckRules, verdicts: dict[int, _Verdicts]) -> tuple[str, ...]:
    """Those that vary. What is left in the pot usually follows from the rest, and is then left out."""
    positions = [position for each in verdicts.values() for position, _ in each]
    others = [name for name in game.turn_fields if name not in ("winnings", "pot")]
    tell_apart = exact if any(map(_disagree, verdicts.values())) else lambda value: value
    fields = tuple(name for name in others if len({tell_apart(getattr(each, name)) for each in positions}) > 1)
    if game.has_pot:
        for each in verdicts.values():
            if _disagree([(exact(position._replace(pot=None)), verdict) for position, verdict in each]):
                return (*fields, "pot")
    return fields


def _lines(graph: Graph, fields: tuple[str, ...], verdicts: _Verdicts) -> Iterator[Line]:
    by_values: dict[tuple[Any, ...], dict[int, bool]] = defaultdict(dict)
    types_matter = _disagree(verdicts)  # as with Gem(3) and Trap(3), which must then be written out
    for position, banks in verdicts:
        values = [getattr(position, name) for name in fields]
        by_values[tuple(map(repr, values) if types_matter else values)][position.winnings] = banks
    reaches_limit = graph.endings[:, BANKED].max() >= graph.limit
    for key in _in_order(set(by_values)):
        if reaches_limit:
            by_values[key][graph.limit] = True
        yield Line(graph.pot, key, _spans(by_values[key]))


def _spans(banks: dict[int, bool]) -> list[Span]:
    """The runs of winnings that are banked. Amounts that cannot arise do not break a run."""
    amounts, spans = sorted(banks), []
    for is_banked, together in groupby(amounts, banks.__getitem__):
        run = list(together)
        if is_banked:
            spans.append(Span(run[0], None if run[-1] == amounts[-1] else run[-1]))
    return spans
