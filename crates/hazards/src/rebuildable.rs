//! Files that a tool can make again: build output, caches, installed packages, links.

use sakshi_text::among;
use sakshi_text::path::{below, extension};

const NAMES: &str = "node_modules __pycache__ .pytest_cache .mypy_cache .ruff_cache .tox \
    .cache Caches _cacache DerivedData target build _build dist .venv venv .next .gradle .DS_Store \
    site-packages dist-packages site-library sites-enabled .npm .pnpm-store .ccache npm-cache \
    .node-gyp .dart_tool .turbo .parcel-cache .nuxt .svelte-kit .build .nox Pods go-build";
const COMPILED_EXTENSIONS: &str = "pyc pyo o class egg-info";
/// One of these is a leftover. All that a search finds of them are somebody's records and locks.
const LEFTOVER_EXTENSIONS: &str = "log pid sock lock tmp";
const SYSTEM_CACHES: &str = "/var/cache /var/lib/apt/lists /var/run /run";
/// Their parents hold settings and credentials.
const PACKAGE_CACHES: &str = ".cargo/registry .cargo/git cargo/registry go/pkg .m2/repository \
    .ivy2/cache .nuget/packages .yarn/cache .yarn/berry/cache .bun/install/cache pnpm/store \
    .composer/cache .bundle/cache .gem/ruby .conda/pkgs conda/pkgs miniconda3/pkgs anaconda3/pkgs \
    .pub-cache .cabal/packages .hex/packages .cocoapods/repos .conan2/p .sbt/boot pip/cache \
    .rustup/downloads .terraform.d/plugin-cache .m2/wrapper .android/cache \
    .swiftpm/cache .nvm/.cache uv/cache";

/// What tools write beside the sources, and Git usually ignores.
const PRODUCTS: &str = "coverage .coverage coverage.xml htmlcov .nyc_output junit.xml lcov.info \
    test-results playwright-report .eslintcache out tmp obj nohup.out package-lock.json \
    pnpm-lock.yaml go.sum bun.lockb";
const PRODUCT_EXTENSIONS: &str = "tsbuildinfo map so dylib dll exe a obj out prof bak orig rej swp";

/// Whether a file that Git does not track is a tool's product, and so nobody's work.
pub fn is_generated(file: &str) -> bool {
    is_path(file)
        || among(extension(file), PRODUCT_EXTENSIONS)
        || file.split('/').any(|part| among(part, PRODUCTS))
}

pub(crate) fn is_path(file: &str) -> bool {
    let lies_in =
        |cache| file.match_indices('/').any(|(at, _)| below(&file[at + 1..], cache).is_some());
    is_pattern(file)
        || among(extension(file), LEFTOVER_EXTENSIONS)
        || SYSTEM_CACHES.split(' ').any(|cache| below(file, cache).is_some())
        || PACKAGE_CACHES.split_ascii_whitespace().any(lies_in)
}

/// Whether everything that the pattern finds is rebuildable, wherever it is found.
pub(crate) fn is_pattern(pattern: &str) -> bool {
    pattern.split('/').any(|part| among(part, NAMES))
        || among(extension(pattern), COMPILED_EXTENSIONS)
}
