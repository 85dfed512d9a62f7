//! Finding the run that has called one of our MCP tools, and reading it as it stands.

use jiff::{SignedDuration, Timestamp};
use sakshi_appraisal::Seeds;
use sakshi_engine::Run;
use sakshi_engine::introspection::{Candidate, Reflection};
use sakshi_evidence::TreeState;
use sakshi_git::Project;
use sakshi_memory::{InMemoryLessons, LessonStore};
use sakshi_model::event::{Call, Event, EventKind, own_tool};
use sakshi_parliament::Decision;
use sakshi_policy::Policy;
use serde::Serialize;
use serde_json::Value;

use crate::memory::lessons::StoredLessons;
use crate::queries::{run_by_id, runs_where};
use crate::sql::{self, Json, Sql};
use crate::{Result, RunSummary, Store, StoreError, Writer, projects, salvage, seeds};

/// How far back a call's hook is looked for. A permission prompt may lie between the two.
const LATEST_EVENTS: i64 = 2000;
const LONGEST_PROMPT: SignedDuration = SignedDuration::from_hours(1);

/// What is known of who calls one of our tools.
#[derive(Debug, Clone, Default)]
pub struct CallerHints {
    pub tool: String,
    pub arguments: Value,
    /// The host's id for the call.
    pub call: Option<String>,
    pub session: Option<String>,
    pub agent: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum FoundBy {
    /// The run's hook announced this call.
    Hook,
    /// The host named the session.
    Name,
    /// It is the latest in the project, which is a guess.
    Latest,
}

/// A run with all that it shares, as of one moment. Nothing here writes.
#[derive(Debug)]
pub struct RunSnapshot<'a> {
    run: Run,
    tree: TreeState,
    /// The store and the project's row, where it has one.
    home: Option<(&'a Store, i64)>,
    now: Timestamp,
}

impl Store {
    /// The run that a call comes from. A session that the host names and the store does not know
    /// has none: it must not be taken for another's.
    pub fn caller(
        &self,
        project: &Project,
        hints: &CallerHints,
        now: Timestamp,
    ) -> Result<Option<(RunSummary, FoundBy)>> {
        if let Some(run) = self.announced(project, hints, now)? {
            return Ok(Some((run, FoundBy::Hook)));
        }
        let (session, agent, found) = match &hints.session {
            Some(session) => (Some(session.clone()), hints.agent.as_deref(), FoundBy::Name),
            None => (self.runs(Some(project), 1)?.pop().map(|run| run.run), None, FoundBy::Latest),
        };
        let named = "session = ? AND agent IN ('', ?) ORDER BY agent DESC LIMIT 1";
        let run = self.read(|db| runs_where(db, named, (&session, agent)))?.pop();
        Ok(run.map(|run| (run, found)))
    }

    /// The run whose hook has told of this call, and not yet of its result.
    fn announced(
        &self,
        project: &Project,
        hints: &CallerHints,
        now: Timestamp,
    ) -> Result<Option<RunSummary>> {
        let select = "SELECT run, step, session, key, event FROM events
            CROSS JOIN runs ON runs.id = run CROSS JOIN projects ON projects.id = project
            WHERE events.id > (SELECT max(id) FROM events) - ? AND stored > ? AND instr(event, 'sakshi_')
            ORDER BY events.id DESC";
        let since = now.as_millisecond() - LONGEST_PROMPT.as_millis() as i64;
        let rows: Vec<(i64, i64, String, String, Json<Event>)> =
            self.read(|db| db.all(select, [LATEST_EVENTS, since], sql::tuple))?;
        let (mut ended, mut best) = (Vec::new(), None);
        for (run, step, session, key, Json(event)) in rows {
            let is_near = hints.session.as_ref().map_or(key == project.key(), |it| *it == session);
            match event.kind {
                EventKind::Tool(..) => ended.push((run, step)),
                EventKind::Call(call) if !ended.contains(&(run, step)) => {
                    let fit = hints.fit(&call).filter(|fit| is_near || *fit == CallMatch::Id);
                    if fit > best.map(|(fit, _)| fit) {
                        best = fit.map(|fit| (fit, run));
                    }
                }
                _ => {}
            }
        }
        best.map_or(Ok(None), |(_, run)| self.read(|db| run_by_id(db, run)))
    }

    /// A run as it stands now; without one, a run that begins now in the project.
    pub fn run_snapshot(
        &self,
        project: &Project,
        run: Option<&RunSummary>,
        now: Timestamp,
    ) -> Result<RunSnapshot<'_>> {
        let Some(run) = run else {
            let id = self.read(|it| projects::find(it, project))?;
            // No project has the row 0, which holds the global memories.
            let home = Some((self, id.unwrap_or(0)));
            return Ok(RunSnapshot { home, ..RunSnapshot::blank(now) });
        };
        let select =
            "SELECT project, runs.state, trees.state FROM runs JOIN trees ON trees.id = tree
            WHERE runs.id = ?";
        let (id, state, tree): (i64, Option<String>, String) =
            self.read(|it| it.one(select, [run.id], sql::tuple))?;
        let run = state.map_or_else(|| Run::new(now), |json| run.read_state(&json));
        Ok(RunSnapshot { run, tree: salvage::or_default(&tree), home: Some((self, id)), now })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum CallMatch {
    /// Long or secret arguments are not stored as they were sent.
    Tool,
    Arguments,
    Id,
}

impl CallerHints {
    fn fit(&self, call: &Call) -> Option<CallMatch> {
        let (name, arguments) = call.input.split_once(' ')?;
        own_tool(name).filter(|tool| *tool == self.tool)?;
        Some(if call.id.is_some() && call.id == self.call {
            CallMatch::Id
        } else if serde_json::from_str::<Value>(arguments).is_ok_and(|it| it == self.arguments) {
            CallMatch::Arguments
        } else {
            CallMatch::Tool
        })
    }
}

impl RunSnapshot<'_> {
    /// A run that begins now, where there is no store.
    pub fn blank(now: Timestamp) -> Self {
        Self { run: Run::new(now), tree: TreeState::default(), home: None, now }
    }

    pub fn reflect(&self, policy: &Policy) -> Reflection {
        self.run.reflect(policy, &self.tree, self.now)
    }

    pub fn seeds(&self) -> Result<Seeds> {
        let load = |(store, project): (&Store, i64)| store.read(|it| seeds::all(it, project));
        self.home.map_or_else(|| Ok(Seeds::new()), load)
    }

    pub fn deliberate(
        &self,
        policy: &Policy,
        goal: Option<&str>,
        candidates: &[Candidate],
    ) -> Result<Decision> {
        let vote = |memory: &dyn LessonStore| {
            let decision =
                self.run.deliberate((policy, memory), &self.reflect(policy), goal, candidates);
            decision.map_err(|error| StoreError::Refused(error.to_string()))
        };
        let Some((store, project)) = self.home else { return vote(&InMemoryLessons::default()) };
        let writer = Writer::new(&store.db);
        let lessons = StoredLessons::new(&writer, project, self.now);
        let decision = vote(&lessons);
        lessons.finish().and(decision)
    }
}
