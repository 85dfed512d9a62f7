//! `reflect`: the run as it stands.

use sakshi_appraisal::{Mind, Seeds, Target, Tuning};
use sakshi_store::{Selection, Store, StoreError};
use sakshi_supervisor::{Policy, excerpt};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::report;
use crate::Failure;
use crate::call::{Call, Caller};
use crate::reply::{Reply, code, listed};
use crate::tool::{Effect, Tool};

const MOST_FINDINGS: usize = 3;
const MOST_TROUBLES: usize = 3;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Reflect {}

/// One part of the reflection, as lines and as data.
type Part = (Vec<String>, Value);

impl Tool for Reflect {
    const NAME: &str = "reflect";
    const ECHOES: bool = true;
    const EFFECT: Effect = Effect::Reads;

    fn description(_: &Policy) -> String {
        "How this run is going: findings, what pulls at it, and what has failed here before.".into()
    }

    fn run(self, call: &Call<'_>) -> Result<Reply, Failure> {
        let (policy, store) = (call.policy()?, call.existing_store()?);
        let caller = call.caller(store.as_ref())?;
        let mirror = call.mirror(store.as_ref(), &caller)?;
        let reflection = mirror.reflect(&policy);
        let (mut lines, mut data) = progress(&caller);
        let urges = reflection.urges.iter().map(|&urge| urge.to_owned()).collect();
        let testimonies = reflection.testimonies.iter().map(report::tell);
        let (told, reports): (_, Vec<_>) = testimonies.unzip();
        for (key, (words, value)) in [
            ("findings", findings(store.as_ref(), &caller)?),
            ("mind", readings(&reflection.mind, policy.tuning())),
            ("urges", (urges, json!(reflection.urges))),
            ("reports", (told, json!(reports))),
            ("failed_before", troubles(&mirror.seeds()?, &reflection.mind, policy.tuning())),
        ] {
            lines.extend(words);
            data[key] = value;
        }
        Ok(Reply::new(lines, data, caller.caveat()))
    }
}

fn progress(Caller { run, found, session }: &Caller) -> Part {
    let Some(run) = run else {
        return (Vec::new(), json!({"run": session, "steps": 0, "failures": 0, "stuck": false}));
    };
    let stuck = if run.stuck { " The run is stuck: change approach, or ask the user." } else { "" };
    let mut lines = vec![format!("Steps: {}, of which {} failed.{stuck}", run.steps, run.failures)];
    lines.extend(run.goal.as_deref().map(|goal| format!("The request: {}", code(goal))));
    let data = json!({
        "run": session,
        "agent": run.agent,
        "found_by": found,
        "goal": run.goal,
        "steps": run.steps,
        "failures": run.failures,
        "stuck": run.stuck,
        "last_check": run.last_check,
    });
    (lines, data)
}

/// The latest of each kind.
fn findings(store: Option<&Store>, caller: &Caller) -> Result<Part, StoreError> {
    let records = store.zip(caller.run.as_ref());
    let records = records.map(|(store, run)| store.records(run, Selection::Findings, 32));
    let records = records.transpose()?.unwrap_or_default();
    let (mut kinds, mut lines, mut data) = (Vec::new(), Vec::new(), Vec::new());
    for (step, finding) in
        records.iter().rev().filter_map(|it| Some((it.step, it.verdict.finding()?)))
    {
        if kinds.len() < MOST_FINDINGS && !kinds.contains(&finding.kind) {
            kinds.push(finding.kind);
            lines.push(format!("Found at step {step}: {}", finding.detail));
            data.push(json!({"step": step, "kind": finding.kind, "detail": finding.detail}));
        }
    }
    Ok((lines, data.into()))
}

pub(super) fn readings(mind: &Mind, tuning: &Tuning) -> Part {
    let level = |target: Target| format!("{} {:.2}", target.plain(), mind.level(target));
    let factors = mind.factors().leading(tuning.report.factors);
    let graspings: Vec<_> =
        mind.grasping().iter().filter(|(_, it)| *it >= tuning.report.grasping_shown).collect();
    let remedy = |&(grasping, level): &(sakshi_appraisal::Grasping, f64)| {
        (level >= tuning.report.grasping_warning).then(|| grasping.remedy())
    };
    let aside = |words: Option<&str>| words.map(|it| format!(" ({it})")).unwrap_or_default();
    let tone = mind.tone();
    let lines = [
        Some(format!("Tone: {} {:+.2}.", tone.feeling.plain(), tone.valence)),
        listed(
            "Leading factors",
            factors.iter().map(|(it, _)| {
                let antidote = it.antidote().map(|it| format!("antidote: {}", it.plain()));
                level((*it).into()) + &aside(antidote.as_deref())
            }),
        ),
        listed("Grasping", graspings.iter().map(|it| level(it.0.into()) + &aside(remedy(it)))),
    ];
    let factors = factors.iter().map(|(it, level)| {
        json!({"name": it.plain(), "level": level, "antidote": it.antidote().map(|it| it.plain())})
    });
    let graspings = graspings
        .iter()
        .map(|it| json!({"name": it.0.plain(), "level": it.1, "remedy": remedy(it)}));
    let data = json!({
        "tone": tone.feeling.plain(),
        "valence": tone.valence,
        "factors": Value::from_iter(factors),
        "grasping": Value::from_iter(graspings),
    });
    (lines.into_iter().flatten().collect(), data)
}

/// The situations that the project's runs expect to go badly, the freshest first.
fn troubles(seeds: &Seeds, mind: &Mind, tuning: &Tuning) -> Part {
    let potency = |seed: &sakshi_appraisal::Seed| seed.potency_at(tuning, mind.at_ms());
    let mut sore: Vec<_> = seeds.iter().filter(|(_, seed)| seed.forecast < 0.0).collect();
    sore.sort_by(|a, b| potency(b.1).total_cmp(&potency(a.1)));
    let told = sore.into_iter().filter_map(|(situation, seed)| {
        let (error, met) = (excerpt(seed.lesson.as_ref()?, 160), seed.count);
        let what = situation.split_once(':').map_or(situation, |(_, what)| what);
        let line = format!("In this project {} last failed with `{error}`.", code(what));
        Some((line, json!({"what": what, "error": error, "met": met})))
    });
    let (lines, data): (_, Vec<_>) = told.take(MOST_TROUBLES).unzip();
    (lines, data.into())
}

#[cfg(test)]
mod tests {
    use super::{Mind, Tuning, readings};

    #[test]
    fn the_tuning_says_which_graspings_are_listed() {
        let listed = |least| {
            let mut tuning = Tuning::default();
            tuning.report.grasping_shown = least;
            readings(&Mind::new(0), &tuning).1["grasping"].as_array().unwrap().len()
        };
        assert_eq!([listed(0.0), listed(1.0)], [sakshi_appraisal::Grasping::ALL.len(), 0]);
    }
}
