//! Finding the stored verdicts that a person wants explained.

use sakshi_git::Project;
use sakshi_store::{RunSummary, Selection, Store, StoredEvent};

use super::session;
use crate::{Access, Context, Effect, Error, Operation, Result};

const MOST_LISTED: usize = 20;

/// Finds the latest intervention, or another record, with the reasons behind it.
pub struct Why<'a> {
    pub id: Option<u64>,
    /// Look in this session, in place of the project.
    pub run: Option<&'a str>,
    /// The finding at this step, whether or not anything was said.
    pub step: Option<u64>,
    /// The latest interventions, and not only one.
    pub list: bool,
}

impl Operation for Why<'_> {
    const NAME: &'static str = "why";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Reads;
    type Output = Vec<(RunSummary, StoredEvent)>;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let Some(store) = cx.existing_store()? else { return Ok(Vec::new()) };
        if let Some(id) = self.id {
            let was_stored = (1..=store.latest_record()?).contains(&id);
            let cause = if was_stored { " (it may be past the store's retention)" } else { "" };
            let missing =
                format!("there is no record {id}{cause}; `sakshi why --list` shows the latest");
            return Ok(vec![store.record(id)?.ok_or(Error::NotFound(missing))?]);
        }
        let runs = match self.run {
            Some(name) => session(Some(&store), name)?,
            None => match spoken_to(&store, Some(&cx.project))? {
                here if here.is_empty() => spoken_to(&store, None)?,
                here => here,
            },
        };
        let (selection, most) = match self.step {
            Some(_) => (Selection::Findings, usize::MAX),
            None => (Selection::Interventions, MOST_LISTED),
        };
        let mut found = Vec::new();
        for run in runs {
            let records = store.records(&run, selection, most)?;
            found.extend(records.into_iter().map(|record| (run.clone(), record)));
        }
        found.retain(|(_, record)| self.step.is_none_or(|step| record.step == step));
        found.sort_by_key(|(_, record)| (record.verdict.message.is_some(), record.id));
        if let Some(step) = self.step.filter(|_| found.is_empty()) {
            return Err(Error::NotFound(format!("nothing was found at step {step} of that run")));
        }
        Ok(found.split_off(found.len().saturating_sub(if self.list { MOST_LISTED } else { 1 })))
    }
}

fn spoken_to(store: &Store, project: Option<&Project>) -> Result<Vec<RunSummary>> {
    let runs = store.runs(project, usize::MAX)?.into_iter();
    Ok(runs.filter(|run| run.messages > 0).take(MOST_LISTED).collect())
}
