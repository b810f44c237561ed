"""Messages speak of flags and commands on the command line, and of keywords and calls in Python."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager

from .words import as_text

# The flags whose keywords have other names.
_KEYWORDS = {"strategy": "strategies", "metric": "metrics", "target": "targets", "rule": "rules"}
# The flags that take NAME=VALUE, where Python takes a dict.
_PAIRED = ("across", "against", "precision", "target")
_NUMBER_OR_PLACEHOLDER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?|[A-Z]+")

_on_command_line = False  # of the whole process, since any thread may make a message


@contextmanager
def command_line(is_used: bool = True) -> Iterator[None]:
    """Word every message for the command line. Another process that works for this one must be told too."""
    global _on_command_line
    before, _on_command_line = _on_command_line, is_used
    try:
        yield
    finally:
        _on_command_line = before


def on_command_line() -> bool:
    return _on_command_line


def either(command_line: str, python: str) -> str:
    return command_line if _on_command_line else python


def flag(name: str, value: object = None) -> str:
    """A setting as the user would give it: `--pace 4` or `pace=4`. `name` is the flag's, without its dashes."""
    typed = None if value is None else as_text(value)
    if _on_command_line:
        dashed = f"-{name}" if len(name) == 1 else f"--{name.replace('_', '-')}"
        return dashed if typed is None else f"{dashed} {typed}"

    keyword = _KEYWORDS.get(name, name.replace("-", "_"))
    if typed is None:
        return f"{keyword}="
    option, equals, setting = typed.partition("=")
    if equals and name == "rule":
        return f".with_rules({option}={_as_argument(setting)})"
    if equals and name in _PAIRED:
        return f'{keyword}={{"{option}": {_as_argument(setting)}}}'
    return f"{keyword}={_as_argument(typed)}"


def python_call(function: str, game: str, **keywords: object) -> str:
    """A call of a public function, to paste into a notebook. Keywords that hold nothing are left out."""
    arguments = [game, *(f"{name}={literal(value)}" for name, value in keywords.items() if value)]
    return f"ds.{function}({', '.join(arguments)})"


def literal(value: object) -> str:
    """A value as Python's source has it, with text in the double quotes that the docs use."""
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str | list) else repr(value)


def _as_argument(typed: str) -> str:
    """A value that was typed on the command line, as Python takes it."""
    if typed in ("true", "false"):
        return typed.capitalize()
    return typed if _NUMBER_OR_PLACEHOLDER.fullmatch(typed) else literal(typed)
