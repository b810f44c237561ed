"""A turn of Dreidel-to-Go in sentences that a family could play from. They follow rules.py."""

from .options import Spinning

# Without these marks, a page or a terminal would run the words around a Hebrew letter from right to left.
_NUN, _GIMEL, _HEY, _SHIN, _PEY = (f"{letter}\N{LEFT-TO-RIGHT MARK}" for letter in "נגהשפ")


def sentences(game: Spinning) -> list[str]:
    words = game.rule_wording
    nothing_left = "the pot is empty" if game.reclaim == "never" else "both the pot and your aside pile are empty"
    return [
        "On your turn you keep two piles, which both begin empty: your winnings, and an aside pile. "
        f"Spin the dreidel in {words('set_size')}, and after each spin do as the letter on top says.",
        f"Nun ({_NUN}): nothing happens.",
        f"Hey ({_HEY}): add 1 gelt to your winnings.",
        f"Gimel ({_GIMEL}): double your winnings, or add 1 gelt if you have none.",
        f"Shin ({_SHIN}), or Pey ({_PEY}) on a dreidel from Israel: move 1 gelt from your winnings to your aside pile. "
        "With no winnings, move it from the pot.",
        f"What you win comes from the pot, as far as it goes, with {words('reclaim')}.",
        f"Beware of {words('bust_at')}. As soon as your aside pile holds that many, your turn is over: both your "
        "piles go back into the pot, and you score nothing.",
        "After each whole set, choose: spin another set, or bank. To bank is to end your turn, keep your winnings "
        "and put the aside pile back into the pot.",
        f"You must bank if, after a set, {nothing_left}.",
    ]
