"""tournament: entrants meet in every seating, so that the advantage of a seat cancels."""

import hashlib
import math
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Any

from .._core.measurement import Run
from .._core.metrics import SEAT_GAP, MetricKey
from .._core.options import Whole
from .._core.requests import Names
from .._core.settings import one_or_many
from .._core.statistics import Estimate, exceeds
from .._core.strategies import Role, Strategy, read_strategy
from .._output.charts import Chart, Panel
from .._output.errors import InputError
from .._output.interface import either
from .._output.tables import Row, aligned, csv_bytes, rounded, with_interval
from .._output.words import capital
from .alternatives import MAX_CELLS
from .cell import Budget, Cell
from .grid import LineUp, Question, check_single, given_rules, legal_grid, strategy_choices
from .panels import Factor, dots, heat_map, study_chart
from .runner import Runner
from .standings import BY_SEAT, HEAD_TO_HEAD, SKILL_GAP, Standing, Standings
from .study import Study, even_share

MAX_ENTRANTS = 100
_FULL_EFFORT = 32  # seatings; more of them share the effort that these would get
_MOST_THINNING = 100
_EVERYONE = "all entrants"


def _role_of(roles: Sequence[Role], entrant: Strategy) -> int:
    """A function takes the first role, unless another claims it."""
    if entrant.function is None:
        return next(index for index, role in enumerate(roles) if entrant.name in role.names)
    claimed = (index for index, role in enumerate(roles) if role.claims and role.claims(entrant.function))
    return next(claimed, 0)


def _entrants_by_role(roles: Sequence[Role], given: Any, folder: Path) -> list[list[Strategy]]:
    """Each entrant takes the first role that knows it. A role that gets none is played by its default."""
    catalogue = tuple(dict.fromkeys(each for role in roles for each in role.catalogue))
    anyone = Role(" or ".join(role.name for role in roles), "", catalogue)
    named = [each for item in one_or_many(given) for each in one_or_many(item)]
    sides: list[list[Strategy]] = [[] for _ in roles]
    for entrant in strategy_choices(anyone, named, folder) if named else []:
        sides[_role_of(roles, entrant)].append(entrant)
    is_a_duel = len(sides) > 1 and all(len(side) == 1 for side in sides)
    if not is_a_duel and not 2 <= max(map(len, sides)) <= MAX_ENTRANTS:
        how = either(": name each with --strategy", ", in a list")
        raise InputError(f"A tournament takes from 2 to {MAX_ENTRANTS} different entrants{how}.")
    return [side or [read_strategy(role, role.default)] for role, side in zip(roles, sides, strict=True)]


def _own_stream(line_up: LineUp) -> int:
    """It depends on the line-up alone, so that a saved seating still serves when entrants are added."""
    return int(hashlib.sha256(ascii([each.label for each in line_up]).encode()).hexdigest()[:15], 16)


