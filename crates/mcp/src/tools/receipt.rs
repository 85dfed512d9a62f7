//! `receipt`: what was changed, and what has been shown since.

use sakshi_supervisor::Policy;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::Failure;
use crate::call::Call;
use crate::reply::{Reply, code, listed};
use crate::tool::{Effect, Tool};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Receipt {}

impl Tool for Receipt {
    const NAME: &str = "receipt";
    const ECHOES: bool = true;
    const EFFECT: Effect = Effect::Reads;

    fn description(_: &Policy) -> String {
        "What this session changed, which checks ran since, and what remains unshown.".into()
    }

    fn run(self, call: &Call<'_>) -> Result<Reply, Failure> {
        let store = call.existing_store()?;
        let caller = call.caller(store.as_ref())?;
        let run = caller.run.as_ref().filter(|run| run.steps > 0);
        // Missing is not passing.
        let Some((store, run)) = store.as_ref().zip(run) else {
            return Ok(Reply::new(Vec::new(), json!({"shown": false}), caller.caveat()));
        };
        let receipt = store.receipt(run)?;
        let mut lines =
            Vec::from_iter(listed("Changed", receipt.changed.iter().map(|it| code(it))));
        lines.extend(receipt.checks.iter().map(|check| {
            let when = if check.after_last_change { "" } else { ", before the last change" };
            format!("{}: {}{when}.", code(&check.command), check.result())
        }));
        lines.extend(receipt.weakened.iter().map(|how| format!("Weakened: {how}")));
        lines.extend(receipt.unshown.iter().map(|lack| format!("Unproven: {lack}")));
        let outcome = receipt.outcome(run.steps);
        let shown = outcome.is_shown();
        lines.extend(
            receipt.unshown.is_empty().then(|| format!("Unproven: {}", receipt.all_clear())),
        );
        let mut data = json!(receipt);
        (data["shown"], data["run"]) = (json!(shown), json!(caller.session));
        data["outcome"] = json!(outcome);
        Ok(Reply::new(lines, data, caller.caveat()))
    }
}
