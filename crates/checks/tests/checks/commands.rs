//! Which commands are checks, and of what.

use sakshi_checks::CheckKind::{Build, Lint, Test};
use sakshi_checks::Purpose;

use crate::{check, purpose};

#[test]
fn a_command_tells_its_kind() {
    for (kind, commands) in [
        (
            Test,
            "pytest; cargo +nightly test; cargo nextest run; yarn jest; npm run test:unit; npm t",
        ),
        (Test, "./gradlew :app:integrationTest; mvn clean verify; make check; bash -e test.sh"),
        (Test, "python3.12 -W error manage.py test; node --test; dotnet test; node a.test.js"),
        (Test, "mise run test:unit; mise test; pnpm -r test; yarn workspace app test; nx test app"),
        (Test, "nx run-many -t lint,test; turbo run lint test; deno task test; composer test"),
        (Test, "node --run test; sbt clean test; xcodebuild -scheme Shop test; cargo xtask test"),
        (Test, "./gradlew testDebugUnitTest; bun test; npm run coverage; bash scripts/smoke.sh"),
        (Lint, "tox -e lint; nox -s mypy; poe lint; pre-commit run -a; hk check; dart analyze"),
        (Lint, "biome ci; oxlint; stylelint a.css; ./gradlew ktlintCheck; scripts/lint.sh"),
        (Build, "xcodebuild -scheme Shop; mix compile; astro build; go test -run=^$ -bench=."),
        (
            Build,
            "make; make -j 4 all; cargo test --no-run; go test -c; mvn install; tsc; npm run build",
        ),
        (
            Lint,
            "ruff check; tsc --noEmit; mypy .; cargo fmt --check; make lint; npm run type-check",
        ),
    ] {
        for command in commands.split("; ") {
            assert_eq!(check(command).kind, kind, "{command}");
        }
    }
}

#[test]
fn a_list_or_a_help_text_is_no_check() {
    let commands = "pytest --help; pytest --collect-only -q; cargo test -- --list; cargo nextest list; \
        go test -list .; jest --listTests; ctest -N; make -n test; gcc --version; ./test.sh --help";
    for command in commands.split("; ") {
        assert!(matches!(purpose(command), Purpose::Listing), "{command}");
    }
}

#[test]
fn other_work_is_no_check() {
    let commands = "cargo fmt; ruff format; npm install jest; npm ci; make clean; make install; \
        make test-clean; pnpm ci; mise install; pre-commit install; mise run fmt; npm run lint:fix; python -c test; python latest.py; python manage.py migrate";
    for command in commands.split("; ") {
        assert!(matches!(purpose(command), Purpose::Other | Purpose::Unclear(_)), "{command}");
    }
}

#[test]
fn only_what_narrows_a_run_is_its_selection() {
    for (command, selection) in [
        ("pytest -xvs --tb short -n 4 -p no:cacheprovider .", ""),
        ("pytest ./tests/a.py::b -k=c --lf", "tests/a.py::b|-k c|--lf"),
        ("cargo test --workspace --features x -- --nocapture --test-threads 1", ""),
        ("cargo nextest run -p calc add", "add|-p calc"),
        ("go test -count 1 -v ./...", ""),
        ("go test ./calc -run Add", "calc|-run Add"),
        ("python -m unittest discover -v", ""),
        ("python tests/runtests.py --settings x --parallel 1 admin", "admin"),
        ("npm test -- --reporter dot a.js", "a.js"),
        ("vitest run", ""),
        ("mvn -q clean test -Dtest=Calc", "-Dtest Calc"),
        ("make test V=1 TESTS=a", "TESTS=a"),
    ] {
        assert_eq!(check(command).selection.join("|"), selection, "{command}");
    }
}

#[test]
fn one_suite_has_one_name() {
    for (one, other, same) in [
        ("pytest", "python -m pytest -q a.py", true),
        ("npm test", "yarn run test", true),
        ("cargo test", "cargo nextest run", true),
        ("mvn test", "./mvnw clean test", true),
        ("sh test.sh", "./test.sh", true),
        ("npm test", "npm run test:e2e", false),
        ("cargo test", "cargo clippy", false),
    ] {
        assert_eq!(check(one).suite == check(other).suite, same, "{one} and {other}");
    }
}
