//! The run's parliament, on actions that the agent brings.

use sakshi_analysis::ParsedCall;
use sakshi_appraisal::Mind;
use sakshi_detectors::Requests;
use sakshi_hazards::ProjectBounds;
use sakshi_memory::LessonStore;
use sakshi_memory::belief::{self, Belief};
use sakshi_memory::recall::{RecallState, Recalled, TrapContext};
use sakshi_model::event::{Call, Tool};
use sakshi_parliament::{Action, Debate, Decision, InvalidDebate};
use sakshi_policy::{Policy, Trigger};
use sakshi_rules::{Breach, NoFiles};
use sakshi_text::{excerpt, head};

const HARM: &str = "harm";
const MOST_BELIEFS: usize = 8;
const LONGEST_QUERY: usize = 500;

/// An action that the agent could take.
#[derive(Debug, Clone, PartialEq)]
pub struct Candidate {
    /// Its name, and its affinities as the agent sees them.
    pub action: Action,
    /// The shell command that it would run. The loop reads it for itself: one that is hard to undo
    /// embodies harm, and one that a memory warns of offends that memory.
    pub command: Option<String>,
}

impl From<Action> for Candidate {
    fn from(action: Action) -> Self {
        Self { action, command: None }
    }
}

/// Why there was no vote.
#[derive(Debug, thiserror::Error)]
pub enum Undecidable {
    /// An affinity would have moved nothing.
    #[error("no voice answers to `{given}`; the archetypes are {}", known.join(", "))]
    Archetype {
        /// The name that was given.
        given: String,
        /// The archetypes of the voices in the debate.
        known: Vec<String>,
    },
    /// A name or a number is wrong.
    #[error(transparent)]
    Invalid(#[from] InvalidDebate),
}

/// What a run brings to the vote.
pub(crate) struct Deliberation<'a> {
    pub(crate) policy: &'a Policy,
    pub(crate) mind: Mind,
    pub(crate) bounds: &'a ProjectBounds,
    pub(crate) recall: &'a RecallState,
    pub(crate) requests: &'a Requests,
    pub(crate) memory: &'a dyn LessonStore,
}

pub(crate) fn deliberate(
    mut deliberation: Deliberation<'_>,
    goal: Option<&str>,
    candidates: &[Candidate],
) -> Result<Decision, Undecidable> {
    let mut debate = Debate::new();
    debate.goal = goal.map(String::from);
    let mut beliefs = Vec::new();
    for candidate in candidates {
        debate.actions.push(deliberation.read(candidate, &mut beliefs));
    }
    deliberation.recall(&debate, &mut beliefs);
    let seats = deliberation
        .policy
        .voices
        .iter()
        .map(|(name, add_belief)| add_belief.voice(name, &deliberation.mind));
    debate.voices = seats.chain(beliefs.into_iter().map(|belief| belief.voice)).collect();

    let mut known: Vec<_> = debate.voices.iter().map(|voice| voice.archetype.clone()).collect();
    known.sort();
    known.dedup();
    let mut given = candidates.iter().flat_map(|it| it.action.affinity.keys());
    match given.find(|archetype| !known.contains(archetype)) {
        Some(given) => Err(Undecidable::Archetype { given: excerpt(given, 60), known }),
        None => Ok(debate.decide()?),
    }
}

impl Deliberation<'_> {
    fn read(&mut self, candidate: &Candidate, beliefs: &mut Vec<Belief>) -> Action {
        let (policy, mut action) = (self.policy, candidate.action.clone());
        let Some(command) = &candidate.command else { return action };
        let root = self.bounds.root().unwrap_or_default();
        let call = Call::new(Tool::Shell, command);
        let parsed = ParsedCall::of(&call, root, &policy.checks);
        if !sakshi_hazards::find(&parsed, self.bounds, &sakshi_hazards::Footprint::default())
            .is_empty()
        {
            let at_ms = self.mind.at_ms();
            crate::affect::stir(&mut self.mind, policy, at_ms, Trigger::Destructive);
            action.affinity.insert(HARM.to_owned(), 1.0);
        }
        let acts = &sakshi_analysis::acts::of(&call, &parsed, root);
        let is_requested = &|breach: &Breach<'_>| self.requests.cover(breach, false);
        let call = TrapContext { parsed: &parsed, acts, files: &NoFiles, is_requested };
        let trap = self.recall.traps(&call, self.memory, policy).lesson;
        if let Some((Recalled { belief, .. }, _)) = trap {
            action.affinity.insert(belief.id.clone(), -1.0);
            add_belief(beliefs, belief.on_its_own());
        }
        action
    }

    /// Standing memories speak for their theme. Any other answers to its own id.
    fn recall(&self, debate: &Debate, beliefs: &mut Vec<Belief>) {
        let rules = &self.policy.beliefs;
        let is_in_question =
            |archetype: &str| debate.actions.iter().any(|it| it.affinity.contains_key(archetype));
        for belief in belief::of_standing(rules, &self.memory.standing(), is_in_question, "") {
            let has_theme = rules.themes.contains_key(&belief.voice.archetype);
            add_belief(beliefs, if has_theme { belief } else { belief.on_its_own() });
        }
        for text in debate.actions.iter().map(|action| &action.name).chain(&debate.goal) {
            for lesson in self.memory.search(head(text, LONGEST_QUERY)) {
                add_belief(beliefs, belief::of_met(rules, &lesson, false).on_its_own());
            }
        }
    }
}

fn add_belief(beliefs: &mut Vec<Belief>, belief: Belief) {
    if beliefs.len() < MOST_BELIEFS && !beliefs.iter().any(|seated| seated.id == belief.id) {
        beliefs.push(belief);
    }
}
