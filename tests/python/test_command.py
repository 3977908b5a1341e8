"""The commands that the wheel installs."""

import json
import re
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest

from kernelscope.installation import CHECKER

ROOT = Path(__file__).parents[2]
COMMAND = Path(sys.executable).with_name("kernelscope")

OUT_OF_BOUNDS = """__global__ void fill(int* data) { data[threadIdx.x + 1] = 1; }
int main() {
  int* data;
  cudaMalloc(&data, 32 * sizeof(int));
  fill<<<1, 32>>>(data);
}"""

LAUNCH_FROM_A_KERNEL = """#include <cstdio>
__global__ void child(int number) { printf("child of %d\\n", number); }
__global__ void parent(int number) { child<<<1, 1>>>(number); }
int main(int, char** arguments) {
  int number;
  if (scanf("%d", &number) != 1) return 1;
  parent<<<1, 1>>>(number + atoi(arguments[1]));
  return cudaDeviceSynchronize();
}"""


def run(*words: object, folder: Path = Path("/"), typed: str = "") -> "subprocess.CompletedProcess[str]":
    return subprocess.run([str(word) for word in words], cwd=folder, input=typed, capture_output=True, text=True)


def test_a_mistake_is_found_with_the_environments_own_nvcc(tmp_path: Path) -> None:
    (tmp_path / "my.cu").write_text(OUT_OF_BOUNDS)
    ended = run(COMMAND, "check", "my.cu", "--json", folder=tmp_path)
    assert ended.returncode == 1, ended.stderr
    (finding,) = json.loads(ended.stdout)["findings"]
    assert (finding["kind"], finding["line"], finding["allocation"]["line"]) == ("out-of-bounds", 1, 4)


def test_device_code_links_and_the_program_gets_its_input_and_arguments(tmp_path: Path) -> None:
    (tmp_path / "my.cu").write_text(LAUNCH_FROM_A_KERNEL)
    ended = run(f"{COMMAND}-check", "my.cu", "--nvcc=-rdc=true", "--checks=off", "--", 2, folder=tmp_path, typed="40")
    assert (ended.returncode, ended.stdout) == (0, "child of 42\n"), ended.stderr


@pytest.mark.parametrize("words", [[], ["nbody"], ["live", "--file=my.cu"], ["--autotest"]])
def test_other_commands_say_that_there_is_only_check(words: list[str]) -> None:
    ended = run(COMMAND, *words)
    assert ended.returncode == 3
    assert "has only 'kernelscope check'" in ended.stderr


def test_help_version_and_a_forgotten_command() -> None:
    assert "%%cuda" in run(COMMAND, "--help").stdout
    assert "--sweep" in run(COMMAND, "check", "--help").stdout
    version = run(COMMAND, "--version").stdout.split()[1]
    assert f"project(kernelscope VERSION {version} " in (ROOT / "CMakeLists.txt").read_text()
    ended = run(COMMAND, "my.cu")
    assert ended.returncode == 2
    assert "kernelscope check my.cu" in ended.stderr


def test_a_copy_without_its_dependencies_says_what_is_missing(tmp_path: Path) -> None:
    shutil.copytree(CHECKER.parents[1], tmp_path / "kernelscope")
    # -S hides all the installed packages.
    ended = run(sys.executable, "-S", "-c", "from kernelscope.command import main; main()", "check", folder=tmp_path)
    assert ended.returncode == 3
    assert ended.stderr.startswith("kernelscope: this Python environment has no nvcc")


def test_it_needs_only_the_libraries_that_come_with_a_compiler() -> None:
    needed = set(re.findall(r"NEEDED +(lib[^.]+)", run("objdump", "-p", *CHECKER.parent.iterdir()).stdout))
    assert {"libc"} <= needed <= {"libc", "libm", "libdl", "librt", "libpthread", "libgcc_s", "libstdc++", "libgomp"}


def test_every_place_names_the_same_version_of_cuda() -> None:
    version = metadata.version("cuda-toolkit")
    assert re.findall(r"cuda-toolkit\[.*\]==([0-9.]+)", (ROOT / "pyproject.toml").read_text()) == [version, version]
    assert f"version_13={version} " in (ROOT / "tools/get-cuda").read_text()
