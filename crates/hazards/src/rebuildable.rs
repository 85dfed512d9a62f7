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
const PRODUCTS: &str = "coverage htmlcov .nyc_output test-results playwright-report out output tmp obj \
    bin _site public vendor logs cache generated results reports artifacts .terraform";
const PRODUCT_EXTENSIONS: &str = "map so dylib dll exe a obj out prof";
/// Nobody writes these.
const LEFTOVERS: &str = ".coverage coverage.xml coverage.out cover.out junit.xml lcov.info .eslintcache nohup.out .DS_Store";
const MORE_LEFTOVER_EXTENSIONS: &str = "tsbuildinfo orig rej swp pid sock tmp";

/// Whether a file is named like a tool's product.
pub fn is_generated(file: &str) -> bool {
    is_path(file)
        || is_leftover(file)
        || among(extension(file), PRODUCT_EXTENSIONS)
        || file.split('/').any(|part| among(part, PRODUCTS))
}

/// Whether it can only be one.
pub fn is_leftover(file: &str) -> bool {
    among(sakshi_text::path::file_name(file), LEFTOVERS)
        || file.contains(".egg-info/")
        || [COMPILED_EXTENSIONS, MORE_LEFTOVER_EXTENSIONS]
            .iter()
            .any(|all| among(extension(file), all))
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
