"""From what users type or pass, to one named strategy for each seat."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from .._output.errors import InputError, unknown
from .settings import one_or_many
from .user_code import is_reference, load


class Strategy:
    """A way to play. Each built-in one is a subclass, with its name, help, wording and code."""

    name = ""
    parameter = ""  # what follows the colon, as the T of threshold:T
    example = ""  # a value for it, if one must be given
    help = ""
    function: Callable[[Any], Any] | None = None  # a user's own

    def __init__(self, argument: str | None = None) -> None:
        if self.example and not argument:
            raise InputError(f"The strategy '{self.name}' needs a value, as in {self.name}:{self.example}.")
        if argument is not None and not self.parameter:
            raise InputError(f"The strategy '{self.name}' takes no value: leave out ':{argument}'.")
        self.argument = argument
        self.label = self.name if argument is None else f"{self.name}:{argument}"

    @classmethod
    def form(cls) -> str:
        """How it is typed, as `threshold:T`."""
        return f"{cls.name}:{cls.parameter}" if cls.example else cls.name

    @property
    def wording(self) -> str:
        """What the player does, in the table's words. It follows "a player who"."""
        return f"plays {self.label}"

    @property
    def parts(self) -> tuple[object, ...]:
        """All that decides how it plays."""
        return (self.function or self.label,)

    def fits(self, role: "Role") -> bool:
        """False for one that a user has made for another kind of game."""
        return True

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Strategy) and (self.label, self.parts) == (other.label, other.parts)

    def __hash__(self) -> int:
        return hash(self.label)

    def __repr__(self) -> str:
        return self.label


class OwnStrategy(Strategy):
    """A user's function."""

    def __init__(self, label: str, function: Callable[[Any], Any]) -> None:
        super().__init__()
        self.label, self.function = label, function


class Role(NamedTuple):
    """A seat that takes a strategy, and the built-in ones that it may play."""

    name: str
    default: str
    catalogue: tuple[type[Strategy], ...]
    claims: Callable[[Callable[[Any], Any]], bool] | None = None  # whether a tournament's function is meant for it

    @property
    def names(self) -> list[str]:
        return [each.name for each in self.catalogue]


StrategyLike = str | Callable[[Any], Any] | Strategy
Strategies = StrategyLike | Iterable[StrategyLike] | None


def name_of_strategy(function: object) -> str:
    if isinstance(function, partial):
        arguments = [*map(repr, function.args), *(f"{name}={value!r}" for name, value in function.keywords.items())]
        return f"{name_of_strategy(function.func)}({', '.join(arguments)})"
    return getattr(function, "__name__", type(function).__name__)


def read_strategy(role: Role, given: object, folder: Path = Path()) -> Strategy:
    """A `FILE.py:NAME` is looked for in `folder`."""
    if isinstance(given, Strategy):
        if not given.fits(role):
            raise InputError(f"{given.label} is for another kind of game, and cannot play as a {role.name}.")
        return given
    if callable(given) or is_reference(given):
        if callable(given):
            return OwnStrategy(name_of_strategy(given), given)
        function = load(str(given), folder)
        if isinstance(function, Strategy):
            function.label = str(given)
            return read_strategy(role, function)
        if not callable(function):
            raise InputError(f"{given} is not a function, so it cannot be a strategy.")
        return OwnStrategy(str(given), function)
    name, colon, argument = (part.strip() for part in str(given).partition(":"))
    name = name.lower()
    if name not in role.names:
        raise unknown(f"{role.name} strategy", name, role.names)
    return role.catalogue[role.names.index(name)](argument if colon else None)


def _check_order(roles: Sequence[Role], role: Role, typed: str) -> None:
    """Refuse a strategy that was typed in another role's place."""
    name = typed.partition(":")[0]
    owners = [other for other in roles if name in other.names]
    if owners and role not in owners:
        order = ", then the ".join(other.name for other in roles)
        raise InputError(f"'{typed}' is the {owners[0].name}'s strategy. Give them in order: the {order}.")


def assign(game: str, roles: Sequence[Role], strategies: Strategies) -> list[Strategy]:
    """One strategy for each role. The last one given fills the seats of its kind that are left."""
    given = one_or_many(strategies)
    if given and not roles:
        raise InputError(f"{game} takes no strategy: leave it out.")
    if len(given) > len(roles):
        seats = "1 seat" if len(roles) == 1 else f"{len(roles)} seats"
        raise InputError(f"Too many strategies: {len(given)} were given, but this game of {game} has {seats}.")
    for role, each in zip(roles, given, strict=False):
        if isinstance(each, str):
            _check_order(roles, role, each)
    chosen = [read_strategy(role, each) for role, each in zip(roles, given, strict=False)]
    for index in range(len(chosen), len(roles)):
        role = roles[index]
        if index > 0 and role == roles[index - 1]:
            chosen.append(chosen[-1])
        else:
            chosen.append(read_strategy(role, role.default))
    return chosen
