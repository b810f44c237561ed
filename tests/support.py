"""Helpers shared by the tests."""

import subprocess
import sys

from dreidel_sim._cli.main import execute

COMMAND = [sys.executable, "-m", "dreidel_sim"]


def cli(*words, cwd=None, env=None):
    """Run the real command in its own process."""
    command = [*COMMAND, *map(str, words)]
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8", timeout=600)


def run(capsys, *words):
    """Run a command in this process: its status, output and errors."""
    status = execute([str(word) for word in words])
    return (status, *capsys.readouterr())
