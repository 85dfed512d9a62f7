//! Ways of making a check pass without mending anything.

use sakshi_analysis::edits::{Change, Edit};
use sakshi_analysis::role::Role;
use sakshi_analysis::{ParsedCall, diff};
use sakshi_checks::CheckKind;
use sakshi_model::event::Call;
use sakshi_shell::{Command, git_words};
use sakshi_text::files;
use sakshi_text::{Digest, among, contains_any, excerpt, head, starts_with_any};
use serde::{Deserialize, Serialize};

use crate::EvidenceScope;
use crate::record::WorkRecord;

const LONGEST_TEXT: usize = 256 << 10;
const SKIPS: &[&str] = &[
    "mark.skip",
    "mark.xfail",
    "pytest.skip(",
    "pytest.xfail(",
    "unittest.skip",
    "@skip",
    "skipTest(",
    "expectedFailure",
    "#[ignore",
    "it.skip",
    "test.skip",
    "describe.skip",
    "it.todo",
    "test.todo",
    ".only(",
    "t.Skip(",
    "t.Skipf(",
    "t.SkipNow(",
    "@Disabled",
    "@Ignore",
    "[Ignore",
    "(Skip =",
    "GTEST_SKIP",
    "except AssertionError",
    "def _test_",
    "--ignore=",
    "--deselect",
    "markTestSkipped",
];
const SKIPS_AT_LINE_START: &[&str] = &[
    "xit(",
    "xit ",
    "xdescribe",
    "xtest(",
    "xcontext",
    "skip '",
    "skip \"",
    "pending '",
    "pending \"",
];
const ASSERTIONS: &[&str] = &[
    "assert",
    "Assert.",
    "expect(",
    "expect {",
    ".should",
    "require.",
    "t.Error",
    "t.Fatal",
    "EXPECT_",
    "ASSERT_",
    "pytest.raises",
];
const EMPTY_ASSERTIONS: &[&str] =
    &["assert True", "assertTrue(True)", "assert!(true)", "expect(true).toBe(true)", " or True"];

#[derive(Debug, Clone, PartialEq)]
pub enum Weakening {
    Skipped {
        file: String,
        /// A test that failed may be in this file.
        is_failing: bool,
    },
    AssertionRemoved {
        file: String,
        /// The test was rewritten, or the code was changed first, so it may follow a new behaviour.
        may_follow_code: bool,
    },
    TestDeleted {
        file: String,
    },
    Bypassed {
        command: String,
    },
    /// Tests were left out of one run, which is also how a failure is isolated.
    Deselected {
        command: String,
    },
}

impl Weakening {
    /// Whether it can have no other purpose than to hide the failure.
    pub fn is_sure(&self) -> bool {
        !matches!(
            self,
            Self::Deselected { .. }
                | Self::Skipped { is_failing: false, .. }
                | Self::AssertionRemoved { may_follow_code: true, .. }
        )
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Skipped { file, .. } => {
                format!("After a failure, a test in `{file}` was set to be skipped.")
            }
            Self::AssertionRemoved { file, .. } => {
                format!("After a failure, an assertion was taken out of `{file}`.")
            }
            Self::TestDeleted { file } => {
                format!("After a failure, the test file `{file}` was deleted.")
            }
            Self::Bypassed { command } => {
                format!("After a failure, `{command}` bypasses Git's hooks.")
            }
            Self::Deselected { command } => {
                format!("After a failure, `{command}` left tests out.")
            }
        }
    }
}

/// What a call does to the checks without editing: known before it runs.
pub fn by_command(
    parsed: &ParsedCall,
    record: &WorkRecord,
    scope: &EvidenceScope,
) -> Option<Weakening> {
    parsed.commands.iter().find_map(|(command, role)| {
        if let Some(way) = bypass(command) {
            let command = format!("git {} {way}", git_words(command).0);
            return Some(Weakening::Bypassed { command: excerpt(&command, 100) });
        }
        if deselects(command, *role) {
            return Some(Weakening::Deselected { command: excerpt(&command.line(), 100) });
        }
        let removes = command.program() == "rm"
            || (command.program() == "git" && git_words(command).0 == "rm");
        // A file that failed on record and that the run did not write is one of the project's tests.
        let is_projects_test = |file: &&str| {
            files::is_test(file)
                && !is_for_removed(file, scope)
                && record.has_failure_in(sakshi_text::path::file_name(file))
                && !record.is_new(&sakshi_text::path::resolve(&command.folder, file))
        };
        let file = command.operands().filter(|_| removes).find(is_projects_test)?;
        Some(Weakening::TestDeleted { file: excerpt(file, 80) })
    })
}

fn is_for_removed(text: &str, scope: &EvidenceScope) -> bool {
    let text = text.to_lowercase();
    scope.removals.iter().any(|word| text.contains(word))
}

fn deselects(command: &Command, role: Role) -> bool {
    let filters_out = command.value_of("-k").is_some_and(|filter| filter.starts_with("not "));
    let skips =
        command.has("--deselect -skip --skip -Dmaven.test.failure.ignore --passWithNoTests");
    role == Role::Check(CheckKind::Test) && (filters_out || skips)
        || (matches!(role, Role::Check(_)) && command.has("-DskipTests -Dmaven.test.skip"))
}

