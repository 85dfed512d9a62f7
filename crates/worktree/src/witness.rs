//! A snapshot for one event, and what the loop's verdict adds to it.

use sakshi_model::event::{Ending, TreeFacts};

use crate::author::RunId;
use crate::calls::OpenCall;
use crate::journal::Run;
use crate::moment::{CallMoment, Conclusion, Moment};
use crate::scan::Scope;
use crate::{Reason, Result, Worktree};

/// A snapshot that has been committed.
#[derive(Debug, Clone)]
pub struct Sight {
    pub facts: TreeFacts,
    run: RunId,
    position: i64,
    content: i64,
    /// It stands before a call, which is now open.
    opens_call: bool,
}

impl Worktree {
    /// Takes a snapshot. Once this returns, what it has seen is safe.
    pub fn witness(&mut self, moment: &Moment) -> Result<Sight> {
        let sight = self.transaction(true, |tree| tree.take(moment));
        if let (Err(_), Reason::AfterCall, Some(call)) = (&sight, moment.reason, &moment.call) {
            // The next look then gives the call its changes.
            self.transaction(true, |tree| {
                let run = tree.hear_from(&moment.run, moment.now)?;
                let ended = |open| OpenCall { ended_at: Some(moment.now.as_microsecond()), ..open };
                tree.find_call(call, run.id)?.map_or(Ok(()), |open| tree.put_call(&ended(open)))
            })
            .ok();
        }
        sight
    }

    fn take(&mut self, moment: &Moment) -> Result<Sight> {
        let is_new = self.run_named(&moment.run)?.is_none();
        let run = self.hear_from(&moment.run, moment.now)?;
        let call = moment.call.as_ref();
        let ending = call.filter(|_| moment.reason == Reason::AfterCall);
        let ending =
            ending.map(|call| self.ending_call(moment, call, &run, is_new)).transpose()?.flatten();
        let (ending, mut discards) =
            ending.map_or((None, Vec::new()), |open| (Some(open.position), open.discards));
        let mut scope = call.map(|call| self.scope_of(call)).unwrap_or_default();
        scope.files.take_if(|_| is_new);
        self.look(&scope, Some((moment, run.id)), ending, moment.now)?;

        let starting = call.filter(|_| moment.reason == Reason::BeforeCall);
        if let Some(call) = starting {
            let known = sakshi_hazards::discards(&call.parsed);
            let unsaved =
                known.iter().map(|it| self.unsaved_by(it)).collect::<Result<Vec<_>>>()?.concat();
            if !unsaved.is_empty() {
                self.look(
                    &Scope { files: Some(Vec::new()), pins: unsaved },
                    None,
                    None,
                    moment.now,
                )?;
            }
            for discard in &known {
                discards.extend(self.at_risk(discard, run.id)?);
            }
            self.put_call(&OpenCall {
                discards: discards.clone(),
                ..self.new_call(moment, call, run.id)
            })?;
        }
        if moment.reason == Reason::Prompt && moment.agent.is_none() {
            self.run("UPDATE runs SET turn = ? WHERE id = ?", (self.state.position, run.id))?;
        }
        // What came before a run's first look is no news to it.
        let told = if is_new && ending.is_none() { self.state.position } else { run.told };
        let hears = matches!(moment.reason, Reason::AfterCall | Reason::Stop);
        let losses = if hears { self.untold_losses(run.id)? } else { Vec::new() };
        let mut facts = TreeFacts { discards, losses, ..self.facts(&run, told, ending)? };
        for sweep in starting.iter().flat_map(|it| sakshi_hazards::sweeps(&it.parsed)) {
            facts.stagings.extend(self.staging(&sweep)?);
        }
        if is_new || moment.reason == Reason::Start {
            facts.project_checks = Some(self.project_checks());
        } else if moment.reason == Reason::Stop {
            facts.git = self.git_state(&run)?;
        }
        if let (Some(call), Some(changes)) = (call, &mut facts.changes) {
            changes.is_elsewhere = !self.holds_folder(call.parsed.folder())?;
            changes.checks_other_worktree = self.checks_other_worktree(call);
            changes.unseen_edits =
                ending.map(|began| self.unseen_edits(call, began)).transpose()?.unwrap_or_default();
        }
        let has_job =
            call.is_some_and(|it| it.parsed.starts_job() || it.ending == Some(Ending::Running));
        self.run(
            "UPDATE runs SET told = ?, has_job = has_job OR ?, has_stopped = ? WHERE id = ?",
            (told, has_job, moment.reason == Reason::Stop, run.id),
        )?;
        let content = self.add_snapshot(run.id, moment.reason)?;
        let position = self.state.position;
        self.prune_if_due(moment.now)?;
        Ok(Sight { facts, run: run.id, position, content, opens_call: starting.is_some() })
    }

    /// The open call that a result ends.
    fn ending_call(
        &self,
        moment: &Moment,
        call: &CallMoment,
        run: &Run,
        is_new: bool,
    ) -> Result<Option<OpenCall>> {
        match self.find_call(call, run.id)? {
            None if call.stands_alone && !is_new && self.open_calls()?.is_empty() => {
                let open = self.new_call(moment, call, run.id);
                self.put_call(&open).map(|()| Some(open))
            }
            found => Ok(found),
        }
    }

    fn scope_of(&self, call: &CallMoment) -> Scope {
        let files = call
            .edited()
            .map(|paths| paths.filter_map(|path| self.place.locate_target(path)).collect());
        let is_file = |path: &bstr::BString| self.place.on_disk(path).is_file();
        Scope {
            files,
            pins: call
                .names
                .iter()
                .filter_map(|path| self.place.locate(path))
                .filter(is_file)
                .collect(),
        }
    }

    pub fn conclude(&mut self, sight: &Sight, conclusion: &Conclusion) -> Result<()> {
        self.transaction(true, |tree| {
            let (position, step) = (sight.position, conclusion.step.cast_signed());
            tree.run(
                "UPDATE snapshots SET step = coalesce(nullif(?, 0), step) WHERE position = ?",
                (step, position),
            )?;
            if sight.opens_call && conclusion.is_held {
                tree.close_call(position)?;
            }
            match conclusion.is_passing {
                Some(true) => {
                    tree.run("INSERT OR IGNORE INTO passing VALUES (?)", [sight.content])?
                }
                Some(false) => tree.run("DELETE FROM passing WHERE id = ?", [sight.content])?,
                None => {}
            }
            if !conclusion.is_recorded {
                return Ok(());
            }
            let listed = sight.facts.losses.iter().map(|loss| loss.id);
            for id in listed.clone() {
                let state = if conclusion.found.contains(&id) { 1 } else { 2 };
                tree.run(
                    "UPDATE losses SET state = ? WHERE position = ? AND state = 0",
                    (state, id.cast_signed()),
                )?;
            }
            // Those that the event had no room for share the fate of those that it had.
            if let Some(last) = listed.max() {
                let rest =
                    "UPDATE losses SET state = ? WHERE run = ? AND state = 0 AND position > ?";
                tree.run(
                    rest,
                    (
                        if conclusion.found.is_empty() { 2 } else { 1 },
                        sight.run,
                        last.cast_signed(),
                    ),
                )?;
            }
            tree.run("UPDATE runs SET told = max(told, ?) WHERE id = ?", (position, sight.run))
        })
    }
}
