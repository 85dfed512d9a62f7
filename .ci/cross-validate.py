#!/usr/bin/env python3
"""Estimates what fitting the `[stall]` weights is worth on tasks that the fit has not seen.

Reviews the public runs under many random sets of weights. Then, for each of many splits of the
tasks into five folds, picks the best set on four folds and scores it on the fifth. The default
weights are not among the candidates, since they were fitted on every task.

Usage: .ci/cross-validate.py target/release/sakshi SHARED_FOLDER
"""

import csv
import json
import random
import statistics
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

CANDIDATES, SPLITS, FOLDS = 150, 40, 5
RANGES = {
    "old_error": (0, 40),
    "same_output": (0, 30),
    "failed_try": (0, 20),
    "edit": (0, 5),
    "long_run": (120, 300),
}
# Tighter than the targets of 5% and 10%, since a fit flatters itself.
MOST_FALSE, MOST_FALSE_IN_A_SOURCE = 0.045, 0.09


@dataclass(frozen=True)
class Run:
    file: str
    source: str
    task: str
    resolved: bool
    steps: int


@dataclass(frozen=True)
class Score:
    caught: float
    false: float
    worst_false: float
    saved: float


Flags = dict[str, int | None]


def score(verdicts: Iterable[tuple[Run, int | None]]) -> Score:
    failed, alarms = [], dict[str, list[bool]]()
    for run, step in verdicts:
        if run.resolved:
            alarms.setdefault(run.source, []).append(step is not None)
        else:
            failed.append((run.steps, step))
    return Score(
        caught=sum(step is not None for _, step in failed) / len(failed),
        false=sum(map(sum, alarms.values())) / sum(map(len, alarms.values())),
        worst_false=max(sum(flags) / len(flags) for flags in alarms.values()),
        saved=sum(n - step for n, step in failed if step is not None) / sum(n for n, _ in failed),
    )


def review(binary: Path, scratch: Path, weights: dict[str, int]) -> Flags:
    policy = "".join(f"stall.{key} = {value}\n" for key, value in weights.items())
    (scratch / "weights.toml").write_text(policy)
    lines = subprocess.check_output(
        [binary, "review", "runs", "--json", "--policy", "weights.toml"],
        cwd=scratch,
        env={"HOME": str(scratch), "SAKSHI_HOME": str(scratch / "home")},
    )
    return {Path(it["file"]).name: it["stuck_at"] for it in map(json.loads, lines.splitlines())}


def fit(candidates: list[Flags], runs: list[Run]) -> Flags:
    def merit(flags: Flags) -> tuple[bool, float]:
        it = score((run, flags[run.file]) for run in runs)
        is_quiet = it.false <= MOST_FALSE and it.worst_false <= MOST_FALSE_IN_A_SOURCE
        return is_quiet, min(it.caught / 0.2, it.saved / 0.08)

    return max(candidates, key=merit)


def held_out(candidates: list[Flags], runs: list[Run], chance: random.Random) -> Score:
    tasks = sorted({run.task for run in runs})
    chance.shuffle(tasks)
    fold_of = {task: place % FOLDS for place, task in enumerate(tasks)}
    fits = [
        fit(candidates, [run for run in runs if fold_of[run.task] != fold]) for fold in range(FOLDS)
    ]
    return score((run, fits[fold_of[run.task]][run.file]) for run in runs)


def main() -> None:
    binary, data = Path(sys.argv[1]).resolve(), Path(sys.argv[2]) / "data/runs"
    with (data / "labels.csv").open() as labels:
        runs = [
            Run(row["file"], row["source"], row["task"], row["resolved"] == "1", int(row["steps"]))
            for row in csv.DictReader(labels)
            if row["source"] != "java-sweagent-2024"
        ]
    chance = random.Random(0)
    with tempfile.TemporaryDirectory() as scratch:
        with tarfile.open(data / "runs.tar.gz") as archive:
            archive.extractall(scratch, filter="data")
        draws = [
            {k: chance.randint(*span) for k, span in RANGES.items()} for _ in range(CANDIDATES)
        ]
        candidates = [review(binary, Path(scratch), weights) for weights in draws]
    scores = [held_out(candidates, runs, chance) for _ in range(SPLITS)]
    print(f"On unseen tasks, the mean and range of {SPLITS} splits:")
    for measure in ("caught", "false", "worst_false", "saved"):
        values = [getattr(it, measure) for it in scores]
        mean = statistics.fmean(values)
        print(f"  {measure:12} {mean:6.1%}  ({min(values):.1%} to {max(values):.1%})")


if __name__ == "__main__":
    main()
