"""Hells: Mastermind with the nine layers of hell."""

from .game import Hells

__all__ = ["Hells"]
