//! Following one agent's transcript from hook to hook, for the tokens that it records.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use sakshi_supervisor::event::Event;
use serde::{Deserialize, Serialize};

use super::{Hook, Memo};
use crate::usage::Meter;
use crate::{Host, claude, codex, gemini};

/// What one hook reads at most. A longer backlog is shared out among the hooks that follow.
const LONGEST_STRIDE: u64 = 4 << 20;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Gauge {
    file: Option<PathBuf>,
    /// How much of the file has been read.
    offset: u64,
    meter: Meter,
    accounts: codex::usage::Accounts,
}

impl Memo {
    /// Like [`Memo::admit`], and each event has its agent's `tokens` where the host records them.
    ///
    /// This reads what the agent's transcript has gained since the last such call, and at most
    /// 4 MiB of it. While more is left, the count is too low.
    pub fn admit_with_tokens(&mut self, hook: &Hook) -> Vec<Event> {
        let mut events = self.admit(hook);
        if self.floor.is_open {
            let agent = self.floor.listener.clone();
            let gauge = self.lane(&agent, hook.at).gauge.get_or_insert_default();
            gauge.follow(hook, agent.as_deref());
        }
        for event in &mut events {
            event.tokens = self.tokens(event.agent.as_deref());
        }
        events
    }

    /// What [`Memo::admit_with_tokens`] has counted so far for a subagent, or the session's agent.
    pub fn tokens(&self, agent: Option<&str>) -> Option<u64> {
        let lane = self.lanes.iter().find(|lane| lane.agent.as_deref() == agent)?;
        lane.gauge.as_ref()?.meter.total()
    }
}

impl Gauge {
    fn follow(&mut self, hook: &Hook, agent: Option<&str>) {
        let Some(file) = self.locate(hook, agent) else { return };
        if self.file.as_ref() != Some(&file) {
            (self.offset, self.accounts) = Default::default();
        }
        let gained = self.gained(&file).unwrap_or_default();
        self.file = Some(file);
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', &gained) {
            let line = gained[std::mem::replace(&mut start, end + 1)..end].trim_ascii();
            let line =
                str::from_utf8(line).map_or_else(|_| String::from_utf8_lossy(line), Into::into);
            let usage = match hook.host {
                Host::Claude => claude::usage::in_line(&line, agent.is_some()),
                Host::Codex => self.accounts.in_line(&line),
                Host::Gemini => gemini::usage::in_line(&line),
            };
            usage.into_iter().for_each(|usage| self.meter.add(usage));
        }
        // An unfinished line waits for its end, unless no stride could hold it.
        let is_endless = start == 0 && gained.len() as u64 == LONGEST_STRIDE;
        self.offset += if is_endless { LONGEST_STRIDE } else { start as u64 };
    }

    fn locate(&self, hook: &Hook, agent: Option<&str>) -> Option<PathBuf> {
        let named = Path::new(hook.transcript.as_ref()?);
        let file = match (hook.host, agent) {
            (Host::Claude, Some(agent)) => claude::usage::subagent_file(named, agent),
            (Host::Gemini, Some(_)) => {
                let latest = || gemini::usage::latest_subagent_file(named, &hook.session);
                self.file.clone().or_else(latest)
            }
            _ => Some(named.to_owned()),
        };
        // The memo is stored as JSON, which has no room for any other name.
        file.filter(|file| file.to_str().is_some())
    }

    /// Only of a regular file, since opening a pipe could wait for ever.
    fn gained(&mut self, path: &Path) -> Option<Vec<u8>> {
        let length = fs::metadata(path).ok().filter(fs::Metadata::is_file)?.len();
        if length < self.offset {
            // It was written anew. The meter knows the replies that it has counted.
            self.offset = 0;
        }
        let stride = Some((length - self.offset).min(LONGEST_STRIDE)).filter(|&bytes| bytes > 0)?;
        let (mut file, mut bytes) = (File::open(path).ok()?, Vec::with_capacity(stride as usize));
        file.seek(SeekFrom::Start(self.offset)).ok()?;
        file.take(stride).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }
}
