//! The whole ceremony as one job.

use std::fmt::Display;

use jiff::Timestamp;
use sakshi_git::Project;
use sakshi_policy::Policy;
use sakshi_recall::ceremony::{self, Judgement, Objection, Rewrite, Tally, Task};
use sakshi_store::{Store, StoreError};
use serde::Serialize;

use super::converter::{BatchResult, Converter, MOST_FAILURES};
use super::{CHUNK, open};
use crate::memory::{Realm, agents_project};
use crate::{Access, Context, Effect, Operation, Result};

/// Rewrites memories in SSL v0.4: mechanically where that can be done, and else by a converter.
pub struct ConvertMemories<'a> {
    pub realm: &'a Realm,
    /// Only these, if there are any.
    pub ids: &'a [String],
    /// Whether to store nothing. A converter is still run.
    pub dry_run: bool,
    /// A model for what takes judgement.
    pub converter: Option<Converter<'a>>,
}

#[derive(Default, Serialize)]
pub struct Conversion {
    #[serde(flatten)]
    pub tally: Tally,
    dry_run: bool,
    /// Only in a dry run.
    pub rewrites: Vec<Preview>,
    /// The memories that still need work.
    pub left: Vec<Unconverted>,
    /// The converter's first failure.
    pub failure: Option<String>,
}

/// A rewrite that would be stored.
#[derive(Serialize)]
pub struct Preview {
    pub id: String,
    pub before: String,
    pub after: String,
}

#[derive(Serialize)]
pub struct Unconverted {
    pub id: String,
    pub reasons: Vec<String>,
}

impl Operation for ConvertMemories<'_> {
    const NAME: &'static str = "convert_memories";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Replaces;
    type Output = Conversion;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let project = self.realm.project(cx)?;
        let project = project.as_ref();
        let opened = open(cx, project, self.ids)?;
        let is_agents = !self.dry_run && agents_project(cx, project)?.is_some();
        let mut report = Conversion { dry_run: self.dry_run, ..Conversion::default() };
        let Some((store, ids)) = opened else { return Ok(report) };
        let survey = store.memories(project)?.survey(&ids)?;
        report.tally = survey.tally;
        let agents_policy = is_agents.then(|| cx.environment.own_policy());
        let mut job = Job { store, project, agents_policy, report };
        let left = job.upgrade(cx, survey.tasks)?;
        if let Some(converter) = self.converter {
            let progress = cx.progress("converting", left.len());
            converter.convert(left.into_iter().map(|(task, _)| task).collect(), |result| {
                progress(result.len());
                job.take_in(result)
            })?;
        } else {
            left.iter().for_each(|(task, why)| job.report.leave(task, why));
        }
        Ok(job.report)
    }
}

struct Job<'a> {
    store: Store,
    project: Option<&'a Project>,
    /// For an agent: the policy by which its rewrites are checked, as they are over MCP.
    agents_policy: Option<Policy>,
    report: Conversion,
}

impl Job<'_> {
    /// Does what takes no judgement, and returns the rest.
    fn upgrade(
        &mut self,
        cx: &Context<'_>,
        tasks: Vec<Task>,
    ) -> Result<Vec<(Task, Vec<Objection>)>> {
        let domain = ceremony::domain(self.project);
        let progress = cx.progress("upgrading", tasks.len());
        let (mut passed, mut left) = (Vec::new(), Vec::new());
        for task in tasks {
            progress(1);
            match task.upgrade(&domain) {
                Ok(rewrite) => passed.push((task, rewrite)),
                Err(objections) => left.push((task, objections)),
            }
            if passed.len() == CHUNK {
                self.keep(&std::mem::take(&mut passed))?;
            }
        }
        self.keep(&passed).map(|()| left)
    }

    fn take_in(&mut self, result: BatchResult) -> Result<()> {
        let (report, mut passed) = (&mut self.report, Vec::new());
        match result {
            BatchResult::Judged(judged) => {
                for (task, judgement) in judged {
                    match judgement {
                        Judgement::Passed(rewrite) => passed.push((task, rewrite)),
                        Judgement::Declined => report.tally.skip(),
                        Judgement::Refused => report.leave(&task, task.objections()),
                    }
                }
            }
            BatchResult::Failed(batch, failure) => {
                let cause = format!("the converter {}", failure.cause);
                batch.tasks().iter().for_each(|task| report.leave(task, &[&cause]));
                let said = failure.last_words.map(|words| format!(": {words}")).unwrap_or_default();
                report.failure.get_or_insert(format!("{cause}{said}"));
            }
            BatchResult::Untried(batch) => {
                let cause =
                    format!("not tried, after {MOST_FAILURES} failures of the converter in a row");
                batch.tasks().iter().for_each(|task| report.leave(task, &[&cause]));
            }
        }
        self.keep(&passed)
    }

    /// What is kept here outlives a kill, and the next ceremony finds it done.
    fn keep(&mut self, passed: &[(Task, Rewrite)]) -> Result<()> {
        if let (Some(project), Some(policy)) = (self.project, &self.agents_policy) {
            for (task, rewrite) in passed {
                let stored =
                    self.store.as_agent(project, Timestamp::now()).convert(task, rewrite, policy);
                match stored {
                    Ok(is_stored) => self.report.count(task, rewrite, is_stored),
                    Err(StoreError::Refused(why)) => self.report.leave(task, &[why]),
                    Err(error) => return Err(error.into()),
                }
            }
            return Ok(());
        }
        let mut stored = vec![true; passed.len()];
        if !self.report.dry_run && !passed.is_empty() {
            let now = Timestamp::now();
            stored = self.store.write(|writer| {
                passed.iter().map(|(_, it)| writer.convert(self.project, it, now)).collect()
            })?;
            self.store.tidy()?;
        }
        for ((task, rewrite), is_stored) in passed.iter().zip(stored) {
            self.report.count(task, rewrite, is_stored);
        }
        Ok(())
    }
}

impl Conversion {
    fn count(&mut self, task: &Task, rewrite: &Rewrite, is_stored: bool) {
        if !is_stored {
            return self.leave(task, &["it was changed meanwhile"]);
        }
        self.tally.convert(task, rewrite);
        self.rewrites.extend(self.dry_run.then(|| Preview {
            id: task.id().to_owned(),
            before: task.text().to_owned(),
            after: rewrite.text().to_owned(),
        }));
    }

    fn leave(&mut self, task: &Task, reasons: &[impl Display]) {
        let reasons = reasons.iter().map(ToString::to_string).collect();
        self.left.push(Unconverted { id: task.id().to_owned(), reasons });
    }
}
