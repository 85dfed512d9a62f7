//! `deliberate`: the run's voices vote on the agent's own candidates.

use sakshi_app::introspection::Deliberate;
use sakshi_parliament::{Decision, Tally, Voice, VoiceKind};
use sakshi_policy::Policy;
use sakshi_text::excerpt;
use serde_json::{Value, json};

use crate::reply::{Failure, Reply, code, listed};
use crate::tool::{Client, Tool};

impl Tool for Deliberate {
    type Operation = Self;
    const ECHOES: bool = true;

    fn description_suffix(policy: &Policy) -> String {
        let archetypes: Vec<_> = policy.archetypes().iter().map(|it| excerpt(it, 24)).collect();
        format!(" Give each action's affinity, -1 to 1, for any of: {}.", archetypes.join(", "))
    }

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        let (caller, decision) = client.call(self)?;
        let note = "The vote is advice, and permits nothing.";
        let note =
            super::caveat(&caller).map_or(note.to_owned(), |caveat| format!("{note} {caveat}"));
        Ok(Reply::new(words(&decision), data(&decision), Some(note)))
    }
}

fn words(decision: &Decision) -> Vec<String> {
    let result = match (&decision.chosen, decision.margin) {
        (None, _) => "Every action is vetoed.".to_owned(),
        (Some(first), Some(0.0)) => format!("It is a tie; {} was listed first.", code(first)),
        (Some(chosen), Some(margin)) => format!("Chosen: {}, by {margin:.2}.", code(chosen)),
        (Some(chosen), None) => format!("Chosen: {}, with no rival.", code(chosen)),
    };
    let mut lines = vec![result];
    for Tally { name, score, arguments, vetoed_by, .. } in &decision.actions {
        let veto = listed(" Vetoed by", vetoed_by.clone()).unwrap_or_default();
        lines.push(format!("{} scores {score:+.2}.{veto}", code(name)));
        lines.extend(arguments.iter().map(|it| {
            let criterion = it.criterion.as_deref().unwrap_or_default();
            format!("  {:+.2} {}: {criterion}", it.weight, it.voice)
        }));
    }
    let (beliefs, voices): (Vec<_>, _) =
        decision.voices.iter().partition(|voice| voice.kind == VoiceKind::Belief);
    let stance = |voice: &Voice| {
        let leaning = if voice.valence < 0.0 { "shuns" } else { "seeks" };
        format!("{} {leaning} {} at {:.2}", voice.name, voice.archetype, voice.strength)
    };
    lines.extend(listed("Voices", voices.into_iter().map(stance)));
    lines.extend(beliefs.into_iter().map(|belief| {
        let words = belief.criterion.as_deref().unwrap_or_default();
        format!("A memory answers to the archetype {}: {words}", code(&belief.archetype))
    }));
    lines
}

fn data(decision: &Decision) -> Value {
    let actions = decision.actions.iter().map(|tally| {
        let arguments = tally.arguments.iter().map(|it| (it.voice.clone(), json!(it.weight)));
        let vetoed_by = Some(&tally.vetoed_by).filter(|voices| !voices.is_empty());
        let arguments = Value::Object(arguments.collect());
        json!({"name": tally.name, "score": tally.score, "arguments": arguments, "vetoed_by": vetoed_by})
    });
    let has_spoken = |voice: &Voice| {
        let mut arguments = decision.actions.iter().flat_map(|tally| &tally.arguments);
        voice.kind == VoiceKind::Belief || arguments.any(|it| it.voice == voice.name)
    };
    let voices = decision.voices.iter().map(|it| {
        let (stance, criterion) = (if it.valence < 0.0 { "shuns" } else { "seeks" }, &it.criterion);
        let says = criterion.as_ref().filter(|_| has_spoken(it));
        json!({"name": it.name, stance: it.archetype, "strength": it.strength, "says": says})
    });
    json!({
        "chosen": decision.chosen,
        "margin": decision.margin,
        "actions": Value::from_iter(actions),
        "voices": Value::from_iter(voices),
    })
}
