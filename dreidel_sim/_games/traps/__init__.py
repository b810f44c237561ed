"""Trips and Traps: a d100 elimination game."""

from .game import Traps

__all__ = ["Traps"]
