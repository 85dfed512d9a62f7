//! `reflect`: the run as it stands.

use sakshi_app::CallingRun;
use sakshi_app::introspection::{KnownFailure, Reflect, Reflected};
use sakshi_appraisal::{Mind, Target, Tuning};
use sakshi_model::Finding;
use serde_json::{Value, json};

use super::self_report;
use crate::reply::{Failure, Reply, code, listed};
use crate::tool::{Client, Tool};

/// One part of the reflection, as lines and as data.
type Part = (Vec<String>, Value);

impl Tool for Reflect {
    type Operation = Self;
    const ECHOES: bool = true;

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        let Reflected { caller, reflection, findings, failed_before } = client.call(self)?;
        let (mut lines, mut data) = progress(&caller);
        let urges = reflection.urges.iter().map(|&urge| urge.to_owned()).collect();
        for (key, (words, value)) in [
            ("findings", part(&findings, finding)),
            ("mind", readings(&reflection.mind, client.app.policy().tuning())),
            ("urges", (urges, json!(reflection.urges))),
            ("reports", part(&reflection.testimonies, self_report::describe)),
            ("failed_before", part(&failed_before, failure)),
        ] {
            lines.extend(words);
            data[key] = value;
        }
        Ok(Reply::new(lines, data, super::caveat(&caller)))
    }
}

fn progress(CallingRun { run, found, session }: &CallingRun) -> Part {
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

fn part<T>(items: &[T], describe: fn(&T) -> (String, Value)) -> Part {
    let (lines, data): (_, Vec<_>) = items.iter().map(describe).unzip();
    (lines, data.into())
}

fn finding((step, Finding { kind, detail, .. }): &(u64, Finding)) -> (String, Value) {
    let data = json!({"step": step, "kind": kind, "detail": detail});
    (format!("Found at step {step}: {detail}"), data)
}

fn failure(failure @ KnownFailure { what, error, .. }: &KnownFailure) -> (String, Value) {
    (format!("In this project {} last failed with `{error}`.", code(what)), json!(failure))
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
    let factor = |(it, _): &(sakshi_appraisal::Factor, f64)| {
        let antidote = it.antidote().map(|it| format!("antidote: {}", it.plain()));
        level((*it).into()) + &aside(antidote.as_deref())
    };
    let lines = [
        Some(format!("Tone: {} {:+.2}.", tone.feeling.plain(), tone.valence)),
        listed("Leading factors", factors.iter().map(factor)),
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
