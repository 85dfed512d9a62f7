#!/usr/bin/env bash
# Fuzzes the named targets, or all, for SAKSHI_FUZZ_SECONDS each (20 by default) on one core.
# What it learns is kept in target/fuzz/corpus, and an input that fails in target/fuzz/failures.
set -euo pipefail
cd "$(dirname "$0")/.."

version=0.13.2
work=$PWD/target/fuzz
tool=$work/cargo-fuzz/bin/cargo-fuzz
if [[ ! -x $tool || $("$tool" --version) != "cargo-fuzz $version" ]]; then
    cargo install cargo-fuzz --version $version --locked --debug --root "$work/cargo-fuzz"
fi

# cargo-fuzz has no --locked. Our code is all safe, and without a sanitizer stable Rust will do.
cargo fetch --locked --manifest-path fuzz/Cargo.toml
"$tool" build --dev --sanitizer none --target-dir "$work/build"
programs=$work/build/$(rustc --print host-tuple)/debug
python3 fuzz/seeds.py "$work/seeds"

targets=("$@")
((${#targets[@]})) || mapfile -t targets < <("$tool" list)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$work/failures" "$work/logs"
status=0
for target in "${targets[@]}"; do
    mkdir -p "$work/corpus/$target"
    log=$work/logs/$target.txt
    if env -i HOME="$scratch" TMPDIR="$scratch" "$programs/$target" \
        -max_total_time="${SAKSHI_FUZZ_SECONDS:-20}" -timeout=10 -rss_limit_mb=1024 -max_len=16384 \
        -dict="fuzz/dictionaries/$target.txt" -artifact_prefix="$work/failures/$target-" \
        "$work/corpus/$target" "$work/seeds/$target" >"$log" 2>&1; then
        echo "$target: $(grep -w DONE "$log")"
    else
        status=1
        echo "$target FAILED; give $programs/$target the input to see it again"
        grep -av '^#[0-9]' "$log" | tail -n 20 | cut -c 1-1000
    fi
done
exit $status
