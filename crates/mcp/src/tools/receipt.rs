//! `receipt`: what was changed, and what has been shown since.

use sakshi_app::receipt::{Body, GetReceipt, RunReceipt, Section};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::reply::{Failure, Reply, code, listed};
use crate::tool::{Client, Tool};

/// What this session changed, which checks ran since, and what remains unshown.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Receipt {}

impl Tool for Receipt {
    type Operation = GetReceipt<'static>;
    const ECHOES: bool = true;

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        let RunReceipt { run, caller, judged } = client.call(GetReceipt::Current)?;
        let caveat = caller.as_ref().and_then(super::caveat);
        // Missing is not passing.
        let Some(run) = run.filter(|run| run.steps > 0) else {
            return Ok(Reply::new(Vec::new(), json!({"shown": false}), caveat));
        };
        let mut data = json!(judged);
        data["run"] = json!(run.run);
        Ok(Reply::new(judged.sections().into_iter().flat_map(lines).collect(), data, caveat))
    }
}

fn lines(Section { title, body }: Section<'_>) -> Vec<String> {
    match body {
        Body::Files(files) => Vec::from_iter(listed(title, files.iter().map(|it| code(it)))),
        Body::Checks(checks) => {
            checks.iter().map(|it| format!("{}: {}.", code(&it.check.command), it.result)).collect()
        }
        Body::Weakenings(all) | Body::Gaps(all) => {
            all.iter().map(|it| format!("{title}: {it}")).collect()
        }
        Body::AllClear(words) | Body::Commit(words) => vec![format!("{title}: {words}")],
        Body::Nothing(_) => Vec::new(),
    }
}
