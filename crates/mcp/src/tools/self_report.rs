//! `appraise` and `transform`: the agent's word on its own state.

use sakshi_app::introspection::{self, SelfReported, Transform};
use sakshi_appraisal::{Gate, Outcome};
use sakshi_model::event::{Impression, SelfReport};
use sakshi_model::{JudgedReport, Support};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{reflect, within};
use crate::reply::{Failure, Reply};
use crate::tool::{Client, Tool};

const NATURES: [Support; 3] = [Support::Assumed, Support::Inferred, Support::Verified];

/// Note what happened and how well you know it. Admitting a guess is free; verified holds only while the record agrees.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Appraise {
    what: String,
    /// eye: read it; ear: was told; nose: a hunch; tongue: checked own work; body: ran something
    #[schemars(with = "String", extend("enum" = Gate::ALL))]
    gate: Gate,
    #[schemars(with = "String", extend("enum" = Outcome::ALL))]
    outcome: Outcome,
    #[schemars(extend("enum" = NATURES))]
    nature: String,
    /// 0 to 1
    intensity: Option<f64>,
}

impl Tool for Appraise {
    const NAME: &str = "appraise";
    const ECHOES: bool = true;

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        let names = |it: &Support| [it.nature().plain(), it.nature().id()].contains(&&*self.nature);
        let nature = NATURES.into_iter().find(names);
        let nature = nature.ok_or("`nature`: it is assumed, inferred or verified")?;
        let mut impression = Impression::new(self.gate, self.outcome, nature);
        let intensity = self.intensity.unwrap_or(impression.intensity);
        impression.intensity = within("intensity", intensity, (0.0, 1.0))?;
        Ok(reply(client.call(introspection::Appraise { what: self.what, impression })?, client))
    }
}

impl Tool for Transform {
    const NAME: &str = "transform";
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
