//! `appraise` and `transform`: the agent's word on its own state.

use sakshi_app::introspection::{Appraise, SelfReported, Transform};
use sakshi_model::event::SelfReport;
use sakshi_model::{JudgedReport, Support};
use serde_json::{Value, json};

use super::reflect;
use crate::reply::{Failure, Reply};
use crate::tool::{Client, Tool};

impl Tool for Appraise {
    type Operation = Self;
    const ECHOES: bool = true;

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        Ok(reply(client.call(self)?, client))
    }
}

impl Tool for Transform {
    type Operation = Self;
    const ECHOES: bool = true;

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        Ok(reply(client.call(self)?, client))
    }
}

fn reply(SelfReported { caller, testimony, mind, stuck }: SelfReported, client: &Client) -> Reply {
    let (line, mut data) = describe(&testimony);
    let mut lines = vec![line];
    let turned = matches!(testimony.report, SelfReport::Transform(..));
    if let Some(it) = mind.turnings().last().filter(|_| turned) {
        let (antidote, practice) = (it.antidote.plain(), it.wisdom.practice());
        lines.push(format!(
            "It went from {:.2} to {:.2}, and {antidote} rose. That asks you to {practice}.",
            it.before, it.after
        ));
        data["turning"] = json!({"before": it.before, "after": it.after, "antidote": antidote, "practice": practice});
    }
    let (words, readings) = reflect::readings(&mind, client.app.policy().tuning());
    lines.extend(words);
    (data["mind"], data["stuck"], data["run"]) = (readings, json!(stuck), json!(caller.session));
    let still = "The run is still stuck: only a result that moves, or the user, ends that.";
    let note = stuck.then(|| still.to_owned()).or_else(|| super::caveat(&caller));
    Reply::new(lines, data, note)
}

/// A self-report and its standing, as a line and as data.
pub(super) fn describe(testimony: &JudgedReport) -> (String, Value) {
    let JudgedReport { report, nature, shortfall, withdrawn, .. } = testimony;
    let words = report.words();
    let (said, mut data) = match report {
        SelfReport::Transform(target, _) => {
            let commitment = Some(words).filter(|words| !words.is_empty());
            let with = commitment.map(|it| format!(", committing to `{it}`")).unwrap_or_default();
            let data = json!({"turned": target.plain(), "commitment": commitment});
            (format!("You turned {}{with}", target.plain()), data)
        }
        _ => {
            let name = nature.unwrap_or(Support::Assumed).nature().plain();
            let why = shortfall.as_ref().map(|why| format!(", since {why}")).unwrap_or_default();
            let data = json!({"what": words, "nature": nature, "less_than_claimed": shortfall});
            (format!("Your report `{words}` was taken as {name}{why}"), data)
        }
    };
    data["withdrawn"] = json!(withdrawn);
    let end = withdrawn.as_ref().map(|why| format!(" That no longer holds: {why}."));
    (format!("{said}.{}", end.unwrap_or_default()), data)
}
