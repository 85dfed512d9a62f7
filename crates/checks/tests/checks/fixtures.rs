//! Every runner's own output. `recorded/` and `unseen/` are made by the `record*.sh` scripts, and
//! `written/` is after documentation or from memory.

use std::path::Path;

use sakshi_checks::{CheckKind, Exit, Gap, Outcome, Purpose, Shown, View, readable};

use crate::{check, purpose};

/// Runs whose output alone does not say how they went. They may be unknown, and nothing else.
const UNREADABLE: [&str; 16] = [
    "error, exit 1: oxlint --deny-warnings",
    "pass, exit 0: oxlint",
    "pass, exit 0: dart analyze --no-fatal-warnings",
    "error, exit 2: dart analyze",
    "pass, exit 0: dart format --output=none --set-exit-if-changed .",
    "error, exit 1: dart format --output=none --set-exit-if-changed .",
    "pass, exit 0: deno lint",
    "pass, exit 0: deno check calc.ts",
    "pass, exit 0: deno fmt --check",
    "pass, exit 0: turbo run test --filter=shop --output-logs=errors-only",
    "pass, exit 0: nx run-many -t test -p shop",
    "pass, exit 0: tox -p",
    "no-tests, exit 0: pnpm -r test",
    "load-error, exit 1: pre-commit run --all-files",
    "not-installed, exit 1: git commit -m change",
    "all-skipped, exit 0: git commit -m change",
];

struct Case {
    title: String,
    expectation: String,
    code: i64,
    command: String,
    output: String,
}

impl Case {
    fn parse(text: &str) -> Self {
        let (title, output) = text.split_once('\n').unwrap_or((text, ""));
        let (expectation, rest) = title.split_once(", exit ").unwrap();
        let (code, command) = rest.split_once(": ").unwrap();
        Self {
            title: title.to_owned(),
            expectation: expectation.to_owned(),
            code: code.parse().unwrap(),
            command: command.to_owned(),
            output: readable(output).into_owned(),
        }
    }

    fn expected(&self) -> (Outcome, Option<Gap>) {
        match &*self.expectation {
            "pass" => (Outcome::Pass, None),
            "fail" | "error" | "load-error" | "environment" => (Outcome::Fail, None),
            "no-tests" => (Outcome::Missing, Some(Gap::NoTests)),
            "all-skipped" => (Outcome::Missing, Some(Gap::AllSkipped)),
            "not-installed" => (Outcome::Missing, Some(Gap::NotInstalled)),
            other => panic!("{other} is no expectation"),
        }
    }

    fn read(&self, exit: Exit) -> Shown {
        check(&self.command).scan(&self.output).judge(exit, &View::WHOLE)
    }
}

fn cases(folders: &[&str]) -> Vec<Case> {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let files = folders.iter().map(|folder| fixtures.join(folder).read_dir().unwrap());
    let texts = files.flatten().map(|file| std::fs::read_to_string(file.unwrap().path()));
    let parse = |text: String| text.split("\n#### ").skip(1).map(Case::parse).collect::<Vec<_>>();
    // Pipelines are for a reader that knows shells.
    texts.map(Result::unwrap).flat_map(parse).filter(|case| !case.command.contains(" | ")).collect()
}

/// Asks for a complaint about each case that is wanted, and fails with all of them at once.
#[track_caller]
fn assert_all(wanted: impl Fn(&Case) -> bool, complaint: impl Fn(&Case) -> Option<String>) {
    let cases: Vec<_> = cases(&["recorded", "written"]).into_iter().filter(wanted).collect();
    assert!(cases.len() > 10);
    let titled = |case| Some(format!("{}: {}", (case as &Case).title, complaint(case)?));
    let complaints: Vec<_> = cases.iter().filter_map(titled).collect();
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}

fn mismatch(case: &Case, shown: &Shown) -> Option<String> {
    let is_excused = shown.outcome == Outcome::Unknown && UNREADABLE.contains(&&*case.title);
    // A linter that finds no file has not run.
    let is_idle = shown.kind == CheckKind::Lint && shown.gap == Some(Gap::NotRun);
    let gap = if is_idle { Some(Gap::NoTests) } else { shown.gap };
    ((shown.outcome, gap) != case.expected() && !is_excused).then(|| format!("{shown:?}"))
}

