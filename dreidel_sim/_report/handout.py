"""The handout for the next playtest: what changed and why, the figures before and after, and the rules card."""

from collections.abc import Sequence
from typing import Any

from .._core.card import HOUSE_RULE, changes, rules_card
from .._core.game import Game, file_stem
from .._core.metrics import SEAT_GAP, Metric
from .._core.requests import MINUTES
from .._core.statistics import Estimate
from .._core.strategies import Strategy
from .._core.tension import DEAD_ENDING_RATE
from .._output.errors import InputError
from .._output.page import Block, Folded, Line, Page, Remark, Section, Table, Verdict
from .._output.tables import csv_bytes
from .._output.words import capital, listing
from .._studies.cell import Settings
from .before_after import Pair, Shift, with_the_same_players
from .bounds import FAIR, LENGTH, Judgement, bounds_table
from .chapter import Answer, ask, chapter_of
from .facts import Fact, highest, highest_of_all, lowest
from .reasons import Reason, handout_shifts, reason
from .result import HOW_TO_READ, Report
from .runs import Runs
from .small_print import as_typed
from .words import as_declared, in_points, number, pace_words, points, who_plays

_FIGURES_TITLE = "Before and after"
_RULES_TITLE = "The rules card"
_SCALES = {SEAT_GAP.name: FAIR, MINUTES: LENGTH}
_MOST_LINES = 6  # of figures on the first screen
_DUST = 1e-9  # a certain figure this near to 0 is a rounding error


def handout(
    game: Game, original: Game, strategies: Sequence[Strategy], settings: Settings, small_print: Sequence[Block]
) -> Report:
    before, after = with_the_same_players(original, game, strategies, settings)
    chapter, card = chapter_of(game), rules_card(game, original)
    every = [_dusted(shift) for shift in handout_shifts(before, after)]
    watched = (*_SCALES, DEAD_ENDING_RATE.name, *chapter.watched)
    leading = [shift for shift in every if shift.metric.name in watched] or every

    lines = _changes(original, after, leading) + [_line(shift, game) for shift in leading[:_MOST_LINES]]
    old, new = (who_plays(runs.game, runs.strategies) or "There are no choices." for runs in (before, after))
    players = "the same model players" if old == new else "different model players"
    subtitle = f"The figures before and after are for {players}." if after.strategies or before.strategies else ""
    verdict = Verdict(f"What changed from {original.title}", subtitle, lines)

    rules = Answer().add(iter([card.printable("rules_card.html")]), file_stem(game))
    sections = [Section(_FIGURES_TITLE, _figures(every, leading, after)), Section(_RULES_TITLE, rules.blocks)]
    files = {**rules.files, "before_and_after.csv": csv_bytes(_rows(every))}

    # How to play well is what a playtest tests, so neither the stop card nor the model's habits are in sight.
    notes: list[Block] = [new if old == new else f"Before: {old} After: {new}"]
    for title, question in chapter.cards.items():
        answer = ask(question, after)
        files |= answer.files
        notes += [
            f"{title} would give away the decision that is being tested, so a saved handout has it apart, as {name}."
            for name in answer.files
            if name.endswith(".html")
        ] or answer.blocks
    typed = [as_typed(runs.game, runs.strategies) for runs in (after, before)]
    page = Page(f"Playtest handout: {game.title}", "", [verdict], sections, [*notes, *small_print, *typed])
    return Report(page, files, settings.seed)


def _dusted(shift: Shift) -> Shift:
    def dusted(figure: Fact) -> Fact:
        is_dust = all(abs(each) < _DUST for each in figure.estimate)
        return figure._replace(estimate=Estimate.exact(0.0)) if is_dust else figure

    return shift._replace(pairs={players: Pair(*map(dusted, pair)) for players, pair in shift.pairs.items()})


