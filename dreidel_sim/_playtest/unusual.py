"""Was tonight unusual? What was observed, beside the model's range for that many games."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from .._core.game import Game
from .._core.statistics import ROUNDING
from .._core.strategies import Strategy, assign
from .._output.charts import Dots, Panel, Point, Span
from .._output.errors import InputError
from .._output.page import Tone
from .._output.tables import Row
from .._output.words import capital, listing, many
from .check import Request
from .findings import Listing, Part, Shown
from .misplays import Replayed
from .ranges import Observable, Range, ranges

METRIC_COLUMNS = ("metric", "seat", "players", "games", "value", "low", "high", "expected", "verdict")
_QUESTION, _TOPIC = "Was tonight unusual?", "Tonight"
_WIDEST = 0.2  # a share whose range is wider than this tells little
_ENOUGH = 100  # games that narrow any share's range to that

Lineup = tuple[str, ...]  # a strategy for each seat
Fit = Callable[[Sequence[Replayed]], Mapping[Lineup, int]]  # how many of these games each lineup played


class Comparison(NamedTuple):
    part: Part
    strategies: Sequence[str]  # what the model played most


@dataclass(frozen=True)
class _Compared:
    """One figure of the evening, at one size of table."""

    figure: Observable
    players: int | None
    games: int
    value: float
    model: Range

    @property
    def is_outside(self) -> bool:
        return not self.model.low - ROUNDING <= self.value <= self.model.high + ROUNDING

    @property
    def width(self) -> float:
        return self.model.high - self.model.low

    @property
    def verdict(self) -> str:
        if self.is_outside:
            return "unusually low" if self.value < self.model.low else "unusually high"
        return "too few games to tell" if self.figure.metric.share and self.width > _WIDEST else "usual"

    def name(self, with_players: bool) -> str:
        name = self.figure.metric.words
        if self.figure.seat:
            name += f" for seat {self.figure.seat}"
        return f"{name} with {self.players} players" if with_players else name


class _Seated(NamedTuple):
    """The strategies at one of the model's tables."""

    labels: Lineup
    wording: str


def compare(
    replays: Sequence[Replayed], request: Request, fit: Fit | None = None, per: Mapping[str, str] | None = None
) -> Comparison:
    """Games that were unfinished or misplayed are left out. Each number of players has its own model.

    `per` names the metrics that are shares of another, as `{"bust_rate": "turns"}`.
    """
    largest = max((each.game for each in replays), key=lambda game: game.seats)
    given = largest.bind(request.strategies).strategies if request.strategies else ()
    tables: dict[int, list[Replayed]] = defaultdict(list)
    for each in replays:
        if each.sound:
            tables[each.game.seats].append(each)
    if not tables:
        answer = "There are too few games to tell: none was played to its end with no problem."
        return Comparison(Part(question=_QUESTION, topic=_TOPIC, answer=answer), given)

    rows, compared, details, used = [], [], [], Counter[_Seated]()
    for seats, games in sorted(tables.items()):
        game = games[0].game
        lineups = _lineups(games, request, fit)
        for strategies, count in lineups:
            used[_seated(game, strategies)] += count
        observed = _observed(games, per or {})
        model: Sequence[Range | None]
        try:
            evening = [(game.bind(strategies), count) for strategies, count in lineups]
            model = ranges(evening, list(observed), request.seed)
        except InputError as endless:
            if request.strategies:
                raise
            details.append(f"The model gives no range. {endless}")
            model = [None] * len(observed)
        players = seats if seats > 1 else None
        for (figure, value), span in zip(observed.items(), model, strict=True):
            row: dict[str, Any] = dict.fromkeys(METRIC_COLUMNS)
            row.update(metric=figure.metric.name, seat=figure.seat, players=players, games=len(games), value=value)
            if span:
                compared.append(_Compared(figure, players, len(games), value, span))
                row.update(span._asdict(), verdict=compared[-1].verdict)
            rows.append(row)

    word, tone, answer = _answer(compared)
    details += _details(compared, used, left_out=sum(not each.sound for each in replays))
    part = Part(
        question=_QUESTION,
        topic=_TOPIC,
        word=word,
        tone=tone,
        answer=answer,
        details=details,
        hints=_strategies_as_typed(used, bool(request.strategies)),
        listings=[Listing("metrics", METRIC_COLUMNS, rows, _shown(largest, mixed=len(tables) > 1))],
        panels=_panels(compared),
    )
    return Comparison(part, used.most_common(1)[0][0].labels)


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


