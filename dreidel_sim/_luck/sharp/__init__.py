"""The strategy `sharp`, which learns to play for the win at a table of any size."""
