"""The table's options, which every push-your-luck game has."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from ..._core.options import Choice, Flag, Kind, Option, OrNone, Parts, Scalar, Whole, option
from ..._output.errors import InputError
from ..turn.function import MAX_AMOUNT
from .rules import MAX_PLAYERS, ORDERS, REFILLS, STARTERS, Rules

POT = Whole(1, 10_000)
LIMIT = Whole(1, MAX_AMOUNT)
POT_OPTIONS = ("ante", "stakes", "purse", "pot", "refill")  # only a game whose turn has a pot has these


class _OrAuto(OrNone):
    """`auto` is stored as None, and worked out from the other options."""

    def read(self, value: object) -> Any:
        return None if str(value).strip().lower() == "auto" else super().read(value)

    def describe(self) -> str:
        return f"auto or {self.kind.describe()}"

    def show(self, value: Any) -> Scalar:
        return "auto" if value is None else super().show(value)


class _Rounds(Kind):
    count = Whole(1, 100)

    def read(self, value: object) -> int | str:
        return "players" if str(value).strip().lower() == "players" else self.count.read(value)

    def describe(self) -> str:
        return f"{self.count.describe()}, or players"


_STAKES = {"ante": "the players paying the ante", "seeded": "the pot filled from a common supply"}
_STARTERS = {
    "same": "the same player starting every round",
    "rotate": "players taking turns to start",
    "random": "lots drawn for who starts each later round",
    "loser": "the lowest score starting the next round",
}
_PURSES = {...: "a purse of {} each", None: "purses that never run out"}
_HEAD_STARTS = {...: "head starts of {} from seat 1 on", None: "no head start"}
_POTS = {...: "a pot of {}", None: "a pot of one ante for each player"}
_REFILLS = {
    "never": "a pot that is never refilled",
    "empty": "the pot refilled whenever it is empty",
    "turn": "the pot refilled after every turn",
}
_LAPS = {...: "{turn} each", None: "no set number of turns"}
_ORDERS = {
    "around": "turns going around the table",
    "snake": "the order reversed whenever all have had a turn",
    "leader-first": "the order reset to highest score first whenever all have had a turn",
}
_TARGETS = {...: "a target of {}", None: "no target score"}
_EQUAL_TURNS = {True: "equal turns for all before the game ends", False: "turns not evened up at the end"}
_LAST_TURNS = {True: "one last turn for everyone else once the target is reached", False: "no last turn for the others"}
_LIMITS = {None: "no set limit on a turn's winnings", ...: "winnings of {} or more always banked"}


@dataclass(frozen=True, kw_only=True)
class TableOptions:
    players: int = option(4, Whole(2, MAX_PLAYERS), "{player}")
    ante: int = option(5, Whole(1, 50), "an ante of {}", note="it goes into the pot for each player")
    stakes: str = option("ante", Choice(*_STAKES), _STAKES)
    rounds: int | str = option(1, _Rounds(), {...: "{round}", "players": "a round for each player"})
    starter: str = option("same", Choice(*STARTERS), _STARTERS, unsettled=True)
    purse: int | None = option(None, OrNone(Whole(1, 10**9)), _PURSES, note="whoever cannot ante forfeits")
    head_start: str | Sequence[int] | None = option(None, OrNone(Parts(Whole(0, 1000))), _HEAD_STARTS, note="as 0/1/3")
    pot: int | None = option(None, _OrAuto(POT), _POTS)
    refill: str = option("never", Choice(*REFILLS), _REFILLS)
    laps: int | None = option(None, OrNone(Whole(1, 100)), _LAPS, note="a round ends after them, at the latest")
    order: str = option("around", Choice(*ORDERS), _ORDERS)
    target: int | None = option(None, OrNone(Whole(1, MAX_AMOUNT // 2)), _TARGETS, note="reaching it ends the game")
    equal_turns: bool = option(False, Flag(), _EQUAL_TURNS, note="for a game with a target")
    limit: int | None = option(
        None, _OrAuto(LIMIT), _LIMITS, note="a target is then the limit, or twice it with equal_turns or last_turn"
    )
    last_turn: bool = option(False, Flag(), _LAST_TURNS)

    @property
    def points(self) -> tuple[int, ...]:
        """Each seat's head start."""
        return tuple(map(int, self.head_start or (0,) * self.players))

    @property
    def round_count(self) -> int:
        return self.players if self.rounds == "players" else int(self.rounds)

    @property
    def full_pot(self) -> int:
        """With everyone in."""
        return self.pot or self.ante * self.players

    @property
    def turn_limit(self) -> int | None:
        """What `limit` comes to."""
        if self.limit or not self.target:
            return self.limit
        return 2 * self.target if self.equal_turns or self.last_turn else self.target

    def check_table(self, has_pot: bool, has_after_turn: bool) -> None:
        """Refuse options that are each legal but do not go together."""
        head_start = "/".join(map(str, self.points))
        if len(self.points) != self.players:
            raise InputError(
                f"head_start={head_start} is for {len(self.points)} seats, but players={self.players}. "
                "Give one number for each seat, joined by /."
            )
        if self.target and max(self.points) >= self.target:
            raise InputError(f"head_start={head_start} reaches target={self.target} before play begins. Lower it.")
        if self.last_turn and not self.target:
            raise InputError("last_turn=true needs a target to be reached. Set one, or set last_turn=false.")
        if self.last_turn and self.equal_turns:
            raise InputError("last_turn and equal_turns are two ways to end a race. Set one of them to false.")
        if self.purse is not None and self.stakes != "ante":
            raise InputError("A purse pays the antes, so it needs stakes=ante. Set purse=none or stakes=ante.")
        if self.purse is not None and self.purse < self.ante:
            raise InputError(f"purse={self.purse} cannot pay the first ante of {self.ante}. Raise the purse.")
        pot_runs_out = has_pot and self.refill == "never"
        if not (pot_runs_out or self.laps or self.target or has_after_turn):
            cause = f"With refill={self.refill} the pot never runs out" if has_pot else "There is no pot to run out"
            raise InputError(f"{cause}, so this game has no way to end. Set laps or a target, as in laps=3.")

    def table_rules(self, has_pot: bool, has_after_turn: bool) -> Rules:
        can_run_out = self.purse is not None and (has_after_turn or self.purse < self.ante * self.round_count)
        return Rules(
            players=self.players,
            has_pot=has_pot,
            ante=self.ante,
            fee=self.ante if has_pot and self.stakes == "ante" else 0,
            purse=(self.purse or 0) if can_run_out else 0,
            pot=self.pot or 0,
            refill=REFILLS.index(self.refill),
            laps=self.laps or 0,
            rounds=self.round_count,
            starter=STARTERS.index(self.starter),
            order=ORDERS.index(self.order),
            target=self.target or 0,
            equal_turns=self.equal_turns,
            last_turn=self.last_turn,
            head_start=np.array(self.points, np.int64),
        )


TABLE_OPTIONS: dict[str, Option] = {each.name: each.metadata["option"] for each in fields(TableOptions)}

# One turn alone has these in place of the table's.
TURN_OPTIONS = {
    "pot": Option(POT, 20, "as the turn begins", wording=_POTS[...]),
    "limit": Option(OrNone(LIMIT), None, wording=_LIMITS),
}
