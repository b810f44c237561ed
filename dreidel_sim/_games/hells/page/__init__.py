"""Hells on the play page. A bot that draws nothing at random goes there as its whole decision tree."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from ...._core.settings import one_or_many
from ...._core.strategies import Strategies, Strategy, read_strategy
from ...._output.errors import InputError
from ...._play.box import Bot, Box, Seating
from ..board import board_of, scoring_rules
from ..guessers import GUESSER, AtRandom, guesser_of
from ..options import HellsRules
from ..rules import LAYER_NAMES, all_codes, answer, show_answer
from ..setters import secrets_of, setter_role
from ..tree import Played, Tree, follow

_GUESSER, _SETTER = range(2)
_USUAL_BOTS = {_GUESSER: ("forgetful:2", "random-consistent"), _SETTER: ("uniform",)}


def hells_box(game: HellsRules, strategies: Strategies) -> Box:
    named = [_bot(game, each) for each in one_or_many(strategies)]
    bots = list({bot.label: bot for bot in named}.values())
    for seat, labels in _USUAL_BOTS.items():
        if not any(bot.seat == seat for bot in bots):
            bots += [_bot(game, label) for label in labels]
    if named and all(bot.seat == _GUESSER for bot in named):
        first_seats = [named[0].label, ""]
    else:
        first_seats = ["", next(bot.label for bot in bots if bot.seat == _SETTER)]
    return Box(
        script=Path(__file__).with_name("view.js"),
        columns=("setter", "secret", "guess", "devils", "demons", *(["answer"] if game.feedback == "places" else [])),
        seatings=[Seating(game, 2, game.rules, bots)],
        first_seats=first_seats,
        shared=[name.title() for name in LAYER_NAMES],
        text_columns=("setter",),
        roles=("Guesser", "Setter"),
    )


def _bot(game: HellsRules, given: object) -> Bot:
    """The strategy itself tells whether it is a guesser or a setter."""
    setter = setter_role(game)
    strategy = read_strategy(GUESSER._replace(name="Hells", catalogue=GUESSER.catalogue + setter.catalogue), given)
    assert setter.claims
    if setter.claims(strategy.function) if strategy.function else strategy.name in setter.names:
        return Bot(strategy.label, strategy.wording, {"secrets": secrets_of(game, strategy).tolist()}, _SETTER)
    return Bot(strategy.label, strategy.wording, _guessing(game, strategy), _GUESSER)


def _guessing(game: HellsRules, strategy: Strategy) -> dict[str, Any]:
    guesser = guesser_of(game, strategy)
    if isinstance(guesser, AtRandom):
        return {"memory": guesser.memory}
    tree = guesser.tree(scoring_rules(game), game.guess_limit)
    if tree is None:
        raise InputError(
            f"The guesser {strategy.label} cannot be a bot: it draws on view.rng, so its guesses cannot be worked out "
            "in advance, and a page runs no Python. Leave that out, or use random-consistent or forgetful:2."
        )
    return {"tree": _written_out(game, tree)}


def _written_out(game: HellsRules, tree: Tree) -> dict[str, Any]:
    """The tree as game.js walks it: by the answers, in place of the kernel's scores."""
    board, codes = board_of(scoring_rules(game)), all_codes(game)

    def branch(played: Played, candidates: list[int]) -> dict[str, Any]:
        guess = follow(tree, board, played, candidates[0])
        assert guess is not None
        parts = defaultdict(list)
        for secret in candidates:
            if secret != guess and len(played) + 1 < game.guess_limit:
                parts[show_answer(answer(game, codes[secret], codes[guess]))].append(secret)
        return {"guess": guess, "after": {heard: branch((*played, guess), part) for heard, part in parts.items()}}

    return branch((), list(range(len(codes))))
