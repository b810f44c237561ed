"""tune: the rule sets that meet some requirements, and come nearest to some targets."""

import math
from collections.abc import Iterable, Iterator, Sequence

from .._core.options import Whole
from .._core.settings import Goals, one_or_many
from .._core.statistics import Estimate
from .._core.variant_saving import check_destination, save_variant
from .._output.charts import Chart, Panel
from .._output.errors import InputError
from .._output.files import PathLike
from .._output.interface import either, flag
from .._output.tables import Row
from .._output.words import as_text, listing
from .alternatives import MAX_CELLS
from .candidates import Candidates
from .dullness import dullness
from .goals import Goal, read_requirements, read_targets
from .grid import Question
from .panels import MISSING, MOST_CURVES, Factor, Figures, panels_for, study_chart
from .rule_sets import RuleSet, TableRules
from .runner import Runner
from .search import Search
from .study import Study, even_share
from .tuning_text import TuningText


class Tuning(Study):
    kind = "tune"
    extra_columns: tuple[str, ...] = ("miss", "rank")

    def __init__(
        self,
        question: Question,
        targets: Goals | None = None,
        require: Goals | None = None,
        vary: Iterable[str] | str | None = None,
        top: object = 5,
        save: PathLike | None = None,
    ) -> None:
        self._question = question
        may_vary = [name.strip() for text in one_or_many(vary) for name in str(text).split(",")]
        self._candidates = Candidates(question, may_vary)
        self.choices = self._candidates.choices
        super().__init__(question, [cell for table in self.choices for cell in table.cells])
        # A game may have an option of either name, which keeps its column.
        self._own_columns = [f"tune_{name}" if name in self.rule_names else name for name in ("meets", "changes")]
        self.extra_columns = (*self.extra_columns, *self._own_columns)
        (smallest,) = self.smallest_games()
        self.requirements = read_requirements(smallest, require)
        self.targets = read_targets(smallest, targets)
        if not self.requirements and not self.targets:
            bound = either('--require "seat_gap<=0.03"', 'require="seat_gap<=0.03"')
            raise InputError(f"tune needs something to aim at, as {flag('target', 'seat_gap=0')} or {bound}.")
        for goal in self.requirements:
            self.watch(goal.figure, goal.bound, "required")
        for goal in self.targets:
            self.watch(goal.figure, goal.bound, "target")
        self._top: int = Whole(1, MAX_CELLS).check("top", top)
        self._destination = None if save is None else check_destination(save, question.game, question.folder)
        self.best: list[RuleSet] = []
        self.ranks: list[int] = []
        self._dullness: list[str] = []

    def _measure(self, runner: Runner) -> None:
        search = Search(runner, self.requirements, self.targets)
        self.best = search.best(self._candidates.all, self._top)
        self.results = list({id(result): result for rule_set in self.best for result in rule_set.results}.values())
        # With no requirement to meet, a change is no cost: only the targets rank.
        sort_keys = [search.sort_key(rule_set) for rule_set in self.best]
        keys: Sequence[object] = sort_keys if self.requirements else [key.miss for key in sort_keys]
        self.ranks = [keys.index(key) + 1 for key in keys]
        if self.best[0].meets:
            asked = {goal.figure.metric for goal in (*self.requirements, *self.targets)}
            self._dullness = list(dullness(self.best[0], asked, runner.threads))
        if self._destination and self.best[0].meets:
            self._save(self.best[0], self._destination)

    def _save(self, rule_set: RuleSet, path: PathLike) -> None:
        game = self._question.game
        title = f"{game.title}, {'retuned' if game.variant else 'second draft'}"
        save_variant(
            path, title, game, [(table.across, table.rules) for table in rule_set.tables], self._question.folder
        )

    def rows(self) -> Iterator[Row]:
        for rank, rule_set in zip(self.ranks, self.best, strict=True):
            standing = {"miss": rule_set.miss.value if self.targets else math.nan, "rank": rank}
            standing.update(zip(self._own_columns, (rule_set.meets, len(rule_set.changed)), strict=True))
            for result in rule_set.results:
                yield from (row | standing for row in self.shown(result).tidy_rows())

    @property
    def text(self) -> TuningText:
        goals = self.requirements, self.targets
        return TuningText(self._candidates, *goals, self.best, self.ranks, self.picked, self._destination)

    def _body(self) -> list[str]:
        return self.text.body()

    def _effort(self) -> str:
        screened = sum(len(table.cells) for table in self.choices if table.effort)
        seeds = [result.seed for table in self.choices for result in table.results if result.trials]
        # The seed has a part in which come out best, even where those are all exact.
        seed = f" with seed {seeds[0]}" if seeds and not any(result.trials for result in self.results) else ""
        return f"{screened:,} screened{seed}; of the best, {super()._effort()}"

    def warnings(self) -> list[str]:
        if self.best[0].meets:
            return [*self._dullness, *super().warnings()]
        return ["\n".join(self.text.failure()), *super().warnings()]

    def notes(self) -> list[str]:
        return [*self._dullness, *self.text.notes(), *super().notes()]

    def plot(self) -> Chart:
        rule_sets = self.best[:MOST_CURVES] if self._candidates.across else self.best
        tables = [table for rule_set in rule_sets for table in rule_set.tables]
        names = [
            f"{number}. {self.text.choice(rule_set, settled=False)}"
            for number, rule_set in enumerate(rule_sets, 1)
            for _ in rule_set.tables
        ]
        x = None
        if len(self._candidates.across) == 1:
            (name,) = self._candidates.across
            x = Factor(name, [table.across[name] for table in tables])
        elif self._candidates.across:
            x = Factor(
                listing(self._candidates.across), [", ".join(map(as_text, each.across.values())) for each in tables]
            )

        goals = {goal.figure: goal for goal in (*self.targets, *self.requirements)}
        panels: list[Panel] = []
        for figure in self.picked or goals:
            metric = self.metric(figure.metric)
            marks = self.marks.get(metric.name, ())
            if figure in goals:
                points = [
                    Figures({figure.seat: _worst(goals[figure], each)}, even_share(each.game, metric))
                    for each in tables
                ]
                if len(goals[figure].keys(tables[0].results[0])) > 1 or self._candidates.across_strategies:
                    metric = metric._replace(title=f"{metric.title or metric.help}, at its worst")
            else:
                points = [self.point(table.results[0], metric) for table in tables]
            panels += panels_for(metric, points, x, Factor("", names), marks)
        if self.best[0].meets and not self.best[0].changed:
            title = f"{self.game.title}: the rules as given are best"
        elif self.best[0].meets:
            title = f"{self.game.title}: best played with {self.text.wording(self.best[0])}"
        else:
            title = f"{self.game.title}: no rule set meets every requirement"
        return study_chart(title, panels, self.heading())


def _worst(goal: Goal, table: TableRules) -> Estimate:
    found = goal.worst_figure(table.results)
    return found[0].estimates[found[1]] if found else MISSING
