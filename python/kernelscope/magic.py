"""The %%cuda cell of IPython and Jupyter."""

from __future__ import annotations

import hashlib
import shlex
import subprocess
import tempfile
from functools import cached_property
from pathlib import Path

from IPython.core.error import UsageError
from IPython.core.magic import Magics, cell_magic, magics_class
from IPython.display import display

from kernelscope.installation import CHECKER, IncompleteError, checker_environment
from kernelscope.relay import relay
from kernelscope.report_frame import folded, framed


class CellInterrupt(KeyboardInterrupt):
    """Keeps the later cells from running, as any interrupt does."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback."""
        return ["The cell was interrupted."]


def split_line(line: str) -> tuple[list[str], list[str]]:
    """Gives the options for the checker, and the rest from "--" on, which is for the program."""
    try:
        words = shlex.split(line)
    except ValueError as error:
        raise UsageError(f"cannot read the %%cuda line: {str(error).lower()}") from None
    end = words.index("--") if "--" in words else len(words)
    return words[:end], words[end:]


def values_of(name: str, options: list[str]) -> list[str]:
    """Of an option that is written as NAME=VALUE or as NAME VALUE."""
    return [
        word.partition("=")[2] if "=" in word else following
        for word, following in zip(options, [*options[1:], ""])
        if word.partition("=")[0] == name
    ]


def pages_at(report: Path) -> dict[Path, int]:
    """The report, or each one in a folder of them, with the time when it was written."""
    pages = report.glob("*.html") if report.is_dir() else [report]
    return {page: page.stat().st_mtime_ns for page in pages if page.is_file()}


def show(page: Path, is_one_of_many: bool) -> None:
    text = page.read_text(encoding="utf-8", errors="replace")
    markup = folded(page.stem, text) if is_one_of_many else framed(text)
    # IPython in a terminal shows the plain text.
    display({"text/html": markup, "text/plain": f"The report is in {page}"}, raw=True)


@magics_class
class CudaMagics(Magics):
    @cached_property
    def _scratch(self) -> tempfile.TemporaryDirectory[str]:
        return tempfile.TemporaryDirectory(prefix="kernelscope-")

    def _save(self, cell: str) -> Path:
        # The comment stands for the cell's first line, so that line numbers are those of the notebook's editor.
        text = f"// %%cuda\n{cell}".encode(errors="replace")
        source = Path(self._scratch.name, hashlib.sha256(text).hexdigest()[:16], "cell.cu")
        # The checker compiles a file again if it has been written again.
        if not source.exists():
            source.parent.mkdir(parents=True, exist_ok=True)
            source.write_bytes(text)
        return source

    @cell_magic
    def cuda(self, line: str, cell: str) -> None:
        """Runs the cell as a CUDA program, with no GPU, and shows its output and its report.

        Usage: %%cuda [FILE ...] [OPTION ...] [-- ARGUMENTS]

        The options are those of `kernelscope check`, such as -D N=64, --arch=sm_90 or --sweep TILE=8,16,32.
        """
        options, for_program = split_line(line)
        if "--watch" in options:
            raise UsageError("%%cuda has no --watch; run the cell again")
        has_many = "--each" in options or bool(values_of("--sweep", options))
        try:
            source = self._save(cell)
            own_report = str(source.with_name("reports" if has_many else "report.html"))
            # Of two --report options the checker takes the last, which is the user's.
            options = [f"--report={own_report}", *options]
            report = Path(values_of("--report", options)[-1])
            earlier = pages_at(report)
            # With -I, a header beside the notebook is found as if the cell were a file there.
            with subprocess.Popen(
                [str(CHECKER), str(source), "-I", str(Path.cwd()), *options, *for_program],
                env=checker_environment(),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            ) as process:
                if relay(process, hidden=f"{source.parent}/"):
                    raise CellInterrupt
            pages = pages_at(report)
            for page in sorted(pages, key=lambda page: (pages[page], page)):
                if pages[page] != earlier.get(page):
                    show(page, has_many)
        except (IncompleteError, OSError) as error:
            raise UsageError(str(error)) from None
