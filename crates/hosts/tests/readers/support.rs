//! Reading a transcript into something that is easy to compare.

use std::fmt::Write;
use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use sakshi_hosts::{Item, Session, Warning, formats};
use sakshi_model::event::{Call, Event, EventKind};

pub(crate) const CLAUDE: &str = "recorded/claude/330ded67-2e87-4320-b603-aedaf9bfc1ca.jsonl";
pub(crate) const CODE_MODE: &str = "recorded/codex-code-mode/rollout-2026-12-25T03-28-42-01a2ab3e-6212-7592-b376-308f214df971.jsonl";
pub(crate) const CODE_MODE_SUBAGENT: &str = "recorded/codex-code-mode/rollout-2026-12-25T03-28-50-01a2ab3e-8417-7cc2-9def-91da6fdff9ba.jsonl";
pub(crate) const CODEX_DIRECT: &str =
    "recorded/codex-direct/rollout-2026-12-25T03-28-41-01a2ab3e-6176-7811-8a47-08cc1ffb6df5.jsonl";
pub(crate) const CODEX_FORK: &str =
    "recorded/codex-fork/rollout-2026-12-25T03-28-52-01a2ab3e-8a22-75b2-8987-f0f7ef194c1f.jsonl";
pub(crate) const GEMINI: &str = "recorded/gemini/session-2026-12-25T03-28-730aacb5.jsonl";
pub(crate) const GEMINI_RESUMED: &str =
    "recorded/gemini-resumed/session-2026-12-25T03-40-2b7a4cfe.jsonl";
pub(crate) const OLD_CLAUDE: &str = "written/claude-2025.jsonl";
pub(crate) const OLD_CODEX: &str = "written/codex-2025.jsonl";
pub(crate) const BARE_CODEX: &str = "written/codex-without-envelope.jsonl";
pub(crate) const GEMINI_DOCUMENT: &str = "written/gemini-2025.json";

pub(crate) fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

pub(crate) fn fixture_text(name: &str) -> String {
    fs::read_to_string(fixture(name)).unwrap()
}

pub(crate) fn write(path: &Path, text: &str) -> PathBuf {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
    path.to_owned()
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Reading {
    pub(crate) events: Vec<Event>,
    pub(crate) warnings: Vec<Warning>,
}

impl FromIterator<Item> for Reading {
    fn from_iter<I: IntoIterator<Item = Item>>(entries: I) -> Self {
        let mut reading = Self::default();
        for entry in entries {
            match entry {
                Item::Event(event) => reading.events.push(event),
                Item::Warning(warning) => reading.warnings.push(warning),
            }
        }
        reading
    }
}

impl Reading {
    pub(crate) fn of(bytes: impl Into<Vec<u8>>) -> Self {
        formats().read(Cursor::new(bytes.into())).unwrap().collect()
    }

    pub(crate) fn of_session(main: &Path) -> Self {
        Session::open(&formats().group_sessions([main])[0])
            .unwrap()
            .map(|(_, entry)| entry)
            .collect()
    }

    pub(crate) fn calls(&self) -> Vec<&Call> {
        let calls = self.events.iter().filter_map(|event| match &event.kind {
            EventKind::Call(call) => Some(call),
            _ => None,
        });
        calls.collect()
    }

    /// The events from each start to the next.
    pub(crate) fn runs(&self) -> Vec<Self> {
        let runs = self.events.chunk_by(|_, next| next.kind != EventKind::Start);
        runs.map(|events| Self { events: events.to_vec(), warnings: Vec::new() }).collect()
    }

    pub(crate) fn warned_lines(&self) -> Vec<u64> {
        self.warnings.iter().map(|warning| warning.line).collect()
    }

    /// A line for each event. Calls are numbered, and a result has the number of its call.
    pub(crate) fn story(&self) -> String {
        let calls = self.calls();
        let step = |call: &Call| calls.iter().position(|own| own.id == call.id).unwrap() + 1;
        let mut story = String::new();
        for event in &self.events {
            let line = match &event.kind {
                EventKind::Call(call) => format!("{} {}", step(call), describe(call, event)),
                EventKind::Tool(call, report) => {
                    let code = report.exit_code.map(|code| format!("exit {code}"));
                    let ending = report.ending.map(|ending| format!("{ending:?}"));
                    let how = code.into_iter().chain(ending).collect::<Vec<_>>().join(" ");
                    format!("{} -> {how} {:?}", step(call), report.output)
                }
                other => format!("{other:?}"),
            };
            let margin = if event.agent.is_some() { "  | " } else { "" };
            writeln!(story, "{margin}{line}").unwrap();
        }
        story
    }
}

fn describe(call: &Call, event: &Event) -> String {
    let mut words = vec![format!("{:?} {}", call.tool, call.input)];
    words.extend(call.more_paths.iter().map(|path| format!("and {path}")));
    words.extend(call.old.iter().map(|old| format!("old={old:?}")));
    words.extend(call.new.iter().map(|new| format!("new={new:?}")));
    words.extend(
        event.cwd.iter().filter(|_| event.cwd != event.project).map(|cwd| format!("in {cwd}")),
    );
    words.join(" ")
}
