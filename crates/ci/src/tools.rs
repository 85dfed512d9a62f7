//! What is known of tools beyond what `sakshi_checks` knows. Lists in one string are of words.

/// Programs that check nothing, whatever their words suggest.
pub(crate) const CHORES: &str = "cd pushd popd echo printf test [ [[ : true false exit set export unset source \
    . for case rm rimraf del mkdir mkdirp cp mv ln ls cat touch chmod sleep sed awk grep find tee \
    which command type pwd env curl wget tar git gh docker podman docker-compose kubectl apt apt-get \
    brew pip pip3 rustup codecov coveralls twine trap wait kill read shift local \
    goreleaser cc-test-reporter shasum sha256sum sha512sum";
/// Subcommands that fetch or report.
pub(crate) const CHORE_VERBS: &str = "install i ci sync add get mod download fetch restore report xml html \
    combine erase clean lock publish";
pub(crate) const TYPE_CHECKERS: &str = "tsc mypy pyright basedpyright ty pyrefly pyre pytype flow tsd srb \
    steep svelte-check phpstan psalm";
/// Checks that only their name gives away, with a subcommand where they need one.
pub(crate) const LINTERS: &[&str] = &[
    "typos",
    "codespell",
    "cspell",
    "zizmor",
    "vale",
    "xo",
    "standard",
    "standardrb",
    "revive",
    "govulncheck",
    "gosec",
    "bandit",
    "phpcs",
    "pycodestyle",
    "basedpyright",
    "tsd",
    "srb tc",
    "cargo deny",
    "cargo audit",
    "cargo machete",
    "cargo doc",
];
/// `rake` counts without a task only, since its default runs the tests by custom.
pub(crate) const TESTERS: &[&str] =
    &["ava", "tap", "tape", "uvu", "jasmine", "pest", "rake ", "cargo llvm-cov"];
/// A formatter with one of these only checks.
pub(crate) const CHECK_FLAGS: &str = "--check --check-only --verify-no-changes --list-different";
/// With these a tool rewrites files or never ends.
pub(crate) const UNFIT_FLAGS: &str = "--fix --write --apply --fix-only --autocorrect --auto-correct --watch \
    --watchAll --ui --update --updateSnapshot --update-snapshots --snapshot-update watch";
/// The same for flags that mean something else to other tools.
pub(crate) const UNFIT_LETTERS: &[(&str, &str)] =
    &[("tsc mocha vitest", "-w"), ("jest vitest", "-u"), ("rubocop", "-a -A")];
/// Flags whose value makes another suite of the same tool.
pub(crate) const SUITE_FLAGS: &[(&str, &str)] =
    &[("jest vitest mocha playwright", "-c --config"), ("tsc", "-p --project")];
/// Flags without which a tool runs less.
pub(crate) const WIDENING: &[(&str, &str)] = &[
    ("go", "-tags --tags"),
    ("cargo", "--ignored --include-ignored"),
    ("pre-commit prek", "--all-files -a"),
    ("npm", "--recursive -r --workspaces -ws"),
];
/// A tool, and the folders that by custom hold all its tests.
pub(crate) const WHOLE_SUITES: &[(&str, &str)] =
    &[("pytest unittest phpunit", "tests test"), ("rspec", "spec")];
/// A goal, and the later goals that run it on their way.
pub(crate) const LATER_GOALS: &[(&str, &[&str])] = &[
    ("mvn test", &["mvn package", "mvn verify", "mvn install"]),
    ("mvn package", &["mvn verify", "mvn install"]),
    ("mvn verify", &["mvn install"]),
    ("gradle test", &["gradle check", "gradle build"]),
    ("gradle check", &["gradle build"]),
];
pub(crate) const FOLDER_FLAGS: &str = "-C --directory --dir --cwd --prefix";
