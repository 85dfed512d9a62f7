//! Scripts that the agent has written, for when the disk cannot be asked.

use sakshi_ci::Files;
use sakshi_model::event::Call;
use sakshi_text::Digest;
use serde::{Deserialize, Serialize};

use crate::routes::{is_telling, may_be_script, names_in};
use crate::{ParsedCall, RecentMap, parts};

const LONGEST_KEPT: usize = 3 << 10;

/// The latest few, each with its path.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct WrittenScripts(RecentMap<(String, String), 4>);

impl WrittenScripts {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `None` while there are none, which spares a call the search.
    pub fn files(&self) -> Option<&dyn Files> {
        (!self.is_empty()).then_some(self)
    }

    /// Takes in a call that has run.
    pub fn learn(&mut self, call: &Call, parsed: &ParsedCall) {
        let mut before = Vec::new();
        for edit in &parsed.edits {
            before.extend(self.0.take(Digest::of(&edit.path)));
        }
        let is_whole = call.old.is_none() && parsed.edits.iter().any(|it| may_be_script(&it.path));
        if before.is_empty() && !is_whole {
            return;
        }
        for part in parts::of(call, parsed).into_iter().filter(|it| may_be_script(&it.path)) {
            let known = before.iter().find(|it| it.0 == part.path).map(|it| &it.1);
            let text = match (&part.old, known) {
                (None, _) => part.new,
                (Some(old), Some(known)) if old.is_empty() => format!("{known}\n{}", part.new),
                (Some(old), Some(known)) if known.contains(old) => {
                    known.replacen(old, &part.new, 1)
                }
                _ => continue,
            };
            if text.len() <= LONGEST_KEPT && is_telling(&part.path, &text) {
                let text = sakshi_secrets::redact(&text).into_owned();
                self.0.put(Digest::of(&part.path), (part.path, text));
            }
        }
    }
}

impl Files for WrittenScripts {
    fn read(&self, file: &str) -> Option<String> {
        self.0.get(Digest::of(file)).map(|(_, text)| text.clone())
    }

    fn list(&self, folder: &str) -> Vec<String> {
        names_in(folder, self.0.values().map(|(file, _)| file.clone()))
    }
}
