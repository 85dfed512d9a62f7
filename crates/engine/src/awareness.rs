//! Shows an agent the state of its run between interventions, if the user wants that.

use sakshi_appraisal::{Factor, Grasping, Mind, Seeds};
use sakshi_model::{Impact, LONGEST_MESSAGE, MARK};
use sakshi_policy::{Awareness, Policy};
use sakshi_text::excerpt;

const GUIDANCE: &str = "Let this steer your next step; do not act it out or do less for it.";
/// A turning is reported for this many half-lives of a factor.
const TURNING_LASTS: f64 = 6.0;

/// Everything that an event has just left behind. Nothing older is shown, so nothing is stale.
pub(crate) struct State<'a> {
    pub(crate) mind: &'a Mind,
    pub(crate) impact: &'a Impact,
    pub(crate) situation: &'a str,
    pub(crate) seeds: &'a Seeds,
}

pub(crate) fn show(policy: &Policy, state: &State<'_>) -> Option<String> {
    let sentences = match policy.awareness {
        Awareness::Silent => return None,
        Awareness::Felt => felt(policy, state),
        Awareness::Report => report(policy, state),
    };
    let mut message = MARK.to_owned();
    for sentence in &sentences {
        if message.chars().count() + sentence.chars().count() + GUIDANCE.len() + 2
            <= LONGEST_MESSAGE
        {
            message = format!("{message} {sentence}");
        }
    }
    (!sentences.is_empty()).then(|| format!("{message} {GUIDANCE}"))
}

fn felt(policy: &Policy, State { mind, impact, situation, seeds }: &State<'_>) -> Vec<String> {
    // What was just stirred and was not already there comes first.
    let novelty = |(factor, stir): &(Factor, f64)| stir * (1.0 - 0.8 * mind.level(*factor));
    let mut stirred = impact.stirred.clone();
    stirred.sort_by(|a, b| novelty(b).total_cmp(&novelty(a)));
    let mut urges: Vec<String> = Vec::new();
    for urge in
        stirred.iter().chain(&mind.factors().leading(5)).filter_map(|(factor, _)| urge(*factor))
    {
        if urges.len() < 2 && !urges.iter().any(|said| said == urge) {
            urges.push(urge.to_owned());
        }
    }
    let recalled = seeds.manifest(&policy.appraisal, mind, mind.at_ms(), situation);
    let lesson = recalled
        .first()
        .filter(|top| top.situation == *situation)
        .and_then(|top| top.seed.lesson.as_ref());
    urges.extend(lesson.map(|lesson| format!("This last failed with `{}`.", excerpt(lesson, 140))));
    urges
}

pub(crate) fn urge(factor: Factor) -> Option<&'static str> {
    use Factor::*;
    Some(match factor {
        Vitarka | Samjna => "This is new ground: look around before settling on a plan.",
        Vicara | Prajna => "The details are in view: follow them one step further.",
        Vicikitsa | Moha | Drsti => "Something here is taken for granted: test it.",
        Pratigha | Krodha | Upanaha | Pradasa | Vihimsa => {
            "There is a pull to force this through: find out what resists."
        }
        Auddhatya | Viksepa => "There is a pull to try many things at once: take one.",
        Kausidya | Styana | Middha => {
            "Failure has become the expected result: change the attempt, and make it smaller."
        }
        Kaukrtya | Hri | Apatrapya | Advesa => "The last step fell short: own it and mend it.",
        Mraksa | Maya | Sathya | Ahrikya | Anapatrapya => {
            "There is a pull to smooth things over: say what happened."
        }
        Mada | Mana | Pramada | Asamprajanya => {
            "Things have gone well for a while: check the case most likely to break."
        }
        Raga | Matsarya | Irsya => {
            "There is a pull to keep polishing your own work: go back to the request."
        }
        Musitasmrti | Smrti => "Something said earlier bears on this: go back to it.",
        Virya | Chanda | Adhimoksa => "The way is open: keep going.",
        Prasrabdhi | Sraddha | Amoha => "This much is shown to work: build on it.",
        Samadhi | Upeksa => "This is routine: stay on course.",
        Apramada | Ahimsa | Alobha | Asraddhya => "Take the next step with care.",
        _ => return None,
    })
}

fn report(policy: &Policy, State { mind, impact, situation, seeds }: &State<'_>) -> Vec<String> {
    let tuning = &policy.appraisal;
    let listed = |title: &str, items: Vec<String>| {
        (!items.is_empty()).then(|| format!("{title}: {}.", items.join(", ")))
    };
    let tone = mind.tone();
    let leading = mind.factors().leading(tuning.report.factors);
    let grasping = |(grasping, level): (Grasping, f64)| {
        let remedy = if level >= tuning.report.grasping_warning {
            format!(" ({})", grasping.remedy())
        } else {
            String::new()
        };
        (level >= tuning.report.grasping_shown)
            .then(|| format!("{} {level:.2}{remedy}", grasping.plain()))
    };
    let afflictions = mind.factors().leading(Factor::ALL.len()).into_iter();
    let antidotes = afflictions
        .filter_map(|(it, _)| Some(format!("{} for {}", it.antidote()?.plain(), it.plain())));
    let recalled = seeds.manifest(tuning, mind, mind.at_ms(), situation);
    let is_recent = |at_ms: i64| {
        mind.at_ms().saturating_sub(at_ms) as f64
            <= TURNING_LASTS * tuning.decay.factor_half_life_ms as f64
    };
    let turning = mind.turnings().last().filter(|turning| is_recent(turning.at_ms));
    [
        Some(format!(
            "Tone: {} {:+.2}; surprise {:.2}.",
            tone.feeling.plain(),
            tone.valence,
            impact.surprise
        )),
        listed(
            "Factors",
            leading.iter().map(|(it, level)| format!("{} {level:.2}", it.plain())).collect(),
        ),
        listed("Grasping", mind.grasping().iter().filter_map(grasping).collect()),
        listed("Antidotes", antidotes.take(3).collect()),
        listed(
            "Seen before",
            recalled
                .iter()
                .map(|it| {
                    format!(
                        "`{}` ×{} {:+.1}",
                        excerpt(it.situation, 36),
                        it.seed.count,
                        it.seed.valence
                    )
                })
                .collect(),
        ),
        turning.map(|it| format!("Turned: {} to {}.", it.target.plain(), it.antidote.plain())),
    ]
    .into_iter()
    .flatten()
    .collect()
}
