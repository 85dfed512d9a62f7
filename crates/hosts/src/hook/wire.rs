//! The JSON reply that most hosts take. Some drop one that has a key too many.

use serde::Serialize;

use super::protocol::{Ability, HookSpec, Point};
use super::reply::{Decision, Reply};

/// Where a host looks for the denial of a call.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Denial {
    TopLevel,
    HookSpecific,
}

#[serde_with::skip_serializing_none]
#[derive(Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
struct Body<'a> {
    r#continue: Option<bool>,
    stop_reason: Option<&'a str>,
    decision: Option<&'a str>,
    reason: Option<&'a str>,
    hook_specific_output: Option<Specific<'a>>,
    system_message: Option<&'a str>,
}

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
struct Specific<'a> {
    hook_event_name: &'a str,
    #[serde(flatten)]
    content: Content<'a>,
}

#[derive(PartialEq, Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum Content<'a> {
    Advice { additional_context: &'a str },
    Denial { permission_decision: &'a str, permission_decision_reason: &'a str },
    Permission { decision: Behavior<'a> },
}

#[derive(PartialEq, Serialize)]
#[serde(tag = "behavior", rename_all = "lowercase")]
enum Behavior<'a> {
    Allow,
    Deny { message: &'a str },
}

pub(crate) fn render(hook: &HookSpec, reply: &Reply, denial: Denial) -> Option<String> {
    let mut body = Body { system_message: reply.notice.as_deref(), ..Body::default() };
    let mut content = None;
    if let Some(message) = reply.message.as_deref() {
        if reply.decision == Decision::Halt {
            (body.r#continue, body.stop_reason) = (Some(false), Some(message));
        }
        match reply.decision {
            Decision::Advise => content = Some(Content::Advice { additional_context: message }),
            Decision::Block | Decision::Resume => {
                (body.decision, body.reason) = (Some("block"), Some(message))
            }
            // Before a call a halt denies too, or the host would run the call first.
            Decision::Halt if !hook.can(Ability::Deny) => {}
            _ if denial == Denial::TopLevel => {
                (body.decision, body.reason) = (Some("deny"), Some(message))
            }
            _ if hook.point == Point::Permission => {
                content = Some(Content::Permission { decision: Behavior::Deny { message } });
            }
            Decision::Deny | Decision::Halt => {
                content = Some(Content::Denial {
                    permission_decision: "deny",
                    permission_decision_reason: message,
                });
            }
        }
    }
    written(hook, body, content)
}

/// Says yes at a permission prompt.
pub(crate) fn allowance(hook: &HookSpec) -> Option<String> {
    written(hook, Body::default(), Some(Content::Permission { decision: Behavior::Allow }))
}

fn written<'a>(
    hook: &HookSpec,
    mut body: Body<'a>,
    content: Option<Content<'a>>,
) -> Option<String> {
    body.hook_specific_output =
        content.map(|content| Specific { hook_event_name: hook.name, content });
    (body != Body::default()).then(|| serde_json::to_string(&body).ok())?
}
