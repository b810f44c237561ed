"""Trips and Traps in sentences that a table could play from."""

from .options import TrapsRules


def sentences(game: TrapsRules) -> list[str]:
    words = game.rule_wording
    # Nobody ever has more markers than they began with, so one marker leaves nothing to give back.
    refund = words("refund") if game.markers > 1 else game.options()["refund"].in_words("refund", False)
    return [
        f"You need {words('die')}, {words('markers')}, and a pencil to note two numbers: the trip and the trap.",
        "Choose who goes first. Take turns to roll, around the table, passing over anyone who is out.",
        "The first roll sets the trip. Any later roll below the trip becomes the new trip. One equal to it is safe.",
        "A roll above the trip becomes the trap, if it is below the trap or there is none yet. "
        "Whoever rolled it holds the trap.",
        "A roll above the trap costs you a marker, even if you hold the trap.",
        f"Play with {words('on_trap')}.",
        f"Play with {refund}.",
        "With no markers left, you are out. A trip or trap that you set stays where it is, and still counts as yours.",
        f"The game ends when all but one are out, with {words('winner')}.",
    ]
