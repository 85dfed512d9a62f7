//! Handing the records of a file, or the items of a bare list, to their format.

use sakshi_transcript::Format;
use sakshi_transcript::builder::EventBuilder;
use sakshi_transcript::format::{BARE_LIST, Formats, Reader};
use sakshi_transcript::json::{self, Json, Members};

use crate::agent::{Agent, Catalog};
use crate::recorder::{Recorder, RunState};

/// The reader of a format whose records `read` understands.
pub(crate) fn reader<C: Catalog>(
    format: Format,
    read: fn(&Members, &mut Recorder),
) -> Box<dyn Reader> {
    let (all, agents) = (C::formats(), C::agents());
    Box::new(RunReader { format, all, agents, read, progress: RunState::default() })
}

struct RunReader {
    format: Format,
    all: Formats,
    agents: &'static [Agent],
    read: fn(&Members, &mut Recorder),
    progress: RunState,
}

impl Reader for RunReader {
    fn read(&mut self, record: &str, builder: &mut EventBuilder) -> Result<(), String> {
        let record: Members = json::record(record)?;
        let recognises = self.format.recognises;
        let mut recorder = Recorder { builder, progress: &mut self.progress, agents: self.agents };
        if recognises(&record) {
            (self.read)(&record, &mut recorder);
        } else if let Some(other) = self.all.trajectory_of(&record).filter(|it| *it != self.format)
        {
            return Err(format!("skipped: a run of {other} in a file of {}", self.format));
        } else {
            let items = recorder.items(record.get(BARE_LIST)).into_iter().flat_map(Json::items);
            for item in items.map(Json::members).filter(recognises) {
                (self.read)(&item, &mut recorder);
            }
        }
        Ok(())
    }
}
