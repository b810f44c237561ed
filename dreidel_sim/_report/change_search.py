"""Finding a change of rules that is fair for every kind of player, and costs neither tension nor skill.

The checks differ a hundredfold in cost, so they come in stages. Every rule set in the game's `fixes` gets a short run
at the smallest and largest tables. The best of each kind meets the other cheap kinds of player, on other random
numbers, and is then tried for tension and skill. Those that still hold meet sharp players and are checked in full,
one by one, until one passes. If none does, only the two or three nearest meet sharp players.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from .._core.game import Game
from .._core.metrics import MetricKey
from .._core.requests import MINUTES
from .._output.errors import InputError
from .._studies.candidates import combinations_of, with_fix
from .._studies.cell import Budget
from .._studies.goals import Goal
from .._studies.grid import seated
from .._studies.rule_sets import Candidate, TableRules
from .._studies.runner import Runner
from .._studies.search import Search
from .drafts import Criterion, Draft, Players, criteria_for
from .runs import Runs

_SCREENING = 100  # a cell of the first stage has this many times fewer trials than one of tune
_SLOW_SCREENING = 300
_HOPEFUL = 32  # rule sets that go on from the smallest table to the largest
_SLOW_KINDS = 4  # that go on from the first stage, in a game that runs in plain Python
_FINALISTS = 3


class Findings(NamedTuple):
    criteria: list[Criterion]
    untried: list[Players]
    own_table: int
    now: Draft
    needs_a_change: bool
    best: list[Draft]  # a draft with no losses, and any that mends what it leaves; or else the best trade-offs

    @property
    def fair(self) -> Criterion:
        """For the table's own players."""
        return self.criteria[0]

    @property
    def length(self) -> Criterion:
        return self.criteria[1]


def find_change(runs: Runs[Any], others: Sequence[Players]) -> Findings:
    """`others` are the kinds of player that a change must suit, besides the table's own."""
    search = _ChangeSearch(runs, others)
    tried = [criterion.players for criterion in search.criteria]
    untried = [players for players in others if players not in tried]
    needed = search.needs_a_change()
    return Findings(search.criteria, untried, runs.game.seats, search.now, needed, search.best() if needed else [])


