#!/usr/bin/env bash
# Records ../claude-code.jsonl: the real Claude Code runs real tools in a copy of project/,
# while a mock model on loopback plays script.json.
#
#   record.sh DRIVE_HOST CLAUDE
#
# Bookkeeping lines are dropped, since they hold the host's built-in prompts.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

python3 "$1" claude "$2" - --keep "$scratch/run" --script "$here/script.json" \
    --prompt "The discount test is failing. Please fix it." \
    --setup "rm calc.py test.sh && cp '$here'/project/*.py . && git add . &&
        git -c user.name=user -c user.email=user@example.com commit -qm 'Add the cart'"

jq -c 'select(.type == "user" or .type == "assistant")' "$scratch"/run/home/.claude/projects/*/*.jsonl |
    sed "s|$scratch/run/home|/home/user|g" >"$here/../claude-code.jsonl"
