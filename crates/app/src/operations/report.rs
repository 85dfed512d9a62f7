//! What the supervisor did over some days, and what came after.

mod estimate;
mod follow_up;
mod interruptions;
mod lessons;
mod messages;
mod summary;
mod topic;

use jiff::{SignedDuration, Timestamp};
use sakshi_git::Project;
use sakshi_policy::Policy;
use sakshi_store::Store;
use sakshi_store::asks::AskFilter;

use self::messages::RunFollower;
use crate::{Access, Context, Effect, Operation, Result};

pub use self::estimate::{EpisodeCounts, Estimate, FEWEST_EPISODES};
pub use self::follow_up::{FollowUp, HORIZON, Recovery};
pub use self::interruptions::Interruptions;
pub use self::lessons::LessonUse;
pub use self::messages::Message;
pub use self::summary::{RecoveryCounts, Summary, TopicCounts};
pub use self::topic::Topic;

/// A run that has been silent for this long is taken to have ended.
const ENDED_AFTER: SignedDuration = SignedDuration::from_hours(1);

/// Sums up a period: what sakshi said, what followed, and what it asked of the person.
pub struct GetReport {
    pub days: u32,
    /// Look back to this time instead.
    pub since: Option<Timestamp>,
    pub here: bool,
}

impl Operation for GetReport {
    const NAME: &'static str = "report";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Reads;
    type Output = Summary;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let project = self.here.then_some(&cx.project);
        let since = self.since.unwrap_or(days_before(cx.now, self.days));
        let mut summary = Summary {
            since,
            until: cx.now,
            project: project.map(|it| it.name().to_owned()),
            estimate: Estimate::of(&[]),
            ..Summary::default()
        };
        if let Some(store) = cx.existing_store()? {
            gather(&store, project, &cx.environment.own_policy(), &mut summary)?;
        }
        Ok(summary)
    }
}

fn days_before(now: Timestamp, days: u32) -> Timestamp {
    let moment = now.checked_sub(SignedDuration::from_hours(24 * i64::from(days)));
    moment.unwrap_or_default().max(Timestamp::UNIX_EPOCH)
}

fn gather(
    store: &Store,
    project: Option<&Project>,
    policy: &Policy,
    summary: &mut Summary,
) -> Result<()> {
    let retention = policy.retention();
    let first_kept = (store.latest_record()? + 1).saturating_sub(retention.most_events.into());
    // A full store has lost younger events too.
    let limit = match store.record(first_kept)? {
        Some(_) => summary.until,
        None => days_before(summary.until, retention.event_days),
    };
    if let Some(kept) = store.pruned_until()?.map(|oldest| oldest.min(limit)) {
        (summary.is_shortened, summary.since) = (summary.since < kept, summary.since.max(kept));
    }
    let (since, runs) = (summary.since, store.runs(project, usize::MAX)?);
    summary.last_active = runs.first().map(|run| run.updated);

    let mut episodes = Vec::new();
    for run in &runs {
        let (is_recent, was_told) = (run.updated >= since, run.messages > 0);
        if is_recent {
            summary.count_run(run, store.steps_since(run, since)?);
        }
        // An earlier run in which nothing was said may serve as the estimate's reference.
        if is_recent || !was_told {
            let mut follower = RunFollower::new(run, since);
            let from = if was_told { since } else { Timestamp::UNIX_EPOCH };
            summary.unreadable += store.follow(run, from, |passage| follower.see(&passage))?;
            let followed = follower.finish(summary.until.duration_since(run.updated) > ENDED_AFTER);
            summary.count_messages(&followed);
            summary.messages.extend(followed.messages);
            episodes.extend(followed.episodes);
        }
    }
    summary.messages.sort_by_key(|message| std::cmp::Reverse(message.id));
    summary.lessons = lessons::used(store, &summary.messages)?;
    summary.estimate = Estimate::of(&episodes);

    let mut asks = store.inbox(AskFilter::All, policy)?;
    asks.retain(|ask| ask.teammate().is_none());
    asks.retain(|ask| project.is_none_or(|project| project.name() == ask.project));
    summary.interruptions = Interruptions::of(&asks, since);
    Ok(())
}
