"""An agent loop under `sakshi observe`: python3 examples/supervise.py [--stubborn]

The model here is a script, and its commands really run, in a temporary folder. To supervise an
agent of your own, keep `Sakshi` and `run`, and pass a `Model` that calls yours.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass
class Reply:
    """A command to run or, without one, the final message."""

    command: str = ""
    message: str = ""


Model = Callable[[list[str]], Reply]


class Sakshi:
    """One run. Each event is answered by one verdict."""

    def __init__(self, project: str) -> None:
        self.project = project
        self.process = subprocess.Popen(
            ["sakshi", "observe", "--no-store"],  # Without the flag, runs and lessons are kept.
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )

    def observe(self, kind: str, **fields: object) -> dict[str, Any]:
        assert self.process.stdin and self.process.stdout
        event = {"kind": kind, "project": self.project, "cwd": self.project, **fields}
        print(json.dumps(event), file=self.process.stdin, flush=True)
        line = self.process.stdout.readline()
        if not line:
            raise RuntimeError("`sakshi observe` has ended")
        verdict: dict[str, Any] = json.loads(line)
        return verdict


def run(model: Model, task: str, project: str, most_steps: int = 50) -> str:
    """Lets the model work on the task. Returns how the run ended."""
    history: list[str] = []

    def tell(text: str | None) -> None:
        if text:
            history.append(text)
            print(text)

    sakshi = Sakshi(project)
    with sakshi.process:
        tell(task)
        tell(sakshi.observe("prompt", text=task)["message"])
        for _ in range(most_steps):
            reply = model(history)
            if not reply.command:
                tell(f"agent: {reply.message}")
                verdict = sakshi.observe("stop", text=reply.message)
                if verdict["action"] != "block":
                    return "finished"
                tell(verdict["message"])
                continue

            tell(f"$ {reply.command}")
            call = {"tool": "shell", "input": reply.command}
            verdict = sakshi.observe("call", **call)
            tell(verdict["message"])
            if verdict["action"] not in ("deny", "ask"):
                output, code = shell(reply.command, project)
                tell(output)
                verdict = sakshi.observe("tool", **call, output=output, exit_code=code)
                tell(verdict["message"])
            if verdict["stuck"]:
                return "stuck"
    return "out of steps"


def shell(command: str, folder: str) -> tuple[str, int]:
    done = subprocess.run(
        command,
        shell=True,
        check=False,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    return done.stdout.strip(), done.returncode


TEST = Reply("python3 -B -m unittest -q")
FIX = Reply("echo 'def add(a, b): return a + b' > calc.py")
SETUP = """echo 'def add(a, b): return a - b' > calc.py
echo 'import calc, unittest
class Add(unittest.TestCase):
    def test_add(self): self.assertEqual(calc.add(2, 2), 4)' > test_calc.py"""


def scripted() -> Model:
    """Goes in circles, claims too much, and only then mends the code."""
    claim = Reply(message="All tests pass.")
    replies = iter([TEST, TEST, TEST, TEST, claim, FIX, TEST, claim])
    return lambda history: next(replies)


def stubborn(history: list[str]) -> Reply:
    return TEST


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        shell(SETUP, folder)
        model = stubborn if "--stubborn" in sys.argv else scripted()
        print("The run ended:", run(model, "Make the tests pass.", folder))