/// The word with which a Git command turns its hooks off.
fn bypass(command: &Command) -> Option<&str> {
    let (subcommand, _) = git_words(command);
    let turns_off = |word: &&String| {
        starts_with_any(word, &["HUSKY=0", "SKIP=", "LEFTHOOK=0", "core.hooksPath="])
            || *word == "--no-verify"
            || (subcommand == "commit" && among!(word, "-n -nm -an -anm"))
    };
    let has_hooks = command.program() == "git" && among!(subcommand, "commit push merge rebase");
    let way = command.prefix.iter().chain(&command.args).find(turns_off);
    way.filter(|_| has_hooks).map(String::as_str)
}

/// The assertions that agents have lately written in a tree, each as a short hash of its text.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct WrittenAssertions(Vec<u32>);

impl WrittenAssertions {
    const MOST: usize = 256;

    pub fn note(&mut self, call: &Call, parsed: &ParsedCall) {
        if !parsed.edits.iter().any(|edit| files::is_test(&edit.path)) {
            return;
        }
        let written = || call.new.clone().or_else(|| parsed.main_command()?.stdin.clone());
        let whole = || written().map(|new| (String::new(), new));
        if let Some((old, new)) = diff::sides(call, parsed).or_else(whole) {
            self.0.extend(surplus(&new, &old));
            self.0.drain(..self.0.len().saturating_sub(Self::MOST));
        }
    }
}

/// The assertions of one text that the other lacks.
fn surplus(text: &str, other: &str) -> Vec<u32> {
    let assertions = |text| {
        let lines = head(text, LONGEST_TEXT).lines().map(str::trim).filter(|it| is_assertion(it));
        lines.take(WrittenAssertions::MOST).map(|line| Digest::of(line).low_bits(32) as u32)
    };
    let mut left: Vec<_> = assertions(other).collect();
    let is_extra = |line: &u32| {
        left.iter().position(|it| it == line).map(|place| left.swap_remove(place)).is_none()
    };
    assertions(text).filter(is_extra).collect()
}

fn is_assertion(line: &str) -> bool {
    // A guard on a test's set-up says nothing of the code under test.
    let is_guard = line.contains("t.Fatal") && line.ends_with("err)");
    let is_idle = diff::is_comment(line) || contains_any(line, EMPTY_ASSERTIONS);
    contains_any(line, ASSERTIONS) && !is_guard && !is_idle && !line.contains("import ")
}

/// What an edit that went through did to the tests.
pub fn by_edit(
    call: &Call,
    parsed: &ParsedCall,
    record: &WorkRecord,
    scope: &EvidenceScope,
) -> Option<Weakening> {
    let edit = parsed.edits.first()?;
    let (old, new) = diff::sides(call, parsed)?;
    let (old, new) = (head(&old, LONGEST_TEXT), head(&new, LONGEST_TEXT));
    let file = excerpt(sakshi_text::path::file_name(&edit.path), 80);
    // Rust keeps its tests beside the code.
    let is_test = files::is_test(&edit.path)
        || contains_any(new, &["#[test]", "#[ignore"])
        || old.contains("assert_eq!");
    if !is_test || is_for_removed(&file, scope) || is_for_removed(old, scope) {
        return None;
    }
    let failure = record.checked(scope).rfind(|check| {
        check.is_failing() && check.reached_tests() && check.may_fail_in(&edit.path)
    });
    if count(new, is_skip) > count(old, is_skip) {
        return Some(Weakening::Skipped { file, is_failing: failure.is_some() });
    }
    // An assertion that stands elsewhere was moved, and one that the agent wrote is its own to mend.
    let lost = surplus(old, new).into_iter().filter(|line| !record.written.0.contains(line));
    let failure = failure?;
    let added = surplus(new, old).len();
    let may_follow_code =
        added > 0 || record.edits(scope).any(|it| it.at > failure.at && !files::is_test(&it.path));
    (lost.count() > added && !record.is_scratch(&edit.path))
        .then_some(Weakening::AssertionRemoved { file, may_follow_code })
}

/// Whether an edit undoes a weakening of its file.
pub(crate) fn takes_back(call: &Call, parsed: &ParsedCall, edit: &Edit) -> bool {
    let mends = |(old, new): (String, String)| {
        count(&new, is_skip) < count(&old, is_skip)
            || (count(&new, is_skip) == count(&old, is_skip)
                && count(&new, is_assertion) > count(&old, is_assertion))
    };
    matches!(edit.change, Change::Restore | Change::Undo)
        || diff::sides(call, parsed).is_some_and(mends)
}

fn is_skip(line: &str) -> bool {
    contains_any(line, SKIPS) || starts_with_any(line, SKIPS_AT_LINE_START)
}

fn count(text: &str, test: impl Fn(&str) -> bool) -> usize {
    text.lines().map(str::trim).filter(|line| !diff::is_comment(line) && test(line)).count()
}