class _ChangeSearch:
    def __init__(self, runs: Runs[Any], others: Sequence[Players]) -> None:
        self._runs = runs
        # A game that runs in plain Python is too slow to be searched at every size of table.
        sizes = list(runs.by_players()) if runs.is_compiled else [runs.game.seats]
        self.now = Draft(runs, {size: runs.with_players(size) for size in sizes})
        self._own, self._extremes = runs.game.seats, sorted({min(self.now.games), max(self.now.games)})
        self.criteria: list[Criterion] = []
        for criterion in criteria_for(runs, others):
            with suppress(InputError):  # the game as it is may never end for some kind of player
                self.now.measure(criterion, self._first_tables(criterion))
                self.criteria.append(criterion)
        self.fair, self.length = self.criteria[:2]

    def needs_a_change(self) -> bool:
        """A game that passes its first checks is also tried at every table at which a change would be."""
        if self.now.faults in ([], [self.length]):
            for criterion in self.criteria:
                with suppress(InputError):
                    for size in self._all_tables(criterion):
                        if not criterion.is_relative or self.now.fails_at_a_glance(criterion, size):
                            self.now.measure(criterion, [size])
        return self.now.faults not in ([], [self.length])

    def best(self) -> list[Draft]:
        drafts = _without_losses(self._checked(self._best_of_each_kind(), self._check_the_seats))
        drafts = [each for each in self._checked(drafts, self._check_tension_and_skill) if each.gains]
        for draft in drafts:
            if self._holds(draft, self._check_as_a_finalist) and self._holds(draft, self._check_in_full):
                others = [each for each in _unlike(drafts) if set(draft.faults) - set(each.faults)]
                return [draft, *self._trade_offs(others[:1])]
        return self._trade_offs(_unlike(sorted(drafts, key=self._rank)))  # by what those checks have shown

    def _holds(self, draft: Draft, check: Callable[[Draft], None]) -> bool:
        return not draft.losses and bool(self._checked([draft], check)) and not draft.losses

    def _trade_offs(self, drafts: Sequence[Draft]) -> list[Draft]:
        """A third is left out if it gives up all that another does, and more."""
        offers = [each for each in self._checked(drafts, self._check_as_a_finalist) if each.losses and each.gains]
        lost = [{loss.criterion for loss in each.losses} for each in offers]
        return offers[:2] if len(offers) > 2 and any(other < lost[2] for other in lost) else offers

    def _rank(self, draft: Draft) -> tuple[float, ...]:
        changed, varied = draft.changed(self.now), draft.varied(self.now)
        return len(draft.losses), len(draft.faults), len(changed), len(varied), draft.worst(self.fair).value

    def _best_of_each_kind(self) -> list[Draft]:
        runs, now = self._runs, self.now.games
        changes, candidates = [], []
        for kind, fix in enumerate(runs.game.fixes()):
            for change in combinations_of(fix):
                with suppress(InputError):
                    tables = [self._table_rules(with_fix(now[size], change)) for size in self._extremes]
                    if any(table.changes for table in tables):
                        changes.append(change)
                        candidates.append(Candidate(kind, [[table] for table in tables]))
        goals = [Goal(MetricKey(each.metric), each.bound) for each in (self.fair, self.length)]
        settings = runs.settings
        seed = settings.seed ^ 1  # another seed, so that luck in the search is not reported
        runner = Runner("", [goal.figure for goal in goals], pace=settings.pace, seed=seed, threads=settings.threads)
        drafts: list[Draft] = []
        search = Search(runner, goals, most_effort=1)
        search.screen([each.choices[0][0] for each in candidates])  # the smallest table is by far the quickest
        ranked = search.finalists(_hopeful(candidates) or candidates, top=len(candidates))
        for best in [each for each in ranked if not any(table.fails for table in each.tables)] or ranked[:_FINALISTS]:
            change = changes[candidates.index(best.candidate)]
            with suppress(InputError):
                draft = Draft(runs, {size: with_fix(game, change) for size, game in now.items()}, self.now)
                if all(draft.changed(other) for other in drafts):
                    drafts.append(draft)
        return drafts if runs.is_compiled else drafts[:_SLOW_KINDS]

    def _table_rules(self, game: Game) -> TableRules:
        rules, before = game.rules, self.now.games[game.seats].rules
        changes = {name: value for name, value in rules.items() if value != before[name]}
        cell = seated(game, self._runs.strategies[: len(game.roles())])
        budget = Budget().divided(_SCREENING if self._runs.is_compiled else _SLOW_SCREENING)
        return TableRules({}, rules, changes, [cell._replace(budget=budget)])

    def _checked(self, drafts: Iterable[Draft], check: Callable[[Draft], None]) -> list[Draft]:
        """Best first, and without any that some of its players would never end."""
        playable = []
        for draft in drafts:
            with suppress(InputError):
                check(draft)
                playable.append(draft)
        return sorted(playable, key=self._rank)

    def _first_tables(self, criterion: Criterion) -> list[int]:
        return [self._own] if criterion.is_relative or criterion.is_costly else list(self.now.games)

    def _all_tables(self, criterion: Criterion) -> list[int]:
        """Tension and skill change smoothly with the size of the table. Fairness does not."""
        return self._extremes if criterion.is_relative else list(self.now.games)

    def _check_the_seats(self, draft: Draft) -> None:
        draft.measure(self.fair, [self._own])
        for criterion in self.criteria:
            if criterion.players and not criterion.is_costly:
                for size in (self._own, *self._extremes):
                    if not draft.losses:
                        draft.measure(criterion, [size])

    def _check_tension_and_skill(self, draft: Draft) -> None:
        draft.measure(self.fair, self._extremes)
        for criterion in self.criteria:
            if criterion.is_relative:
                draft.measure(criterion, [self._own])
        for fault in sorted(self.now.faults, key=lambda each: each.is_costly):  # its one gain may be at another table
            if not draft.gains:
                draft.measure(fault, [self.now.worst_table(fault)])

    def _check_as_a_finalist(self, draft: Draft) -> None:
        for criterion in self.criteria:
            draft.measure(criterion, self._first_tables(criterion))

    def _check_in_full(self, draft: Draft) -> None:
        for criterion in sorted(self.criteria, key=lambda each: each.is_costly):
            for size in self._all_tables(criterion):
                if not draft.losses:
                    draft.measure(criterion, [size])


def _hopeful(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Some of each kind that pass at the smallest table: the least changed, and then the shortest, which can grow."""

    def preference(candidate: Candidate) -> tuple[int, float]:
        smallest = candidate.choices[0][0]
        return len(smallest.changes), smallest.results[0].estimate(MINUTES).value

    by_kind: dict[object, list[Candidate]] = {}
    for each in sorted((each for each in candidates if not each.choices[0][0].fails), key=preference):
        by_kind.setdefault(each.group, []).append(each)
    return [each for some in by_kind.values() for each in some[: _HOPEFUL // len(by_kind)]]


def _without_losses(drafts: Sequence[Draft]) -> Sequence[Draft]:
    """Or the first two, so that there is a choice."""
    sound = [each for each in drafts if not each.losses]
    return sound if len(sound) > 1 else drafts[:2]


def _unlike(drafts: Sequence[Draft]) -> list[Draft]:
    """The first few, passing over any that has every drawback of one before it, as long as two are left."""

    def drawbacks(draft: Draft) -> set[Criterion]:
        return {*draft.faults, *(loss.criterion for loss in draft.losses)}

    chosen: list[Draft] = []
    for draft in drafts:
        if not any(drawbacks(earlier) <= drawbacks(draft) for earlier in chosen):
            chosen.append(draft)
    return chosen[:_FINALISTS] if len(chosen) > 1 else list(drafts[:2])
