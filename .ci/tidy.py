"""usage: tidy.py BUILD_FOLDER FILE...

Runs clang-tidy on each file alone, with the flags that the build gives it. It uses neither the build's unity files nor
its precompiled headers, because both hide a missing include. A file gets a heavy header precompiled only if it
includes that header anyway, before any code of ours.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

HEAVY_HEADERS = ("functional", "filesystem", "QtCore/qstring.h", "QtWidgets/qwidget.h", "QtTest/qtest.h")
# Precompiling costs about as much as it saves this many files.
FEWEST_USERS = 3


def sources_of(entry: dict[str, str]) -> list[str]:
    file = Path(entry["file"])
    return re.findall(r'#include "(.*)"', file.read_text()) if file.parent.name == "Unity" else [str(file)]


def flags_of(entry: dict[str, str]) -> list[str]:
    words = shlex.split(entry["command"])
    flags = words[1 : words.index("-o")]
    for header in [flag for flag in flags if flag.endswith("/cmake_pch.hxx")]:
        del flags[flags.index(header) - 1 : flags.index(header) + 1]
    # Files can share a precompiled header only if they agree on the last three.
    return [*flags, "-w", "-Qunused-arguments", "-O2", "-fPIC", "-fopenmp-simd"]


def succeeds(*command: str) -> bool:
    done = subprocess.run(["nice", *command], capture_output=True, text=True)
    if done.returncode != 0:
        print(done.stdout + done.stderr, end="", flush=True)
    return done.returncode == 0


def files_by_heavy_headers(flags: dict[str, list[str]], scratch: Path) -> dict[tuple[str, ...], list[str]]:
    """Looks at what each file's own header includes, as that comes first, or at the file if it has no header."""
    commands = []
    for file in flags:
        header = Path(file).with_suffix(".h")
        first = str(header) if header.exists() else file
        arguments = ["clang++-22", *flags[file], "-xc++", "-c", first, "-o", f"{file}.o"]
        commands.append({"directory": str(scratch), "file": first, "arguments": arguments})
    database = scratch / "commands.json"
    database.write_text(json.dumps(commands))
    # A file that cannot be scanned gets no rule here, and clang-tidy then says what is wrong with it.
    scan = subprocess.run(["clang-scan-deps-22", f"-compilation-database={database}"], capture_output=True, text=True)
    files = defaultdict(list)
    for rule in scan.stdout.replace("\\\n", "").splitlines():
        file, included = rule.split(".o:", 1)
        headers = tuple(header for header in HEAVY_HEADERS if f"/{header} " in f"{included} ")
        files[headers].append(file.replace("\\ ", " "))
    return files


def main(build: str, *files: str) -> int:
    commands = json.loads(Path(build, "compile_commands.json").read_text())
    entries = {source: entry for entry in commands for source in sources_of(entry)}
    flags = {}
    for file in (str(Path(file).resolve()) for file in files):
        if file in entries:
            flags[file] = flags_of(entries[file])
        else:
            print(f"clang-tidy: skipping {file}, which this build does not compile", file=sys.stderr)

    def precompile(headers: tuple[str, ...], users: list[str]) -> bool:
        if not headers or len(users) < FEWEST_USERS:
            return True
        source = Path(scratch, "+".join(Path(header).stem for header in headers) + ".hpp")
        source.write_text("".join(f"#include <{header}>\n" for header in headers))
        shared = [flag for flag in flags[users[0]] if flag[:2] != "-D" or all(flag in flags[user] for user in users)]
        for user in users:
            flags[user] += ["-include-pch", f"{source}.pch"]
        return succeeds("clang++-22", *shared, "-fpch-instantiate-templates", str(source), "-o", f"{source}.pch")

    def tidy(file: str) -> bool:
        return succeeds("clang-tidy-22", "--quiet", file, "--", *flags[file])

    with TemporaryDirectory() as scratch, ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        users_of = files_by_heavy_headers(flags, Path(scratch))
        passed = all(list(pool.map(precompile, users_of, users_of.values()))) and all(list(pool.map(tidy, flags)))
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
