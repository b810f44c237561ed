"""A variant: named changes to a game's rules, some of which may hold only at one table."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .._output.words import as_text
from .options import Scalar


class Case(NamedTuple):
    """Rules that hold only under some others. A file's `[players.2]` has `when={"players": 2}`."""

    when: Mapping[str, Scalar]
    rules: Mapping[str, Scalar]

    @property
    def heading(self) -> str:
        return "[" + ".".join(f"{option}.{as_text(value)}" for option, value in self.when.items()) + "]"

    def holds(self, rules: Mapping[str, Scalar]) -> bool:
        return self.when.items() <= rules.items()


@dataclass(frozen=True)
class Variant:
    file: str  # as it was typed
    title: str
    rules: Mapping[str, Scalar]
    cases: tuple[Case, ...] = ()  # a narrower case comes after the wider one that it refines
    overrides: Mapping[str, Scalar] = field(default_factory=dict)  # set since loading; they win over the file

    def changes(self, original: Mapping[str, Scalar]) -> dict[str, Any]:
        """What to change in a game that has the rules `original`."""
        table = {**original, **self.rules, **self.overrides}
        changes = dict(self.rules)
        for case in self.cases:
            if case.holds(table):
                changes.update(case.rules)
        changes.update(self.overrides)
        return changes
