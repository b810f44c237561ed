"""The kinds of player that a change of rules must suit, besides the table's own."""

from ..._report.drafts import Players
from ..._report.runs import Runs
from ..base import LuckRules
from .amounts import offers_banking, sound_player, usual_players


def chasers(runs: Runs[LuckRules]) -> str:
    """They want the lead, and at least what a turn is worth."""
    worth = runs.measure(runs.game.turn(), sound_player(runs)).estimate("banked").value
    return f"chaser:{max(1, round(worth))}"


def unjudged(game: LuckRules) -> list[str]:
    """Where nobody chooses when to bank, a mindless player is as good as any by definition.

    In a large turn, one who never banks takes too long to work out for every change that is tried.
    """
    return [] if offers_banking(game) and not game.has_large_turn else ["mindless_ratio"]


def other_players(runs: Runs[LuckRules]) -> list[Players]:
    is_quick = not runs.game.has_large_turn  # those who watch the scores need a plan for each, and each is then slow
    kinds = [Players("chasing", chasers(runs) if is_quick else None)] if offers_banking(runs.game) else []
    kinds.append(Players("sharp", "sharp:quick" if is_quick and runs.is_compiled else None, is_costly=True))
    wavering = usual_players(runs)
    if wavering.startswith("wavering") and any(strategy.label != wavering for strategy in runs.strategies):
        kinds.insert(0, Players("wavering", wavering))
    return kinds