class Tournament(Study):
    kind = "tournament"
    extra_columns = ("role", "opponent", "rank")

    def __init__(self, question: Question) -> None:
        grid = legal_grid(question.game, given_rules("rule", question.rules))
        check_single(grid.axes, self.kind)
        _, game = grid.legal[0]
        seats = game.roles()
        if not seats or not game.score:
            raise InputError(
                f"{game.name} takes no strategy, so a tournament has nothing to rank. "
                "To see what its rules do, use sweep or compare."
            )
        self.score = next(metric for metric in game.metrics() if metric.name == game.score)
        self.rotating = len(seats) > 1 and self.score.by_seat
        roles = seats[:1] if self.rotating else seats
        sides = _entrants_by_role(roles, question.strategies, question.folder)
        names = [role.name for role in roles] if len(roles) > 1 else ["entrant"]
        self.entrants = {name: [each.label for each in side] for name, side in zip(names, sides, strict=True)}
        self._own_metrics = [self.score.name, HEAD_TO_HEAD, SKILL_GAP]
        if self.rotating:
            self._own_metrics += [BY_SEAT, SEAT_GAP.name]

        choices = sides * len(seats) if self.rotating else sides
        count = math.prod(map(len, choices))
        if count > MAX_CELLS:
            raise InputError(
                f"{len(choices[0])} entrants in {len(seats)} seats make {count:,} seatings, and a study "
                f"takes at most {MAX_CELLS:,} cells. Enter fewer, or play with fewer seats."
            )
        budget = Budget().divided(min(_MOST_THINNING, math.ceil(count / _FULL_EFFORT)))
        super().__init__(question, [Cell(game, each, _own_stream(each), budget) for each in product(*choices)])
        self.standings: list[Standing] = []

    def read_figures(self, names: Names | None) -> list[MetricKey]:
        """The tournament's own metrics, and any of the game's, which it averages for each entrant."""
        figures = []
        for text in (part for each in one_or_many(names) for part in str(each).split(",")):
            name, colon, seat = text.strip().partition(":")
            if name not in self._own_metrics:
                super().read_figures(name)
            if colon and name != BY_SEAT:
                raise InputError(f"A tournament gives {name} over all seats: leave out ':{seat}'.")
            figures.append(MetricKey(name, Whole(1, self.game.seats).check("seat", seat) if colon else None))
        return figures

    def _to_measure(self) -> list[MetricKey]:
        return [figure for figure in super()._to_measure() if figure.metric not in self._own_metrics]

    def _measure(self, runner: Runner) -> None:
        runner.check(self.cells)
        self.results = runner.measure(self.cells, "Playing")
        standings = Standings(self.results, self.score.name, self.entrants, self.rotating)
        self.standings = list(standings.of_the_score())
        for figure in self._to_measure():
            self.standings += standings.of_metric(figure.metric)

    def _is_shown(self, standing: Standing) -> bool:
        key = standing.metric, standing.seat
        return not self.picked or any(figure.covers(key) for figure in (*self.picked, *self.watched))

    def _find(self, metric: str, role: str | None = None) -> list[Standing]:
        return [each for each in self.standings if each.metric == metric and role in (None, each.role)]

    def _shown(self, metric: str, role: str | None = None) -> list[Standing]:
        return list(filter(self._is_shown, self._find(metric, role)))

    # The table

    def row_names(self) -> Iterator[Row]:
        opponents = list(self.entrants.values())[-1]
        for role, labels in self.entrants.items():
            for entrant, opponent in product([*labels, _EVERYONE], opponents):
                names = {"game": self.game.name, "strategies": entrant, "role": role, "opponent": opponent}
                yield self.game.rules | names

    def trials_behind(self, row: Row) -> int:
        return max(result.trials or 0 for result in self.results)

    def rows(self) -> Iterator[Row]:
        seed = next((result.seed for result in self.results if result.trials), None)
        for each in filter(self._is_shown, self.standings):
            run = Run(self.game, (each.entrant or _EVERYONE,))
            if each.trials:
                run = run._replace(trials=each.trials, seed=seed)
            figure = {"metric": each.metric, "seat": each.seat, **each.estimate._asdict()}
            yield (
                self.results[0].columns()
                | run.columns()
                | figure
                | {"role": each.role, "opponent": each.opponent or None, "rank": each.rank}
            )

    def _tables(self) -> dict[str, bytes]:
        rows = (row for result in self.results for row in result.tidy_rows())
        columns = [name for name in self.columns if name not in self.extra_columns]
        return super()._tables() | {"_seatings.csv": csv_bytes(rows, columns)}

    # The text and the plot

    def _head_to_head(self) -> tuple[list[str], list[str], list[list[Estimate]]]:
        """The rows, the columns and the figures, with the best entrants first."""
        roles = list(self.entrants)
        rows = [each.entrant for each in self._find(self.score.name, roles[0])]
        columns = [each.entrant for each in self._find(self.score.name, roles[-1])]
        figures = {(each.entrant, each.opponent): each.estimate for each in self._find(HEAD_TO_HEAD)}
        return rows, columns, [[figures[row, column] for column in columns] for row in rows]

    def _head_to_head_meaning(self, score: str) -> str:
        roles = list(self.entrants)
        if self.rotating:
            return f"{score} of one row entrant at a table of the column's, over all seats"
        if len(roles) > 1:
            return f"{score} of each {roles[0]} (row) against each {roles[1]}"
        return f"{score} of the row less that of the column"

    def _body(self) -> list[str]:
        score, lines = self.score.name, []
        for seat, role in enumerate(self.entrants):
            ranking = [
                (
                    each.rank,
                    each.entrant,
                    *rounded(each.estimate),
                    "" if each.clear else "not clearly ahead of the next",
                )
                for each in self._shown(score, role)
            ]
            if ranking:
                header = ("rank", role, f"{score} conceded" if seat else score, "95% interval", "")
                lines += [aligned(header, ranking), ""]
        for figure in self._to_measure():
            means = [(each.entrant, *rounded(each.estimate)) for each in self._shown(figure.metric)]
            lines += [aligned(("mean over its seatings", figure.metric, "95% interval"), means), ""]
        if self._shown(HEAD_TO_HEAD):
            rows, columns, figures = self._head_to_head()
            table = [(row, *map(with_interval, line)) for row, line in zip(rows, figures, strict=True)]
            lines += [f"Head to head: {self._head_to_head_meaning(score)}", aligned(("", *columns), table), ""]
        seats = [(each.seat, *rounded(each.estimate)) for each in self._shown(BY_SEAT)]
        if seats:
            lines += [aligned(("seat", score, "95% interval"), seats), ""]
        return [*lines, *self._skill_beside_seat()]

    def _skill_beside_seat(self) -> Iterator[str]:
        for each in self._shown(SKILL_GAP):
            yield f"Skill, the best {each.role} against the worst, is worth {with_interval(each.estimate)}."
        if not (self.rotating and self._shown(SEAT_GAP.name)):
            return
        skill, seat = self._find(SKILL_GAP)[0].estimate, self._find(SEAT_GAP.name)[0].estimate
        yield f"Seat, the best against the worst, is worth {with_interval(seat)}."
        if exceeds(skill, seat, independent=False):
            yield "Among these entrants, skill matters more than seat."
        elif exceeds(seat, skill, independent=False):
            yield "Among these entrants, seat matters more than skill."
        else:
            yield "This run cannot tell which matters more."

    def plot(self) -> Chart:
        score, even = self.score, even_share(self.game, self.score)
        panels: list[Panel] = []
        for role in self.entrants:
            rows = [(each.entrant, each.estimate) for each in self._shown(score.name, role)]
            if rows:
                title = f"{capital(score.words)} of each {role}, best first"
                panels.append(dots(title, score, rows, self.marks.get(score.name, ()), even))
        seats = [(f"seat {each.seat}", each.estimate) for each in self._shown(BY_SEAT)]
        if seats:
            title = f"{capital(score.words)} of each seat"
            panels.append(dots(title, score, seats, self.marks.get(BY_SEAT, ()), even))
        if self._shown(HEAD_TO_HEAD):
            entrants, opponents, figures = self._head_to_head()
            title = f"Head to head: {self._head_to_head_meaning(score.words)}"
            x, y = Factor("", opponents), Factor("", entrants)
            panels.append(heat_map(title, score, x, y, figures, self.marks.get(HEAD_TO_HEAD, ())))
        for figure in self._to_measure():
            metric = self.metric(figure.metric)
            rows = [(each.entrant, each.estimate) for each in self._find(metric.name)]
            panels.append(dots(capital(metric.words), metric, rows, self.marks.get(metric.name, ())))
        if not panels:  # only the gaps were asked for
            gaps = [each for each in self.standings if self._is_shown(each)]
            rows = [(each.role if each.metric == SKILL_GAP else "seat", each.estimate) for each in gaps]
            panels.append(dots("The best against the worst", score, rows, ()))
        return study_chart(f"{self.game.title}: a tournament of strategies", panels, self.heading())
