"""Hells in sentences that a table could play from."""

from .options import HellsRules
from .rules import LAYER_NAMES


def sentences(game: HellsRules) -> list[str]:
    words = game.rule_wording
    return [
        "You need pencil and paper, and something to bet. Choose who is the setter, and who the guesser.",
        f"Play with {words('length')}. Each place holds one of {words('layers')}: {_layers(game)}.",
        f"The setter writes down a secret code, and the guesser calls out codes, both with {words('repeats')}.",
        "Each place of a guess that has the same layer as the secret earns a Devil.",
        "Then, from left to right, each other place earns a Demon if its layer stands elsewhere in the secret, "
        f"with {words('demons')}.",
        f"The setter says what each guess earned, Devils and Demons, with {words('feedback')}.",
        f"The guesser wins by calling the secret itself within {words('guess_limit')}. Otherwise the setter wins.",
        f"The guesser makes {words('stake')} against the setter, and the winner takes both stakes.",
    ]


def _layers(game: HellsRules) -> str:
    named = [f"{number} {name.title()}" for number, name in enumerate(LAYER_NAMES[: game.layers], 1)]
    unnamed = [str(number) for number in range(len(named) + 1, game.layers + 1)]
    return ", ".join(named + unnamed)
