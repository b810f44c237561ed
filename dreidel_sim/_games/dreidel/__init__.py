"""Dreidel-to-Go: a push-your-luck game, as whole games and as one turn alone."""

from .game import Dreidel, DreidelTurn

__all__ = ["Dreidel", "DreidelTurn"]
