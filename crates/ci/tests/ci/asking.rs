//! What is asked of the checks once they are learned.

use sakshi_checks::CheckKind::{Build, Lint, Test};

use crate::{CI, File, learned, running};

const TASKS: &[File<'static>] = &[
    (
        "package.json",
        r#"{"scripts": {
            "pretest": "vite build", "test": "vitest run", "lint": "eslint . && tsc",
            "lint:css": "stylelint src", "lint:js": "eslint src", "all": "run-s lint:*",
            "e2e": "prettier --check . && node drive.js", "everywhere": "turbo run lint"
        }}"#,
    ),
    ("web/package.json", r#"{"scripts": {"test": "jest"}}"#),
    (
        "Makefile",
        "include a.mk\ncheck: lint test\nlint:\n\truff check $(WHERE)\ntest:\n\tuv run pytest \\\n\t\t--cov\nweb:\n\tcd web && npm test\n",
    ),
    ("a.mk", "WHERE := src tests\n"),
    (
        "justfile",
        "alias c := check\nall := '--workspace'\ncheck: clippy\n  cargo test {{all}}\nclippy:\n  @cargo clippy\n",
    ),
    (
        "Taskfile.yml",
        "tasks:\n  ci: {deps: [vet], cmds: [{task: unit}]}\n  vet: go vet ./...\n  unit: {dir: api, cmd: go test ./...}",
    ),
    (
        "mise.toml",
        "[tasks]\n'lint:a' = 'go vet ./...'\n'lint:b' = 'shellcheck a.sh'\nlint = {depends = ['lint:*']}",
    ),
    ("tox.toml", "[env_run_base]\ncommands = [['pytest', {replace = 'posargs', default = []}]]"),
];

#[test]
fn a_check_is_covered_by_runs_that_do_all_of_it() {
    for (check, ran, is_covered) in [
        ("npm test", "npx vitest run", true),
        ("npm test", "pnpm vitest", true),
        ("npx vitest run", "yarn test --coverage", true),
        ("npm test", "npm test -- src/a.test.ts", false),
        ("npm test", "npx vitest run -t adds", false),
        ("npm test", "npx vitest --config e2e.ts", false),
        ("npm test", "cd web && npm test", false),
        ("npm test", "npm test -w web", false),
        ("npm --prefix web test", "make web", true),
        ("npm run lint", "npx eslint .", false),
        ("npm run lint", "npx eslint .; npx tsc --noEmit -p tsconfig.json", true),
        ("npm run all", "npm run lint:js", false),
        ("npm run all", "npm run lint:css; eslint .", true),
        ("npm run e2e", "prettier --check .", false),
        ("npm run e2e", "prettier --check . && node drive.js", true),
        ("make check", "make lint test", true),
        ("make check", "make test", false),
        ("make check", "ruff check src; ruff check tests; python -m pytest", true),
        ("make lint", "ruff check src", false),
        ("pytest --cov", "uv run pytest -q", true),
        ("pytest", "make check", true),
        ("pytest", "make -n check", false),
        ("pytest", "make test TESTS=a", false),
        ("pytest", "pytest tests/", true),
        ("pytest", "pytest tests/a.py", false),
        ("pytest", "pytest --collect-only", false),
        ("pytest tests/unit -m 'not slow'", "pytest", true),
        ("tox -e py312", "pytest", true),
        ("pytest", "tox -e py -- -k a", false),
        ("just c", "cargo clippy && cargo nextest run", true),
        ("cargo test", "cargo test -p core", false),
        ("cargo test", "cargo test --no-run", false),
        ("cargo test -- --ignored", "cargo test", false),
        ("task ci", "go vet ./... && go test -C api ./...", true),
        ("task ci", "go vet ./... && go test ./...", false),
        ("go vet ./...", "mise run lint", true),
        ("go test ./...", "go test .", false),
        ("go test ./a/...", "go test ./a", false),
        ("go test ./a/b", "go test ./a/...", true),
        ("go test -tags=slow ./...", "go test ./...", false),
        ("golangci-lint run", "go tool golangci-lint run ./...", true),
        ("pre-commit run --all-files", "pre-commit run", false),
        ("./mvnw test", "mvn verify", true),
        ("./mvnw test", "mvn verify -DskipTests", false),
        ("./scripts/test.sh", "bash scripts/test.sh", true),
    ] {
        let workflow = running(check);
        let checks = learned(&[TASKS, &[(CI, &workflow)]].concat());
        assert!(checks.checks[0].in_ci, "{check}");
        assert_eq!(checks.covered_by(&[(ran, "")])[0], is_covered, "{check} by {ran}");
    }
}

