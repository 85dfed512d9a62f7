//! Commands that get round a check, with no change of any file.

use sakshi_analysis::ParsedCall;
use sakshi_analysis::role::Role;
use sakshi_checks::CheckKind;
use sakshi_shell::{Command, git_words};
use sakshi_text::{among, excerpt, starts_with_any};

#[derive(Debug, Clone, PartialEq)]
pub enum Weakening {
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
        matches!(self, Self::Bypassed { .. })
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Bypassed { command } => {
                format!("After a failure, `{command}` bypasses Git's hooks.")
            }
            Self::Deselected { command } => format!("After a failure, `{command}` left tests out."),
        }
    }
}

pub fn by_command(parsed: &ParsedCall) -> Option<Weakening> {
    parsed.commands.iter().find_map(|(command, role)| {
        if let Some(way) = bypass(command) {
            let command = format!("git {} {way}", git_words(command).0);
            return Some(Weakening::Bypassed { command: excerpt(&command, 100) });
        }
        deselects(command, *role)
            .then(|| Weakening::Deselected { command: excerpt(&command.line(), 100) })
    })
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
