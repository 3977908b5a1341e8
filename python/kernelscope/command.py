"""The commands that pip installs. They hand over to the checker, which is a C++ program."""

import os
import signal
import sys
from importlib import metadata
from typing import NoReturn

from kernelscope.installation import CHECKER, IncompleteError, checker_environment

BAD_USAGE = 2
UNAVAILABLE = 3

ONLY_CHECK = "this copy was installed by pip, and has only 'kernelscope check'"
FOR_THE_REST = "For the window, the demos and 'live', clone the repository and start ./run"
HELP = f"""Usage: kernelscope check FILE... [OPTION ...] [-- ARGUMENTS]

Runs a CUDA program with no GPU, and shows its mistakes and slow lines. 'kernelscope check --help' lists the options.
In a notebook, run '%load_ext kernelscope', and then start a cell with '%%cuda'.

Note that {ONLY_CHECK}.
{FOR_THE_REST}."""


def fail(status: int, message: str) -> NoReturn:
    print(f"kernelscope: {message}", file=sys.stderr)
    sys.exit(status)


def check_main() -> NoReturn:
    """Becomes the checker, so that signals, the terminal and the exit status are the checker's own."""
    # Python ignores these two, and a program that it starts would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    try:
        os.execve(CHECKER, [str(CHECKER), *sys.argv[1:]], checker_environment())
    except (IncompleteError, OSError) as error:
        fail(UNAVAILABLE, str(error))


def main() -> None:
    first = sys.argv[1] if len(sys.argv) > 1 else ""
    if first == "check":
        check_main()
    elif first in ("-h", "--help"):
        print(HELP)
    elif first == "--version":
        print(f"kernelscope {metadata.version('kernelscope')}")
    elif first.endswith(".cu"):
        fail(BAD_USAGE, f"name the command first, as in 'kernelscope check {first}'")
    else:
        fail(UNAVAILABLE, f"{ONLY_CHECK}. {FOR_THE_REST}")
