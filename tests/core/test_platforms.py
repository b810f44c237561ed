"""What Windows and Intel Macs do differently, acted out here."""

import os
import sys
import tempfile
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from support import cli

import dreidel_sim as ds
from dreidel_sim._core import user_code
from dreidel_sim._output.files import check_folder, write_files
from dreidel_sim._output.words import shell_command


@pytest.mark.parametrize("held", ["a.csv", "b.png", "c.csv"])
def test_a_file_held_open_is_named_and_nothing_changes(tmp_path, monkeypatch, held):
    replace = Path.replace

    def replace_unless_held(source, target):
        if held in (source.name, target.name):
            raise PermissionError(13, "Access is denied")
        return replace(source, target)

    write_files(tmp_path, {"a.csv": b"old", "c.csv": b"old"})
    (tmp_path / "b.png").write_bytes(b"mine")
    before = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    monkeypatch.setattr(Path, "replace", replace_unless_held)
    with pytest.raises(ds.InputError, match=f"{held}.*Excel"):
        write_files(tmp_path, {"a.csv": b"new", "b.png": b"new", "c.csv": b"new"})
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_folder_is_probed_once_and_left_as_it_was(tmp_path, monkeypatch):
    assert check_folder(tmp_path / "new") == tmp_path / "new"
    assert not list(tmp_path.iterdir())

    def deny(*_):
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(Path, "open", deny)
    monkeypatch.setattr(tempfile, "TemporaryFile", None)
    with pytest.raises(ds.InputError, match="Access is denied"):
        check_folder(tmp_path)


def test_redirected_output_is_utf8_whatever_the_code_page():
    assert "◆" in cli("rules", "traps", env=os.environ | {"PYTHONIOENCODING": "cp1252"}).stdout


@pytest.mark.parametrize(
    ("word", "posix", "windows"),
    [
        ("head_start=0/1/3", "head_start=0/1/3", "head_start=0/1/3"),
        (r"games\pig.py:pig", r"'games\pig.py:pig'", r"games\pig.py:pig"),
        ("seat_gap<=0.03", "'seat_gap<=0.03'", '"seat_gap<=0.03"'),
        ("pot=8,12", "pot=8,12", '"pot=8,12"'),
        ("my games\\", "'my games\\'", '"my games\\\\"'),
        ('say="hi"', "'say=\"hi\"'", r'"say=\"hi\""'),
        ("", "''", '""'),
    ],
)
def test_commands_are_quoted_for_the_shell(monkeypatch, word, posix, windows):
    for platform, quoted in (("linux", posix), ("win32", windows)):
        with monkeypatch.context() as patch:
            patch.setattr(sys, "platform", platform)
            assert shell_command(["run", word]) == f"run {quoted}"


@pytest.mark.parametrize(("system", "machine"), [("darwin", "x86_64"), ("darwin", "arm64"), ("linux", "x86_64")])
def test_only_intel_macs_are_held_to_an_older_numba(system, machine):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"]
    platform = {"sys_platform": system, "platform_machine": machine}
    numbas = [each for each in map(Requirement, project["dependencies"]) if each.name == "numba"]
    in_force = [each for each in numbas if not each.marker or each.marker.evaluate(platform)]
    assert all("0.63.0" in each.specifier for each in in_force) == ((system, machine) != ("darwin", "x86_64"))


@pytest.mark.parametrize(("prefix", "loaded_from"), [("opt", "Cellar"), ("Cellar", "opt")])
def test_a_standard_library_behind_a_link_is_not_the_users(tmp_path, monkeypatch, prefix, loaded_from):
    (tmp_path / "Cellar").mkdir()
    (tmp_path / "opt").symlink_to("Cellar")
    monkeypatch.setattr(user_code, "_LIBRARIES", [tmp_path / prefix / "lib"])

    assert not user_code.is_own_file(str(tmp_path / loaded_from / "lib" / "statistics.py"))
    assert user_code.is_own_file(str(tmp_path / loaded_from / "mine.py"))
