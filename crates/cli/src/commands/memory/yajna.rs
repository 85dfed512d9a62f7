//! `sakshi memory yajna`: brings the memories to SSL v0.4.

mod converter;
mod report;

use std::process::ExitCode;

use jiff::Timestamp;
use sakshi_store::memory::ceremony::{Objection, Rewrite, Task, Undoable};
use sakshi_store::{Project, Store, StoreError};

use sakshi_supervisor::Policy;

use super::Context;
use crate::storage;
use report::{Report, Undone};

/// Memories to a transaction, so that hooks get their turn at the store.
const CHUNK: usize = 32;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Only these memories [default: this project's and the global ones]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    #[command(flatten)]
    converter: converter::Flags,
    /// Show each rewrite and store none; a converter is still run
    #[arg(long)]
    dry_run: bool,
    /// Put converted memories back as they were, unless their text was edited since
    #[arg(long, conflicts_with = "with")]
    undo: bool,
}

/// A ceremony under way.
struct Ceremony<'a> {
    store: Store,
    project: Option<&'a Project>,
    /// In an agent's shell: the policy by which its rewrites are checked, as they are over MCP.
    agents_policy: Option<Policy>,
    report: Report,
}

pub(super) fn run(args: &Args, context: &Context) -> anyhow::Result<ExitCode> {
    let store = match (storage::open_existing()?, &args.ids[..]) {
        (None, [id, ..]) => return Err(StoreError::NoMemory(id.clone()).into()),
        (store, _) => store,
    };
    if args.undo && !args.dry_run {
        crate::places::require_person("undo a ceremony")?;
    }
    let is_agents = !args.dry_run && context.agents_project()?.is_some();
    let agents_policy = is_agents.then(crate::policy_files::own);
    let mut ids = Vec::new();
    for (store, id) in store.iter().flat_map(|store| args.ids.iter().map(move |id| (store, id))) {
        ids.push(context.resolve(store, id)?.to_owned());
    }
    if args.undo {
        let undone = store.map(|store| undo(store, &ids, args, context)).transpose()?;
        undone.unwrap_or_else(|| Undone::new(args.dry_run)).print(context.json)?;
        return Ok(ExitCode::SUCCESS);
    }
    let mut report = Report::new(args.dry_run);
    if let Some(store) = store {
        let survey = store.memories(context.project())?.survey(&ids)?;
        report.tally = survey.tally;
        let mut ceremony = Ceremony { store, project: context.project(), agents_policy, report };
        let left = ceremony.upgrade(survey.tasks)?;
        match args.converter.with {
            Some(_) => {
                let tasks = left.into_iter().map(|(task, _)| task).collect();
                converter::convert(&args.converter, tasks, &mut ceremony)?;
            }
            None => left.iter().for_each(|(task, why)| ceremony.report.leave(task, why)),
        }
        report = ceremony.report;
    }
    report.print(context.json, args.converter.with.is_some())?;
    report.failure.map_or(Ok(ExitCode::SUCCESS), |failure| Err(anyhow::anyhow!(failure)))
}

impl Ceremony<'_> {
    /// Does what takes no judgement, and returns the rest.
    fn upgrade(&mut self, tasks: Vec<Task>) -> anyhow::Result<Vec<(Task, Vec<Objection>)>> {
        let domain = sakshi_store::memory::ceremony::domain(self.project);
        let progress = crate::terminal::progress("upgrading", tasks.len());
        let (mut passed, mut left) = (Vec::new(), Vec::new());
        for task in progress.wrap_iter(tasks.into_iter()) {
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

    /// What is kept here outlives a kill, and the next ceremony finds it done.
    fn keep(&mut self, passed: &[(Task, Rewrite)]) -> anyhow::Result<()> {
        if let (Some(project), Some(policy)) = (self.project, &self.agents_policy) {
            for (task, rewrite) in passed {
                match self.store.scribe(project, Timestamp::now()).convert(task, rewrite, policy) {
                    Ok(true) => self.report.convert(task, rewrite),
                    Ok(false) => self.report.leave(task, &["it was changed meanwhile"]),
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
            match is_stored {
                true => self.report.convert(task, rewrite),
                false => self.report.leave(task, &["it was changed meanwhile"]),
            }
        }
        Ok(())
    }
}

fn undo(
    mut store: Store,
    ids: &[String],
    args: &Args,
    context: &Context,
) -> anyhow::Result<Undone> {
    let mut memories = store.memories(context.project())?.chosen(ids)?;
    memories.retain(|memory| memory.undoable() != Undoable::Unconverted);
    let progress = crate::terminal::progress("undoing", memories.len());
    let mut undone = Undone::new(args.dry_run);
    for chunk in memories.chunks(CHUNK) {
        let mut restored: Vec<_> = chunk.iter().map(|it| it.undoable() == Undoable::Yes).collect();
        if !args.dry_run {
            restored = store.write(|writer| {
                chunk.iter().map(|it| writer.undo_conversion(context.project(), it)).collect()
            })?;
            store.tidy()?;
        }
        for (memory, is_restored) in chunk.iter().zip(restored) {
            let list = if is_restored { &mut undone.restored } else { &mut undone.edited };
            list.push(memory.id.clone());
        }
        progress.inc(chunk.len() as u64);
    }
    Ok(undone)
}
