#!/usr/bin/env bash
# Installs sakshi in each way that docs/install.md names, and puts each to work outside the checkout.
# `cargo install --git` takes the last commit, and the other packages take the working tree.
# Usage: installs.sh [PROFILE]. The default is release; dev is quicker.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=.ci/setup
source .ci/setup

profile=${1:-release}
checkout=$PWD
python=$PWD/target/python/packages/bin/python
dist=$PWD/target/packages/dist
# The two builds share their dependencies. Each compiles our own crates, and SQLite, for itself.
export CARGO_TARGET_DIR=$PWD/target/packages/build
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
python_env packages

# cargo takes what an earlier commit left here for fresh, since it trusts its own checkouts not to change.
cargo clean --quiet --workspace --profile "$profile"
(cd "$scratch" && cargo install --locked --git "file://$checkout" sakshi --root . --profile "$profile")
rm -rf "$dist"
"$python" .ci/packages/build.py "$dist" --profile "$profile"
"$python" .ci/packages/smoke.py "$dist" --program "$scratch/bin/sakshi"

# `cargo install --git` does not read .cargo/config.toml, so SQLite was tried with and without its flags.
tar -xzf "$dist"/sakshi-*-*.tar.gz -C "$scratch" --strip-components 1
if ! grep -q ENABLE_RTREE "$scratch/bin/sakshi" || grep -q ENABLE_RTREE "$scratch/sakshi"; then
    echo "only the build from the sdist should have the flags of .cargo/config.toml" >&2
    exit 1
fi
.ci/packages/manuals.sh "$scratch/sakshi"
