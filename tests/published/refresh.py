"""Makes the stored output of the tutorial and the notebooks again. `make docs` runs this file."""

import base64
import io
import re
import shlex
import shutil
import sys
import tempfile
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path

import nbformat
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient

from dreidel_sim._cli.main import execute

ROOT = Path(__file__).resolve().parents[2]
TUTORIAL = ROOT / "docs" / "tutorial.md"
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
README_PICTURE = ROOT / "docs" / "stop_rules.png"  # the first picture of the first notebook
WIDGET = "application/vnd.jupyter.widget-view+json"

FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.S | re.M)
PROMPTED = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.M)
PROGRESS = re.compile(r"^[\w -]+: \d\S*( of \S+)? (steps|cells|tables|pots|positions)\b.*\n", re.M)


def figures_in(text):
    return re.findall(r"(?:(?<![\w-])-)?\d+(?:[.,]\d+)*", text)


def follow(page, folder):
    """Do in this folder what the page tells its reader to, and return the page with today's output.

    A block that starts with `# file: NAME` is saved, a `diff` block is an edit, and a `console` block is run.
    """

    def follow_block(block):
        language, text = block.groups()
        if named := re.match(r"# file: (\S+)", text):
            Path(named[1]).write_text(text, "utf-8")
        elif language == "diff":
            edit(text)
        elif language == "console":
            text = "".join(f"$ {command}\n{output_of(command)}" for command in PROMPTED.findall(text))
        return f"```{language}\n{text}```"

    with chdir(folder):
        return FENCED.sub(follow_block, page)


def edit(diff):
    header, *lines = diff.splitlines(keepends=True)
    path = Path(header.removeprefix("# in ").strip())
    before = "".join(line[1:] for line in lines if not line.startswith("+"))
    after = "".join(line[1:] for line in lines if not line.startswith("-"))
    text = path.read_text("utf-8")
    assert text.count(before) == 1, f"{path} does not hold these lines just once:\n{before}"
    path.write_text(text.replace(before, after), "utf-8")


def output_of(command):
    _, *words = shlex.split(command.replace("\\\n", " "))
    shown = io.StringIO()
    with redirect_stdout(shown), redirect_stderr(shown):
        status = execute(words)
    assert status in (0, 1), f"{command}\n{shown.getvalue()}"
    if status:
        shown.write(f"(exit status {status})\n")
    return PROGRESS.sub("", shown.getvalue())  # such lines come only when the machine is slow


def run_notebook(notebook, folder, allow_errors=False):
    """Run it in a real kernel, with what its widgets show left among its cells' outputs."""
    for name in ("notebooks", "examples"):
        shutil.copytree(ROOT / name, Path(folder, name))
    # With no folders to search, the only kernel is this interpreter's, whatever else is installed.
    kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(
        notebook, km=kernel, timeout=600, startup_timeout=300, record_timing=False, allow_errors=allow_errors
    )
    # nbclient imitates a browser's Output widget, and so writes to the socket on which it awaits the cell's reply.
    # jupyter_client makes that write behind asyncio's back, where it can use up ZeroMQ's one signal that the reply
    # has come. The client then sleeps until its timeout. With no imitation, nothing is written while a cell runs.
    client.widget_registry.clear()
    client.execute(cwd=Path(folder, "notebooks"), cleanup_kc=True)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def outputs(notebook):
    return [output for cell in code_cells(notebook) for output in cell.outputs]


def pictures(notebook):
    return [
        base64.b64decode(each.data["image/png"]) for each in outputs(notebook) if "image/png" in each.get("data", {})
    ]


def tidy(notebook):
    """Drop what only a running kernel can show: widgets, and the blanks that progress bars leave."""
    notebook.metadata.pop("widgets", None)
    notebook.metadata.language_info = {"name": "python"}
    for cell in code_cells(notebook):
        if any(WIDGET in output.get("data", {}) for output in cell.outputs):
            cell.outputs = []
        kept = []
        for output in cell.outputs:
            if "data" in output and not any(output.data.values()):
                continue
            if kept and "text" in output and kept[-1].get("name") == output.name:
                kept[-1].text += output.text  # where a stream is cut depends on timing
            else:
                kept.append(output)
        cell.outputs = kept


def refresh(path):
    with tempfile.TemporaryDirectory() as folder:
        if path == TUTORIAL:
            path.write_text(follow(path.read_text("utf-8"), folder), "utf-8")
            return
        notebook = nbformat.read(path, as_version=4)
        run_notebook(notebook, folder)
    tidy(notebook)
    nbformat.write(notebook, path)
    if path == NOTEBOOKS[0]:
        README_PICTURE.write_bytes(pictures(notebook)[0])


if __name__ == "__main__":
    for each in [Path(name).resolve() for name in sys.argv[1:]] or [TUTORIAL, *NOTEBOOKS]:
        refresh(each)
        print(f"Wrote {each.relative_to(ROOT)}")
