//! Looks at the working tree for a hook or for `observe --tree`. Whatever fails here costs only the
//! facts, and the loop then goes by the text of calls.

use std::path::Path;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use sakshi_files::FaultKind;
use sakshi_git::Project;
use sakshi_hosts::hook::Hook;
use sakshi_model::event::{Event, EventKind, TreeFacts};
use sakshi_model::{Action, Verdict};
use sakshi_policy::Policy;
use sakshi_text::Digest;
use sakshi_worktree::{Conclusion, Error, Moment, Place, Settings, Sight, Worktree};
use serde::{Deserialize, Serialize};

use crate::Environment;

/// A program that calls `observe` has no host's time-out behind it.
const OBSERVING_TIME: Duration = Duration::from_secs(60);

/// The facts for one of a hook's events.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct EventFacts {
    pub(crate) event: Digest,
    pub(crate) facts: TreeFacts,
}

/// Tells a hook's events apart, also once the spool has shortened their texts.
pub(crate) fn key(place: usize, event: &Event) -> Digest {
    let (kind, id) = match &event.kind {
        EventKind::Call(call) => ("call", call.id.as_deref()),
        EventKind::Tool(call, _) => ("tool", call.id.as_deref()),
        EventKind::Stop(_) => ("stop", None),
        _ => ("", None),
    };
    Digest::of(kind).and(id.unwrap_or_default()).and_count(place as u64)
}

pub(crate) fn conclusion(verdict: &Verdict, steps: u64) -> Conclusion {
    Conclusion {
        step: verdict.step.as_ref().map_or(steps, |step| step.number),
        is_held: verdict.halt || matches!(verdict.action, Action::Deny | Action::Ask),
        is_passing: verdict.is_passing,
        found: verdict.lost.clone(),
        is_recorded: true,
    }
}

/// A tree that this process has to itself, and the snapshots that it has taken there.
pub(crate) struct Witness<'a> {
    environment: &'a Environment,
    tree: Worktree,
    /// It is the tree that the session began in, and not another worktree.
    is_home: bool,
    sights: Vec<(Digest, Sight)>,
}

impl Environment {
    /// The working tree with this top, unless it is one that is never snapshotted.
    pub fn tree_at(&self, root: &Path, policy: &Policy) -> sakshi_worktree::Result<Place> {
        let data_folder = self.data_folder.clone().ok_or(Error::Disabled)?;
        let (home, config_home) = (self.hosts.home().map(Path::to_owned), self.config_home.clone());
        Place::new(root, Settings { data_folder, home, config_home, rules: policy.snapshots })
    }

    /// The tree that a session's call runs in: its own, or another worktree of its repository.
    pub(crate) fn witness(
        &self,
        project: &Project,
        cwd: Option<&str>,
        policy: &Policy,
        deadline: Instant,
    ) -> Result<Witness<'_>, Error> {
        let home = project.root().ok_or(Error::Disabled)?;
        let here = cwd.filter(|it| *it != home).map(|it| Project::at(Path::new(it)));
        let other = here.as_ref().filter(|it| it.key() == project.key()).and_then(Project::root);
        let other =
            other.filter(|it| std::fs::canonicalize(it).ok() != std::fs::canonicalize(home).ok());
        let place = self.tree_at(Path::new(other.unwrap_or(home)), policy)?;
        place.check_pause(Timestamp::now())?;
        let tree = Worktree::open(place, deadline)?;
        Ok(Witness { environment: self, tree, is_home: other.is_none(), sights: Vec::new() })
    }

    /// Has `judge` judge an event line with what the tree shows. The error says why it showed nothing.
    pub fn observe_with_tree<E>(
        &self,
        (event, session): (&Event, &str),
        policy: &Policy,
        judge: impl FnOnce(&Event) -> Result<Verdict, E>,
    ) -> Result<(Verdict, Option<Error>), E> {
        let named = [&event.project, &event.cwd]
            .into_iter()
            .flatten()
            .map(Path::new)
            .find(|it| it.is_absolute());
        let project = Project::at(named.unwrap_or(&self.working_folder));
        let mut event = Event {
            project: event.project.clone().or(project.root().map(String::from)),
            ..event.clone()
        };
        let folder = event
            .cwd
            .as_deref()
            .or(named.and_then(Path::to_str))
            .or(project.root())
            .unwrap_or_default();
        let Some(moment) = Moment::of(
            &event,
            event.run.as_deref().unwrap_or(session),
            folder,
            &policy.checks,
            Timestamp::now(),
        ) else {
            return Ok((judge(&event)?, None));
        };
        let seen = self
            .witness(&project, event.cwd.as_deref(), policy, Instant::now() + OBSERVING_TIME)
            .and_then(|mut witness| {
                event.tree = Some(Box::new(
                    witness.take(Digest::default(), &moment.standing_alone())?.clone(),
                ));
                Ok(witness)
            });
        let verdict = judge(&event)?;
        let concluded = seen.map(|witness| {
            witness.conclude(&[(Digest::default(), conclusion(&verdict, 0))], false)
        });
        Ok((verdict, concluded.err()))
    }
}

impl Witness<'_> {
    fn take(&mut self, key: Digest, moment: &Moment) -> Result<&TreeFacts, Error> {
        let mut sight = self.tree.witness(moment)?;
        // The record of checks is that of the session's own tree.
        sight.facts.changes.take_if(|_| !self.is_home);
        Ok(&self.sights.push_mut((key, sight)).1.facts)
    }

    /// Takes a snapshot for each event that calls for one.
    pub(crate) fn look(
        &mut self,
        events: &[Event],
        hook: &Hook,
        policy: &Policy,
        now: Timestamp,
    ) -> Vec<EventFacts> {
        let root = self.tree.place().given_root().to_string_lossy().into_owned();
        for (place, event) in crate::pipeline::to_be_judged(events) {
            let folder = event.cwd.as_deref().unwrap_or(&root);
            let Some(moment) = Moment::of(event, hook.session(), folder, &policy.checks, now)
            else {
                continue;
            };
            // The hook's own event is the last. Any before it come from the transcript.
            let is_own = events.last().is_some_and(|last| std::ptr::eq(last, event));
            let moment = moment.having_run_for(hook.running_time().filter(|_| is_own));
            if let Err(error) = self.take(key(place, event), &moment) {
                self.give_up(&error, now);
                break;
            }
        }
        // Each look has all the losses that are yet to be told, so only the last keeps them.
        let with_losses =
            self.sights.iter_mut().rev().filter(|(_, sight)| !sight.facts.losses.is_empty());
        with_losses.skip(1).for_each(|(_, sight)| sight.facts.losses.clear());
        self.sights
            .iter()
            .map(|(event, sight)| EventFacts { event: *event, facts: sight.facts.clone() })
            .collect()
    }

    fn give_up(&self, error: &Error, now: Timestamp) {
        let place = self.tree.place();
        if place.pause_after(error, now) {
            self.environment.start(
                FaultKind::Time,
                &["snapshots", "--prepare", &place.given_root().to_string_lossy()],
            );
        }
    }

    /// Tells the tree what has come of each snapshot's event. `is_held` is for one that has no conclusion.
    pub(crate) fn conclude(mut self, conclusions: &[(Digest, Conclusion)], is_held: bool) {
        let unjudged = Conclusion { is_held, ..Conclusion::default() };
        for (key, sight) in &self.sights {
            let conclusion =
                conclusions.iter().find(|(it, _)| it == key).map_or(&unjudged, |(_, it)| it);
            // What is not noted here is told again at the next look.
            self.tree.conclude(sight, conclusion).ok();
        }
    }
}
