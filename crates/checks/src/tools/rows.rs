//! The programs that are known, and their flags.

use super::{Flags, TaskRunner, Tool};
use crate::CheckKind;
use crate::CheckKind::{Build, Lint, Test};
use crate::formats::{Format, builds, linters, tests};
use crate::tasks::Task;

const PLAIN: Flags =
    Flags { filters: "", switches: "", folders: "", tasks: "", valued: "", idle: "" };

/// The flags that most runners share, for a command that does not say which one it starts.
pub(crate) static ANY_RUNNER: Flags = Flags {
    filters: "-k -t -g --grep --filter --testNamePattern --testPathPattern --test-name-pattern \
        --tag --exclude-tag --deselect --ignore",
    switches: "--lf --last-failed --onlyChanged --changed",
    valued: "--settings --parallel --verbosity --timeout --reporter --tb --config --seed",
    idle: "--collect-only --list --listTests --dry-run",
    ..PLAIN
};

static PYTEST: Flags = Flags {
    filters: "-k -m --deselect --ignore --ignore-glob",
    switches: "--lf --last-failed --sw --stepwise",
    valued: "-c -p -o -W -n -r --tb --color --maxfail --durations --rootdir --timeout --cov \
        --cov-report --cov-config --junitxml --junit-xml --log-level --log-cli-level --capture \
        --basetemp --import-mode --dist --ds --override-ini --show-capture",
    idle: "--collect-only --co --collectonly --fixtures --markers --setup-plan -h -V",
    ..PLAIN
};

static UNITTEST: Flags = Flags {
    filters: "-k -p --pattern -s --start-directory --tag --exclude-tag --start-at --start-after",
    valued: "-t --top-level-directory --settings --verbosity --pythonpath --testrunner",
    idle: "-h",
    ..PLAIN
};

static TOX: Flags = Flags {
    filters: "-e -s --session -k -m -f",
    tasks: "-e -s --session",
    valued: "-c --workdir",
    idle: "-l -a --list --listenvs --notest --showconfig -h",
    ..PLAIN
};

static CARGO: Flags = Flags {
    filters: "-p --package --test --bin --example --bench --exclude --skip -E --filterset",
    switches: "--lib --bins --doc --examples --ignored",
    valued: "--features -F --target --target-dir --profile -P --color --message-format -j --jobs \
        --manifest-path --config -Z -D -W -A --test-threads --format --status-level",
    idle: "--list -h list",
    ..PLAIN
};

static GO: Flags = Flags {
    filters: "-run -skip",
    switches: "-short",
    folders: "-C",
    valued: "-o -tags -timeout -count -p -coverprofile -covermode -coverpkg -ldflags -bench -mod \
        -benchtime -cpuprofile -memprofile -gcflags -parallel",
    idle: "-list -n -h",
    ..PLAIN
};

static JAVASCRIPT: Flags = Flags {
    filters: "-t --testNamePattern --testPathPattern --testPathPatterns -g --grep -f --fgrep \
        --project --selectProjects --shard --test-name-pattern",
    switches: "-o --onlyChanged --changed --onlyFailures --test-only",
    folders: "--root --rootDir",
    valued: "-c --config -R --reporter --reporters -r --require --import --loader --timeout \
        --env --environment --test-reporter --pool --outputFile --ui",
    idle: "--listTests --showConfig --dry-run --list --init -h list",
    ..PLAIN
};

static CTEST: Flags = Flags {
    filters: "-R -E -L -LE -I --tests-regex --exclude-regex",
    switches: "--rerun-failed",
    folders: "--test-dir",
    valued: "-C --build-config --preset --output-junit",
    idle: "-N --show-only",
    ..PLAIN
};

static RSPEC: Flags = Flags {
    filters: "-e --example -t --tag -P --pattern",
    switches: "--only-failures --next-failure",
    valued: "-f --format -o --out -r --require -I --order",
    idle: "--dry-run --init",
    ..PLAIN
};

static DOTNET: Flags = Flags {
    filters: "--filter",
    valued: "-c --configuration -f --framework -l --logger -v --verbosity -o --collect",
    idle: "-t --list-tests",
    ..PLAIN
};

static COMPILER: Flags = Flags {
    valued: "-o -I -L -l -d -cp -classpath -x -include --edition --crate-type --outDir --target",
    filters: "-p --project",
    idle: "-E -dumpversion -dumpmachine --init --showConfig --print",
    ..PLAIN
};

static LINTER: Flags = Flags {
    filters: "--select -p --package",
    valued: "-c --config --config-file --rcfile -f --format --output-format --ext --ignore \
        --disable --python-version --exclude -s -e",
    idle: "--print-config --show-settings --list-msgs -h",
    ..PLAIN
};

static MAKE: Flags = Flags {
    folders: "-C --directory",
    valued: "-f --file",
    idle: "-n --dry-run --just-print -q -p --list -l -T --tasks",
    ..PLAIN
};

