"""These tests try the wheel that is installed beside pytest. .ci/wheel builds it and runs them."""

from collections.abc import Iterator

import pytest


@pytest.fixture(scope="session", autouse=True)
def _students_machine(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    """The environment is not activated, the home folder is empty, and the variables name an nvcc that fails."""
    home = tmp_path_factory.mktemp("home")
    nvcc = home / "cuda/bin/nvcc"
    nvcc.parent.mkdir(parents=True)
    nvcc.write_text("#!/bin/sh\necho this is the wrong nvcc >&2\nexit 1\n")
    nvcc.chmod(0o755)
    with pytest.MonkeyPatch.context() as patch:
        for name in ("VIRTUAL_ENV", "XDG_CACHE_HOME", "LIBRARY_PATH", "LD_LIBRARY_PATH", "CPATH"):
            patch.delenv(name, raising=False)
        patch.setenv("HOME", str(home))
        patch.setenv("PATH", f"{nvcc.parent}:/usr/bin:/bin")
        patch.setenv("CUDACXX", str(nvcc))
        patch.setenv("CUDA_PATH", str(home / "cuda"))
        yield
