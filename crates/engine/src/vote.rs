//! Puts a detection to the vote, and keeps what comes of it quiet and free of traps.

use sakshi_analysis::RecentMap;
use sakshi_appraisal::{Factor, Mind};
use sakshi_detectors::Detection;
use sakshi_memory::Lesson;
use sakshi_memory::belief::{self, Belief};
use sakshi_model::{Action, Silence, VoiceStrength};
use sakshi_parliament::{Debate, Decision};
use sakshi_policy::{Faculty, Mode, Move, Policy, Trigger};
use sakshi_text::Digest;
use serde::{Deserialize, Serialize};

use crate::wording;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Moment {
    BeforeCall,
    AfterCall,
    Stop,
}

/// What has been decided about one cause. It is kept in every mode, so that `watch` judges a run
/// as `guide` would.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct PriorVotes {
    /// The detection's count when it first drew advice.
    advised_at: Option<u32>,
    refused: bool,
    asked: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct VoteHistory {
    #[serde(rename = "said")]
    prior: RecentMap<PriorVotes, 24>,
}

/// What a debate is held in view of.
pub(crate) struct VoteContext<'a> {
    pub(crate) policy: &'a Policy,
    pub(crate) mind: &'a Mind,
    pub(crate) goal: Option<&'a str>,
    pub(crate) moment: Moment,
    /// Setbacks have piled up so far that a person may be asked without more advice.
    pub(crate) is_stalled: bool,
    /// The explanation that came with the detections, if any did.
    pub(crate) explanation: Option<&'a str>,
    /// What the user always wants, and the call that it may bear on.
    pub(crate) standing: &'a [Lesson],
    pub(crate) call: &'a str,
}

#[derive(Debug)]
pub(crate) struct VoteResult {
    pub(crate) chosen: Move,
    pub(crate) action: Action,
    pub(crate) message: Option<String>,
    pub(crate) debate: Option<Decision>,
    pub(crate) footings: Vec<VoiceStrength>,
    pub(crate) affliction: Option<Factor>,
    pub(crate) silence: Option<Silence>,
    /// The memories that had a voice in the debate.
    pub(crate) recalled: Vec<String>,
}

impl VoteResult {
    /// No debate is held.
    pub(crate) fn silent(why: Silence) -> Self {
        Self {
            chosen: Move::LetBe,
            action: Action::Proceed,
            message: None,
            debate: None,
            footings: Vec::new(),
            affliction: None,
            silence: Some(why),
            recalled: Vec::new(),
        }
    }
}

impl VoteHistory {
    pub(crate) fn vote(&mut self, detection: &Detection, context: &VoteContext<'_>) -> VoteResult {
        let mut prior = self.prior.take(detection.cause).unwrap_or_default();
        let result = vote(detection, context, &mut prior);
        self.prior.put(detection.cause, prior);
        result
    }

    /// After a person's answer, the same step is a new question.
    pub(crate) fn forget(&mut self, cause: Digest) {
        self.prior.take(cause);
    }
}

fn vote(detection: &Detection, context: &VoteContext<'_>, prior: &mut PriorVotes) -> VoteResult {
    let mode = context.policy.mode;
    let before = context.moment == Moment::BeforeCall;
    // The user's own rule holds against insisting.
    let is_rule = detection.holds && mode == Mode::Guide;
    if context.moment != Moment::AfterCall && prior.refused && !is_rule {
        return VoteResult::silent(if mode == Mode::Guide {
            Silence::Insisted
        } else {
            Silence::AlreadySaid
        });
    }
    let candidates = &candidates(detection, context, prior);
    let beliefs = beliefs(detection, context, candidates);
    let debate = debate(detection, context, candidates, &beliefs);
    let won = |candidate: &&Move| {
        debate.as_ref().is_some_and(|d| d.chosen == Some(candidate.to_string()))
    };
    let votes = context.policy.has(Faculty::Parliament);
    let chosen = if votes { candidates.iter().find(won) } else { candidates.last() };
    let chosen = chosen.copied().unwrap_or(Move::LetBe);

    let is_new = if chosen == Move::AskPerson { !prior.asked } else { prior.advised_at.is_none() };
    let stops = context.moment == Moment::Stop;
    let may_block = detection.blocks
        || detection.kind.is_some_and(|kind| context.policy.stop.block.contains(&kind))
        || beliefs.iter().any(|it| it.is_confirmed && it.voice.archetype == "evidence");
    let outcome = match (chosen, mode) {
        (Move::LetBe, _) if !detection.is_news => Err(Silence::Evident),
        (Move::LetBe, _) => Err(Silence::Outvoted),
        (_, Mode::Watch) => Err(Silence::Mode),
        (_, Mode::Guide) if stops && may_block => Ok(Action::Block),
        _ if stops => Err(Silence::NotBlocking),
        (Move::Refuse | Move::HoldBack, Mode::Guide) => Ok(Action::Deny),
        // An unanswered question holds against insisting.
        (Move::AskPerson, Mode::Guide) if before || is_new => Ok(Action::Ask),
        _ if is_new => Ok(Action::Advise),
        _ => Err(Silence::AlreadySaid),
    };
    prior.refused |= (matches!(chosen, Move::Refuse | Move::HoldBack) && !detection.holds)
        || outcome == Ok(Action::Block);
    prior.asked |= chosen == Move::AskPerson;
    if chosen != Move::LetBe {
        prior.advised_at.get_or_insert(detection.count);
    }
    let affliction = debate.as_ref().and_then(|debate| affliction(detection, context, debate));
    let antidote = affliction.and_then(Factor::antidote);
    VoteResult {
        chosen,
        action: outcome.unwrap_or_default(),
        message: outcome.ok().map(|action| {
            wording::compose(detection, (chosen, action), antidote, context.explanation)
        }),
        debate,
        footings: footings(context, &beliefs),
        affliction,
        silence: outcome.err(),
        recalled: beliefs.into_iter().map(|belief| belief.id).collect(),
    }
}

