"""Was tonight unusual? What was observed, beside the model's range for that many games."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from .._core.game import Game
from .._core.statistics import ROUNDING
from .._core.strategies import Role, Strategy, assign
from .._output.charts import Dots, Panel, Point, Span
from .._output.errors import InputError
from .._output.page import Tone
from .._output.tables import Row
from .._output.words import capital, listing, many
from .findings import FEWEST, Listing, Part, Request, Shown
from .misplays import Replayed
from .ranges import Observable, Range, evenings, ranges

METRIC_COLUMNS = ("metric", "seat", "players", "games", "value", "low", "high", "expected", "verdict")
_TOO_FEW = "too few games to tell"
_PER = {"bust_rate": "turns"}  # the metrics that are shares of another
_QUESTION, _TOPIC = "Was tonight unusual?", "Tonight"
_WIDEST = 0.2  # a share whose range is wider than this tells little
_ENOUGH = 200  # games that narrow any share's range to that

Lineup = tuple[str, ...]  # a strategy for each seat
Fit = Callable[[Sequence[Replayed]], Mapping[Lineup, int]]  # how many of these games each lineup played


class Comparison(NamedTuple):
    part: Part
    strategies: Sequence[str]  # what the model played most


@dataclass
class _Compared:
    """One figure of the evening, at one size of table. It has no range if the model cannot play."""

    figure: Observable
    players: int | None
    games: int
    value: float
    model: Range | None = None

    @property
    def is_judged(self) -> bool:
        """Nothing is said of a seat on a handful of games."""
        return self.figure.seat is None or self.games >= FEWEST

    @property
    def is_outside(self) -> bool:
        if not (self.model and self.is_judged):
            return False
        return not self.model.low - ROUNDING <= self.value <= self.model.high + ROUNDING

    @property
    def is_shown(self) -> bool:
        """A figure that the rules fix tells nothing."""
        return self.is_judged and (self.is_outside or not self.model or self.width > 0)

    @property
    def width(self) -> float:
        return self.model.high - self.model.low if self.model else 0

    @property
    def verdict(self) -> str | None:
        if self.model is None:
            return None
        if self.is_outside:
            return "unusually low" if self.value < self.model.low else "unusually high"
        return _TOO_FEW if not self.is_judged or (self.figure.metric.share and self.width > _WIDEST) else "usual"

    @property
    def tonight(self) -> str:
        return f"{_number(self.value, self.figure.metric.share)} {self.figure.metric.unit}".strip()

    @property
    def span(self) -> str | None:
        is_share = self.figure.metric.share
        return f"{_number(self.model.low, is_share)} to {_number(self.model.high, is_share)}" if self.model else None

    def row(self) -> Row:
        row: dict[str, Any] = dict.fromkeys(METRIC_COLUMNS) | (self.model._asdict() if self.model else {})
        row.update(metric=self.figure.metric.name, seat=self.figure.seat, players=self.players, games=self.games)
        return row | {"value": self.value, "verdict": self.verdict}

    def name(self, with_players: bool) -> str:
        name = self.figure.metric.words
        if self.figure.seat:
            name += f" for seat {self.figure.seat}"
        return f"{name} with {self.players} players" if with_players else name


class _Seated(NamedTuple):
    """The strategies at one of the model's tables."""

    labels: Lineup
    wording: str


def compare(replays: Sequence[Replayed], request: Request, fit: Fit | None) -> Comparison:
    """Games that were unfinished or misplayed are left out. Each number of players has its own model."""
    largest = max((each.game for each in replays), key=lambda game: game.seats)
    given = largest.bind(request.strategies).strategies if request.strategies else ()
    tables: dict[int, list[Replayed]] = defaultdict(list)
    for each in replays:
        if each.sound:
            tables[each.game.seats].append(each)
    if not tables:
        answer = "There are too few games to tell: none was played to its end with no problem."
        return Comparison(Part(question=_QUESTION, topic=_TOPIC, answer=answer), given)

    compared, modelled, values, refusals, used = [], [], [], [], Counter[_Seated]()
    for seats, games in sorted(tables.items()):
        game, observed = games[0].game, _observed(games)
        lineups = _lineups(games, request, fit)
        for strategies, count in lineups:
            used[_seated(game, strategies)] += count
        own = [_Compared(figure, seats if seats > 1 else None, len(games), observed[figure]) for figure in observed]
        compared += own
        try:
            matches = [(game.bind(strategies), count) for strategies, count in lineups]
            values += list(evenings(matches, list(observed), np.random.SeedSequence(request.seed, spawn_key=[seats])))
            modelled += own
        except InputError as refusal:
            if request.strategies:
                raise
            refusals.append(f"The model gives no range. {refusal}")
    if modelled:
        for figure, span in zip(modelled, ranges(np.array(values), [each.is_judged for each in modelled]), strict=True):
            figure.model = span

    judged = [each for each in modelled if each.is_judged]
    word, tone, answer = _answer(judged, every_seat=len(judged) == len(modelled))
    part = Part(
        question=_QUESTION,
        topic=_TOPIC,
        word=word,
        tone=tone,
        answer=answer,
        details=refusals + (_details(judged, used, sum(not each.sound for each in replays)) if judged else []),
        hints=_strategies_as_typed(used, bool(request.strategies)) if judged else [],
        listings=[_listing(compared)],
        panels=_panels([each for each in judged if each.is_shown]),
    )
    return Comparison(part, used.most_common(1)[0][0].labels)


def bot_strategy(role: Role, label: str) -> str | None:
    """A bot's strategy, if it is a built-in one. A log may come from anyone, so no file that it names is loaded."""
    written = re.fullmatch(r"([a-z-]+)(:[\d./]+)?", label)
    try:
        return assign("", [role], label)[0].label if written and written[1] in role.names else None
    except InputError:
        return None


