"""Counts and rules, as every message and page writes them."""

from collections.abc import Mapping

from .game import Game
from .options import as_text


def many(count: int, thing: str) -> str:
    return f"{count:,} {thing}" + ("" if count == 1 else "es" if thing.endswith("s") else "s")


def rule_text(rules: Mapping[str, object]) -> str:
    return " ".join(f"{name}={as_text(value)}" for name, value in rules.items())


def changes(game: Game, base: Game) -> str:
    """The rules in which a variant differs, as one would type them."""
    return rule_text({name: value for name, value in game.rules.items() if value != base.rules[name]})
