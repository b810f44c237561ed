"""Push-your-luck games as the toolkit sees them: their roles and metrics, and the way in to the engine."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from .._core.advice import Advice, Question
from .._core.game import Fix, Match
from .._core.metrics import SEAT_GAP, Metric
from .._core.strategies import Role, Strategies, Strategy
from .._core.tension import TENSION_METRICS
from .._output.errors import InputError
from .advice.question import advise
from .base import LuckRules, TableGameRules
from .card import lone_turn_sentences, table_sentences
from .fixes import fixes
from .match import GameMatch, TurnMatch
from .mindless import MINDLESS_RATIO
from .players.picking import banking_of
from .players.strategies import CATALOGUE, Banking

if TYPE_CHECKING:
    from .._play.box import Box
    from .._playtest.check import LogCheck
    from .._report.chapter import Chapter


class _LuckGame(LuckRules):
    bust_help = "share of turns that bust"
    role_name = "player"

    def _role(self) -> Role:
        # Without a pot there is no telling what scale the winnings have, so no threshold can be the default.
        return Role(self.role_name, "threshold:5" if self.has_pot else "best-ev", CATALOGUE)

    def check_strategies(self, strategies: Sequence[Strategy]) -> None:
        for strategy in map(banking_of, strategies):
            if isinstance(strategy, Banking) and strategy.needs_field not in (None, *self.turn_fields):
                raise InputError(
                    f"{strategy.label} needs a field called {strategy.needs_field}, and the turn of {self.name} has "
                    f"only {', '.join(self.turn_fields)}. Use one amount, as in threshold:20, or your own function."
                )

    def _bust_rate(self, by_seat: bool) -> Metric:
        return Metric("bust_rate", self.bust_help, by_seat=by_seat, share=True, title="turns that bust")

    def _draws_in(self, trial: str) -> Metric:
        draws = self.words.draws
        return Metric(draws, f"{draws} in {trial}", distribution=True, unit=draws, title=f"{draws} in {trial}")

    def advise(self, question: Question) -> Advice:
        return advise(self, question)

    def chapter(self) -> "Chapter":
        from .chapter import luck_chapter  # late, as only `report` needs it

        return luck_chapter(self)


class TurnGame(_LuckGame):
    """One turn alone."""

    unit = "turns"
    unit_singular = "turn"
    score = "banked"

    def roles(self) -> Sequence[Role]:
        return [self._role()]

    def metrics(self) -> Sequence[Metric]:
        score = self.words.score
        banked = Metric(
            "banked", f"{score} banked, 0 on a bust", distribution=True, unit=score, title=f"{score} banked"
        )
        return banked, self._bust_rate(by_seat=False), self._draws_in("the turn")

    def check_strategies(self, strategies: Sequence[Strategy]) -> None:
        super().check_strategies(strategies)
        strategy = banking_of(strategies[0])
        if isinstance(strategy, Banking) and strategy.needs_rivals:
            name = strategy.name
            raise InputError(f"{name} needs rivals, and {self.name} has none. Use the whole game, or best-ev.")

    def card(self) -> list[str]:
        return lone_turn_sentences(self)

    def turn(self, **changes: Any) -> LuckRules:
        return self.with_rules(**changes)

    def _bind(self, strategies: Sequence[Strategy]) -> Match:
        return TurnMatch(self, strategies, self.turn_rules, self.full_pot)


class TableGame(_LuckGame, TableGameRules):
    """A whole game."""

    score = "win_share"

    def roles(self) -> Sequence[Role]:
        return [self._role()] * self.seats

    def metrics(self) -> Sequence[Metric]:
        score, draw = self.words.score, self.words.draw

        def rate(name: str, help: str, title: str, by_seat: bool = True, on_request: bool = False) -> Metric:
            return Metric(name, help, by_seat=by_seat, share=True, title=title, on_request=on_request)

        return (
            rate("win_share", "share of wins, with ties split", "share of wins"),
            SEAT_GAP,
            rate("tie_rate", "share of games tied for first place", "games tied", by_seat=False),
            Metric("turns", "turns in a game", distribution=True, unit="turns", title="turns in a game"),
            self._draws_in("a game"),
            self._bust_rate(by_seat=True),
            Metric(score, f"{score} banked", by_seat=True, unit=score, title=f"{score} banked"),
            Metric("net", f"{score} gained less antes paid", by_seat=True, unit=score, title=f"net {score}"),
            rate("shutout_rate", "share of games with nothing banked", "games with nothing banked"),
            rate("no_turn_rate", f"share of games without a {draw}", f"games without a {draw}"),
            rate("forfeit_rate", "share of games forfeited", "games forfeited"),
            Metric(
                "lead_changes",
                "turns in a game that make a new sole leader after another",
                distribution=True,
                unit="changes",
                title="changes of lead",
                on_request=True,
            ),
            rate(
                "comeback_rate",
                "share of games with a sole winner who once trailed by a third of their final score or more",
                "games won from behind",
                by_seat=False,
                on_request=True,
            ),
            *TENSION_METRICS,
            MINDLESS_RATIO,
        )

    def card(self) -> list[str]:
        return table_sentences(self)

    def fixes(self) -> Sequence[Fix]:
        return fixes(self)

    def play_box(self, strategies: Strategies) -> "Box":
        from .page import luck_box  # late, as only `play` needs it

        return luck_box(self, strategies)

    def log_check(self) -> "LogCheck":
        from .log.check import LuckLog  # late, as only `playtest` needs it

        return LuckLog(self)

    def _bind(self, strategies: Sequence[Strategy]) -> Match:
        return GameMatch(self, strategies, self.referee)
