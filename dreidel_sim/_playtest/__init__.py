"""Checking a real evening's log against the rules and the model."""

from .kinds import playtest

__all__ = ["playtest"]