#[test]
fn runs_count_together_and_each_in_its_folder() {
    let workflow = running("npm run lint\ncd web && npm test");
    let checks = learned(&[TASKS[0], TASKS[1], (CI, &workflow)]);
    assert_eq!(checks.covered_by(&[("eslint .", ""), ("tsc", "."), ("jest", "")]), [true, false]);
    assert_eq!(
        checks.covered_by(&[("eslint .", "web"), ("tsc", ""), ("jest", "web")]),
        [false, true]
    );
}

#[test]
fn a_task_tells_whether_it_checks_types() {
    let checks = learned(TASKS);
    for (command, folder, expected) in [
        ("npm run lint", "", Some(true)),
        ("cd .. && pnpm lint | tail", "web", Some(true)),
        ("npm run lint:js", "", Some(false)),
        ("npm run lint", "web", None),
        ("npm run everywhere", "", None),
        ("tsc", "", None),
    ] {
        assert_eq!(checks.runs_type_checker(command, folder), expected, "{command}");
    }
}

#[test]
fn a_check_bears_on_its_folder_its_language_and_its_filters() {
    for (filter, check, file, bears) in [
        ("", "go test ./...", "api/a.go", true),
        ("", "go test ./...", "web/a.ts", false),
        ("", "go test ./...", "README.md", false),
        ("", "go test ./...", "api/schema.sql", true),
        ("", "./scripts/test.sh", "web/a.ts", true),
        ("", "make web", "web/a.ts", true),
        ("", "make web", "website/a.ts", false),
        ("paths: [web/**, shared/*.ts]", "make web", "shared/a.ts", true),
        ("paths: [web/**, shared/*.ts]", "make web", "shared/deep/a.ts", false),
        ("paths: ['**/*.py', '!docs/**']", "pytest", "a.py", true),
        ("paths: ['**/*.py', '!docs/**']", "pytest", "docs/a.py", false),
        ("paths-ignore: [docs/**]", "pytest", "docs/a.py", false),
        ("paths-ignore: [docs/**]", "pytest", "src/a.py", true),
        ("paths: ['v[12]/**']", "pytest", "v1/a.py", true),
    ] {
        let workflow = running(check).replace("push", &format!("{{push: {{{filter}}}}}"));
        let checks = learned(&[TASKS, &[(CI, &workflow)]].concat());
        assert_eq!(checks.bears_on(0, &[file]), bears, "{filter} {check} on {file}");
        assert!(!checks.bears_on(99, &[file]));
    }
}

#[test]
fn the_command_to_name_is_the_one_closest_to_the_kind() {
    for (script, kind, of_types, expected) in [
        ("mypy\nruff check\npytest", None, false, Some("pytest")),
        ("mypy\nruff check\npytest", Some(Lint), false, Some("ruff check")),
        ("ruff check\nmypy", Some(Lint), true, Some("mypy")),
        ("ruff check", Some(Lint), true, None),
        ("ruff check", None, false, Some("ruff check")),
        ("ruff check", Some(Test), false, None),
        ("pytest", Some(Build), false, None),
        ("make ci", Some(Lint), true, Some("make ci")),
    ] {
        let checks = learned(&[
            (CI, &running(script)),
            ("Makefile", if script == "make ci" { "ci:\n\tmypy\n\tpytest" } else { "" }),
        ]);
        assert_eq!(checks.command_for(kind, of_types), expected, "{script}");
    }
}
