//! The day's interruptions, and the sources that may not interrupt.

use jiff::Timestamp;
use sakshi_asks::Budget;
use sakshi_store::asks::AskFilter;
use sakshi_team::{SyncScope, Team};
use serde::Serialize;

use crate::{Access, Context, Effect, Error, Operation, Result};

/// Gives today's budget, as this project sees it.
pub struct ShowBudget;

impl Operation for ShowBudget {
    const NAME: &'static str = "budget";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Reads;
    type Output = Budget;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let (project, policy) = (Some(&cx.project), cx.policy());
        Ok(match cx.synced_store(SyncScope::View)? {
            Some(store) => store.budget(project, &policy, cx.now)?,
            None => Budget::unspent(project, &policy, cx.now),
        })
    }
}

/// How a source stands after a change.
#[derive(Serialize)]
pub struct SourceState {
    source: String,
    excluded: bool,
    until: Option<Timestamp>,
    team: bool,
    /// No question has come from it so far, so its name may be misspelt.
    #[serde(skip)]
    pub is_unknown: bool,
}

/// Keeps a source's questions from interrupting.
pub struct ExcludeSource {
    pub source: String,
    /// When that ends. Without an end it cannot be retracted.
    pub until: Option<Timestamp>,
    /// Whether it is for the team's budget.
    pub team: bool,
}

impl Operation for ExcludeSource {
    const NAME: &'static str = "exclude_source";
    const ACCESS: Access = Access::PersonInAnyShell("silence a source");
    const EFFECT: Effect = Effect::Replaces;
    type Output = SourceState;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let (Self { source, until, team }, policy) = (self, cx.policy());
        let mut is_unknown = false;
        if team {
            let span = until.map(|end| end.duration_since(cx.now));
            Team::new(cx.environment.folder()?, &policy).exclude(&source, span)?;
        } else {
            let mut store = cx.store()?;
            store.write(|writer| writer.exclude(&source, until))?;
            let has_asked =
                store.inbox(AskFilter::All, &policy)?.iter().any(|ask| ask.source == source);
            is_unknown = !has_asked && !["sakshi", "ask"].contains(&&*source);
        }
        reconsider_deferred(cx)?;
        Ok(SourceState { source, excluded: true, until, team, is_unknown })
    }
}

/// Lets an excluded source interrupt again.
pub struct RetractExclusion {
    pub source: String,
    /// Whether it is for the team's budget.
    pub team: bool,
}

impl Operation for RetractExclusion {
    const NAME: &'static str = "retract_exclusion";
    const ACCESS: Access = Access::PersonInAnyShell("let a source interrupt again");
    const EFFECT: Effect = Effect::Replaces;
    type Output = SourceState;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let Self { source, team } = self;
        if !team {
            cx.store()?.write(|writer| writer.retract(&source, cx.now))?;
        } else if !Team::new(cx.environment.folder()?, &cx.policy()).retract(&source)? {
            let cause = format!("the team has no exclusion of `{source}` that can be retracted");
            return Err(Error::NotFound(cause));
        }
        reconsider_deferred(cx)?;
        Ok(SourceState { source, excluded: false, until: None, team, is_unknown: false })
    }
}

/// Opening the store admits the asks that a change has freed.
fn reconsider_deferred(cx: &Context<'_>) -> Result<()> {
    cx.store()?;
    cx.synced_store(SyncScope::View).map(drop)
}
