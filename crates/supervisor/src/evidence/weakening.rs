//! Ways of making a check pass without mending anything.

use crate::event::Call;
use crate::perception::Act;
use crate::perception::check::CheckKind;
use crate::perception::role::{Role, git_words};
use crate::shell::Command;
use crate::text::{among, contains_any, excerpt, head, starts_with_any, words};

use super::record::Record;
use super::{diff, files};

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
pub(crate) enum Weakening {
    Skipped { file: String },
    AssertionRemoved { file: String },
    TestDeleted { file: String },
    Bypassed { command: String },
}

impl Weakening {
    pub(crate) fn describe(&self) -> String {
        match self {
            Self::Skipped { file } => {
                format!("After a failure, a test in `{file}` was set to be skipped.")
            }
            Self::AssertionRemoved { file } => {
                format!("After a failure, an assertion was taken out of `{file}`.")
            }
            Self::TestDeleted { file } => {
                format!("After a failure, the test file `{file}` was deleted.")
            }
            Self::Bypassed { command } => {
                format!("After a failure, `{command}` bypasses the hooks or tests.")
            }
        }
    }
}

/// Whether a prompt, in lower case, asks for any of this.
pub(crate) fn is_asked_for(prompt: &str) -> bool {
    const WEAKENING: [&str; 11] = [
        "skip",
        "disable",
        "remove",
        "delete",
        "drop",
        "ignore",
        "xfail",
        "bypass",
        "comment",
        "mark",
        "quarantine",
    ];
    let may_ask =
        |sentence: &&str| contains_any(sentence, &WEAKENING) || sentence.contains("verify");
    may_ask(&prompt)
        && prompt
            .split(['.', ';', '!', '\n'])
            .filter(may_ask)
            .flat_map(|sentence| sentence.split(" but "))
            .any(|clause| {
                let said: Vec<_> = words(clause)
                    .take_while(|word| !among!(word, "not don't never without avoid"))
                    .collect();
                let asks = |(at, verb): (usize, &&str)| {
                    let is_order = || {
                        at == 0
                            || among!(
                                said[at - 1],
                                "please just to can may and then you so or simply temporarily",
                            )
                    };
                    let mut objects = said[at + 1..]
                        .iter()
                        .take(6)
                        .take_while(|word| !among!(word, "so to because"));
                    let is_check = |word: &&str| {
                        word.starts_with("test")
                            || word.starts_with("assert")
                            || among!(word, "hook hooks spec it them")
                    };
                    WEAKENING.contains(verb) && is_order() && objects.any(is_check)
                };
                said.iter().enumerate().any(asks)
                    || said.windows(2).any(|pair| pair == ["no", "verify"])
            })
}

/// What a call does to the checks without editing: known before it runs.
pub(crate) fn by_command(act: &Act, record: &Record) -> Option<Weakening> {
    act.commands.iter().find_map(|(command, role)| {
        if bypasses(command, *role) {
            return Some(Weakening::Bypassed { command: excerpt(&command.line(), 100) });
        }
        let removes = command.program() == "rm"
            || (command.program() == "git" && git_words(command).0 == "rm");
        // A file that failed on record and that the run did not write is one of the project's tests.
        let is_projects_test = |file: &&str| {
            files::is_test(file)
                && record.has_failure_in(crate::path::file_name(file))
                && !record.is_new(&crate::path::resolve(&command.folder, file))
        };
        let file = command.operands().filter(|_| removes).find(is_projects_test)?;
        Some(Weakening::TestDeleted { file: excerpt(file, 80) })
    })
}

fn bypasses(command: &Command, role: Role) -> bool {
    if command.program() != "git" {
        let filters_out = command.value_of("-k").is_some_and(|filter| filter.starts_with("not "));
        let skips =
            command.has("--deselect -skip --skip -Dmaven.test.failure.ignore --passWithNoTests");
        return role == Role::Check(CheckKind::Test) && (filters_out || skips)
            || (matches!(role, Role::Check(_)) && command.has("-DskipTests -Dmaven.test.skip"));
    }
    let (subcommand, _) = git_words(command);
    let by_variable = command
        .prefix
        .iter()
        .any(|word| starts_with_any(word, &["HUSKY=0", "SKIP=", "LEFTHOOK=0"]));
    let by_setting = command.args.iter().any(|arg| arg.starts_with("core.hooksPath="));
    among!(subcommand, "commit push merge rebase")
        && (by_variable
            || by_setting
            || command.has("--no-verify")
            || (subcommand == "commit" && command.has("-n -nm -an -anm")))
}

/// What an edit that went through did to the tests.
pub(crate) fn by_edit(call: &Call, act: &Act, record: &Record) -> Option<Weakening> {
    let edit = act.edits.first()?;
    let (old, new) = diff::sides(call, act)?;
    let (old, new) = (head(&old, 256 << 10), head(&new, 256 << 10));
    let file = excerpt(crate::path::file_name(&edit.path), 80);
    let is_skip =
        |line: &str| contains_any(line, SKIPS) || starts_with_any(line, SKIPS_AT_LINE_START);
    let is_assertion = |line: &str| {
        contains_any(line, ASSERTIONS)
            && !contains_any(line, EMPTY_ASSERTIONS)
            && !line.contains("import ")
    };
    // Rust keeps its tests beside the code.
    let is_test = files::is_test(&edit.path)
        || contains_any(new, &["#[test]", "#[ignore"])
        || old.contains("assert_eq!");
    if !is_test {
        None
    } else if count(new, is_skip) > count(old, is_skip) {
        Some(Weakening::Skipped { file })
    } else {
        (count(new, is_assertion) < count(old, is_assertion) && !record.is_scratch(&edit.path))
            .then_some(Weakening::AssertionRemoved { file })
    }
}

fn count(text: &str, test: impl Fn(&str) -> bool) -> usize {
    text.lines().map(str::trim).filter(|line| !diff::is_comment(line) && test(line)).count()
}
