//! Storing the user's answer.

use jiff::Timestamp;
use sakshi_asks::{
    Answered, Asker, Effect, Notification, ParsedReply, State, StoredAnswer, UserReply,
};

use super::{grants, rows};
use crate::{Result, Writer, outbox};

impl Writer<'_> {
    /// Answers the ask whose id is, or alone starts with, `id`. The first answer wins. Call it only
    /// for a person: this is the one way in which a grant is written.
    pub fn answer(&mut self, id: &str, reply: UserReply<'_>, now: Timestamp) -> Result<Answered> {
        let mut record = rows::only(rows::starting(self.connection, id)?, id)?;
        let ParsedReply { text, option, allows, is_kept, is_unkeepable } = reply.parse(&record)?;
        let effect = match allows {
            Some(true) => Effect::Always,
            Some(false) => Effect::Never,
            None => Effect::Answer,
        };
        let keep = || grants::keep(self.connection, &record, (effect, &text), now);
        let grant = (is_kept && !is_unkeepable).then(keep).transpose()?;
        let kept_as = grant.as_ref().map(|grant| grant.id.clone());
        record.answer = Some(StoredAnswer {
            text,
            option,
            allows,
            grant: kept_as,
            by: None,
            is_teammates: false,
            at: now,
        });
        record.close(State::Answered, now);
        rows::save(self.connection, &record)?;
        outbox::cancel(self.connection, &Notification::subject_of(&record))?;
        Ok(Answered { ask: record.view(), grant, is_unkeepable })
    }

    /// Notes that whoever made a [`Request`](sakshi_asks::Request) has read its answer, so that no hook
    /// brings it a second time. `run` is that of the request.
    pub fn collect(&mut self, id: &str, run: Option<&str>) -> Result<()> {
        let mut record = rows::only(rows::starting(self.connection, id)?, id)?;
        if record.answer.is_some() {
            record.tell(run.map(|run| Asker::new(run, None)).as_ref());
            rows::save(self.connection, &record)?;
        }
        Ok(())
    }
}
