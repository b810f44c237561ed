"""From the bytes of a user's file to its text."""

import re
import tomllib
from pathlib import Path
from typing import Any

from .errors import InputError

# The Unicode forms and the usual Windows code pages. Big5 is left out: short Western files are mistaken for it.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("cp874", "cp932", "cp949", "gb18030"),
)
_MOST_TOML_BYTES = 10_000_000
# Outside a comment, a file's name in double quotes that has a lone backslash.
_WINDOWS_PATH = re.compile(
    r'^[^#\n]*("[^"\n]*(?<!\\)\\(?![\\"]|u[0-9a-f]{4})[^"\n]*\.(?:py:[\w.]+|toml)")', re.M | re.I
)


def decode(data: bytes, name: str, encoding: str | None = None) -> tuple[str, str]:
    """The text of the file called `name`, and its encoding, which is detected unless it is given."""
    import chardet  # slow to load, and most runs read no file

    if encoding is None:
        found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, compat_names=False)
        encoding = found["encoding"]
    if encoding is None:
        raise InputError(f"{name} is not a text file. Save it again as UTF-8 text.")
    try:
        return data.decode(encoding).replace("\N{BYTE ORDER MARK}", ""), encoding
    except UnicodeError:
        raise InputError(
            f"{name} is not {encoding} text: it is damaged, or has another encoding. Save it again as UTF-8."
        ) from None
    except (LookupError, TypeError, ValueError):
        raise InputError(f"Unknown encoding '{encoding}'. Try utf-8, utf-16, cp1252 or cp1255.") from None


def read_toml(path: Path) -> dict[str, Any]:
    """An experiment or variant file. The caller names the file in any error."""
    try:
        with path.open("rb") as file:
            data = file.read(_MOST_TOML_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read it: {error.strerror}.") from None
    if len(data) > _MOST_TOML_BYTES:
        raise InputError(f"Such a file holds at most {_MOST_TOML_BYTES:,} bytes. Is this the right file?")
    text, _ = decode(data, path.name)
    # Text pasted from a web page brings no-break spaces, which look like any other.
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\N{NO-BREAK SPACE}", " ")
    # TOML would refuse games\mine.py as a bad escape, and quietly read games\traps.py as holding a tab.
    if path_typed := _WINDOWS_PATH.search(text):
        mended = re.sub(r"\\+", "/", path_typed[1])
        raise InputError(f"Write the path {path_typed[1]} with forward slashes, as {mended}.")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f'This is not valid TOML: {error}. Text and ranges go in straight quotes, as in game = "dreidel" '
            'or pot = "10..20".'
        ) from None
