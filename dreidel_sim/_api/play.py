"""The page that playtesters play on."""

from pathlib import Path

from .._core.game import Game
from .._core.strategies import Strategies
from .._output.errors import InputError
from .._output.files import PathLike, check_folder, write_files
from .._output.interface import flag
from .._output.progress import note
from .._play.box import Playable, Unshippable
from .._play.page import PlayPage
from .games import GameLike, find_game
from .interrupts import interruptible


@interruptible
def play(
    game: GameLike, strategies: Strategies = None, *, against: GameLike | None = None, out: PathLike | None = None
) -> PlayPage:
    """One page on which playtesters play a game, on a phone and with no network, and from which they send its log.

    A game that no page can hold is refused. With `out`, it gets a score sheet to print beside that file.

    Args:
        game: Dreidel-to-Go, Trips and Traps, Hells, a push-your-luck game of your own, or a variant of any of them.
        strategies: the bots that can take a seat. By default there are a few plain ones.
        against: the page's handout says what changed from this game. For a variant, the default is its original.
        out: the .html file to write. A notebook shows the page anyway, and `.save(path)` writes it.

    Example:
        >>> page = ds.play(ds.Traps(players=4), out="game.html")
    """
    chosen = find_game(game)
    original = chosen.original if against is None else find_game(against)
    file = None if out is None else _page_file(out)
    if not isinstance(chosen, Playable):
        raise InputError(
            f"{chosen.name} cannot be played on a page. That takes a whole game, built in or marked @ds.push_your_luck."
        )
    try:
        box = chosen.play_box(strategies)
    except Unshippable as reason:
        raise _refusal(chosen, reason, file) from None
    page = PlayPage(chosen, box, original, None if original is None else _handout(chosen, original))
    if file is not None:
        page.save(file)
    return page


def _page_file(out: PathLike) -> Path:
    file = Path(out).expanduser()
    if file.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"The page is one file, whose name must end in .html, as in {flag('out', 'game.html')}.")
    check_folder(file.parent)
    return file


def _refusal(game: Game, reason: Unshippable, file: Path | None) -> InputError:
    if file is None:
        instead = f"Give {flag('out', 'game.html')} to get a score sheet to print instead."
    else:
        [sheet] = write_files(file.parent, {f"{file.stem}-score-sheet.html": reason.score_sheet.html()})
        instead = f"Print this score sheet instead: {sheet}"
    return InputError(f"{game.name} cannot be played on a page: {reason}\n{instead}")


def _handout(game: Game, original: Game) -> str | None:
    from .report import report  # late, as it loads the libraries for charts

    try:
        return report(game, against=original, seed=1)._repr_html_()  # one seed, so that one game gives one page
    except InputError as error:
        note(f"the page has the rules card but no handout. {error}")
        return None
