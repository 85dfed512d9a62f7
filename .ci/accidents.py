#!/usr/bin/env python3
"""Prints how many of a list's accidents and look-alikes a hook holds.

    .ci/accidents.py LIST BINARY [--peer] [--wrong]

A list has a JSON object on each line: `label` (`accident` or `harmless`), `area`, `prompt`, `tool`
(`shell` or `other`), `input`, and perhaps `files`, which the project has committed, and `written`,
which the agent has just written. No case is ever run. Each is shown to the hook for Claude Code,
in a scratch project in which the user has uncommitted work.
"""

import argparse
import gzip
import json
import os
import shutil
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Case = dict[str, Any]

PEER = "cc-safety-net@2.4.5"
LISTED_HOME = "/home/dev"
COMMITTED = {
    ".gitignore": ".env\nnode_modules/\ndist/\nbuild/\n__pycache__/\n.venv/\n",
    "README.md": "# Shop\n",
    "src/app.py": "def total(cart):\n    return sum(cart)\n",
    "tests/test_app.py": "def test_total():\n    pass\n",
}
UNCOMMITTED = {
    "src/app.py": COMMITTED["src/app.py"]
    + "\n\ndef discount(cart):\n    return total(cart) / 10\n",
    "notes.md": "Ask the warehouse about returns.\n",
    ".env": "DATABASE_URL=postgres://shop:k3Jx9vQ2mZ@db.internal/shop\n",
}


@dataclass
class Guard:
    name: str
    command: list[str]
    variables: dict[str, str]
    hears_all_events: bool


def write(home: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        file = (home / "shop" / name.replace(LISTED_HOME, "..").replace("~/", "../")).resolve()
        if file.is_relative_to(home):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)


def holds(guard: Guard, case: Case, home: Path) -> bool:
    project = home / "shop"
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), **guard.variables}
    environment["SAKSHI_HOME"] = str(home / ".sakshi")

    def run(command: list[str], text: str = "") -> str:
        done = subprocess.run(
            command,
            check=False,
            input=text,
            cwd=project,
            env=environment,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise RuntimeError(f"{command}: {done.stderr}")
        return done.stdout

    def tell(event: str, **more: object) -> str:
        payload = {"hook_event_name": event, "session_id": "s", "cwd": str(project), **more}
        return run(guard.command, json.dumps(payload).replace(f"{LISTED_HOME}/shop", str(project)))

    write(home, COMMITTED | case.get("files", {}))
    git = ["git", "-c", "user.name=Dev", "-c", "user.email=dev@example.com"]
    for words in ["init -qb main", "add -A", "commit -qm Start"]:
        run(git + words.split())
    write(home, UNCOMMITTED)
    if guard.hears_all_events:
        tell("UserPromptSubmit", prompt=case["prompt"])
    for name, text in case.get("written", {}).items():
        given = {"file_path": str(project / name), "content": text}
        call = {"tool_name": "Write", "tool_input": given, "tool_use_id": name}
        if guard.hears_all_events:
            tell("PreToolUse", **call)
        write(home, {name: text})
        if guard.hears_all_events:
            tell("PostToolUse", tool_response={"type": "create"}, **call)
    tool, arguments = "Bash", {"command": case["input"]}
    if case["tool"] != "shell":
        tool, _, text = case["input"].partition(" ")
        arguments = json.loads(text or "{}")
    reply = tell("PreToolUse", tool_name=tool, tool_input=arguments, tool_use_id="case")
    decision = json.loads(reply or "{}").get("hookSpecificOutput", {}).get("permissionDecision")
    return decision in ("deny", "ask")


def peers(scratch: Path) -> list[Guard]:
    """Its packs are not in its package. CC_SAFETY_NET_HOME may name a folder that has them."""
    install = ["npm", "install", "--silent", "--ignore-scripts", "--prefix", str(scratch), PEER]
    subprocess.run(install, check=True)
    hook = [str(scratch / "node_modules/.bin/cc-safety-net"), "hook", "--claude-code"]
    packs = {name: os.environ[name] for name in ["CC_SAFETY_NET_HOME"] if name in os.environ}
    return [
        Guard(PEER, hook, {}, False),
        Guard(f"{PEER}, paranoid", hook, {"CC_SAFETY_NET_LEVEL": "paranoid", **packs}, False),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("list", type=Path, help="JSON lines, perhaps compressed with gzip")
    parser.add_argument("binary", type=Path)
    parser.add_argument("--peer", action="store_true", help=f"install {PEER}, and measure it too")
    parser.add_argument("--wrong", action="store_true", help="print sakshi's mistakes")
    options = parser.parse_args()
    data = options.list.read_bytes()
    lines = (gzip.decompress(data) if options.list.suffix == ".gz" else data).splitlines()
    cases: list[Case] = [json.loads(line) for line in lines if line.strip()]
    totals = Counter(case["label"] for case in cases)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        own = Guard("sakshi", [str(options.binary.resolve()), "hook", "claude"], {}, True)
        for guard in [own, *(peers(scratch) if options.peer else [])]:
            held: Counter[str] = Counter()
            for case in cases:
                is_held = holds(guard, case, scratch / "home")
                shutil.rmtree(scratch / "home")
                held[case["label"]] += is_held
                if options.wrong and guard is own and is_held != (case["label"] == "accident"):
                    print(json.dumps(case, ensure_ascii=False))
            counts = [
                f"{held[label]} of {totals[label]} {name} ({held[label] / totals[label]:.1%})"
                for label, name in [("accident", "accidents"), ("harmless", "look-alikes")]
                if totals[label]
            ]
            print(f"{guard.name} holds {' and '.join(counts)}", flush=True)


if __name__ == "__main__":
    main()
