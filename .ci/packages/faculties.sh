#!/usr/bin/env bash
# Packages each faculty crate. Away from the workspace, its tests must pass and its example must
# print what its README shows.
set -euo pipefail
cd "$(dirname "$0")/../.."

checkout=$PWD
export CARGO_TARGET_DIR=$PWD/target/packages/faculties
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for name in appraisal budget inference notation parliament; do
    rm -f "$CARGO_TARGET_DIR/package/sakshi-$name"-*.crate
    cargo package --locked --allow-dirty --quiet --package "sakshi-$name"
    mkdir "$scratch/$name"
    # With new dates, so that cargo takes no earlier build for fresh.
    tar -xzmf "$CARGO_TARGET_DIR/package/sakshi-$name"-*.crate -C "$scratch/$name" --strip-components 1
    (
        cd "$scratch/$name"
        cmp LICENSE-APACHE "$checkout/LICENSE-APACHE"
        cmp LICENSE-MIT "$checkout/LICENSE-MIT"
        cargo test --locked --quiet
        cargo run --locked --quiet --example "$(basename examples/*.rs .rs)" >printed
        # shellcheck disable=SC2016 # The backticks are Markdown's.
        sed -n '/^```text$/,/^```$/{/^```/!p}' README.md | diff - printed
    )
    echo "ok: sakshi-$name"
done
