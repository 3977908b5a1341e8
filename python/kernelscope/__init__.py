"""Runs CUDA programs with no GPU: `kernelscope check` in a shell, and %%cuda in a notebook."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell


def load_ipython_extension(shell: InteractiveShell) -> None:
    """IPython calls this for `%load_ext kernelscope`."""
    # The command has to work where IPython is not installed, so it is imported only now.
    from kernelscope.magic import CudaMagics

    shell.register_magics(CudaMagics)
