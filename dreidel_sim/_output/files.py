"""Writing files. The toolkit may replace what it wrote, and nothing else is ever lost.

A hidden ledger in each output folder holds a digest of every file written there. A file that does not match it is
the user's, or has been edited, so it is kept under another name. A run writes all its files whole, or none.
"""

import hashlib
import json
import os
import secrets
import shutil
import threading
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from .errors import InputError
from .progress import note
from .words import listing

PathLike = str | os.PathLike[str]
LEDGER = ".dreidel-sim"

# Held while files are in flux, so that Ctrl-C can let a write finish before it ends the process.
writing = threading.RLock()


def check_folder(folder: PathLike) -> Path:
    """Refuse a folder that cannot be written, before any work is done and without making it."""
    if not isinstance(folder, str | os.PathLike):
        raise InputError(f"The output folder must be a path, not {folder!r}.")
    folder = Path(folder).expanduser()
    try:
        existing = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
        # A plain file, since on Windows `tempfile` may retry for ever in a folder that it cannot write.
        probe = _beside(existing / "probe", "part")
        probe.open("xb").close()
        probe.unlink()
    except OSError as error:
        raise _unwritable(folder, error) from None
    return folder


def write_files(folder: PathLike, files: Mapping[str, bytes]) -> list[Path]:
    """Write output, which a later run may replace."""
    folder = Path(folder).expanduser()
    with writing:
        ledger = _read_ledger(folder)
        theirs = [name for name in files if _would_be_lost(folder / name, files[name], ledger.get(name))]
        ledger |= {name: _digest(content) for name, content in files.items()}
        _write(folder, {**files, LEDGER: json.dumps(ledger, indent=1).encode()}, theirs)
    return [folder / name for name in files]


def hand_over(path: Path, content: bytes) -> None:
    """Write a file that is the user's from then on, as a variant is. It stays out of the ledger."""
    _write(path.parent, {path.name: content}, [path.name] if _would_be_lost(path, content) else [])


def write_new(path: Path, content: bytes) -> None:
    """Write a template for the user to fill in. It must not take the place of their work."""
    if os.path.lexists(path):
        raise InputError(f"{path} is there already, and a template would wipe it. Choose another name.")
    hand_over(path, content)


def cache_path(name: str) -> Path:
    folder = os.environ.get("DREIDEL_SIM_CACHE") or user_cache_path("dreidel-sim", appauthor=False)
    return Path(folder).expanduser() / name


def write_cache(name: str, content: bytes) -> bool:
    """Store what can be worked out again, and say whether that was possible."""
    path = cache_path(name)
    try:
        _write(path.parent, {path.name: content}, [])
    except InputError:
        return False
    return True


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _read_ledger(folder: Path) -> dict[str, str]:
    """Without one, every file counts as the user's."""
    try:
        return dict(json.loads((folder / LEDGER).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _would_be_lost(path: Path, content: bytes, digest_as_written: str | None = None) -> bool:
    """Whether there is something at `path` that is neither `content` nor what the toolkit wrote there."""
    with suppress(OSError):
        if path.is_file() and not path.is_symlink():
            return _digest(path.read_bytes()) not in (digest_as_written, _digest(content))
    return os.path.lexists(path)


def _write(folder: Path, files: Mapping[str, bytes], theirs: Iterable[str]) -> None:
    """Write every file beside its place, and only then move them all in. The old files in `theirs` are kept."""
    drafts = {folder / name: _beside(folder / name, "part") for name in files}
    with writing:
        kept = {folder / name: _name_to_keep(folder / name) for name in theirs}
        try:
            folder.mkdir(parents=True, exist_ok=True)
            for (path, draft), content in zip(drafts.items(), files.values(), strict=True):
                if path.is_dir():
                    raise InputError(f"Cannot write {path}: a folder has that name. Move it, or choose another.")
                draft.write_bytes(content)
            _move_in(drafts, kept)
        except OSError as error:
            raise _unwritable(folder, error) from None
        finally:
            _remove(drafts.values())
    if kept:
        moves = listing(f"{path} as {new_path.name}" for path, new_path in kept.items())
        note(f"kept what was there already, since it may be your own work: {moves}.")


def _name_to_keep(path: Path) -> Path:
    """As `pig.kept.csv`, and then `pig.kept-2.csv`. The ending stays, so that the file still opens."""
    new_path, number = path.with_suffix(f".kept{path.suffix}"), 1
    while os.path.lexists(new_path):
        number += 1
        new_path = path.with_suffix(f".kept-{number}{path.suffix}")
    return new_path


def _move_in(drafts: Mapping[Path, Path], kept: Mapping[Path, Path]) -> None:
    """Put each draft in its place. If one cannot go in, the files that were there before all come back."""
    old: dict[Path, Path] = {}  # each file that was there before, or a copy of it
    moved: list[Path] = []
    try:
        for path, draft in drafts.items():
            if path in kept:
                old[path] = path.replace(kept[path])
            elif path.exists():  # a copy, so that another run never finds the file missing
                old[path] = Path(shutil.copy2(path, _beside(path, "old")))
            moved.append(draft.replace(path))
    except BaseException as error:
        for place in drafts:
            if place in old and (place in moved or place in kept):
                old.pop(place).replace(place)
            elif place in moved:
                place.unlink()
        if isinstance(error, PermissionError):  # Windows lets nobody replace a file that is open
            raise InputError(
                f"Cannot replace {path}: it is read-only, or open in another program such as Excel. "
                "Close it and run again. No file was changed."
            ) from None
        raise
    finally:
        _remove(former for place, former in old.items() if place not in kept)


def _beside(path: Path, ending: str) -> Path:
    """A hidden name in the same folder, which no other run will pick."""
    return path.with_name(f".{path.name}.{secrets.token_hex(4)}.{ending}")


def _remove(paths: Iterable[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            path.unlink()


def _unwritable(folder: Path, error: OSError) -> InputError:
    return InputError(f"Cannot write to the output folder {folder}: {error.strerror}. Choose another folder.")
