"""%%cuda, in a real IPython kernel."""

from __future__ import annotations

import time
from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path

import pytest
from nbclient import NotebookClient
from nbformat import v4

from kernelscope.relay import MOST_CHARACTERS


class Markup(HTMLParser):
    """The elements and the text that a browser would find in some HTML."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.elements: dict[str, dict[str, str | None]] = {}
        self.text = ""
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.elements[tag] = dict(attrs)

    def handle_data(self, data: str) -> None:
        self.text += data


class Cell:
    """Runs the source, and keeps what the notebook would show."""

    def __init__(self, notebook: NotebookClient, source: str) -> None:
        notebook.nb.cells.append(v4.new_code_cell(source))
        outputs = notebook.execute_cell(notebook.nb.cells[-1], len(notebook.nb.cells) - 1).outputs
        self.stdout = "".join(output.text for output in outputs if output.get("name") == "stdout")
        self.stderr = "".join(output.text for output in outputs if output.get("name") == "stderr")
        self.traceback = [line for output in outputs for line in output.get("traceback", [])]
        self.displays = [Markup(output.data["text/html"]) for output in outputs if "data" in output]
        self.reports = [Markup(display.elements["iframe"]["srcdoc"] or "") for display in self.displays]


def ends_soon(process_id: int) -> bool:
    """A process that has ended is listed in state Z until its status has been collected."""
    for _ in range(200):
        try:
            if "State:\tZ" in Path(f"/proc/{process_id}/status").read_text():
                return True
        except (FileNotFoundError, ProcessLookupError):
            return True
        time.sleep(0.05)
    return False


@pytest.fixture(scope="module")
def folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return tmp_path_factory.mktemp("my notebooks")


@pytest.fixture(scope="module")
def notebook(folder: Path) -> Iterator[NotebookClient]:
    client = NotebookClient(v4.new_notebook(), timeout=120, allow_errors=True)
    with client.setup_kernel(cwd=str(folder)):
        assert not Cell(client, "%load_ext kernelscope").traceback
        yield client


def test_a_cell_gets_its_options_and_its_text_stays_text(notebook: NotebookClient, folder: Path) -> None:
    markup = "\"'></iframe></code><script>alert(1)</script>&lt;"
    (folder / "beside.h").write_text("#define TWO 2\n")
    source = f"""%%cuda -D N=21 -- 'é <b>'
#include <cstdio>
#include "beside.h"
// {markup}
__global__ void answer() {{ printf("%d\\n", TWO * N); }}
int main(int, char** arguments) {{ puts(arguments[1]); answer<<<1, 1>>>(); return cudaDeviceSynchronize(); }}"""
    cell = Cell(notebook, source)
    assert (cell.stdout, cell.traceback) == ("é <b>\n42\n", []), cell.stderr
    (display,) = cell.displays
    assert set(display.elements) == {"div", "iframe"}
    assert display.elements["iframe"]["sandbox"] == ""
    (report,) = cell.reports
    assert markup in report.text
    assert "script" not in report.elements
    assert report.elements["base"] == {"href": "about:srcdoc"}

    compiled = {record: record.stat().st_mtime_ns for record in Path.home().glob(".cache/kernelscope/*/*/record")}
    assert len(Cell(notebook, source).reports) == 1
    assert compiled
    assert compiled == {file: file.stat().st_mtime_ns for file in Path.home().glob(".cache/kernelscope/*/*/record")}


def test_a_finding_has_the_cells_line_and_the_report_can_be_kept(notebook: NotebookClient, folder: Path) -> None:
    cell = Cell(
        notebook,
        """%%cuda --report kept.html
__global__ void fill(int* data) { data[0] = threadIdx.x; }
int main() { int* data; cudaMalloc(&data, 4); fill<<<1, 64>>>(data); }""",
    )
    assert "\ncell.cu:2: race" in cell.stderr
    assert not cell.traceback
    assert "race" in cell.reports[0].text
    assert cell.reports[0].text == Markup((folder / "kept.html").read_text()).text


def test_a_compile_error_is_shown_plainly(notebook: NotebookClient) -> None:
    cell = Cell(notebook, "%%cuda\nint main() { return oops; }")
    assert cell.stderr.startswith('cell.cu(2): error: identifier "oops" is undefined')
    assert not cell.traceback
    assert '"oops" is undefined' in cell.reports[0].text


def test_a_sweep_has_a_report_for_each_value(notebook: NotebookClient) -> None:
    cell = Cell(notebook, "%%cuda --sweep N=0,1 --checks=off\nint main() { return N; }")
    assert [display.text for display in cell.displays] == ["N=0", "N=1"]
    assert ["returned 1" in report.text for report in cell.reports] == [False, True]


@pytest.mark.parametrize(
    ("line", "complaint"),
    [("--arch=sm_20", "sm_75"), ("--oops", "--oops"), ("-D 'N", "no closing quotation"), ("--watch", "no --watch")],
)
def test_a_bad_line_gets_a_message_and_nothing_else(notebook: NotebookClient, line: str, complaint: str) -> None:
    cell = Cell(notebook, f"%%cuda {line}\nint main() {{}}")
    assert complaint in cell.stderr
    assert (cell.traceback, cell.displays) == ([], [])


def test_endless_output_is_cut_short_and_an_interrupt_stops_the_program(notebook: NotebookClient) -> None:
    # The program sends the signal of the notebook's stop button to the kernel alone, which has to pass it on.
    kernel = Cell(notebook, "import os; print(os.getpid())").stdout.strip()
    cell = Cell(
        notebook,
        f"""%%cuda --checks=off
#include <csignal>
#include <cstdio>
#include <unistd.h>
int main() {{
  printf("%d %{2 * MOST_CHARACTERS}s", getpid(), "end");
  kill({kernel}, SIGINT);
  pause();
}}""",
    )
    assert cell.stdout[MOST_CHARACTERS:] == "\nkernelscope: the output after 1,000,000 characters is not shown\n"
    assert cell.traceback == ["The cell was interrupted."]
    assert ends_soon(int(cell.stdout.split()[0]))
