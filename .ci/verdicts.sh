#!/usr/bin/env bash
# Writes all that a binary says of the public runs, sessions and scenes into a folder. To see what a
# change does to the verdicts, run it for a build from before and one from after, and `diff -r` them.
#
#     .ci/verdicts.sh BINARY FOLDER
set -euo pipefail
binary=$(realpath "$1")
mkdir -p "$2"
out=$(realpath "$2")
cd "$(dirname "$0")/.."
# shellcheck source=.ci/setup
source .ci/setup

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
tar xzf "$SAKSHI_SHARED/data/runs/runs.tar.gz"
tar xzf "$SAKSHI_SHARED/data/sessions/sessions.tar.gz"
cp -r "$SAKSHI_SHARED/data/native" .
sakshi() { env -i HOME="$scratch/home" SAKSHI_HOME="$scratch/home" "$binary" "$@" 2>&1; }

# Transcripts: every step, message and debate.
find sessions native -type f ! -name '*.md' | sort | while read -r file; do
    sakshi review --all --why "$file" || echo "status $?"
done >"$out/timelines.txt"
sakshi review --json sessions native >"$out/reviews.jsonl"
# Event lines: every field of every verdict.
find runs -type f | sort | while read -r file; do
    sakshi observe --no-store "$file"
done >"$out/runs.jsonl"
python3 -c '
import json, sys
for number, line in enumerate(sys.stdin):
    with open(f"scene-{number:03}.jsonl", "w") as file:
        file.writelines(json.dumps(it) + "\n" for it in json.loads(line)["events"])
' <"$SAKSHI_SHARED/cases/scenes.jsonl"
for file in scene-*.jsonl; do
    sakshi observe --no-store "$file"
done >"$out/scenes.jsonl"
