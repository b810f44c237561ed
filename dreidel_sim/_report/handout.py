"""The handout for the next playtest: what changed, the figures before and after, and the cards to print."""

from collections.abc import Sequence
from typing import Any

from .._core.card import RulesCard, rules_card
from .._core.game import Game, file_stem
from .._core.metrics import SEAT_GAP
from .._core.requests import MINUTES
from .._core.strategies import Strategy
from .._output.page import Block, Folded, Line, Page, Remark, Section, Table, Verdict
from .._output.tables import csv_bytes
from .._output.words import capital
from .._studies.cell import Settings
from .before_after import Shift, shifts, with_the_same_players
from .bounds import FAIR, LENGTH, Judgement, bounds_table
from .chapter import Answer, ask, chapter_of
from .facts import Fact, highest, highest_of_all, lowest
from .result import HOW_TO_READ, Report
from .runs import Runs
from .small_print import as_typed
from .words import as_declared, in_points, number, pace_words, points, who_plays

_FIGURES_TITLE = "Before and after"
_RULES_TITLE = "The rules card"
_SCALES = {SEAT_GAP.name: FAIR, MINUTES: LENGTH}
_MOST_LINES = 6  # of figures on the first screen


def handout(
    game: Game, original: Game, strategies: Sequence[Strategy], settings: Settings, small_print: Sequence[Block]
) -> Report:
    before, after = with_the_same_players(original, game, strategies, settings)
    chapter, card, every = chapter_of(game), rules_card(game, original), shifts(before, after)
    leading = [shift for shift in every if shift.metric.name in (*_SCALES, *chapter.watched)] or every

    lines = _changes(card) + [_line(shift, game) for shift in leading[:_MOST_LINES]]
    verdict = Verdict(f"What changed from {original.title}", _players(before, after), lines)

    cards = {_RULES_TITLE: Answer().add(iter([card.printable("rules_card.html")]), file_stem(game))}
    sections = [Section(_FIGURES_TITLE, _figures(every, leading, after))]
    for title, question in chapter.cards.items():
        cards[title] = ask(question, after)
    sections += [Section(title, answer.blocks) for title, answer in cards.items()]

    files = {name: content for answer in cards.values() for name, content in answer.files.items()}
    files["before_and_after.csv"] = csv_bytes(_rows(every))
    typed = [as_typed(runs.game, runs.strategies) for runs in (after, before)]
    page = Page(f"Playtest handout: {game.title}", "", [verdict], sections, [*small_print, *typed])
    return Report(page, files, settings.seed)


def _players(before: Runs[Any], after: Runs[Any]) -> str:
    old, new = who_plays(before.game, before.strategies), who_plays(after.game, after.strategies)
    if old == new:
        return new
    return f"Before: {old or 'There are no choices.'} After: {new or 'There are no choices.'}"


def _changes(card: RulesCard) -> list[Line]:
    """The options that differ, or else the sentences of the card that do."""
    changes = card.changes or [rule.text for rule in card.rules if rule.changed]
    lines = [Line("Rules", "", " ".join(changes) or "The rules read the same at this table.", section=[_RULES_TITLE])]
    if card.by_table:
        tables = " ".join(f"{each.table}: {each.wording}." for each in card.by_table)
        lines.append(Line("By table", "", tables, section=[_RULES_TITLE]))
    return lines


def _line(shift: Shift, game: Game) -> Line:
    metric, pairs = shift.metric, shift.pairs
    befores, afters = [pair.before for pair in pairs.values()], [pair.after for pair in pairs.values()]
    if metric.name == SEAT_GAP.name:
        where = " at the worst size of table" if len(pairs) > 1 else ""
        gap, old_gap = points(highest_of_all(afters)), points(highest_of_all(befores))
        text = f"The gap between the best and worst seats is {gap}{where}. It was {old_gap}."
        return Judgement(FAIR, highest_of_all(afters), text).line([_FIGURES_TITLE])
    if metric.name == MINUTES:
        where = ", by the size of the table" if len(pairs) > 1 else ""
        text = f"It takes {_span(afters)} minutes on average{where}. It took {_span(befores)}."
        return Judgement(LENGTH, highest_of_all(afters), text).line([_FIGURES_TITLE])
    players = next((each for each in pairs if each == game.rules.get("players")), next(iter(pairs)))
    pair = pairs[players]
    now = _shown(shift, pair.after) if players is None else f"{_shown(shift, pair.after)} with {players} players"
    if shift.whose:
        now += f", {shift.whose}"
    text = f"{now}. It was {_shown(shift, pair.before)}."
    return Line(capital(metric.words), pair.direction, text, section=[_FIGURES_TITLE])


def _span(facts: Sequence[Fact]) -> str:
    least, most = number(lowest(facts), 1), number(highest(facts), 1)
    return least if least == most else f"{least} to {most}"


def _shown(shift: Shift, figure: Fact) -> str:
    if shift.metric.name == SEAT_GAP.name:
        return in_points(figure)
    return number(figure, 1) if shift.metric.name == MINUTES else as_declared(figure, shift.metric)


def _figures(every: Sequence[Shift], leading: Sequence[Shift], after: Runs[Any]) -> list[Block]:
    omissions = [Remark(text) for text in dict.fromkeys(after.omissions)]
    if not every:
        return [Remark("These two games have no figure in common."), *omissions]
    blocks: list[Block] = [*map(_table, leading), *omissions]
    others = [_table(shift) for shift in every if shift not in leading]
    if others:
        blocks.append(Folded("The other figures that both games have", others))
    if any(shift.metric.derivation for shift in every):
        blocks.append(f"Times count {pace_words(after.game, after.settings.pace)}.")
    blocks.append(HOW_TO_READ)
    scales = [_SCALES[shift.metric.name] for shift in leading if shift.metric.name in _SCALES]
    if scales:
        blocks += bounds_table(scales)
    return blocks


def _table(shift: Shift) -> Table:
    rows = [
        (players or "As played", _shown(shift, pair.before), _shown(shift, pair.after), pair.direction)
        for players, pair in shift.pairs.items()
    ]
    caption = capital(shift.metric.words)
    if shift.metric.name == SEAT_GAP.name:
        caption += " (percentage points)"
    elif shift.metric.unit and shift.metric.name != MINUTES:
        caption += f" ({shift.metric.unit})"
    if shift.whose:
        caption += f", {shift.whose}"
    return Table(("Players", "Before", "After", "Change"), rows, caption)


def _rows(every: Sequence[Shift]) -> list[dict[str, Any]]:
    rows = []
    for shift in every:
        for pair in shift.pairs.values():
            rows.append(pair.before.row() | {"handout_side": "before"})
            rows.append(pair.after.row() | {"handout_side": "after"})
    return rows
