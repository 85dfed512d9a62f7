#!/usr/bin/env bash
# Tries a program's completions in bash, zsh and fish, and has mandoc check its manual pages.
# Usage: manuals.sh PROGRAM
# shellcheck disable=SC2016 # The quoted scripts are for the other shells to expand.
set -euo pipefail
program=$(realpath "$1")
cd "$(dirname "$0")/../.."
# shellcheck source=.ci/setup
source .ci/setup

need fish
need mandoc
need zsh
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
ln -s "$program" sakshi

as_new_user() {
    timeout 60 env -i HOME="$scratch" PATH="$scratch:$PATH" TERM=xterm "$@"
}

# Each prints what its shell makes of a line and a tab.
in_fish() {
    as_new_user fish -c 'sakshi completions fish | source; complete -C $argv[1]' "$1"
}

in_bash() {
    as_new_user bash -c 'eval "$(sakshi completions bash)"
        read -ra COMP_WORDS <<<"$0"
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _sakshi sakshi "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        echo "${COMPREPLY[@]}"' "$1"
}

# zsh completes only at a terminal. The line is then made the argument of a command that saves it.
in_zsh() {
    rm -f line
    as_new_user zsh -c 'zmodload zsh/zpty; zpty shell zsh -f -i
        zpty -w shell "bindkey -e; autoload compinit; compinit -u; source <(sakshi completions zsh); echo RE\"\"ADY"
        zpty -r shell seen "*READY*"
        zpty -w shell "$0"$'\''\t\C-a'\''"echo >line "$'\''\C-e'\''"; echo SA\"\"VED"
        zpty -r shell seen "*SAVED*"
        zpty -d shell' "$1"
    cat line
}

# completes LINE WORD SHELL…
completes() {
    local line=$1 word=$2 shell offered
    shift 2
    for shell; do
        offered=$("in_$shell" "$line")
        if [[ $offered != *"$word"* ]]; then
            echo "$shell completes '$line' as '$offered', without $word" >&2
            exit 1
        fi
    done
}

completes 'sakshi rev' review bash zsh fish
completes 'sakshi memory supe' supersede bash zsh fish
completes 'sakshi memory recall --text' --text-only bash zsh fish
completes 'sakshi review --mode adv' advise bash zsh fish
# The script for fish has no values of positional arguments.
completes 'sakshi install gem' gemini bash zsh

as_new_user sakshi man --out man1 >/dev/null
mandoc -T lint -W error man1/*.1
echo "ok: completions and manual pages"
