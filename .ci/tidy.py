"""usage: tidy.py BUILD_FOLDER FILE...

Runs clang-tidy on each file, with the flags that the build gives it. clang cannot read gcc's precompiled headers, so
it first precompiles them for itself, which saves a third of the time.
"""

import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple


class Unit(NamedTuple):
    folder: str
    flags: list[str]
    precompiled: str | None


def unit_of(entry: dict[str, str]) -> Unit:
    words = shlex.split(entry["command"])
    flags = [*words[1 : words.index("-o")], "-w", "-Qunused-arguments"]
    header = next((flag for flag in flags if flag.endswith("/cmake_pch.hxx")), None)
    if header:
        del flags[flags.index(header) - 1 : flags.index(header) + 1]
    return Unit(entry["directory"], flags, header)


def succeeds(unit: Unit, *command: str) -> bool:
    done = subprocess.run(["nice", *command], cwd=unit.folder, capture_output=True, text=True)
    if done.returncode != 0:
        print(done.stdout + done.stderr, end="", flush=True)
    return done.returncode == 0


def main(build: str, *files: str) -> int:
    units = {entry["file"]: unit_of(entry) for entry in json.loads(Path(build, "compile_commands.json").read_text())}
    wanted = [str(Path(file).resolve()) for file in files]
    for file in sorted(set(wanted) - set(units)):
        print(f"clang-tidy: skipping {file}, which this build does not compile", file=sys.stderr)
    wanted = [file for file in wanted if file in units]

    def precompile(header: str) -> bool:
        unit = units[f"{header}.cxx"]
        return succeeds(unit, "clang++-22", *unit.flags, "-fpch-instantiate-templates", header, "-o", f"{header}.tidy")

    def tidy(file: str) -> bool:
        unit = units[file]
        header = ["-include-pch", f"{unit.precompiled}.tidy"] if unit.precompiled else []
        return succeeds(unit, "clang-tidy-22", "--quiet", file, "--", *unit.flags, *header)

    headers = {header for file in wanted if (header := units[file].precompiled)}
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = all(list(pool.map(precompile, headers))) and all(list(pool.map(tidy, wanted)))
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