def _changes(original: Game, after: Runs[Any], leading: Sequence[Shift]) -> list[Line]:
    """Each change, and under it the reason."""
    changed = changes(after.game, original)
    if not changed:
        return [Line("Rules", "", "The rules are the same.", section=[_RULES_TITLE])]
    metrics = [shift.metric.name for shift in leading]
    lines = []
    for name, text in changed.items():
        try:
            why = _why(reason(name, changed, original, after, metrics), after.game)
        except InputError as error:
            why = f"This could not be measured: {error}"
        lines.append(Line("House rule" if name == HOUSE_RULE else "Rule", "", text, section=[_RULES_TITLE]))
        lines.append(Line("Why", "", why))
    return lines


def _why(found: Reason, game: Game) -> str:
    needed, subject = "", "it"
    if found.needed_by:
        others = listing(
            "the house rule" if name == HOUSE_RULE else game.rule_wording(name) for name in found.needed_by
        )
        needed, subject = f"It goes together with {others}. ", "them"
    if not found.effects:
        return f"{needed}The figures give no reason: the main ones are no worse without {subject}."
    effects = []
    for metric, players, pair in found.effects:
        table = "" if players is None else f" with {players} players"
        unit = " points" if metric.name == SEAT_GAP.name else ""
        without, now = _shown(metric, pair.before), _shown(metric, pair.after)
        effects.append(f"{metric.words}, {without}{unit} instead of {now}{table}")
    who = ", if everyone plays to take the lead" if found.by_chasers else ""
    return f"{needed}Without {subject}{who}: {'; '.join(effects)}."


def _line(shift: Shift, game: Game) -> Line:
    metric, pairs = shift.metric, shift.pairs
    befores, afters = [pair.before for pair in pairs.values()], [pair.after for pair in pairs.values()]
    if metric.name == SEAT_GAP.name:
        where = " at the worst size of table" if len(pairs) > 1 else ""
        gap, old_gap = points(highest_of_all(afters)), points(highest_of_all(befores))
        text = f"The gap between the best and worst seats is {gap}{where}. {_was(old_gap, gap)}"
        return Judgement(FAIR, highest_of_all(afters), text).line([_FIGURES_TITLE])
    if metric.name == MINUTES:
        where = ", by the size of the table" if len(pairs) > 1 else ""
        text = f"It takes {_span(afters)} minutes on average{where}. {_was(_span(befores), _span(afters))}"
        return Judgement(LENGTH, highest_of_all(afters), text).line([_FIGURES_TITLE])
    players = next((each for each in pairs if each == game.rules.get("players")), next(iter(pairs)))
    pair = pairs[players]
    now = _shown(metric, pair.after) if players is None else f"{_shown(metric, pair.after)} with {players} players"
    if metric is DEAD_ENDING_RATE:
        now += ", where the winner is as good as known before the last turn"
    if shift.whose:
        now += f", {shift.whose}"
    direction = _direction(metric, pair)
    was = "" if direction == "No change" else f" It was {_shown(metric, pair.before)}."
    return Line(capital(metric.words), direction, f"{now}.{was}", section=[_FIGURES_TITLE])


def _was(before: str, after: str) -> str:
    return "No change." if before == after else f"It was {before}."


def _direction(metric: Metric, pair: Pair) -> str:
    """A difference too small to show in the figures is none."""
    return "No change" if _shown(metric, pair.before) == _shown(metric, pair.after) else pair.direction


def _span(facts: Sequence[Fact]) -> str:
    least, most = number(lowest(facts), 1), number(highest(facts), 1)
    return least if least == most else f"{least} to {most}"


def _shown(metric: Metric, figure: Fact) -> str:
    if metric.name == SEAT_GAP.name:
        return in_points(figure)
    return number(figure, 1) if metric.name == MINUTES else as_declared(figure, metric)


def _figures(every: Sequence[Shift], leading: Sequence[Shift], after: Runs[Any]) -> list[Block]:
    omissions = [Remark(text) for text in dict.fromkeys(after.omissions)]
    if not every:
        return [Remark("These two games have no figure in common."), *omissions]
    blocks: list[Block] = [*map(_table, leading), *omissions]
    happen = [shift for shift in every if any(each.value for pair in shift.pairs.values() for each in pair)]
    others = [_table(shift) for shift in happen if shift not in leading]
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
        (players or "As played", *(_shown(shift.metric, figure) for figure in pair), _direction(shift.metric, pair))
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
