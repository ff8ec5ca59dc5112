"""usage: tidy.py BUILD_FOLDER FILE...

Runs clang-tidy on each file alone, with the flags that the build gives it. It uses neither the build's unity files nor
its precompiled headers, because both hide a missing include.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def sources_of(entry: dict[str, str]) -> list[str]:
    file = Path(entry["file"])
    return re.findall(r'#include "(.*)"', file.read_text()) if file.parent.name == "Unity" else [str(file)]


def flags_of(entry: dict[str, str]) -> list[str]:
    words = shlex.split(entry["command"])
    flags = words[1 : words.index("-o")]
    for header in [flag for flag in flags if flag.endswith("/cmake_pch.hxx")]:
        del flags[flags.index(header) - 1 : flags.index(header) + 1]
    return [*flags, "-w", "-Qunused-arguments"]


def main(build: str, *files: str) -> int:
    commands = json.loads(Path(build, "compile_commands.json").read_text())
    entries = {source: entry for entry in commands for source in sources_of(entry)}

    def passes(file: str) -> bool:
        if file not in entries:
            print(f"clang-tidy: skipping {file}, which this build does not compile", file=sys.stderr)
            return True
        command = ["nice", "clang-tidy-22", "--quiet", file, "--", *flags_of(entries[file])]
        done = subprocess.run(command, cwd=entries[file]["directory"], capture_output=True, text=True)
        if done.returncode != 0:
            print(done.stdout + done.stderr, end="", flush=True)
        return done.returncode == 0

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return 0 if all(list(pool.map(passes, [str(Path(file).resolve()) for file in files]))) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