static MAVEN: Flags = Flags {
    filters: "-Dtest -Dit.test -pl --projects -Dgroups",
    folders: "-f --file",
    valued: "-P -s --settings -T",
    ..PLAIN
};

static GRADLE: Flags = Flags {
    filters: "--tests",
    folders: "-p --project-dir",
    valued: "-x --exclude-task --console --warning-mode",
    idle: "-m --dry-run",
    ..PLAIN
};

static PACKAGE_SCRIPTS: Flags = Flags {
    filters: "-w --workspace --filter -F -t --testNamePattern --testPathPattern -g --grep \
        --scope -run",
    folders: "--prefix -C --cwd --dir --cd",
    valued: "--reporter --config --loglevel",
    idle: "--listTests --list --dry-run",
    ..PLAIN
};

static NX: Flags = Flags {
    filters: "-p --projects --exclude --testFile --testNamePattern",
    tasks: "-t --target --targets",
    valued: "-c --configuration --base --head --parallel --output-style",
    ..PLAIN
};

static HOOKS: Flags = Flags {
    filters: "--files --file --from-ref --step --command --commands",
    valued: "-c --config --hook-stage --to-ref --color",
    idle: "--plan",
    ..PLAIN
};

static XCODE: Flags = Flags {
    filters: "-scheme -target -testPlan -only-testing -skip-testing",
    valued: "-project -workspace -destination -configuration -sdk -derivedDataPath -arch \
        -resultBundlePath",
    idle: "-list -showBuildSettings -showdestinations -showsdks -resolvePackageDependencies",
    ..PLAIN
};

const fn tool(
    programs: &'static str,
    suite: &'static str,
    kind: CheckKind,
    formats: &'static [&'static Format],
    flags: &'static Flags,
) -> Tool {
    Tool { programs, subcommands: "", needs: "", suite, kind, formats, flags }
}

impl Tool {
    const fn running(self, subcommands: &'static str) -> Self {
        Self { subcommands, ..self }
    }

    const fn given(self, needs: &'static str) -> Self {
        Self { needs, ..self }
    }
}

static RUST_TESTS: &[&Format] = &[&tests::NEXTEST, &tests::LIBTEST, &builds::CARGO];
static NATIVE: &[&Format] = &[&builds::COMPILERS, &builds::CARGO, &builds::LAUNCHERS];

