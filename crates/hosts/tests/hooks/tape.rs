//! Playing a recorded run again, with the transcripts as they stood at each hook.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use sakshi_hosts::hook::Hook;
use sakshi_hosts::{Host, Item, Session, formats};
use sakshi_model::event::Event;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

pub(crate) const TRAPS: [(Host, &str); 4] = [
    (Host::Claude, "claude"),
    (Host::Codex, "codex"),
    (Host::Codex, "codex-direct"),
    (Host::Gemini, "gemini"),
];

#[derive(Deserialize)]
struct Row {
    at: Option<Timestamp>,
    hook: Option<Value>,
    file: Option<PathBuf>,
    line: Option<Box<RawValue>>,
}

pub(crate) struct Played {
    pub(crate) hooks: Vec<Hook>,
    /// What the transcripts' readers make of the same run.
    pub(crate) reviewed: Vec<Event>,
}

fn rows(name: &str) -> Vec<Row> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/hooks");
    let text = fs::read_to_string(folder.join(name).with_extension("jsonl")).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub(crate) fn payloads(name: &str) -> Vec<Value> {
    rows(name).into_iter().filter_map(|row| row.hook).collect()
}

pub(crate) fn play(host: Host, name: &str) -> Played {
    let home = tempfile::tempdir().unwrap();
    let (mut hooks, mut main) = (Vec::new(), None);
    for row in rows(name) {
        if let Some((file, line)) = row.file.zip(row.line) {
            let file = home.path().join(file);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            let mut file = OpenOptions::new().create(true).append(true).open(file).unwrap();
            writeln!(file, "{line}").unwrap();
        }
        let Some((mut payload, at)) = row.hook.zip(row.at) else { continue };
        for key in ["transcript_path", "agent_transcript_path"] {
            if let Some(Value::String(path)) = payload.get_mut(key) {
                let moved = home.path().join(path.strip_prefix("/home/user/").unwrap());
                moved.to_str().unwrap().clone_into(path);
                main.get_or_insert(moved);
            }
        }
        hooks.extend(Hook::read(host, payload.to_string().as_bytes(), at).unwrap());
    }
    Played { hooks, reviewed: review(&main.unwrap()) }
}

/// The events of a transcript and its subagents'.
pub(crate) fn review(main: &Path) -> Vec<Event> {
    let session = Session::open(&formats().group_sessions([main])[0]).unwrap();
    let reviewed = session.map(|(_, entry)| match entry {
        Item::Event(mut event) => {
            // One recording has lost the built-in prompt in which Gemini CLI names its folder.
            event.cwd.get_or_insert_with(|| "/home/user/project".to_owned());
            event
        }
        Item::Warning(warning) => panic!("{warning}"),
    });
    reviewed.collect()
}
