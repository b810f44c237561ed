"""Loading `FILE.py:NAME`, and telling users where their own code went wrong."""

import builtins
import importlib
import importlib.util
import linecache
import re
import sys
import sysconfig
import threading
import traceback
from collections import Counter
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from .._output.errors import InputError, unknown

USER_ERRORS = (Exception, SystemExit)
_REFERENCE = re.compile(r"(?P<path>.+\.py)(:(?P<name>[^/\\]*))?", re.IGNORECASE | re.DOTALL)
_PACKAGE = Path(__file__).parents[1]
# Windows keeps the compiled part of the standard library in a folder of its own.
_LIBRARIES = (_PACKAGE, Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix, "DLLs"))
_running_a_file = threading.RLock()


@cache
def is_own_file(filename: str) -> bool:
    """Whether code from here is the user's. A notebook's cell counts, and a library does not."""
    path = Path(filename)
    if filename.startswith("<frozen") or {"site-packages", "dist-packages"} & set(path.parts):
        return False
    # Either may be reached through a link, as Homebrew's Python is.
    real_path = path.resolve() if path.is_absolute() else path
    return not any(path.is_relative_to(each) or real_path.is_relative_to(each.resolve()) for each in _LIBRARIES)


def is_own_module(module: ModuleType) -> bool:
    file = getattr(module, "__file__", None)
    if file is None:
        return module.__name__ == "__main__" or Importer.of(module) is not None
    return is_own_file(file)