/// The first row that fits is taken. An empty suite stands for the program's name.
pub(crate) static TOOLS: &[Tool] = &[
    tool("pytest py.test", "pytest", Test, &[&tests::PYTEST], &PYTEST),
    tool("unittest nose2 nosetests", "unittest", Test, &[&tests::UNITTEST], &UNITTEST),
    tool("manage.py django django-admin", "django", Test, &[&tests::UNITTEST], &UNITTEST)
        .running("test"),
    tool("runtests.py", "", Test, &[], &UNITTEST),
    tool("setup.py", "", Test, &[], &ANY_RUNNER).running("test"),
    tool("tox nox", "", Test, &[], &TOX),
    tool("cargo", "cargo test --no-run", Build, &[&builds::CARGO], &CARGO)
        .running("test t nextest")
        .given("--no-run"),
    tool("cargo", "cargo test", Test, RUST_TESTS, &CARGO).running("test t nextest"),
    tool("cargo", "cargo build", Build, &[&builds::CARGO], &CARGO).running("build b check c"),
    tool("cargo", "cargo clippy", Lint, &[&builds::CARGO], &CARGO).running("clippy"),
    tool("cargo", "cargo fmt", Lint, &[&linters::FORMATTERS], &CARGO)
        .running("fmt")
        .given("--check"),
    tool("go", "go test -c", Build, &[&builds::GO], &GO).running("test").given("-c"),
    tool("cargo", "cargo bench", Build, &[&builds::CARGO], &CARGO).running("bench"),
    tool("gotestsum", "go test", Test, &[], &GO),
    tool("go", "go test", Test, &[&tests::GO], &GO).running("test"),
    tool("go", "go build", Build, &[&builds::GO], &GO).running("build"),
    tool("go", "go vet", Lint, &[&builds::GO], &GO).running("vet"),
    tool("jest", "", Test, &[&tests::JEST], &JAVASCRIPT),
    tool("vitest", "", Test, &[&tests::VITEST], &JAVASCRIPT),
    tool("mocha _mocha", "mocha", Test, &[&tests::MOCHA], &JAVASCRIPT),
    tool("node tsx", "node --test", Test, &[&tests::NODE], &JAVASCRIPT).given("--test"),
    tool("node", "node --check", Lint, &[&linters::OTHERS], &PLAIN).given("--check"),
    tool("bun", "bun test", Test, &[&tests::BUN], &JAVASCRIPT).running("test"),
    tool("cypress", "", Test, &[], &ANY_RUNNER).running("run"),
    tool(
        "playwright deno swift mix flutter dart zig bazel bazelisk rails meson artisan",
        "",
        Test,
        &[],
        &ANY_RUNNER,
    )
    .running("test"),
    tool("deno", "deno check", Lint, &[], &PLAIN).running("check"),
    tool("swift zig bazel bazelisk deno mix flutter dart", "", Build, &[], &PLAIN)
        .running("build compile"),
    tool("dart flutter", "dart analyze", Lint, &[], &LINTER).running("analyze"),
    tool("mix", "", Lint, &[], &LINTER).running("credo dialyzer"),
    tool("deno mix dart", "", Lint, &[], &LINTER)
        .running("fmt format")
        .given("--check --check-formatted --set-exit-if-changed"),
    tool("biome", "", Lint, &[&linters::BIOME], &LINTER).running("check lint ci format"),
    tool("ctest", "", Test, &[&tests::CTEST], &CTEST),
    tool("rspec", "", Test, &[&tests::RSPEC], &RSPEC),
    tool("phpunit bats prove", "", Test, &[], &ANY_RUNNER),
    tool("dotnet", "dotnet test", Test, &[&tests::DOTNET, &builds::DOTNET], &DOTNET)
        .running("test"),
    tool("dotnet", "dotnet build", Build, &[&builds::DOTNET], &DOTNET).running("build"),
    tool("tsc vue-tsc tsgo", "tsc", Lint, &[&builds::TYPESCRIPT], &COMPILER).given("--noEmit"),
    tool("tsc vue-tsc tsgo", "tsc", Build, &[&builds::TYPESCRIPT], &COMPILER),
    tool("gcc g++ cc c++ clang clang++ javac rustc", "", Build, NATIVE, &COMPILER),
    tool("cmake", "", Build, &[], &PLAIN).given("--build"),
    tool("vite next", "", Build, &[], &PLAIN).running("build"),
    tool("mypy pyright flake8 pyflakes pylint py_compile", "", Lint, &[&linters::PYTHON], &LINTER),
    tool("ruff", "ruff check", Lint, &[&linters::PYTHON], &LINTER).running("check"),
    tool("ruff", "ruff format", Lint, &[&linters::FORMATTERS], &LINTER)
        .running("format")
        .given("--check"),
    tool("black prettier", "", Lint, &[&linters::FORMATTERS], &LINTER).given("--check"),
    tool("eslint", "", Lint, &[&linters::ESLINT], &LINTER),
    tool("deno", "deno lint", Lint, &[], &LINTER).running("lint"),
    tool("shellcheck rubocop staticcheck", "", Lint, &[&linters::OTHERS, &builds::GO], &LINTER),
    tool("golangci-lint", "", Lint, &[&linters::OTHERS, &builds::GO], &LINTER).running("run"),
];

const fn tasks(programs: &'static str, suite: &'static str, flags: &'static Flags) -> TaskRunner {
    let (verbs, shortcuts, builds) = ("", "", "");
    TaskRunner { programs, suite, takes_many: true, verbs, shortcuts, default: None, builds, flags }
}

/// A runner whose further operands are the task's own.
const fn task(programs: &'static str, suite: &'static str, verbs: &'static str) -> TaskRunner {
    TaskRunner { takes_many: false, verbs, ..tasks(programs, suite, &PACKAGE_SCRIPTS) }
}

const BUILDS: Option<Task> = Some(Task::Only(Build));

/// An empty suite stands for the program's name.
pub(crate) static TASK_RUNNERS: &[TaskRunner] = &[
    TaskRunner { default: BUILDS, builds: "all", ..tasks("make gmake ninja", "make", &MAKE) },
    TaskRunner { builds: "install", ..tasks("mvn mvnw", "mvn", &MAVEN) },
    TaskRunner { builds: "jar classes", ..tasks("gradle gradlew", "gradle", &GRADLE) },
    TaskRunner { default: BUILDS, builds: "archive", ..tasks("xcodebuild", "", &XCODE) },
    tasks("rake sbt ant mill mage invoke inv grunt gulp run-s run-p npm-run-all", "", &MAKE),
    TaskRunner { takes_many: false, ..tasks("just task", "just", &MAKE) },
    TaskRunner { shortcuts: "test t", ..task("npm", "npm", "run run-script") },
    task("pnpm yarn bun", "npm", "run run-script"),
    TaskRunner { shortcuts: "none", ..task("node", "npm", "--run") },
    TaskRunner { shortcuts: "none", ..task("deno", "", "task") },
    TaskRunner { shortcuts: "none", ..task("cargo", "", "make xtask") },
    task("mise poe composer melos rush lerna", "", "run r run-script"),
    TaskRunner { takes_many: true, ..task("turbo lage moon", "", "run") },
    TaskRunner { takes_many: false, verbs: "run run-many affected", ..tasks("nx", "", &NX) },
    TaskRunner {
        takes_many: false,
        verbs: "run",
        shortcuts: "check",
        default: Some(Task::Mixed),
        ..tasks("pre-commit prek lefthook hk", "", &HOOKS)
    },
];
