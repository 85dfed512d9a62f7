//! The ceremony's tools. Parallel agents each take a part, so the server need not lease anything.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use sakshi_notation::REWRITE_GUIDE;
use sakshi_store::memory::ceremony::{self, Parcel, Tally, Task};
use sakshi_store::{Store, StoreError};
use sakshi_supervisor::Policy;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::recall;
use crate::Failure;
use crate::call::Call;
use crate::reply::{Reply, code, cut, listed};
use crate::tool::{Effect, Tool};

const BATCH: usize = 8;
/// A longer memory would not fit into a result, and is left to the command line.
const LONGEST_MEMORY: usize = 24 << 10;
const MOST_REASONS: usize = 8;

/// What this server has done towards the ceremony's report.
#[derive(Default)]
pub(crate) struct Progress {
    converted: Tally,
    /// The fingerprints of the memories that an agent has passed over.
    declined: HashSet<String>,
}

impl Progress {
    /// A survey counts what was converted as v0.4 already.
    fn report(&self, mut tally: Tally) -> Tally {
        let Tally { from_v3, from_v2, from_legacy, .. } = self.converted;
        (tally.from_v3, tally.from_v2, tally.from_legacy) = (from_v3, from_v2, from_legacy);
        tally.already = tally.already.saturating_sub(from_v3 + from_v2 + from_legacy);
        tally
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Batch {
    /// Yours, from 1
    part: Option<u64>,
    /// How many agents share the work
    of: Option<u64>,
}

impl Tool for Batch {
    const NAME: &str = "ceremony_batch";
    const EFFECT: Effect = Effect::Reads;

    fn description(_: &Policy) -> String {
        "The next memories to rewrite in SSL v0.4, with the rules.".into()
    }

    fn run(self, call: &Call<'_>) -> Result<Reply, Failure> {
        let (part, of) = (self.part.unwrap_or(1), self.of.unwrap_or(1));
        if !(1..=of).contains(&part) {
            return Err("`part`: it is from 1 to `of`".into());
        }
        let store = call.existing_store()?;
        let memories = store.as_ref().map(|it| it.memories(Some(&call.project))).transpose()?;
        let mut survey =
            memories.as_ref().map(|it| it.survey(&[])).transpose()?.unwrap_or_default();
        let progress = call.progress();
        survey.tasks.retain(|task| {
            let is_passed = progress.declined.contains(task.fingerprint())
                || task.text().len() > LONGEST_MEMORY;
            is_passed.then(|| survey.tally.skip()).is_none() && share(task, of) == part
        });
        let tally = progress.report(survey.tally);
        survey.tasks.truncate(BATCH);
        let Some((parcel, memories)) =
            Parcel::pack(survey.tasks, BATCH).into_iter().next().zip(memories)
        else {
            let note = "No memory is left for you.".to_owned();
            let data =
                json!({"memories": [], "remaining": tally.remaining, "report": tally.to_string()});
            return Ok(Reply::new(vec![note, tally.to_string()], data, None));
        };
        let (mut lines, mut batch) = (vec![REWRITE_GUIDE.to_owned()], Vec::new());
        for task in parcel.tasks() {
            let memory = memories.require(task.id())?;
            let (line, mut data) = recall::tell(&memory, LONGEST_MEMORY);
            let is_mechanical = task.upgrade(&ceremony::domain(Some(&call.project))).is_ok();
            let facts = [
                Some(format!("fingerprint {}", task.fingerprint())),
                is_mechanical.then(|| "mechanical".to_owned()),
                memory.heading.as_deref().map(|it| format!("under the heading {}", code(it))),
                memory.affect.map(|it| format!("affect {},{}", it.valence, it.arousal)),
                listed("known sources", task.sources().iter().map(|it| code(it))),
            ];
            lines.extend([
                line,
                format!("  {}", facts.into_iter().flatten().collect::<Vec<_>>().join("; ")),
            ]);
            data["fingerprint"] = json!(task.fingerprint());
            (data["mechanical"], data["known_sources"]) =
                (json!(is_mechanical), json!(task.sources()));
            data["heading"] = json!(memory.heading.map(|it| cut(&it, 160)));
            batch.push(data);
        }
        lines.push(format!("Remaining in all: {}.", tally.remaining));
        let data = json!({"rules": REWRITE_GUIDE, "memories": batch, "remaining": tally.remaining});
        Ok(Reply::new(lines, data, Some(recall::DATA.to_owned())))
    }
}

/// A memory stays in its part while others are converted.
fn share(task: &Task, of: u64) -> u64 {
    let mut hasher = DefaultHasher::new();
    task.id().hash(&mut hasher);
    hasher.finish() % of + 1
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Rewrite {
    records: Vec<Offer>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Offer {
    id: String,
    fingerprint: String,
    /// Or SKIP. Leave out if mechanical
    record: Option<String>,
}

enum Fate {
    Converted,
    Skipped,
    Refused(Vec<String>),
}

impl Tool for Rewrite {
    const NAME: &str = "ceremony_rewrite";
    const EFFECT: Effect = Effect::Replaces;

    fn description(_: &Policy) -> String {
        "Check a batch's rewrites, and store those that pass.".into()
    }

    fn run(self, call: &Call<'_>) -> Result<Reply, Failure> {
        if !(1..=BATCH).contains(&self.records.len()) {
            return Err(format!("`records`: give 1 to {BATCH}").into());
        }
        let policy = call.policy()?;
        let judge = |store: &mut Store, offer: &Offer| {
            let (outcome, reasons) = match offer.judge(store, call, &policy) {
                Ok(Fate::Converted) => ("converted", Vec::new()),
                Ok(Fate::Skipped) => ("skipped", Vec::new()),
                Ok(Fate::Refused(reasons)) => ("refused", reasons),
                // What was stored before it must still be reported.
                Err(error) => ("refused", vec![error.to_string()]),
            };
            let one_line = |reason: &String| cut(reason, 300).replace(char::is_control, " ");
            let reasons: Vec<_> = reasons.iter().take(MOST_REASONS).map(one_line).collect();
            let why: String = reasons.iter().map(|reason| format!("\n  - {reason}")).collect();
            let data = json!({"id": cut(&offer.id, 256), "outcome": outcome, "reasons": reasons});
            (format!("{}: {outcome}{why}", code(&offer.id)), data)
        };
        let (lines, results): (_, Vec<Value>) =
            call.write(|store| Ok(self.records.iter().map(|it| judge(store, it)).unzip()))?;
        Ok(Reply::new(lines, json!({"results": results}), None))
    }
}

impl Offer {
    fn judge(
        &self,
        store: &mut Store,
        call: &Call<'_>,
        policy: &Policy,
    ) -> Result<Fate, StoreError> {
        let stale =
            || Fate::Refused(vec!["it has changed since its batch, or needs no work".into()]);
        let survey = store.memories(Some(&call.project))?.survey(std::slice::from_ref(&self.id))?;
        let Some(task) = survey.tasks.iter().find(|it| it.fingerprint() == self.fingerprint) else {
            return Ok(stale());
        };
        let checked = match self.record.as_deref().map(str::trim) {
            Some("SKIP") => {
                call.progress().declined.insert(self.fingerprint.clone());
                return Ok(Fate::Skipped);
            }
            Some(record) => task.check(record),
            None => task.upgrade(&ceremony::domain(Some(&call.project))),
        };
        let rewrite = match checked {
            Ok(rewrite) => rewrite,
            Err(why) => return Ok(Fate::Refused(why.iter().map(ToString::to_string).collect())),
        };
        if !store.scribe(&call.project, call.now).convert(task, &rewrite, policy)? {
            return Ok(stale());
        }
        call.progress().converted.convert(task, &rewrite);
        Ok(Fate::Converted)
    }
}
