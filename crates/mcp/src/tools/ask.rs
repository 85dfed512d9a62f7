//! `ask`: a question for the person, through the budget.

use std::time::Duration;

use sakshi_app::asks::{self, PollAsk};
use sakshi_app::within;
use sakshi_asks::{AskState, Request};
use sakshi_budget::Unit;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::reply::{Failure, Reply, quoted};
use crate::tool::{Client, Tool};

const LONGEST_WAIT: f64 = 600.0;

/// Put a choice in the user's inbox. Their budget decides whether they are interrupted.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Ask {
    question: Option<String>,
    /// 2 to 4, your recommendation first
    options: Option<Vec<String>>,
    context: Option<String>,
    /// 0 to 1
    stakes: Option<f64>,
    /// 0 to 1: how sure you are of deciding alone
    confidence: Option<f64>,
    wait_seconds: Option<f64>,
    /// An earlier ask, to see its answer
    id: Option<String>,
}

impl Tool for Ask {
    type Operation = asks::Ask;

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        let wait = within("wait_seconds", self.wait_seconds.unwrap_or(0.0), (0.0, LONGEST_WAIT))?;
        let ask = match (&self.id, &self.question) {
            (Some(id), None) => client.call(PollAsk { id })?,
            (None, Some(question)) => client.call(asks::Ask(self.request(question)?))?.ask,
            _ => return Err("give `question` and `options`, or else the `id` of an ask".into()),
        };
        let state = match (&ask.answer, ask.state) {
            (Some(answer), _) if answer.allows == Some(false) => {
                format!("the user refused the command, with {}", quoted(&answer.text))
            }
            (Some(answer), _) => format!("the user answered {}", quoted(&answer.text)),
            (None, AskState::Open) => "it is open in the user's inbox".to_owned(),
            (None, AskState::Deferred) => {
                "it waits in the inbox, and nobody was interrupted".to_owned()
            }
            (None, AskState::Handled) => "it is left to you".to_owned(),
            (None, _) => "it was withdrawn".to_owned(),
        };
        let answer = ask.answer.as_ref().map(|answer| &answer.text);
        let mut reply = Reply::new(
            vec![format!("Ask {}: {state}.", ask.id)],
            json!({"id": ask.id, "state": ask.state, "answer": answer}),
            Some(ask.guidance().to_owned()),
        );
        reply.poll_with = ask.state.is_waiting().then(|| json!({"id": ask.id}));
        reply.wait = Duration::from_secs_f64(wait);
        Ok(reply)
    }
}

impl Ask {
    fn request(&self, question: &str) -> Result<Request, Failure> {
        let unit = |key, value: Option<f64>| {
            value.map(|value| within(key, value, (0.0, 1.0)).map(Unit::clamped)).transpose()
        };
        let options = self.options.as_ref().ok_or("missing field `options`")?;
        let mut request = Request::choice(question, options);
        request.context = self.context.clone().unwrap_or_default();
        request.stakes = unit("stakes", self.stakes)?;
        request.confidence = unit("confidence", self.confidence)?;
        Ok(request)
    }
}
