//! The packages that a command adds to a project, and those that a manifest names.

use std::collections::BTreeSet;

use sakshi_shell::Command;
use sakshi_text::path::{extension, file_name};
use sakshi_text::{among, starts_with_any};
use serde_json::Value;

use crate::command;

/// A command whose operands are packages, and the manifest beside which it runs.
const INSTALLERS: &[(&str, &str)] = &[
    ("npm|pnpm|bun|vp install|add", "package.json"),
    ("yarn add", "package.json"),
    ("yarn workspace * add", "package.json"),
    ("expo install", "package.json"),
    ("deno add", "deno.json"),
    ("uv|poetry|pdm|rye|pixi add", "pyproject.toml"),
    ("uv pip install", "pyproject.toml"),
    ("pip|pipenv|conda|mamba install", "pyproject.toml"),
    ("cargo add", "Cargo.toml"),
    ("go get", "go.mod"),
    ("bundle add", "Gemfile"),
    ("composer require", "composer.json"),
    ("dotnet add * package", ""),
    ("dotnet package add", ""),
    ("dart|flutter pub add", "pubspec.yaml"),
    ("swift package add-dependency", "Package.swift"),
];
const VALUED_FLAGS: &str = "-r --requirement -c --constraint -e --editable -F --filter -w --workspace \
    --features -p --package --group -G --extra --optional --index-url -i --extra-index-url --registry \
    --prefix --dir -C --cwd --from --exact --version -v --python --target -t -n --name --path --git \
    --branch --rev --tag --rename --source --omit --include --loglevel --cache --reporter";
/// With one of these, nothing is added to the project.
const NOT_ADDING: &str = "-g --global --dry-run --no-save --user --help";
/// They come with Python.
const BOOTSTRAP: &str = "pip setuptools wheel";

/// Each package that the command adds, and the name of its manifest.
pub(crate) fn added_by(command: &Command) -> Vec<(String, &'static str)> {
    let found =
        INSTALLERS.iter().find_map(|(it, manifest)| Some((command::find(it, command)?, *manifest)));
    let Some((found, manifest)) = found.filter(|_| !command.has(NOT_ADDING)) else {
        return Vec::new();
    };
    let is_package = |(word, flag): &(&&str, &&str)| {
        let is_value =
            among(flag, VALUED_FLAGS) && !(**flag == "-w" && command.program() == "pnpm");
        !is_value && !word.starts_with(['-', '.', '/', '~', '$']) && !word.contains("workspace:")
    };
    let after_flags = found.rest.iter().zip([&""].into_iter().chain(&found.rest));
    let names = after_flags.filter(is_package).map(|(word, _)| name_in(word));
    names.filter(|it| !it.is_empty() && !among(it, BOOTSTRAP)).map(|it| (it, manifest)).collect()
}

/// `Flask[async]>=2` as `flask`, and `@scope/ui@3` as `@scope/ui`.
fn name_in(requirement: &str) -> String {
    let requirement = requirement.trim();
    let is_end = |(at, c): &(usize, char)| "[<>=!~^; (".contains(*c) || (*c == '@' && *at > 0);
    let end = requirement.char_indices().find(is_end).map_or(requirement.len(), |it| it.0);
    requirement[..end].to_lowercase().replace('_', "-")
}

/// The packages that a manifest depends on. `None` for another file, or one that cannot be read.
pub(crate) fn named_in(path: &str, text: &str) -> Option<BTreeSet<String>> {
    let name = file_name(path);
    let by_line = |read: fn(&str) -> Option<&str>| {
        Some(text.lines().map(str::trim).filter_map(read).map(name_in).collect())
    };
    let tree: Value = match name {
        _ if !is_manifest(path) => return None,
        _ if text.trim().is_empty() => return Some(BTreeSet::new()),
        "package.json" | "composer.json" => serde_json::from_str(text).ok()?,
        "Cargo.toml" | "pyproject.toml" | "Pipfile" => toml::from_str(text).ok()?,
        "go.mod" => {
            return by_line(|line| {
                let (module, version) = line.trim_start_matches("require ").split_once(' ')?;
                (version.starts_with('v') && !version.contains("indirect")).then_some(module)
            });
        }
        "Gemfile" => return by_line(|line| quoted(line.strip_prefix("gem ")?)),
        "Package.swift" => return by_line(|line| quoted(line.split_once(".package(url")?.1)),
        "pom.xml" => {
            let blocks = text.split("<dependency>").skip(1);
            let names = blocks.filter_map(|it| it.split_once("<artifactId>")?.1.split('<').next());
            return Some(names.map(name_in).collect());
        }
        _ if name.starts_with("build.gradle") => {
            return by_line(|line| {
                let uses =
                    ["implementation", "api", "testImplementation", "compileOnly", "runtimeOnly"];
                Some(quoted(line).filter(|_| starts_with_any(line, &uses))?.rsplit_once(':')?.0)
                    .filter(|it| !it.is_empty())
            });
        }
        _ if extension(name) == "txt" => {
            return by_line(|line| Some(line).filter(|it| it.starts_with(char::is_alphanumeric)));
        }
        _ => return by_line(|line| quoted(line.strip_prefix("<PackageReference")?)),
    };
    let mut names = BTreeSet::new();
    collect(&tree, &mut names);
    Some(names)
}

pub(crate) fn is_manifest(path: &str) -> bool {
    const NAMES: &str = "package.json composer.json Cargo.toml pyproject.toml Pipfile go.mod Gemfile \
        Package.swift pom.xml build.gradle build.gradle.kts";
    let name = file_name(path);
    among(name, NAMES)
        || among(extension(name), "csproj fsproj")
        || (name.starts_with("requirements") && extension(name) == "txt")
}

fn quoted(line: &str) -> Option<&str> {
    line.split(['"', '\'']).nth(1)
}

fn collect(tree: &Value, names: &mut BTreeSet<String>) {
    let listed = |list: &Value| {
        Vec::from_iter(list.as_array().into_iter().flatten().filter_map(Value::as_str).map(name_in))
    };
    for (key, value) in tree.as_object().into_iter().flatten() {
        let holds_packages = key.to_lowercase().ends_with("dependencies")
            || among(key, "require require-dev packages dev-packages dependency-groups");
        if !holds_packages {
            collect(value, names);
            continue;
        }
        names.extend(listed(value).into_iter().filter(|_| key != "packages"));
        for (name, version) in value.as_object().into_iter().flatten() {
            // One of the project's own, or one that its workspace has already, is not new.
            let is_own = version.get("path").or(version.get("workspace")).is_some()
                || version
                    .as_str()
                    .is_some_and(|it| starts_with_any(it, &["workspace:", "catalog:"]));
            match version {
                Value::Array(_) => names.extend(listed(version)),
                _ if !is_own && !among(name, "python php") => _ = names.insert(name_in(name)),
                _ => {}
            }
        }
    }
}
