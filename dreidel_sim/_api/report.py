"""The balance report, and the handout for a playtest."""

from collections.abc import Iterable, Sequence

from .._core.game import Game, file_stem
from .._core.settings import Count, one_or_many, read_pace, read_seed, read_threads, read_trials
from .._core.strategies import Strategies, assign
from .._games import DEFAULT_REPORT
from .._output.errors import InputError
from .._output.files import PathLike, check_folder
from .._output.page import Block
from .._report.balance import balance_report
from .._report.handout import handout
from .._report.result import Report
from .._studies.cell import Settings
from .._version import VERSION
from .games import GameLike, find_game
from .interrupts import interruptible


@interruptible
def report(
    game: GameLike | Iterable[GameLike] | None = None,
    strategies: Strategies = None,
    *,
    against: GameLike | None = None,
    n: Count | None = None,
    seed: int | None = None,
    threads: int | None = None,
    pace: float | None = None,
    out: PathLike | None = None,
) -> Report:
    """Give a verdict on a game, with the detail behind it. A notebook shows the whole page, and `save` writes it.

    Args:
        game: a game or its name, or a list of them. The default is the three that are built in.
        strategies: how the table plays: a name or a function, or a list of them seat by seat.
        against: an earlier game. The page is then a playtest's handout: what changed, and the cards to print.
        n: how many games in the main simulations. The default is a million, or fewer for a slow game.
        seed: the same seed gives the same page. The default is drawn, and shown.
        threads: how many to use. The default is all cores.
        pace: the seconds that a spin or roll takes. The default is 6.
        out: a folder to write the page to, with its charts and CSV files.

    Example:
        >>> report = ds.report(ds.Traps(markers=1, die=6), n=1000, seed=1)
        >>> report.save("short-traps")[0].name
        'index.html'
    """
    games = [find_game(each) for each in one_or_many(DEFAULT_REPORT if game is None else game)]
    settings = read_settings(n, seed, threads, pace)
    folder = None if out is None else check_folder(out)
    result = make_report(games, strategies, None if against is None else find_game(against), settings)
    if folder is not None:
        result.save(folder)
    return result


def read_settings(n: object, seed: object, threads: object, pace: object) -> Settings:
    return Settings(None if n is None else read_trials(n), read_seed(seed), read_threads(threads), read_pace(pace))


def make_report(
    games: Sequence[Game], strategies: Strategies, against: Game | None, settings: Settings, again: Sequence[Block] = ()
) -> Report:
    """`again` says how to make the same page."""
    given = one_or_many(strategies)
    if not games:
        raise InputError("Name at least one game to report on.")
    if len(games) > 1 and (given or against):
        what = "Strategies are" if given else "A handout is"
        raise InputError(f"{what} for one game, so name exactly one.")
    if len({file_stem(game).lower() for game in games}) < len(games):
        raise InputError("Two of these games share a name, and so would their files. Report on each by itself.")
    players = [assign(game.name, game.roles(), given) if given else [] for game in games]
    small_print = [f"Made by dreidel-sim {VERSION} with seed {settings.seed}.", *again]
    if against is not None:
        return handout(games[0], against, players[0], settings, small_print)
    return balance_report(games, players, settings, small_print)
