//! Storing the user's answer.

use jiff::Timestamp;
use sakshi_asks::{Answered, AskingRun, UserReply};

use super::{grants, rows};
use crate::{Result, Writer};

impl Writer<'_> {
    /// Answers the ask whose id is, or alone starts with, `id`. The first answer wins. Call it only
    /// for a person: this is the one way in which a grant is written.
    pub fn answer(&mut self, id: &str, reply: UserReply<'_>, now: Timestamp) -> Result<Answered> {
        let mut record = rows::named(self.db, id)?;
        let reply = reply.parse(&record)?;
        let is_unkeepable = reply.is_unkeepable;
        let grant = record.take_reply(reply, now);
        if let Some((key, grant)) = &grant {
            grants::save(self.db, record.project, key, grant)?;
        }
        rows::save_closed(self.db, &record)?;
        self.decide_rule(&mut record, now)?;
        Ok(Answered { ask: record.view(), grant: grant.map(|(_, grant)| grant), is_unkeepable })
    }

    /// Notes that whoever made a [`Request`](sakshi_asks::Request) has read its answer, so that no hook
    /// brings it a second time. `run` is that of the request.
    pub fn collect(&mut self, id: &str, run: Option<&str>) -> Result<()> {
        let mut record = rows::named(self.db, id)?;
        if record.answer.is_some() {
            record.tell(run.map(|run| AskingRun::new(run, None)).as_ref());
            rows::save(self.db, &record)?;
        }
        Ok(())
    }
}
