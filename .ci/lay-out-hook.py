#!/usr/bin/env python3
"""Rewrites crates/cli/hook.ld, the list of the functions that a hook runs.

Most of a hook's cost is page faults, so the linker puts these functions side by side. A stale list
only makes the hook slower: run this when the hook benchmark nears its limit. It needs valgrind.

    .ci/lay-out-hook.py target/release/sakshi
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

SCRIPT = Path(__file__).resolve().parent.parent / "crates/cli/hook.ld"
FUNCTION = re.compile(r"^c?fn=\(\d+\) ([\w.$]+)", re.MULTILINE)
# What differs from build to build: a crate's hash, the offsets by which a name refers to its own
# earlier parts, and the suffixes that optimisers add.
UNSTABLE = re.compile(
    r"(Cs)[0-9A-Za-z]{8,}(?=_)|(B)[0-9A-Za-z]{1,2}(?=_)|(\.)(?:llvm|constprop|isra|part|cold).*"
)


def steps(number: int) -> Iterator[tuple[str, dict[str, object], dict[str, object]]]:
    """A working agent's calls, each with what came back."""
    passed = "test a ... ok\ntest result: ok. 41 passed; 0 failed"
    failed = f"Exit code 101\nerror[E0425]: no `x{number}`\ntest result: FAILED. 1 failed"
    file = f"src/module{number}.rs"
    yield "Read", {"file_path": file}, {"tool_response": {"file": {"content": "let x = 1;"}}}
    yield "Bash", {"command": "cargo test 2>&1"}, {"error": failed}
    edit: dict[str, object] = {"file_path": file, "old_string": "a", "new_string": "b"}
    yield "Edit", edit, {"tool_response": {"filePath": file}}
    yield "Bash", {"command": f"grep -n x {file} | head"}, {"tool_response": {"stdout": "1:x"}}
    yield "Bash", {"command": "cargo test 2>&1"}, {"tool_response": {"stdout": passed}}


def payloads() -> Iterator[dict[str, object]]:
    for number in range(4):
        for place, (tool, arguments, result) in enumerate(steps(number)):
            call = {"tool_name": tool, "tool_input": arguments, "tool_use_id": f"t{number}{place}"}
            yield {"hook_event_name": "PreToolUse", **call}
            event = "PostToolUseFailure" if "error" in result else "PostToolUse"
            yield {"hook_event_name": event, **call, **result}


def functions_run(binary: Path, scratch: Path) -> set[str]:
    (scratch / ".git").mkdir()
    profile = scratch / "profile"
    valgrind = shutil.which("valgrind") or sys.exit("valgrind is not installed")
    tracer = [
        valgrind,
        "-q",
        "--tool=callgrind",
        "--demangle=no",
        f"--callgrind-out-file={profile}",
    ]
    environment = {"HOME": str(scratch), "SAKSHI_HOME": str(scratch / "store")}
    names: set[str] = set()
    for place, payload in enumerate(payloads()):
        text = json.dumps({"session_id": "s", "cwd": str(scratch), **payload}).encode()
        # The first makes the store, which later hooks never do.
        command = [*(tracer if place else []), str(binary), "hook", "claude"]
        subprocess.run(command, input=text, env=environment, check=True, capture_output=True)
        # Tracing is slow, and a hook that was cut off for it has run other code than most do.
        if (faults := scratch / "store/faults.log").exists():
            faults.unlink()
            shutil.rmtree(scratch / "store/spool", ignore_errors=True)
            print(f"hook {place} was cut off, and is left out", file=sys.stderr)
        elif place:
            names.update(FUNCTION.findall(profile.read_text()))
    return names


def symbols(binary: Path) -> list[tuple[str, str]]:
    """Each address and name."""
    listing = subprocess.run(["nm", "--defined-only", binary], check=True, capture_output=True)
    return [(it[0], it[-1]) for it in map(str.split, listing.stdout.decode().splitlines())]


def stem(name: str) -> str:
    return UNSTABLE.sub(r"\1\2\3*", name)


def main() -> None:
    binary = Path(sys.argv[1]).resolve()
    table = symbols(binary)
    if any(name.startswith("_ZN17sakshi_supervisor") for _, name in table):
        sys.exit(f"{binary} was built without the rustflags of .cargo/config.toml")
    with tempfile.TemporaryDirectory() as scratch:
        run = functions_run(binary, Path(scratch))
    # Equal functions are merged, and the section may bear any of their names.
    addresses = {address for address, name in table if name in run}
    patterns = sorted({stem(name) for address, name in table if address in addresses})
    # The star takes in `.unlikely`.
    lines = ["    *(", *(f"      .text*.{pattern}" for pattern in patterns), "    )"]
    head = "/* Written by .ci/lay-out-hook.py: the functions that a hook runs, side by side. */"
    parts = [head, "SECTIONS {", "  .text.hook : {", *lines, "  }", "}", "INSERT BEFORE .text;", ""]
    SCRIPT.write_text("\n".join(parts))
    print(f"{len(patterns)} patterns")


if __name__ == "__main__":
    main()
