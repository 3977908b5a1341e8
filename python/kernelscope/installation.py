"""Where pip has put the checker and NVIDIA's compiler."""

import os
from importlib import metadata
from pathlib import Path

CHECKER = Path(__file__).parent / "bin" / "kernelscope-check"


class IncompleteError(Exception):
    """A part that pip should have installed is missing."""


def find_nvcc() -> Path:
    try:
        nvcc = Path(str(metadata.distribution("nvidia-cuda-nvcc").locate_file("nvidia/cu13/bin/nvcc")))
        if nvcc.is_file():
            return nvcc
    except metadata.PackageNotFoundError:
        pass
    raise IncompleteError(
        "this Python environment has no nvcc of CUDA 13; install kernelscope again, with its dependencies"
    )


def checker_environment() -> dict[str, str]:
    """The variables to start CHECKER with. Raises IncompleteError if it could not work."""
    if not os.access(CHECKER, os.X_OK):
        raise IncompleteError(f"{CHECKER} is missing or may not be run; install kernelscope again")
    # A cluster's modules may name another version of CUDA, and the emulator was built for this one.
    return {**os.environ, "CUDACXX": str(find_nvcc())}
