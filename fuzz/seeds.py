"""Cuts the repository's fixtures, examples and tests into seeds: a folder for each fuzz target."""

import gzip
import json
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
HOSTS = "crates/hosts/tests/fixtures"
LITERAL = re.compile(r'r#"(.*?)"#|"((?:[^"\\]|\\.)*)"', re.DOTALL)


def texts(*patterns: str) -> Iterator[str]:
    for pattern in patterns:
        paths = sorted(ROOT.glob(pattern))
        if not paths:
            sys.exit(f"no file matches {pattern}")
        yield from (path.read_text(encoding="utf-8") for path in paths)


def records(*patterns: str) -> Iterator[Any]:
    return (json.loads(line) for text in texts(*patterns) for line in text.split("\n") if line)


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def literals(*patterns: str) -> Iterator[str]:
    """The string literals of Rust files that are long enough to be a case."""
    for text in texts(*patterns):
        for raw, plain in LITERAL.findall(text):
            plain = re.sub(r"\\\n\s*", "", plain).replace("\\n", "\n").replace('\\"', '"')
            if len(raw or plain) > 12:
                yield raw or plain


def windows(head: str, lines: list[str], size: int = 8) -> Iterator[str]:
    """Overlapping runs of lines, each behind `head`. Short inputs are fuzzed faster."""
    for start in range(0, len(lines), size // 2):
        yield "\n".join([head, *lines[start : start + size]])


def ssl() -> Iterator[str]:
    for case in records("crates/notation/tests/notation/vectors.jsonl"):
        yield f"{case['text']}\0{case['text']}"
    yield from literals("crates/notation/tests/notation/*.rs")


def transcript() -> Iterator[str | bytes]:
    for text in texts(f"{HOSTS}/recorded/**/*.jsonl", f"{HOSTS}/written/*.jsonl"):
        head, *lines = text.split("\n")
        yield from windows(head, lines)
    for text in texts(f"{HOSTS}/written/*.json"):
        yield from (text, text.encode("utf-16"), gzip.compress(text.encode(), mtime=0))


def trajectory() -> Iterator[str]:
    for text in texts(f"{HOSTS}/benchmarks/*"):
        # Past the part that is read at once to tell the format.
        yield from (text, " " * 8000 + text)


def codex_script() -> Iterator[str]:
    for record in records(f"{HOSTS}/recorded/codex*/*.jsonl"):
        if script := record["payload"].get("input"):
            yield f"{script}\0" + compact({"exit_code": 1, "output": "error: no x"})
    yield from literals("crates/hosts/tests/readers/code_mode.rs")


def hook() -> Iterator[str]:
    for host in ("claude", "codex", "gemini"):
        lines = []
        for record in records(f"{HOSTS}/hooks/*{host}*.jsonl"):
            line = compact(record["hook"]) if "hook" in record else "+" + compact(record["line"])
            lines.append(re.sub(r'(transcript_path":)("[^"]*"|null)', r'\1"transcript"', line))
        yield from windows(host, lines)


def check_output() -> Iterator[str]:
    for text in texts("crates/checks/tests/fixtures/*/*.txt"):
        for case in text.split("#### ")[1:]:
            title, _, output = case.partition("\n")
            yield f"{title.partition(': ')[2]}\0{output}"
    for output in literals("crates/analysis/src/signature/tests.rs"):
        yield f"./run\0{output}"


def shell() -> Iterator[str]:
    return literals(
        "crates/shell/src/tests.rs",
        "crates/analysis/src/check/tests.rs",
        "crates/engine/tests/engine/destructive.rs",
        "crates/engine/tests/engine/evidence.rs",
        "crates/app/tests/operations/guard.rs",
    )


def prose() -> Iterator[str]:
    for words in literals(
        "crates/language/src/statement/tests.rs",
        "crates/memory/src/preference/tests.rs",
        "crates/engine/tests/engine/destructive.rs",
        "crates/engine/tests/engine/memory.rs",
    ):
        yield f"{words}\0npm install && rm -rf data"


def events() -> Iterator[str]:
    red = {"kind": "tool", "tool": "shell", "input": "pytest", "output": "1 failed", "exit_code": 1}
    green = red | {"output": "2 passed in 0.1s", "exit_code": 0, "at": "2026-01-01T00:00:00Z"}
    edit = {"kind": "tool", "tool": "edit", "input": "a.py", "old": "1", "new": "2", "tokens": 9}
    push = {"kind": "call", "tool": "shell", "input": "git push -f", "project": "/p", "cwd": "/p"}
    order = {"kind": "prompt", "text": "No, never use npm. Always use pnpm."}
    stop = {"kind": "stop", "text": "All tests pass."}
    story = [order, red, edit, red, edit, green, red, red, red, push, stop, {"kind": "compact"}]
    yield from windows('{"kind":"start"}', [compact(event) for event in story])
    for text in texts("docs/*.md"):
        yield from re.findall(r'^\{"kind".*', text, re.MULTILINE)


def policy() -> Iterator[str]:
    for text in texts("crates/rules/tests/examples.toml"):
        yield from text.split("\n\n")
    for text in texts("crates/policy/src/default.toml"):
        yield from re.split(r"\n(?=\[)", re.sub(r"(?m)^#.*\n", "", text))
    for text in texts("docs/*.md"):
        yield from re.findall(r"```toml\n(.*?)```", text, re.DOTALL)


def settings() -> Iterator[str]:
    # The length chooses the host.
    for text in literals("crates/hosts/tests/install/*.rs"):
        if text.lstrip().startswith(("{", "[", "#", "/")):
            yield from (text + "\n" * extra for extra in range(3))


def sheet() -> Iterator[str]:
    yield from texts("examples/results.csv")
    yield from literals("crates/compare/tests/*.rs", "crates/cli/tests/cli/scoring.rs")


def memory_import() -> Iterator[str]:
    for notes in literals(
        "crates/cli/tests/cli/memory_transfer.rs", "crates/recall/tests/ceremony.rs"
    ):
        yield f"{notes}\0{notes}"


def triage() -> Iterator[str]:
    yield from texts("examples/batch.json")
    for case in records("crates/budget/tests/budget/vectors.jsonl"):
        yield compact(case["input"])


def diff() -> Iterator[str]:
    for text in texts("crates/audit/tests/audit/cases.txt"):
        for file in text.split("\n@@ ")[1:]:
            path, *lines = file.partition("\n## ")[0].split("\n")
            sides = ("\n".join(it[1:] for it in lines if it[:1] != mark) for mark in "+-")
            yield "\0".join([path, *sides])


def script() -> Iterator[str]:
    yield "import shutil\nfor a in ['x', 'y']:\n    shutil.rmtree(Path.home() / a)\n"
    yield 'wipe() {\n  dropdb shop\n}\ncase "$1" in\n  all) wipe ;;\nesac\n'
    yield '{"scripts": {"all": "rm -rf ~"}, "sql": "DROP TABLE a"}'
    yield "all:\n\t-git clean -fdx\n"


def project_file() -> Iterator[str]:
    for text in literals("crates/ci/tests/ci/*.rs"):
        for path in (".github/workflows/ci.yml", ".gitlab-ci.yml", "Makefile", "package.json"):
            yield f"{path}\0{text}"


SEEDS: dict[str, Callable[[], Iterable[str | bytes]]] = {
    "check_output": check_output,
    "codex_script": codex_script,
    "debate": lambda: texts("examples/traitor.json"),
    "diff": diff,
    "events": events,
    "gnn": lambda: [*texts("crates/studies/models/*.md"), *literals("crates/gnn/tests/*.rs")],
    "hook": hook,
    "instructions": lambda: literals("crates/instructions/tests/orders.toml"),
    "memory_import": memory_import,
    "policy": policy,
    "project_file": project_file,
    "prose": prose,
    "secrets": lambda: literals("crates/secrets/src/*.rs"),
    "settings": settings,
    "sheet": sheet,
    "script": script,
    "shell": shell,
    "ssl": ssl,
    "trajectory": trajectory,
    "transcript": transcript,
    "triage": triage,
}


def main(folder: Path) -> None:
    for target, seeds in SEEDS.items():
        shutil.rmtree(folder / target, ignore_errors=True)
        (folder / target).mkdir(parents=True)
        for number, seed in enumerate(dict.fromkeys(seeds())):
            content = seed.encode() if isinstance(seed, str) else seed
            (folder / target / str(number)).write_bytes(content)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
