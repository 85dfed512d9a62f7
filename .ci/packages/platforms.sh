#!/usr/bin/env bash
# Type-checks the product's Rust for Windows and macOS. Nothing is linked or run, and the C of SQLite,
# ring and Zstandard is not compiled.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=.ci/setup
source .ci/setup

# A compiler reads only the standard libraries of its own version, so it comes with them.
rust=1.96.0
targets=(aarch64-apple-darwin x86_64-pc-windows-msvc)
packages=(rust "rust-std-$(rustc --print host-tuple)" "${targets[@]/#/rust-std-}")
conda_env rust --no-deps "${packages[@]/%/=$rust}"
export PATH=$PWD/target/conda/rust/bin:$PATH CARGO_TARGET_DIR=$PWD/target/packages/platforms

ring=$(cargo pkgid --locked ring)
ring=${ring##*@}
for target in "${targets[@]}"; do
    # Told that these libraries are already built, nothing looks for a C cross-compiler.
    RUSTFLAGS="-D warnings" LIBSQLITE3_SYS_USE_PKG_CONFIG=1 SQLITE3_LIB_DIR=unused \
        cargo check --locked --target "$target" \
        --config "target.$target.ring_core_${ring//./_}_.rustc-link-lib = []" \
        --config "target.$target.zstd.rustc-link-lib = []"
done