class Importer:
    """The `import` statement of one loaded file, and of the files beside it.

    Python keeps one module of each name for the whole program, and never reads it again. A loaded file has
    modules of its own instead, so it sees every edit, and never another folder's file of the same name.
    """

    def __init__(self, folders: Sequence[Path]) -> None:
        self.folders = list(folders)
        self.modules: dict[str, ModuleType] = {}
        self.sources: dict[str, bytes] = {}  # of each file, as it was run
        self.builtins = {**vars(builtins), "__import__": self}
        self._libraries: set[str] = set()
        self._path_before: Counter[str] | None = None

    @staticmethod
    def of(code: FunctionType | ModuleType) -> "Importer | None":
        """The importer that loaded a function or a module, if any did."""
        names = getattr(code, "__builtins__", None)
        importer = names.get("__import__") if isinstance(names, dict) else None
        return importer if isinstance(importer, Importer) else None

    def __call__(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: object = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        if level:
            name = importlib.util.resolve_name("." * level + name, (globals or {}).get("__package__"))
        top = name.partition(".")[0]
        if not self.is_neighbour(top):
            library = builtins.__import__(name, fromlist=fromlist or ())
            self._libraries.add(top)
            return self._own_importlib() if library is importlib else library
        module = self._module(name)
        for member in fromlist or ():
            if not hasattr(module, member) and _find(member, getattr(module, "__path__", ())):
                self._module(f"{name}.{member}")
        return module if fromlist else self.modules[top]

    def is_neighbour(self, name: str) -> bool:
        if name in self.modules or name in self._libraries:
            return name in self.modules
        if name in sys.modules and not is_own_module(sys.modules[name]):
            return False
        found = _find(name, self._all_folders())
        if found and found.is_dir():  # as in Python, a folder with no __init__.py is the last resort
            elsewhere = importlib.util.find_spec(name)
            return elsewhere is None or elsewhere.origin is None
        return found is not None

    def run_main(self, path: Path) -> ModuleType:
        """Run the file that was named. The folders that it adds to `sys.path` are for it alone."""
        with _running_a_file:
            path_before = list(sys.path)
            self._path_before = Counter(path_before)
            try:
                return self._run(ModuleType(f"_dreidel_sim_user_{path.stem}"), path)
            finally:
                self.folders, self._path_before = self._all_folders(), None
                sys.path[:] = path_before

    def _all_folders(self) -> list[Path]:
        added = Counter(sys.path) - self._path_before if self._path_before else ()
        return [*(Path(folder).resolve() for folder in added if is_own_file(str(folder))), *self.folders]

    def _own_importlib(self) -> ModuleType:
        """`importlib`, with an `import_module` that finds what `import` does."""

        def import_module(name: str, package: str | None = None) -> ModuleType:
            return self(importlib.util.resolve_name(name, package), fromlist=["__name__"])

        module = ModuleType("importlib")
        vars(module).update(vars(importlib), import_module=import_module)
        return module

    def _module(self, name: str) -> ModuleType:
        with _running_a_file:
            parent_name, _, last = name.rpartition(".")
            parent = self._module(parent_name) if parent_name else None
            if name in self.modules:
                return self.modules[name]
            path = _find(last, getattr(parent, "__path__", ()) if parent else self._all_folders())
            if path is None:
                raise ModuleNotFoundError(f"No module named '{name}'", name=name)
            module = self.modules[name] = ModuleType(name)
            module.__package__ = parent_name
            vars(module)["__builtins__"] = self.builtins
            if path.is_dir() or path.name == "__init__.py":
                module.__package__ = name
                module.__path__ = [str(path if path.is_dir() else path.parent)]
            if parent:
                setattr(parent, last, module)
            try:
                return module if path.is_dir() else self._run(module, path)
            except BaseException:
                del self.modules[name]
                if parent:
                    delattr(parent, last)
                raise

    def _run(self, module: ModuleType, path: Path) -> ModuleType:
        """Run the source itself: a cached .pyc can miss an edit made within the same second."""
        file, name = str(path), module.__name__
        self.sources[file] = path.read_bytes()
        vars(module).update(__file__=file, __builtins__=self.builtins)
        linecache.cache.pop(file, None)
        displaced = sys.modules.get(name)
        sys.modules[name] = module  # only while it runs, since a dataclass looks its module up
        try:
            exec(compile(self.sources[file], file, "exec", dont_inherit=True), vars(module))
        finally:
            del sys.modules[name]
            if displaced:
                sys.modules[name] = displaced
        return module


def _find(name: str, folders: Sequence[Path | str]) -> Path | None:
    """The file that holds a module, or else a bare folder of that name."""
    files = [Path(folder, file) for folder in folders for file in (f"{name}/__init__.py", f"{name}.py")]
    found = [file for file in files if file.is_file()]
    found += [Path(folder, name) for folder in folders if Path(folder, name).is_dir()]
    return found[0] if found else None


def is_reference(text: object) -> bool:
    return isinstance(text, str) and _REFERENCE.fullmatch(text) is not None


def load(reference: str, folder: Path = Path()) -> Any:
    """What `FILE.py:NAME` names, from the files as they are now. NAME may be dotted."""
    parts = _REFERENCE.fullmatch(reference)
    if not parts or not parts["name"]:
        raise InputError(f"Name the function too, as in {reference.rstrip(':')}:NAME.")
    path = folder / Path(parts["path"]).expanduser()
    names = vars(_run_file(path))
    first, *attributes = parts["name"].split(".")
    if first not in names:
        functions = [name for name, value in names.items() if callable(value) and not isinstance(value, type)]
        raise unknown(f"function in {path}", first, functions)
    found = names[first]
    for attribute in attributes:
        if not hasattr(found, attribute):
            raise unknown(f"part of {first}", attribute, _public_names(found))
        found = getattr(found, attribute)
    return found


def _run_file(path: Path) -> ModuleType:
    try:
        path.open("rb").close()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    try:
        return Importer([path.resolve().parent]).run_main(path.resolve())
    except InputError as error:  # a decorator has refused something, and the file may hold several
        place = _place(error)
        raise (InputError(f"{error}\n  in {place}") if place else error) from None
    except USER_ERRORS as error:
        raise failure(f"Loading {path}", error) from None


def source_line(filename: str, line: int) -> str:
    """A place in a user's code, with the line's text when it is known."""
    linecache.checkcache(filename)
    text = linecache.getline(filename, line).strip()
    in_notebook = filename.startswith("<ipython-input") or Path(filename).parent.name.startswith("ipykernel_")
    place = f"{'your cell' if in_notebook else Path(filename).name}, line {line}"
    return f"{place}: {text}" if text else place


def failure(what: str, error: BaseException, when: str = "") -> InputError:
    """An exception from a user's code as one message, with the last line of theirs that it passed."""
    message = f"{what} raised {type(error).__name__}"
    cause = error.msg if isinstance(error, SyntaxError) else str(error)
    if cause:
        message += f": {cause}"
    if when:
        message += f" ({when})"
    if place := _place(error):
        message += f"\n  in {place}"
    if hint := _spelling_hint(error):
        message += f"\n{hint}"
    return InputError(message)


def _place(error: BaseException) -> str | None:
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        return source_line(error.filename, error.lineno)
    frames = [each for each in traceback.extract_tb(error.__traceback__) if _can_be_shown(each.filename)]
    frames = [each for each in frames if is_own_file(each.filename)] or frames
    frames = [each for each in frames if each.line] or frames  # a NamedTuple's own code has no text
    return source_line(frames[-1].filename, frames[-1].lineno or 0) if frames else None


def _can_be_shown(filename: str) -> bool:
    """Compiled libraries report the files that they were built from, which are on nobody's machine."""
    return not filename.endswith((".pyx", ".pxd")) and not Path(filename).is_relative_to(_PACKAGE)


def _spelling_hint(error: BaseException) -> str | None:
    """For a misspelt field or variable, the nearest name that exists."""
    if isinstance(error, AttributeError) and error.name and error.obj is not None:
        wrong, names = error.name, _public_names(error.obj)
    elif isinstance(error, NameError) and error.name:
        frame, _line = list(traceback.walk_tb(error.__traceback__))[-1]
        wrong, names = error.name, [*frame.f_locals, *frame.f_globals, *frame.f_builtins]
    else:
        return None
    nearest = get_close_matches(wrong, names, n=1)
    if nearest and nearest != [wrong]:
        return f"Did you mean '{nearest[0]}'?"
    if isinstance(error, AttributeError) and 0 < len(names) <= 12:
        return f"It has: {', '.join(names)}."
    return None


def _public_names(value: object) -> list[str]:
    properties = [name for name, member in vars(type(value)).items() if isinstance(member, property)]
    names = dict.fromkeys([*value._fields, *properties]) if hasattr(value, "_fields") else dir(value)
    return [name for name in names if not name.startswith("_")]