/// The detection's own moves, and asking a person once advice has gone unheeded.
fn candidates(detection: &Detection, context: &VoteContext<'_>, prior: &PriorVotes) -> Vec<Move> {
    let is_unheeded = |rounds: u32| {
        let patience = context.policy.stuck.patience.saturating_mul(rounds);
        prior.advised_at.is_some_and(|count| detection.count >= count.saturating_add(patience))
    };
    let may_ask = detection.impasse.as_ref().is_some_and(|impasse| {
        context.is_stalled || impasse.patience.map_or(prior.asked, is_unheeded)
    });
    detection.moves.iter().copied().chain(may_ask.then_some(Move::AskPerson)).collect()
}

/// The lesson behind the detection, or else the standing ones that bear on it.
fn beliefs(detection: &Detection, context: &VoteContext<'_>, candidates: &[Move]) -> Vec<Belief> {
    let VoteContext { policy, standing, call, .. } = context;
    let relevance = policy.triggers.get(&detection.trigger).map(|it| &it.relevance);
    let is_in_question = |archetype: &str| {
        let has_affinity =
            |candidate| policy.moves.get(candidate).is_some_and(|it| it.contains_key(archetype));
        candidates.iter().any(has_affinity)
            && relevance.and_then(|it| it.get(archetype)) != Some(&0.0)
            // A memory is never a permission: "don't ask me" must not let a destructive step through.
            && (detection.trigger != Trigger::Destructive || archetype == "harm")
    };
    match &detection.belief {
        Some(belief) => vec![belief.clone()],
        None => belief::of_standing(&policy.beliefs, standing, is_in_question, call),
    }
}

/// A valid policy always gives a valid debate; were it ever not to, silence is the safe answer.
fn debate(
    detection: &Detection,
    VoteContext { policy, mind, goal, .. }: &VoteContext<'_>,
    candidates: &[Move],
    beliefs: &[Belief],
) -> Option<Decision> {
    let mut debate = Debate::new();
    debate.goal = goal.map(String::from);
    debate.voices = policy.voices.iter().map(|(name, rules)| rules.voice(name, mind)).collect();
    debate.voices.extend(beliefs.iter().map(|belief| belief.voice.clone()));
    debate.relevance =
        policy.triggers.get(&detection.trigger).map(|it| it.relevance.clone()).unwrap_or_default();
    // The case for leaving the agent alone does not rest on the finding. Every other case does.
    let weight = detection.weight(policy);
    if weight < 1.0 {
        let relevance = debate.relevance.clone();
        for voice in debate.voices.iter().filter(|voice| voice.archetype != "momentum") {
            let full = relevance.get(&voice.archetype).unwrap_or(&1.0);
            debate.relevance.insert(voice.archetype.clone(), full * weight);
        }
    }
    for candidate in candidates {
        let mut action = sakshi_parliament::Action::new(candidate.to_string());
        action.affinity = policy.moves.get(candidate).cloned().unwrap_or_default();
        debate.actions.push(action);
    }
    debate.decide().ok()
}

/// In the order in which [`debate`] adds the voices.
fn footings(
    VoteContext { policy, mind, .. }: &VoteContext<'_>,
    beliefs: &[Belief],
) -> Vec<VoiceStrength> {
    let remembered = |belief: &Belief| VoiceStrength {
        memory: Some(belief.id.clone()),
        ..VoiceStrength::default()
    };
    policy
        .voices
        .values()
        .map(|rules| rules.footing(mind))
        .chain(beliefs.iter().map(remembered))
        .collect()
}

/// Of the afflictions that the detection stirs, the one that lent the winner the most weight.
fn affliction(
    detection: &Detection,
    VoteContext { policy, mind, .. }: &VoteContext<'_>,
    debate: &Decision,
) -> Option<Factor> {
    let arguments = &debate.winner()?.arguments;
    let lent = |factor: Factor| -> f64 {
        let share = |argument: &sakshi_parliament::Argument| {
            let weight = policy.voices.get(&argument.voice)?.factors.get(&factor)?;
            let voice = debate.voices.iter().find(|voice| voice.name == argument.voice)?;
            Some(argument.weight * weight * mind.level(factor) / voice.strength)
        };
        arguments.iter().filter_map(share).sum()
    };
    let stirred = policy.triggers.get(&detection.trigger)?.factors.iter();
    let afflictions = stirred.filter(|(factor, _)| factor.antidote().is_some());
    // Weighted by how hard the detection stirs it, so that an old agitation does not pick the advice.
    let weighed = afflictions.map(|(factor, stir)| (*factor, stir * lent(*factor)));
    weighed.rev().max_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(factor, _)| factor)
}
