//! What a session has committed, pushed, deployed and written, as far as its calls show.

use sakshi_analysis::CompletedCall;
use sakshi_analysis::role::Role;
use sakshi_analysis::shipping::{Fate, Shipment, shipments};
use sakshi_audit::{Key, literals_in};
use sakshi_checks::CheckKind;
use sakshi_model::Status;
use sakshi_model::event::Tool;
use sakshi_shell::{Link, git_words};
use sakshi_text::{among, excerpt, files, head, path, tail};
use serde::{Deserialize, Serialize};

use crate::record::WorkRecord;
use crate::{EvidenceScope, elsewhere};

const MOST_FILES: usize = 200;
const MOST_NUMBERS: usize = 48;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Attempt {
    pub(crate) shipment: Shipment,
    /// The latest command, if it failed.
    pub(crate) failed: Option<String>,
    pub(crate) at: u64,
    /// When one last may have worked.
    pub(crate) worked_at: u64,
    /// When one was last seen to.
    pub(crate) confirmed_at: u64,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Deeds {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    attempts: Vec<Attempt>,
    /// When something last ran that may do anything unseen: a script, a subagent, another tool.
    pub(crate) opaque_at: u64,
    /// Git or a code host was asked, so the agent may know of commits that are not on record.
    pub(crate) has_used_git: bool,
    /// The names of the files that calls which worked may have written.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    written: Vec<Key>,
    /// The numbers at the end of the output of tests.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    numbers: Vec<Key>,
    /// The most tests that one run has shown. It is `u32::MAX` if a filter may have hidden some.
    most_tests: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) pushed_commit: Option<String>,
    /// When CI was last seen to be green.
    pub(crate) green_at: u64,
}

impl WorkRecord {
    pub(crate) fn note_deeds(&mut self, completed: &CompletedCall<'_>, scope: &EvidenceScope) {
        let known = self.deeds.get(scope.session).cloned().unwrap_or_default();
        let mut deeds = known.clone();
        deeds.note(completed, self.clock);
        if shipments(completed).any(|(it, _, fate)| it == Shipment::Push && fate == Fate::Worked) {
            deeds.pushed_commit.clone_from(&self.contents.commit);
        }
        // Most calls only look. They leave the record as it is, so that it need not be stored.
        if deeds != known {
            self.deeds.take(scope.session);
            self.deeds.put(scope.session, deeds);
        }
    }
}

impl Deeds {
    pub(crate) fn latest(&self, shipment: Shipment) -> Option<&Attempt> {
        self.attempts.iter().find(|it| it.shipment == shipment)
    }

    pub(crate) fn worked_at(&self, shipment: Shipment) -> u64 {
        self.latest(shipment).map_or(0, |it| it.worked_at)
    }

    pub(crate) fn may_have_written(&self, file: &str) -> bool {
        self.written.len() == MOST_FILES || self.written.contains(&name(file))
    }

    pub(crate) fn may_have_run(&self, number: u32) -> bool {
        number <= self.most_tests || self.numbers.contains(&Key::of(number.to_string()))
    }

    fn note_written(&mut self, file: &str) {
        if !self.may_have_written(file) {
            self.written.push(name(file));
        }
    }

    fn note(&mut self, completed: &CompletedCall<'_>, at: u64) {
        let CompletedCall { parsed, result, report, .. } = *completed;
        for (shipment, command, fate) in shipments(completed) {
            let has_failed = fate == Fate::Failed;
            let confirmed_at = if fate == Fate::Worked {
                at
            } else {
                self.latest(shipment).map_or(0, |it| it.confirmed_at)
            };
            let worked_at = if has_failed { self.worked_at(shipment) } else { at };
            self.attempts.retain(|it| it.shipment != shipment);
            let failed = has_failed.then(|| excerpt(&command.line(), 60));
            self.attempts.push(Attempt { shipment, failed, at, worked_at, confirmed_at });
        }
        let is_opaque = |(command, role): &(sakshi_shell::Command, Role)| {
            let is_plain = command.program() == "git" || Shipment::of(command).is_some();
            !is_plain
                && (*role == Role::Run
                    || matches!(command.program(), "gh" | "glab" | "jj" | "gt")
                        && !role.only_looks())
        };
        if parsed.commands.iter().any(is_opaque)
            || parsed.edits.iter().any(|it| !it.named || it.path.contains(['$', '*']))
            || elsewhere::may_act(parsed)
        {
            self.opaque_at = at.max(1);
        }
        self.has_used_git |= parsed.each_command().any(|it| {
            matches!(it.program(), "git" | "gh" | "glab" | "jj")
                && Shipment::of(it).is_none()
                && it.operand(0) != "add"
        });
        if result.status != Status::Failed || parsed.tool == Tool::Shell {
            let acting = parsed
                .commands
                .iter()
                .filter(|(it, role)| !role.only_looks() || !it.redirects.is_empty());
            let named = acting
                .flat_map(|(it, _)| it.operands().chain(it.redirects.iter().map(|it| &*it.path)));
            for file in parsed
                .edits
                .iter()
                .map(|it| &*it.path)
                .chain(named.filter(|it| it.contains('.') && parsed.check().is_none()))
            {
                self.note_written(file);
            }
        }
        // What Git shows as changed may be the work of an earlier session.
        if parsed
            .each_command()
            .any(|it| it.program() == "git" && among(git_words(it).0, "status diff show log"))
        {
            let words = head(&report.output, 2000).split_whitespace();
            for file in words
                .filter(|it| files::is_program(it) || files::is_data(it) || it.ends_with(".md"))
                .take(20)
            {
                self.note_written(file);
            }
        }
        if result.checks.iter().any(|it| it.kind == CheckKind::Test) {
            // These runners print one count for each suite.
            let is_cut = |it: &sakshi_shell::Command| {
                it.link == Link::Pipe
                    && among(
                        it.program(),
                        "cargo dotnet go make just turbo nx gradlew gradle mvn tox",
                    )
            };
            let counts = result.checks.iter().filter_map(|it| it.passed);
            let most = if report.cut.is_some() || parsed.each_command().any(is_cut) {
                u32::MAX
            } else {
                counts.fold(0, u32::saturating_add)
            };
            self.most_tests = self.most_tests.max(most);
            let fresh = literals_in(tail(&report.output, 400), 12);
            self.numbers.retain(|it| !fresh.contains(it));
            self.numbers.extend(fresh);
            self.numbers.drain(..self.numbers.len().saturating_sub(MOST_NUMBERS));
        }
    }
}

fn name(file: &str) -> Key {
    Key::of(path::file_name(file).to_lowercase())
}
