"""The errors that a user is meant to read."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches

MAX_DRAWS = 1_000_000


class InputError(ValueError):
    """Bad input. Its one argument is the message, which names the cause and says what to do.

    Example:
        >>> try:
        ...     ds.Dreidel(players=1)
        ... except ds.InputError as error:
        ...     print(error)
        players must be a whole number from 2 to 10, not '1'.
    """

    def _render_traceback_(self) -> list[str]:
        """What IPython shows in place of a traceback, which would hold only the toolkit's own lines."""
        return [f"InputError: {self}"]


class Unsolvable(InputError):
    """No exact answer is in reach. `instead` holds strategies for which one would be."""

    can_be_simulated = True

    def __init__(self, reason: str, instead: Sequence[str] = ()) -> None:
        super().__init__(reason)
        self.instead = tuple(instead)


class Endless(InputError):
    """These rules and strategies make a game that does not end."""


class ExpectationError(AssertionError):
    """An experiment's result has drifted outside what its file expects. Its one argument names the figures.

    Example:
        >>> try:
        ...     table = ds.run("experiments/stop_thresholds.toml")
        ... except ds.ExpectationError as drift:
        ...     print(drift)
    """

    def _render_traceback_(self) -> list[str]:
        return [f"ExpectationError: {self}"]


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """Say where an input error arose, unless `place` is empty."""
    try:
        yield
    except InputError as error:
        raise (InputError(f"{place}: {error}") if place else error) from None


def unknown(what: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with the nearest one suggested."""
    names = list(known)
    nearest = get_close_matches(str(name).lower(), names, n=1, cutoff=0.5)
    hint = f" Did you mean '{nearest[0]}'?" if nearest else ""
    choices = f" Choose from: {', '.join(names)}." if names else " There are none to choose from."
    return InputError(f"Unknown {what} '{name}'.{hint}{choices}")


def endless(draws: str, advice: str) -> Endless:
    """The error for a game that passes the limit on draws."""
    return Endless(
        f"One game passed {MAX_DRAWS:,} {draws} (a million draws) without ending, so the run was stopped: "
        f"these rules and strategies are endless in practice. {advice}"
    )
