"""From what users type or pass, to one named strategy for each seat."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from .errors import InputError, unknown
from .user_code import is_reference, load


class Role(NamedTuple):
    """A seat that takes a strategy. The catalogue maps each form, as `threshold:T`, to what it does."""

    name: str
    default: str
    catalogue: Mapping[str, str]
    takes_functions: bool = True

    @property
    def names(self) -> list[str]:
        return [form.partition(":")[0].rstrip("[") for form in self.catalogue]


class Strategy(NamedTuple):
    """A built-in `name:argument`, or a user's function."""

    label: str
    name: str = ""
    argument: str | None = None
    function: Callable[[Any], Any] | None = None

    def required_argument(self, example: str) -> str:
        if not self.argument:
            raise InputError(f"The strategy '{self.name}' needs a value, as in {self.name}:{example}.")
        return self.argument

    def refuse_argument(self) -> None:
        if self.argument is not None:
            raise InputError(f"The strategy '{self.name}' takes no value: leave out ':{self.argument}'.")


StrategyLike = str | Callable[[Any], Any] | Strategy
Strategies = StrategyLike | Iterable[StrategyLike] | None


def listed(strategies: Strategies) -> list[Any]:
    if strategies is None:
        return []
    single = isinstance(strategies, str | Strategy) or not isinstance(strategies, Iterable)
    return [strategies] if single else list(strategies)  # type: ignore[arg-type]


def _name_of(function: object) -> str:
    if isinstance(function, partial):
        arguments = [*map(repr, function.args), *(f"{name}={value!r}" for name, value in function.keywords.items())]
        return f"{_name_of(function.func)}({', '.join(arguments)})"
    return getattr(function, "__name__", type(function).__name__)


def read_strategy(role: Role, given: object, folder: Path = Path()) -> Strategy:
    """A `FILE.py:NAME` is looked for in `folder`."""
    if isinstance(given, Strategy):
        return given
    if callable(given) or is_reference(given):
        if not role.takes_functions:
            raise InputError(f"The {role.name} cannot be a function. Choose from: {', '.join(role.catalogue)}.")
        if callable(given):
            return Strategy(_name_of(given), function=given)
        function = load(str(given), folder)
        if not callable(function):
            raise InputError(f"{given} is not a function, so it cannot be a strategy.")
        return Strategy(str(given), function=function)
    name, colon, argument = (part.strip() for part in str(given).partition(":"))
    if (name := name.lower()) not in role.names:
        raise unknown(f"{role.name} strategy", name, role.names)
    return Strategy(name + colon + argument, name, argument if colon else None)


def assign(game: str, roles: Sequence[Role], strategies: Strategies) -> list[Strategy]:
    """One strategy for each role. The last one given fills the seats of its kind that are left."""
    given = listed(strategies)
    if given and not roles:
        raise InputError(f"{game} takes no strategy: leave it out.")
    if len(given) > len(roles):
        seats = "1 seat" if len(roles) == 1 else f"{len(roles)} seats"
        raise InputError(f"Too many strategies: {len(given)} were given, but this game of {game} has {seats}.")
    for role, each in zip(roles, given, strict=False):
        name = each.partition(":")[0] if isinstance(each, str) else None
        if owners := [other.name for other in roles if name in other.names and name not in role.names]:
            order = ", then the ".join(other.name for other in roles)
            raise InputError(f"'{each}' is the {owners[0]}'s strategy. Give them in order: the {order}.")
    chosen = [read_strategy(role, each) for role, each in zip(roles, given, strict=False)]
    for index in range(len(chosen), len(roles)):
        follows = index > 0 and roles[index] == roles[index - 1]
        chosen.append(chosen[-1] if follows else read_strategy(roles[index], roles[index].default))
    return chosen
