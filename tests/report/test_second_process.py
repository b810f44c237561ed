"""The second process that shares a report's questions."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from dreidel_sim._report.second_process import shared

JOBS = '''
import os, pathlib, time

class Jobs:
    """Job 0 waits until the other process has done job 2, and begun job 1."""

    def __init__(self, folder, fate):
        self.first, self.begun, self.fate = os.getpid(), pathlib.Path(folder, "begun"), fate

    def __call__(self, index):
        if index == 2:
            return os.getpid()
        if os.getpid() != self.first:
            self.begun.write_text(str(os.getpid()))
            print("a job may print")
            if self.fate == "dies":
                os._exit(3)
            if self.fate == "hangs":
                time.sleep(600)
        deadline = time.monotonic() + 60
        while not self.begun.exists() and time.monotonic() < deadline:
            time.sleep(0.02)
        time.sleep(0.3)  # for the result of job 2 to arrive
        return os.getpid()
'''


@pytest.fixture
def make_jobs(tmp_path, monkeypatch):
    (tmp_path / "shared_jobs.py").write_text(JOBS)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "shared_jobs", raising=False)
    import shared_jobs

    return lambda fate: shared(shared_jobs.Jobs(tmp_path, fate), 3)


@pytest.mark.parametrize(("fate", "done_elsewhere"), [("lives", True), ("dies", False)])
def test_a_job_that_was_begun_there_is_done_there_or_else_here(make_jobs, capfd, fate, done_elsewhere):
    results = list(make_jobs(fate))
    assert results[0] == os.getpid()
    assert (results[1] != os.getpid()) == done_elsewhere
    assert capfd.readouterr() == ("", "")


def test_with_no_interpreter_to_start_everything_is_done_here(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "missing"))
    assert list(shared(abs, 3)) == [0, 1, 2]


@pytest.mark.skipif(not Path("/proc/self/stat").exists(), reason="reads the state of a process from /proc")
def test_it_ends_in_mid_job_when_an_unguarded_script_quits_without_cleaning_up(make_jobs, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import os, shared_jobs\n"
        "from dreidel_sim._report.second_process import shared\n"
        "print('started', flush=True)\n"
        f"jobs = shared(shared_jobs.Jobs({str(tmp_path)!r}, 'hangs'), 3)\n"
        "next(jobs)\n"
        "os._exit(130)\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=100, check=False)
    assert (done.returncode, done.stdout, done.stderr) == (130, "started\n", "")

    def is_running():
        try:
            return Path(f"/proc/{(tmp_path / 'begun').read_text()}/stat").read_text().split()[2] != "Z"
        except OSError:
            return False

    deadline = time.monotonic() + 20
    while is_running() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not is_running()
