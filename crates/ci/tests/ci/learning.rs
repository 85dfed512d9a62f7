//! What is learned from which files.

use sakshi_ci::is_source;

use crate::{CI, File, learned, running, shown};

/// Also holds that Windows' line ends and marks change nothing, and that each check covers itself.
#[track_caller]
fn assert_learns(files: &[File<'_>], expected: &[&str]) {
    let checks = learned(files);
    assert_eq!(shown(&checks), expected, "{files:#?}");
    let texts =
        Vec::from_iter(files.iter().map(|it| format!("\u{feff}{}", it.1.replace('\n', "\r\n"))));
    let windows = Vec::from_iter(files.iter().zip(&texts).map(|(it, text)| (it.0, text.as_str())));
    assert_eq!(learned(&windows), checks);
    for (place, check) in checks.checks.iter().enumerate() {
        assert!(checks.covered_by(&[(&check.command, "")])[place], "{}", check.command);
    }
    let stored = serde_json::to_string(&checks).unwrap();
    assert_eq!(serde_json::from_str::<sakshi_ci::ProjectChecks>(&stored).unwrap(), checks);
}

#[test]
fn a_step_gives_the_checks_that_a_person_could_type() {
    let cases: &[(&str, &[&str])] = &[
        (
            "npm ci\nnpx tsc --noEmit && npx jest | tee log",
            &["Types npx tsc --noEmit", "Test npx jest"],
        ),
        (
            "cargo +${{ matrix.rust }} test --target ${{ matrix.to }} --locked",
            &["Test cargo test --locked"],
        ),
        ("black --check $FILES", &["Lint black --check"]),
        ("go test $(go list ./... | grep -v e2e)", &["Test go test ./..."]),
        ("go test -run '^Test(A|B)$' ./...", &["Test go test -run '^Test(A|B)$' ./..."]),
        ("make -j $(nproc) test", &["Test make test"]),
        ("make ${{ inputs.goal }}\n${{ inputs.tool }} test", &[]),
        ("eslint --fix .\nprettier --write .\njest --watch\ntsc -w\ncargo bench", &[]),
        ("pip install pytest\ndocker build .\ntest -f a\n./gradlew build publish", &[]),
        ("mypy . || true\npylint a | tee log || echo sorry", &[]),
        ("mypy . || { echo no; exit 1; }", &["Types mypy ."]),
        ("pytest || pytest --lf", &["Test pytest"]),
        ("pytest tests/a.py\npytest\npytest -k b", &["Test pytest"]),
        ("cd web && npx vitest run", &["Test cd web && npx vitest run"]),
        ("cd made-by-ci && pytest\ncd /tmp && pytest", &[]),
        ("scripts/test\ncargo deny check", &["Test scripts/test", "Lint cargo deny check"]),
        ("DB_PASSWORD=hunter2hunter2 TZ=UTC pytest", &["Test TZ=UTC pytest"]),
    ];
    for (script, expected) in cases {
        assert_learns(&[(CI, &running(script)), ("web/a.ts", "")], expected);
    }
}

#[test]
fn only_what_runs_for_a_change_and_must_pass_is_ci() {
    for (on, job, step, counts) in [
        ("[push]", "", "", true),
        ("{pull_request: , schedule: []}", "", "", true),
        ("{push: {tags: [v*], branches: [main]}}", "", "", true),
        ("{push: {tags: [v*]}}", "", "", false),
        ("{push: {branches: [release/*]}}", "", "", false),
        ("{pull_request: {types: [closed]}}", "", "", false),
        ("[schedule, workflow_dispatch, release]", "", "", false),
        ("push", "continue-on-error: true,", "", false),
        ("push", "", "continue-on-error: true,", false),
        ("push", "if: \"startsWith(github.ref, 'refs/tags/')\",", "", false),
        ("push", "if: \"!startsWith(github.ref, 'refs/tags/')\",", "", true),
        ("push", "", "if: failure(),", false),
        ("push", "", "if: success() || failure(),", true),
    ] {
        let workflow = format!("on: {on}\njobs:\n  a: {{{job} steps: [{{{step} run: pytest}}]}}");
        assert_learns(&[(CI, &workflow)], if counts { &["Test pytest"] } else { &[] });
    }
    assert_learns(&[(".github/workflows/deploy.yml", &running("pytest"))], &[]);
}

#[test]
fn a_workflow_is_followed_into_folders_actions_and_other_workflows() {
    let workflow = "
on: pull_request
env: {FLAGS: -race}
defaults: {run: {working-directory: server}}
jobs:
  go:
    steps:
      - run: go test ${{ env.FLAGS }} ./...
      - uses: golangci/golangci-lint-action@v8
        with: {working-directory: server}
      - uses: ./.github/actions/web
        with: {script: lint}
  each:
    strategy:
      matrix:
        crate: [
          a, b
        ]
    steps:
      - run: cargo test
        working-directory: ${{ matrix.crate }}
  other:
    steps:
      - uses: actions/checkout@v5
        with: {repository: someone/else, path: else}
      - {run: npm test, working-directory: else}
  shared:
    uses: ./.github/workflows/types.yml
";
    let action = "
inputs: {folder: {default: web}}
runs:
  steps:
    - run: npm run ${{ inputs.script }}
      working-directory: ${{ inputs.folder }}
";
    let types = running("mypy").replace("push", "workflow_call");
    let files = [
        (CI, workflow),
        (".github/actions/web/action.yml", action),
        (".github/workflows/types.yml", &types),
    ];
    assert_learns(
        &files,
        &[
            "Test cd server && go test -race ./...",
            "Lint cd server && golangci-lint run",
            "Lint cd web && npm run lint",
            "Test cd a && cargo test",
            "Test cd b && cargo test",
            "Types mypy",
        ],
    );
    assert_eq!(learned(&files).checks[2].source, ".github/actions/web/action.yml");
}

#[test]
fn other_services_are_read() {
    let gitlab = "
include: [{local: /ci/more.yml}]
.soft: {allow_failure: true}
.web: &web {before_script: [cd web, npm ci]}
.lint: {script: [ruff check .]}
unit: {<<: *web, script: [npx jest]}
style:
  script:
    - !reference [.lint, script]
audit: {extends: .soft, script: [pylint a]}
nightly: {only: [schedules], script: [cargo test]}
tagged: {rules: [{if: $CI_COMMIT_TAG}], script: [cargo build]}
by-hand: {when: manual, script: [go vet ./...]}
ship: {stage: deploy, script: [go build ./...]}
";
    let circle = "
jobs:
  unit: {working_directory: ~/project/web, steps: [checkout, {run: {command: npx jest << parameters.more >>}}]}
  slow: {steps: [{run: pytest}]}
workflows:
  each: {jobs: [unit]}
  nightly: {triggers: [{schedule: {}}], jobs: [slow]}
";
    let azure = "
steps:
  - {script: dotnet test, workingDirectory: $(Build.SourcesDirectory)/web}
  - {bash: pylint a, continueOnError: true}
";
    let bitbucket = "pipelines: {default: [{step: {script: [pytest]}}], custom: {a: [{step: {script: [mypy]}}]}}";
    let cases: &[(File<'_>, &[&str])] = &[
        (
            (".gitlab-ci.yml", gitlab),
            &["Test cd web && npx jest", "Lint ruff check .", "Types mypy"],
        ),
        ((".circleci/config.yml", circle), &["Test cd web && npx jest"]),
        (("azure-pipelines.yml", azure), &["Test cd web && dotnet test"]),
        (("bitbucket-pipelines.yml", bitbucket), &["Test pytest"]),
    ];
    for (file, expected) in cases {
        assert_learns(
            &[*file, ("ci/more.yml", "types: {script: mypy}"), ("web/a.ts", "")],
            expected,
        );
    }
}

#[test]
fn tasks_and_manifests_give_what_ci_lacks() {
    let scripts = ("package.json", r#"{"scripts": {"test": "vitest run", "lint": "eslint ."}}"#);
    let lints = running("npx eslint .");
    let cases: &[(&[File<'_>], &[&str])] = &[
        (&[], &[]),
        (&[scripts], &["Test? npm test", "Lint? npm run lint"]),
        (&[scripts, ("pnpm-lock.yaml", "")], &["Test? pnpm test", "Lint? pnpm run lint"]),
        (&[scripts, ("bun.lock", "")], &["Test? bun run test", "Lint? bun run lint"]),
        (&[scripts, (CI, &lints)], &["Lint npx eslint .", "Test? npm test"]),
        (
            &[scripts, (CI, "on: [push"), ("mise.toml", "[[")],
            &["Test? npm test", "Lint? npm run lint"],
        ),
        (
            &[(
                "package.json",
                r#"{"packageManager": "yarn@4", "scripts": {"test": "node run.js"}}"#,
            )],
            &["Test? yarn test"],
        ),
        (
            &[(
                "package.json",
                r#"{"scripts": {"test": "echo none && exit 1", "lint": "eslint --fix ."}}"#,
            )],
            &[],
        ),
        (
            &[("composer.json", r#"{"scripts": {"test": ["@unit"], "unit": "phpunit"}}"#)],
            &["Test? composer test"],
        ),
        (
            &[
                ("Makefile", "GO ?= go\ntest:\n\t@$(GO) test ./...\nlint:\n\t-golint\n"),
                ("go.mod", ""),
            ],
            &["Test? make test"],
        ),
        (&[("justfile", "test *more:\n  cargo test {{more}}\n")], &["Test? just test"]),
        (&[("Taskfile.yml", "tasks: {lint: {cmds: [go vet ./...]}}")], &["Lint? task lint"]),
        (
            &[("mise.toml", "[tasks.typecheck]\nrun = 'tsc --noEmit'")],
            &["Types? mise run typecheck"],
        ),
        (
            &[(
                "tox.ini",
                "[testenv]\ncommands =\n  pytest {posargs}\n[testenv:lint]\ncommands = flake8",
            )],
            &["Lint? tox -e lint", "Test? tox -e py"],
        ),
        (&[("Cargo.toml", ""), ("core/Cargo.toml", "")], &["Test? cargo test"]),
        (
            &[("pyproject.toml", "[tool.pytest.ini_options]"), ("uv.lock", "")],
            &["Test? uv run pytest"],
        ),
        (&[("pyproject.toml", "[project]"), ("Gemfile", "")], &[]),
        (&[("Gemfile", ""), ("spec/a_spec.rb", "")], &["Test? bundle exec rspec"]),
        (&[("pom.xml", ""), ("mvnw", "")], &["Test? ./mvnw test"]),
        (&[("build.gradle.kts", "")], &["Test? gradle test"]),
        (&[("Shop.csproj", "")], &["Test? dotnet test"]),
        (
            &[("go.mod", ""), ("web/package.json", scripts.1), ("examples/Cargo.toml", "")],
            &["Test? go test ./...", "Test? cd web && npm test", "Lint? cd web && npm run lint"],
        ),
    ];
    for (files, expected) in cases {
        assert_learns(files, expected);
    }
}

#[test]
fn no_kind_is_crowded_out() {
    let many: String = (0..30).map(|at| format!("pytest part{at}\n")).collect();
    let checks = shown(&learned(&[(CI, &running(&(many + "mypy\nruff check")))]));
    assert_eq!(checks[9..], ["Test pytest part9", "Types mypy", "Lint ruff check"]);
}

#[test]
fn ordinary_files_are_no_sources() {
    for path in ["src/main.rs", "README.md", "config/app.yml", ".github/CODEOWNERS", ""] {
        assert!(!is_source(path), "{path}");
    }
    for path in ["web/yarn.lock", "gradlew", "Shop.sln", "rules.mk"] {
        assert!(is_source(path), "{path}");
    }
}
