//! The plain command that runs the tests of a project with no task for them.

use sakshi_text::{among, path};

use crate::files::Reader;
use crate::step::Step;

pub(crate) struct Manifest {
    /// Names of files, or extensions after `*.`.
    names: &'static str,
    /// Text that the file must hold.
    holding: &'static str,
    /// One of these must lie beside it, if any are listed.
    beside: &'static str,
    command: &'static str,
}

const fn manifest(names: &'static str, command: &'static str) -> Manifest {
    Manifest { names, holding: "", beside: "", command }
}

const GRADLE: &str = "build.gradle build.gradle.kts settings.gradle settings.gradle.kts";

/// Of the rows for one tool, the first that fits is taken.
const MANIFESTS: &[Manifest] = &[
    manifest("Cargo.toml", "cargo test"),
    manifest("go.mod", "go test ./..."),
    manifest("pytest.ini conftest.py", "pytest"),
    Manifest { holding: "pytest", ..manifest("pyproject.toml setup.cfg tox.ini", "pytest") },
    Manifest { beside: "mvnw", ..manifest("pom.xml", "./mvnw test") },
    manifest("pom.xml", "mvn test"),
    Manifest { beside: "gradlew", ..manifest(GRADLE, "./gradlew test") },
    manifest(GRADLE, "gradle test"),
    manifest("*.sln *.slnx *.csproj *.fsproj", "dotnet test"),
    Manifest { beside: "spec", ..manifest("Gemfile", "bundle exec rspec") },
    manifest("phpunit.xml phpunit.xml.dist", "vendor/bin/phpunit"),
    manifest("mix.exs", "mix test"),
    manifest("Package.swift", "swift test"),
];
/// A lock file, and what starts a Python tool in that project's environment.
const ENVIRONMENTS: &[(&str, &str)] = &[("uv.lock", "uv run "), ("poetry.lock", "poetry run ")];

impl Manifest {
    fn is_named(&self, name: &str) -> bool {
        let fits = |own: &str| own.strip_prefix('*').map_or(own == name, |end| name.ends_with(end));
        self.names.split(' ').any(fits)
    }
}

pub(crate) fn is_manifest(name: &str) -> bool {
    MANIFESTS.iter().any(|row| row.is_named(name) || among(name, row.beside))
        || ENVIRONMENTS.iter().any(|row| row.0 == name)
}

pub(crate) fn steps(reader: &Reader<'_>, folder: &str) -> Vec<Step> {
    let names = reader.list(folder);
    let step = |row: &Manifest| {
        let files = names.iter().filter(|name| row.is_named(name));
        let holds = |file: &String| reader.text(file).is_some_and(|it| it.contains(row.holding));
        let mut files = files.map(|name| path::resolve(folder, name));
        let source = files.find(|file| row.holding.is_empty() || holds(file))?;
        let environment = ENVIRONMENTS.iter().find(|it| reader.find(folder, it.0).is_some());
        let launcher = environment.filter(|_| row.command == "pytest").map_or("", |it| it.1);
        let step = Step::new(&format!("{launcher}{}", row.command), folder, &source);
        (row.beside.is_empty() || reader.find(folder, row.beside).is_some()).then_some(step)
    };
    MANIFESTS.iter().filter_map(step).collect()
}
