"""The table and the result as `after_turn` sees them.

They are used like NamedTuples, but they note whether their fields of many values are read. Most rules read none
of those, and are then asked far fewer questions.
"""

from collections.abc import Iterator
from typing import Any

CHANGEABLE = ("scores", "pot", "queue", "over")


class Table:
    __slots__ = ("_lap", "_reads", "over", "playing", "pot", "queue", "round", "scores")
    _fields = (*CHANGEABLE, "round", "lap", "playing")

    def __init__(
        self, scores: Any, pot: Any, queue: Any, over: Any, round: int, lap: int, playing: Any, reads: set[str]
    ) -> None:
        self.scores, self.pot, self.queue, self.over = scores, pot, queue, over
        self.round, self._lap, self.playing, self._reads = round, lap, playing, reads

    @property
    def lap(self) -> int:
        self._reads.add("lap")
        return self._lap

    def _replace(self, **changes: Any) -> "Table":
        table = Table(self.scores, self.pot, self.queue, self.over, self.round, self._lap, self.playing, self._reads)
        for name, value in changes.items():
            if name not in CHANGEABLE:
                raise ValueError(f"'{name}' is not among the fields that can be changed: {', '.join(CHANGEABLE)}")
            if isinstance(value, dict | set):  # it would be read by its keys, or in no fixed order
                raise ValueError(f"{name} cannot be a {type(value).__name__}: use a tuple")
            setattr(table, name, tuple(value) if hasattr(value, "__next__") else value)
        return table

    def _asdict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._fields}

    def __repr__(self) -> str:
        fields = f"scores={self.scores!r}, pot={self.pot!r}, queue={self.queue!r}, over={self.over!r}"
        return f"Table({fields}, round={self.round}, lap={self.lap})"


class TurnResult:
    """As a sequence it has four fields. `kept` holds what the turn left in its kept fields."""

    __slots__ = ("_banked", "_kept", "_lost", "_reads", "bust", "player")
    _fields = ("player", "banked", "bust", "lost")

    def __init__(self, player: int, banked: int, bust: bool, lost: int, kept: Any, reads: set[str]) -> None:
        self.player, self.bust = player, bust
        self._banked, self._lost, self._kept, self._reads = banked, lost, kept, reads

    @property
    def banked(self) -> int:
        self._reads.add("banked")
        return self._banked

    @property
    def lost(self) -> int:
        self._reads.add("lost")
        return self._lost

    @property
    def kept(self) -> Any:
        self._reads.add("kept")
        return self._kept

    def __iter__(self) -> Iterator[Any]:
        return iter((self.player, self.banked, self.bust, self.lost))

    def __len__(self) -> int:
        return len(self._fields)

    def __getitem__(self, index: Any) -> Any:
        return tuple(self)[index]

    def __eq__(self, other: object) -> bool:
        if isinstance(other, TurnResult):
            return (*self, self.kept) == (*other, other.kept)
        return tuple(self) == other

    def __hash__(self) -> int:
        return hash(tuple(self))

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self, strict=True))

    def _replace(self, **changes: Any) -> "TurnResult":
        return TurnResult(**self._asdict() | changes, kept=self._kept, reads=self._reads)

    def __repr__(self) -> str:
        fields = self._asdict() | ({"kept": self.kept} if self._kept else {})
        return f"TurnResult({', '.join(f'{name}={value!r}' for name, value in fields.items())})"
