//! Many runs and their projects, held in memory.

use std::collections::HashMap;

use jiff::Timestamp;
use sakshi_appraisal::Seeds;
use sakshi_evidence::TreeState;
use sakshi_memory::InMemoryLessons;
use sakshi_model::event::Event;
use sakshi_model::{Receipt, Verdict};
use sakshi_policy::Policy;
use sakshi_rules::{Files, NoFiles, Rulebook};

use crate::InMemoryQuestions;
use crate::run::{Run, SharedState};

type Name = Option<String>;

/// What runs share their state by.
#[derive(Debug, PartialEq, Eq, Hash)]
enum Place {
    Project(String),
    /// A session that names no project shares with no other.
    Session(Name),
}

impl Place {
    fn of(project: &Name, session: &Name) -> Self {
        project.clone().map_or_else(|| Self::Session(session.clone()), Self::Project)
    }
}

/// Sorts a stream of events into runs, and passes each to [`Run::step`].
#[derive(Debug)]
pub struct Supervisor<'a> {
    policy: &'a Policy,
    /// For events that name no run.
    session: String,
    /// By session, then subagent.
    runs: HashMap<(Name, Name), Run>,
    /// The project that each session named first.
    homes: HashMap<Name, Name>,
    places: HashMap<Place, (TreeState, Seeds, InMemoryLessons, InMemoryQuestions)>,
}

impl<'a> Supervisor<'a> {
    /// How many runs and subagents fill a supervisor.
    pub const MOST_RUNS: usize = 50_000;

    /// A supervisor that has seen nothing yet.
    pub fn new(policy: &'a Policy) -> Self {
        Self {
            policy,
            session: String::new(),
            runs: HashMap::new(),
            homes: HashMap::new(),
            places: HashMap::new(),
        }
    }

    /// Names the session of events that name none; see [`Run::named`].
    #[must_use]
    pub fn named(self, session: &str) -> Self {
        Self { session: session.to_owned(), ..self }
    }

    /// The receipt of a session as it stands, if any of its events has been seen.
    pub fn receipt(&self, run: Option<&str>) -> Option<Receipt> {
        let session = run.map(String::from);
        let own = self.runs.get(&(session.clone(), None));
        let run = own.or_else(|| {
            self.runs.iter().find(|((name, _), _)| *name == session).map(|(_, run)| run)
        })?;
        let (tree, ..) = self.places.get(&Place::of(self.homes.get(&session)?, &session))?;
        Some(run.receipt(tree))
    }

    /// What the user last asked of the event's agent, shortened.
    pub fn goal(&self, event: &Event) -> Option<&str> {
        self.runs.get(&(event.run.clone(), event.agent.clone()))?.goal()
    }

    /// Whether it holds more than [`Self::MOST_RUNS`]. It forgets none, so a caller that wants its
    /// memory bounded stops here.
    pub fn is_full(&self) -> bool {
        self.runs.len() > Self::MOST_RUNS
    }

    /// The verdict on the next event.
    pub fn observe(&mut self, event: &Event) -> Verdict {
        self.observe_under(event, self.policy.rules(), &NoFiles)
    }

    /// The same under other rules than the policy's, in a project whose files can be read.
    pub fn observe_under(&mut self, event: &Event, rules: &Rulebook, files: &dyn Files) -> Verdict {
        let key = (event.run.clone(), event.agent.clone());
        let start = event.at.unwrap_or(Timestamp::UNIX_EPOCH);
        let parent = || self.runs.get(&(event.run.clone(), None));
        let newcomer =
            (!self.runs.contains_key(&key)).then(|| parent().map(|run| run.delegate(start)));
        let run = self.runs.entry(key).or_insert_with(|| {
            newcomer.flatten().unwrap_or_else(|| Run::new(start).named(&self.session))
        });

        let home = self.homes.entry(event.run.clone()).or_default();
        if home.is_none() {
            home.clone_from(&event.project);
        }
        let (tree, seeds, lessons, questions) =
            self.places.entry(Place::of(home, &event.run)).or_insert_with(|| {
                (
                    TreeState::default(),
                    Seeds::new(),
                    InMemoryLessons::default(),
                    InMemoryQuestions::new(self.policy),
                )
            });
        let (policy, mutes) = (self.policy, &[]);
        run.step(
            event,
            &mut SharedState { policy, tree, seeds, lessons, questions, mutes, rules, files },
        )
    }
}
