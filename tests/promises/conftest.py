import shlex
import shutil

import pytest
from promises.outputs import RELEASES
from support import run


@pytest.fixture(autouse=True)
def in_a_users_folder(release, tmp_path, monkeypatch):
    """A copy of the files of `release`, which is the first unless a test names another."""
    shutil.copytree(RELEASES / release, tmp_path / "mine", ignore=shutil.ignore_patterns("results", "*.json"))
    monkeypatch.chdir(tmp_path / "mine" / "inputs")


@pytest.fixture
def release():
    return "0.1.0"


@pytest.fixture
def typed(capsys):
    """A function that runs a command line, which must succeed, and returns what it prints."""

    def printed_by(command):
        status, printed, errors = run(capsys, *shlex.split(command))
        assert status == 0, errors
        return printed

    return printed_by