def _observed(games: Sequence[Replayed], per: Mapping[str, str]) -> dict[Observable, float]:
    """The figures that every game has."""
    metrics = {metric.name: metric for metric in games[0].game.metrics()}
    observed = {}
    for name, seat in games[0].figures:
        if all((name, seat) in each.figures for each in games):
            total = sum(each.figures[name, seat] for each in games)
            whole = sum(each.figures[per[name], None] for each in games) if name in per else len(games)
            observed[Observable(metrics[name], seat, per.get(name))] = total / whole
    return observed


def _number(value: float, is_share: bool) -> str:
    return f"{value:.0%}" if is_share else f"{value:,.1f}"


def _span(low: float, high: float, is_share: bool) -> str:
    return f"{_number(low, is_share)} to {_number(high, is_share)}"


def _is_mixed(compared: Sequence[_Compared]) -> bool:
    return len({each.players for each in compared}) > 1


def _vaguest_share(compared: Sequence[_Compared]) -> _Compared | None:
    """The share of games, such as a seat's wins, whose range is widest, if it is too wide to tell much."""
    shares = [each for each in compared if each.figure.metric.share and not each.figure.per and each.width > _WIDEST]
    return max(shares, key=lambda each: each.width, default=None)


def _answer(compared: Sequence[_Compared]) -> tuple[str, Tone, str]:
    if not compared:
        return "", "plain", "The model cannot play these rules to an end, so there is no telling."
    outside = []
    for each in compared:
        if each.is_outside:
            metric = each.figure.metric
            value = f"{_number(each.value, metric.share)} {metric.unit}".strip()
            span = _span(each.model.low, each.model.high, metric.share)
            outside.append(f"the {each.name(_is_mixed(compared))}, {each.verdict} ({value}, against {span})")
    answer = "Every figure is within the model's range."
    if outside:
        answer = f"Outside the model's range: {'; '.join(outside)}."
    vaguest = _vaguest_share(compared)
    most_games = max(each.games for each in compared)
    if vaguest:
        answer += f" With {many(vaguest.games, 'game')} there are too few games to tell whether the game is balanced."
    elif most_games < _ENOUGH / 3:
        answer += f" With {many(most_games, 'game')} there are too few games to tell much more."
    return ("Unusual", "warn", answer) if outside else ("Usual", "good", answer)


def _details(compared: Sequence[_Compared], used: Counter[_Seated], left_out: int) -> list[str]:
    details = [
        "The model's range is where 19 in 20 of its evenings of as many games fall, "
        "so about one figure in twenty lies outside by chance. Lengths are means for a game."
    ]
    vaguest = _vaguest_share(compared)
    if vaguest:
        details.append(
            f"By chance alone the {vaguest.name(_is_mixed(compared))} runs from "
            f"{_span(vaguest.model.low, vaguest.model.high, is_share=True)}. "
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
            labels = " | ".join(seated.labels)
            lineups.append(labels if len(used) == 1 else f"{labels} in {many(count, 'game')}")
    source = "as given" if given else "which best fit the players"
    return [f"The model plays {'; '.join(lineups)}, {source}."] if lineups else []


def _shown(game: Game, mixed: bool) -> Shown:
    metrics = {metric.name: metric for metric in game.metrics()}

    def figure(row: Row) -> str:
        words = metrics[row["metric"]].words
        name = capital(words)
        if row["seat"]:
            name += f", seat {row['seat']}"
        return f"{name} ({row['players']} players)" if mixed else name

    def tonight(row: Row) -> str:
        metric = metrics[row["metric"]]
        return f"{_number(row['value'], metric.share)} {metric.unit}".strip()

    def span(row: Row) -> str | None:
        return _span(row["low"], row["high"], metrics[row["metric"]].share) if row["verdict"] else None

    return {"Figure": figure, "Tonight": tonight, "Model's range": span, "Verdict": lambda row: row["verdict"]}


def _panels(compared: Sequence[_Compared]) -> list[Panel]:
    bars: dict[Observable, list[Point]] = defaultdict(list)
    for each in compared:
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
