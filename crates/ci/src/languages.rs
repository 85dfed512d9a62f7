//! Which files a tool looks at.

use sakshi_text::{among, path, until};

struct Language {
    tools: &'static str,
    /// Extensions and names of files. A file that no row lists may matter to any tool.
    files: &'static str,
    /// Other rows' files that it often builds on.
    also: &'static str,
}

const fn language(tools: &'static str, files: &'static str, also: &'static str) -> Language {
    Language { tools, files, also }
}

const LANGUAGES: &[Language] = &[
    language("go golangci-lint staticcheck gofmt govulncheck revive", "go go.mod go.sum", ""),
    language("cargo", "rs Cargo.toml Cargo.lock", ""),
    language(
        "pytest unittest django mypy pyright basedpyright ty pyrefly flake8 pylint ruff black isort",
        "py pyi pyproject.toml uv.lock poetry.lock",
        "rs",
    ),
    language(
        "jest vitest mocha ava tsc eslint oxlint biome xo vite next svelte-check bun node",
        "js jsx mjs cjs ts tsx mts cts vue svelte css scss package.json package-lock.json",
        "",
    ),
    language("rspec rubocop", "rb Gemfile Gemfile.lock", ""),
    language("phpunit phpstan psalm pest phpcs php-cs-fixer", "php composer.json", ""),
    language("mvn gradle sbt", "java kt kts scala gradle pom.xml", ""),
    language("dotnet", "cs fs csproj fsproj sln", ""),
    language("mix", "ex exs", ""),
    language("swift swiftlint", "swift", ""),
    language("dart flutter", "dart", ""),
    language("markdownlint markdownlint-cli2", "md rst", ""),
];

/// False only if the tool is of one language and the file of another.
pub(crate) fn may_read(tool: &str, file: &str) -> bool {
    let is_in = |list| among(path::extension(file), list) || among(path::file_name(file), list);
    let own = LANGUAGES.iter().find(|it| among(until(tool, b' '), it.tools));
    own.is_none_or(|own| {
        is_in(own.files) || is_in(own.also) || !LANGUAGES.iter().any(|it| is_in(it.files))
    })
}