def _lineups(games: Sequence[Replayed], request: Request, fit: Fit | None) -> list[tuple[list[Strategy], int]]:
    """The strategies that the model plays at one size of table, and in how many games."""
    game = games[0].game
    roles = game.roles()
    if request.strategies or fit is None:
        return [(assign(game.name, roles, request.strategies[: len(roles)]), len(games))]
    return [(assign(game.name, roles, lineup), count) for lineup, count in fit(games).items()]


def _seated(game: Game, strategies: Sequence[Strategy]) -> _Seated:
    roles = game.roles()
    if not strategies:
        wording = ""
    elif len(set(strategies)) == 1:
        wording = f"every player {strategies[0].wording}"
    elif len(set(roles)) == 1:
        wording = "; ".join(f"seat {seat} {each.wording}" for seat, each in enumerate(strategies, 1))
    else:
        wording = listing(f"the {role.name} {each.wording}" for role, each in zip(roles, strategies, strict=True))
    return _Seated(tuple(each.label for each in strategies), wording)


def _observed(games: Sequence[Replayed]) -> dict[Observable, float]:
    """The figures that every game has."""
    metrics = {metric.name: metric for metric in games[0].game.metrics()}
    observed = {}
    for name, seat in games[0].figures:
        if all((name, seat) in each.figures for each in games):
            total = sum(each.figures[name, seat] for each in games)
            whole = sum(each.figures[_PER[name], None] for each in games) if name in _PER else len(games)
            observed[Observable(metrics[name], seat, _PER.get(name))] = total / whole
    return observed


def _number(value: float, is_share: bool) -> str:
    return f"{value:.0%}" if is_share else f"{value:,.1f}"


def _is_mixed(compared: Sequence[_Compared]) -> bool:
    return len({each.players for each in compared}) > 1


def _vaguest_share(compared: Sequence[_Compared]) -> _Compared | None:
    """The share of games, such as a seat's wins, whose range is widest, if it is too wide to tell much."""
    shares = [each for each in compared if each.figure.metric.share and not each.figure.per and each.width > _WIDEST]
    return max(shares, key=lambda each: each.width, default=None)


def _answer(compared: Sequence[_Compared], every_seat: bool) -> tuple[str, Tone, str]:
    if not compared:
        return "", "plain", "The model cannot play these games, so there is no telling."
    outside = [
        f"the {each.name(_is_mixed(compared))}, {each.verdict} ({each.tonight}, against {each.span})"
        for each in compared
        if each.is_outside
    ]
    answer = "Every figure is within the model's range."
    if outside:
        answer = f"Outside the model's range: {'; '.join(outside)}."
    games = sum({each.players: each.games for each in compared}.values())
    if _vaguest_share(compared) or not every_seat:
        answer += " But there are too few games to tell whether the game is balanced."
    elif games < 3 * FEWEST:
        answer += " But there are too few games to tell much more."
    return ("Unusual", "warn", answer) if outside else ("Usual", "good", answer)


def _details(compared: Sequence[_Compared], used: Counter[_Seated], left_out: int) -> list[str]:
    details = [
        "In 19 of 20 of the model's evenings of as many games, every figure is within its range. "
        "Lengths are means for a game."
    ]
    vaguest = _vaguest_share(compared)
    if vaguest:
        details.append(
            f"By chance alone the {vaguest.name(_is_mixed(compared))} runs from {vaguest.span}. "
            f"It takes about {_ENOUGH} games to see an edge of {100 * _WIDEST / 2:.0f} points."
        )
    for seated, count in used.most_common():
        if seated.wording:
            where = "In the model" if len(used) == 1 else f"In {count:,} of the model's games"
            details.append(f"{where}, {seated.wording}.")
    if left_out:
        details.append(f"Left out as unfinished or misplayed: {many(left_out, 'game')}.")
    return details


def _strategies_as_typed(used: Counter[_Seated], given: bool) -> list[str]:
    lineups = []
    for seated, count in used.most_common():
        if seated.labels:
            labels = " | ".join(seated.labels if len(set(seated.labels)) > 1 else seated.labels[:1])
            lineups.append(labels if len(used) == 1 else f"{labels} in {many(count, 'game')}")
    source = ", as given" if given else ""
    return [f"The model plays {'; '.join(lineups)}{source}."] if lineups else []


def _listing(compared: Sequence[_Compared]) -> Listing:
    by_row = {(each.figure.key, each.players): each for each in compared}

    def of(row: Row) -> _Compared:
        return by_row[(row["metric"], row["seat"]), row["players"]]

    shown: Shown = {
        "Figure": lambda row: capital(of(row).name(_is_mixed(compared))),
        "Tonight": lambda row: of(row).tonight,
        "Model's range": lambda row: of(row).span,
        "Verdict": lambda row: row["verdict"],
    }
    rows = [each.row() for each in compared]
    return Listing("metrics", METRIC_COLUMNS, rows, shown, shows=lambda row: of(row).is_shown)


def _panels(compared: Sequence[_Compared]) -> list[Panel]:
    bars: dict[Observable, list[Point]] = defaultdict(list)
    for each in compared:
        assert each.model
        label = f"seat {each.figure.seat}" if each.figure.seat else "all"
        if _is_mixed(compared):
            label += f" of {each.players} players"
        bars[each.figure._replace(seat=None)].append(Point(label, Span(each.value, each.model.low, each.model.high)))
    panels: list[Panel] = []
    for (metric, _, per), marks in bars.items():
        axis = f"share of {per or 'games'}" if metric.share else f"mean {metric.unit or metric.name} in a game"
        title = capital(metric.words)
        panels.append(Dots(title, "", axis, marks, percent=metric.share, from_zero=False, span="the model's range"))
    return panels
