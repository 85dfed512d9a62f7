//! `ceremony_batch` and `ceremony_rewrite`.

use sakshi_app::ceremony::{Batch, NextBatch, OfferOutcome, SubmitRewrites};
use sakshi_notation::REWRITE_GUIDE;
use serde_json::{Value, json};

use super::recall;
use crate::reply::{Failure, Reply, code, cut, listed};
use crate::tool::{Client, Tool};

const MOST_REASONS: usize = 8;

impl Tool for NextBatch {
    type Operation = Self;

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        let Batch { tasks, tally } = client.call(self)?;
        if tasks.is_empty() {
            let note = "No memory is left for you.".to_owned();
            let data =
                json!({"memories": [], "remaining": tally.remaining, "report": tally.to_string()});
            return Ok(Reply::new(vec![note, tally.to_string()], data, None));
        }
        let (mut lines, mut batch) = (vec![REWRITE_GUIDE.to_owned()], Vec::new());
        for (task, memory, is_mechanical) in tasks {
            let (line, mut data) = recall::describe(&memory, Self::LONGEST_MEMORY);
            let facts = [
                Some(format!("fingerprint {}", task.fingerprint())),
                is_mechanical.then(|| "mechanical".to_owned()),
                memory.heading.as_deref().map(|it| format!("under the heading {}", code(it))),
                memory.affect.map(|it| format!("affect {},{}", it.valence, it.arousal)),
                listed("known sources", task.sources().iter().map(|it| code(it))),
            ];
            let facts = Vec::from_iter(facts.into_iter().flatten()).join("; ");
            lines.extend([line, format!("  {facts}")]);
            data["fingerprint"] = json!(task.fingerprint());
            (data["mechanical"], data["known_sources"]) =
                (json!(is_mechanical), json!(task.sources()));
            data["heading"] = json!(memory.heading.map(|it| cut(&it, 160)));
            batch.push(data);
        }
        lines.push(format!("Remaining in all: {}.", tally.remaining));
        let data = json!({"rules": REWRITE_GUIDE, "memories": batch, "remaining": tally.remaining});
        Ok(Reply::new(lines, data, Some(recall::DATA_NOTE.to_owned())))
    }
}

impl Tool for SubmitRewrites {
    type Operation = Self;

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        let describe = |(id, outcome): (String, OfferOutcome)| {
            let (outcome, reasons) = match outcome {
                OfferOutcome::Converted => ("converted", Vec::new()),
                OfferOutcome::Skipped => ("skipped", Vec::new()),
                OfferOutcome::Refused(reasons) => ("refused", reasons),
            };
            let one_line = |reason: &String| cut(reason, 300).replace(char::is_control, " ");
            let reasons: Vec<_> = reasons.iter().take(MOST_REASONS).map(one_line).collect();
            let why: String = reasons.iter().map(|reason| format!("\n  - {reason}")).collect();
            let data = json!({"id": cut(&id, 256), "outcome": outcome, "reasons": reasons});
            (format!("{}: {outcome}{why}", code(&id)), data)
        };
        let (lines, results): (_, Vec<Value>) =
            client.call(self)?.into_iter().map(describe).unzip();
        Ok(Reply::new(lines, json!({"results": results}), None))
    }
}
