"""play: the page that playtesters play on."""

from .._api.play import play as make_page
from .._core.game import file_stem
from .._output.words import shell_command
from .arguments import Arguments, chosen_game


def play(arguments: Arguments) -> str:
    game = chosen_game(arguments)
    out = arguments.out or f"{file_stem(game)}.html"
    page = make_page(game, arguments.strategy, against=arguments.against, out=out)
    check = shell_command(["dreidel-sim", "playtest", arguments.game, "LOG.csv"])
    return f"Wrote {out}: {page}\nSend that one file to your playtesters. When their logs come back: {check}"
