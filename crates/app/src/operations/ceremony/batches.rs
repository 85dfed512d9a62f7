//! The ceremony for agents. Parallel agents each take a part, so nothing needs to be leased.

use std::hash::{DefaultHasher, Hash, Hasher};

use sakshi_policy::Policy;
use sakshi_recall::Memory;
use sakshi_recall::ceremony::{self, Tally, Task, TaskBatch};
use sakshi_store::Store;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Access, Context, Effect, Error, Operation, Result};

const BATCH: usize = 8;

/// The next memories to rewrite in SSL v0.4, with the rules.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NextBatch {
    /// Yours, from 1
    part: Option<u64>,
    /// How many agents share the work
    of: Option<u64>,
}

#[derive(Default)]
pub struct Batch {
    /// Each with whether it can be rewritten mechanically. Empty once the part is done.
    pub tasks: Vec<(Task, Memory, bool)>,
    /// The state of the whole ceremony.
    pub tally: Tally,
}

impl NextBatch {
    /// A longer memory would not fit into a result, and is left to the command line.
    pub const LONGEST_MEMORY: usize = 24 << 10;
}

impl Operation for NextBatch {
    const NAME: &'static str = "ceremony_batch";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Reads;
    type Output = Batch;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let (part, of) = (self.part.unwrap_or(1), self.of.unwrap_or(1));
        if !(1..=of).contains(&part) {
            return Err(Error::Invalid("`part`: it is from 1 to `of`".into()));
        }
        let Some(store) = cx.existing_store()? else { return Ok(Batch::default()) };
        let memories = store.memories(Some(&cx.project))?;
        let (mut survey, progress) = (memories.survey(&[])?, cx.agent()?.session.ceremony());
        survey.tasks.retain(|task| {
            let is_passed = progress.declined.contains(task.fingerprint())
                || task.text().len() > Self::LONGEST_MEMORY;
            is_passed.then(|| survey.tally.skip()).is_none() && part_of(task, of) == part
        });
        survey.tasks.truncate(BATCH);
        let (domain, mut tasks) = (ceremony::domain(Some(&cx.project)), Vec::new());
        for task in TaskBatch::pack(survey.tasks, BATCH).iter().take(1).flat_map(TaskBatch::tasks) {
            tasks.push((task.clone(), memories.require(task.id())?, task.upgrade(&domain).is_ok()));
        }
        // A survey counts what this client has converted as v0.4 already.
        let Tally { from_v3, from_v2, from_legacy, .. } = progress.converted;
        let mut tally = survey.tally;
        (tally.from_v3, tally.from_v2, tally.from_legacy) = (from_v3, from_v2, from_legacy);
        tally.already = tally.already.saturating_sub(from_v3 + from_v2 + from_legacy);
        Ok(Batch { tasks, tally })
    }
}

/// A memory stays in its part while others are converted.
fn part_of(task: &Task, parts: u64) -> u64 {
    let mut hasher = DefaultHasher::new();
    task.id().hash(&mut hasher);
    hasher.finish() % parts + 1
}

/// Check a batch's rewrites, and store those that pass.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SubmitRewrites {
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

pub enum OfferOutcome {
    Converted,
    /// The agent passed the memory over.
    Skipped,
    /// It is not stored, for these reasons.
    Refused(Vec<String>),
}

impl Operation for SubmitRewrites {
    const NAME: &'static str = "ceremony_rewrite";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Replaces;
    type Output = Vec<(String, OfferOutcome)>;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        if !(1..=BATCH).contains(&self.records.len()) {
            return Err(Error::Invalid(format!("`records`: give 1 to {BATCH}")));
        }
        let (policy, mut store) = (cx.policy(), cx.store()?);
        let outcomes = Vec::from_iter(self.records.into_iter().map(|offer| {
            // What was stored before a failure must still be reported.
            let refused = |error: Error| OfferOutcome::Refused(vec![error.to_string()]);
            let outcome = offer.judge(cx, &mut store, &policy).unwrap_or_else(refused);
            (offer.id, outcome)
        }));
        store.tidy().ok();
        Ok(outcomes)
    }
}

impl Offer {
    fn judge(&self, cx: &Context<'_>, store: &mut Store, policy: &Policy) -> Result<OfferOutcome> {
        let (session, project) = (&cx.agent()?.session, Some(&cx.project));
        let stale = || Error::Refused("it has changed since its batch, or needs no work".into());
        let survey = store.memories(project)?.survey(std::slice::from_ref(&self.id))?;
        let task = survey.tasks.iter().find(|it| it.fingerprint() == self.fingerprint);
        let task = task.ok_or_else(stale)?;
        let checked = match self.record.as_deref().map(str::trim) {
            Some("SKIP") => {
                session.ceremony().declined.insert(self.fingerprint.clone());
                return Ok(OfferOutcome::Skipped);
            }
            Some(record) => task.check(record),
            None => task.upgrade(&ceremony::domain(project)),
        };
        let rewrite = match checked {
            Ok(rewrite) => rewrite,
            Err(why) => {
                return Ok(OfferOutcome::Refused(why.iter().map(ToString::to_string).collect()));
            }
        };
        if !store.as_agent(&cx.project, cx.now).convert(task, &rewrite, policy)? {
            return Err(stale());
        }
        session.ceremony().converted.convert(task, &rewrite);
        Ok(OfferOutcome::Converted)
    }
}