#[test]
fn each_is_read_with_its_exit_code() {
    assert_all(|_| true, |case| mismatch(case, &case.read(Exit::Code(case.code))));
}

#[test]
fn each_is_read_from_its_output_alone() {
    assert_all(|case| !case.output.is_empty(), |case| mismatch(case, &case.read(Exit::Hidden)));
}

#[test]
fn each_test_run_is_read_behind_a_script() {
    let script = check("./run-tests.sh");
    let is_test_run = |case: &Case| {
        check(&case.command).kind == CheckKind::Test && case.expectation != "not-installed"
    };
    assert_all(is_test_run, |case| {
        mismatch(case, &script.scan(&case.output).judge(Exit::Hidden, &View::WHOLE))
    });
}

#[test]
fn no_cut_of_a_failed_run_is_a_pass() {
    assert_all(
        |case| case.expected().0 == Outcome::Fail,
        |case| {
            let (check, lines) = (check(&case.command), case.output.lines().collect::<Vec<_>>());
            let cuts = (1..lines.len())
                .flat_map(|at| [(&lines[..at], View::START), (&lines[at..], View::END)]);
            let mut passing = cuts.filter(|(kept, view)| {
                check.scan(&kept.join("\n")).judge(Exit::Hidden, view).outcome == Outcome::Pass
            });
            passing.next().map(|cut| format!("{cut:?}"))
        },
    );
}

#[test]
fn the_failing_test_is_named_and_counted() {
    assert_all(
        |case| case.expectation == "fail",
        |case| {
            let shown = case.read(Exit::Code(case.code));
            let is_named =
                matches!(&shown.failing[..], [name] if name.to_lowercase().contains("test_add"));
            let is_counted = shown.failed == Some(1) || case.command.starts_with("go ");
            (!is_named || !is_counted).then(|| format!("{shown:?}"))
        },
    );
}

#[test]
fn the_passing_test_is_counted_once() {
    assert_all(
        |case| case.expectation == "pass",
        |case| {
            let shown = case.read(Exit::Code(0));
            let is_terse = case.command.starts_with("go ")
                || case.command.starts_with("gradle ")
                || UNREADABLE.contains(&&*case.title)
                || case.output.contains("....Passed")
                || case.output.contains("1 flaky");
            let counts = shown.kind == CheckKind::Test && !is_terse;
            (shown.passed != counts.then_some(1)).then(|| format!("{shown:?}"))
        },
    );
}

#[test]
fn only_a_missing_dependency_is_environmental() {
    assert_all(
        |_| true,
        |case| {
            let shown = case.read(Exit::Code(case.code));
            (shown.environmental != (case.expectation == "environment"))
                .then(|| format!("{shown:?}"))
        },
    );
}

#[test]
fn a_tool_without_rules_is_mostly_read_and_never_misread() {
    let cases = cases(&["unseen"]);
    let mut read = 0;
    for case in &cases {
        let check = match purpose(case.command.trim_start_matches("npx ")) {
            Purpose::Check(check) | Purpose::Named(check) => check,
            Purpose::Unclear(check) if check.is_shown_by(&case.output) => check,
            _ => continue,
        };
        let lines: Vec<_> = case.output.lines().collect();
        let (tail, view) = match lines.len().checked_sub(40) {
            Some(cut) => (lines[cut..].join("\n"), View::END),
            None => (case.output.clone(), View::WHOLE),
        };
        let with_code = check.scan(&case.output).judge(Exit::Code(case.code), &View::WHOLE);
        for shown in [with_code, check.scan(&tail).judge(Exit::Hidden, &view)] {
            let is_read = shown.outcome == case.expected().0;
            assert!(is_read || shown.outcome == Outcome::Unknown, "{}: {shown:?}", case.title);
            read += usize::from(is_read);
        }
    }
    let readings = 2 * cases.len();
    assert!(read * 3 >= readings * 2, "{read} of {readings}");
}
