//! Following one agent's transcript from hook to hook, for the tokens that it records.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use sakshi_model::event::Event;
use sakshi_transcript::usage::TokenCounter;
use serde::{Deserialize, Serialize};

use super::{Hook, HookSession};
use crate::host::Subagent;

/// What one hook reads at most. A longer backlog is shared out among the hooks that follow.
const MOST_BYTES_PER_HOOK: u64 = 4 << 20;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct TokenReader {
    file: Option<PathBuf>,
    /// How much of the file has been read.
    offset: u64,
    #[serde(rename = "meter")]
    counter: TokenCounter,
    /// What the host must know of the earlier lines.
    #[serde(rename = "accounts")]
    host_state: serde_json::Value,
}

impl HookSession {
    /// Like [`HookSession::admit`], and each event has its agent's `tokens` where the host records them.
    ///
    /// This reads what the agent's transcript has gained since the last such call, and at most
    /// 4 MiB of it. While more is left, the count is too low.
    pub fn admit_with_tokens(&mut self, hook: &Hook) -> Vec<Event> {
        let mut events = self.admit(hook);
        if self.target.is_open {
            let agent = self.target.listener.clone();
            let tokens = self.state(&agent, hook.at).tokens.get_or_insert_default();
            tokens.follow(hook, agent.as_deref());
        }
        for event in &mut events {
            let state = self.agents.iter().find(|state| state.agent == event.agent);
            event.tokens = state.and_then(|state| state.tokens.as_ref()?.counter.total());
        }
        events
    }
}

impl TokenReader {
    fn follow(&mut self, hook: &Hook, agent: Option<&str>) {
        let Some(file) = self.locate(hook, agent) else { return };
        if self.file.as_ref() != Some(&file) {
            (self.offset, self.host_state) = Default::default();
        }
        let new_bytes = self.new_bytes(&file).unwrap_or_default();
        self.file = Some(file);
        let whole = memchr::memrchr(b'\n', &new_bytes).map_or(0, |end| end + 1);
        let text = sakshi_text::decode(&new_bytes[..whole]).text;
        let lines = Vec::from_iter(text.lines().map(str::trim_ascii));
        let read = hook.host.adapter().transcripts.usage;
        for usage in read(&lines, agent.is_some(), &mut self.host_state) {
            self.counter.add(usage);
        }
        // An unfinished line waits for its end, unless it is longer than one hook reads.
        let is_endless = whole == 0 && new_bytes.len() as u64 == MOST_BYTES_PER_HOOK;
        self.offset += if is_endless { MOST_BYTES_PER_HOOK } else { whole as u64 };
    }

    fn locate(&self, hook: &Hook, agent: Option<&str>) -> Option<PathBuf> {
        let named_file = Path::new(hook.transcript.as_ref()?);
        let file = match agent {
            Some(id) => {
                let (session, known_file) = (&hook.session, self.file.as_deref());
                let subagent = Subagent { id, session, named_file, known_file };
                (hook.host.adapter().transcripts.of_subagent)(&subagent)
            }
            None => Some(named_file.to_owned()),
        };
        // The session is stored as JSON, which has no room for any other name.
        file.filter(|file| file.to_str().is_some())
    }

    /// Only of a regular file, since opening a pipe could wait for ever.
    fn new_bytes(&mut self, path: &Path) -> Option<Vec<u8>> {
        let length = fs::metadata(path).ok().filter(fs::Metadata::is_file)?.len();
        if length < self.offset {
            // It was written anew. The counter knows the replies that it has counted.
            self.offset = 0;
        }
        let wanted =
            Some((length - self.offset).min(MOST_BYTES_PER_HOOK)).filter(|&bytes| bytes > 0)?;
        let (mut file, mut bytes) = (File::open(path).ok()?, Vec::with_capacity(wanted as usize));
        file.seek(SeekFrom::Start(self.offset)).ok()?;
        file.take(wanted).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }
}
