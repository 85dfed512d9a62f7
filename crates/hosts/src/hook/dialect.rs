//! The exact JSON that each host takes as a reply. Codex drops one that has a key too many.
//!
//! A [`Reply`] has no way to allow a call, or to hand it to the host's own prompt.

use serde::Serialize;

use super::point::Point;
use crate::Host;

#[derive(Default)]
pub(super) struct Reply {
    /// Why the call must not run or the turn not end, or what stands in for an error.
    pub(super) refusal: Option<String>,
    pub(super) context: Option<String>,
    pub(super) notice: Option<String>,
    /// Why the turn ends here.
    pub(super) halt: Option<String>,
}

#[derive(Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
struct Output {
    #[serde(skip_serializing_if = "Option::is_none")]
    r#continue: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stop_reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    decision: Option<Refusal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hook_specific_output: Option<Specific>,
    #[serde(skip_serializing_if = "Option::is_none")]
    system_message: Option<String>,
}

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Refusal {
    Deny,
    Block,
}

#[derive(PartialEq, Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum Specific {
    Context {
        hook_event_name: &'static str,
        additional_context: String,
    },
    Denial {
        hook_event_name: &'static str,
        permission_decision: Refusal,
        permission_decision_reason: String,
    },
    Answer {
        hook_event_name: &'static str,
        decision: Answer,
    },
}

#[derive(PartialEq, Serialize)]
#[serde(tag = "behavior", rename_all = "lowercase")]
enum Answer {
    Allow,
    Deny { message: String },
}

/// Says yes to a `PermissionRequest`, which Claude Code and Codex spell alike.
pub(super) fn allowance() -> Option<String> {
    let hook_event_name = Point::Permission.name(Host::Claude);
    let answer = Specific::Answer { hook_event_name, decision: Answer::Allow };
    serde_json::to_string(&Output { hook_specific_output: Some(answer), ..Output::default() }).ok()
}

impl Reply {
    pub(super) fn spell(self, host: Host, point: Point) -> Option<String> {
        let hook_event_name = point.name(host);
        let mut output = Output {
            r#continue: self.halt.is_some().then_some(false),
            stop_reason: self.halt,
            system_message: self.notice,
            ..Output::default()
        };
        match (self.refusal, self.context) {
            (Some(reason), _) if point.is_stop() => {
                (output.decision, output.reason) = (Some(Refusal::Block), Some(reason));
            }
            (Some(reason), _) if host == Host::Gemini => {
                (output.decision, output.reason) = (Some(Refusal::Deny), Some(reason));
            }
            (Some(message), _) if point == Point::Permission => {
                let decision = Answer::Deny { message };
                output.hook_specific_output = Some(Specific::Answer { hook_event_name, decision });
            }
            (Some(reason), _) => {
                output.hook_specific_output = Some(Specific::Denial {
                    hook_event_name,
                    permission_decision: Refusal::Deny,
                    permission_decision_reason: reason,
                });
            }
            (None, context) => {
                output.hook_specific_output = context.map(|additional_context| Specific::Context {
                    hook_event_name,
                    additional_context,
                });
            }
        }
        (output != Output::default()).then(|| serde_json::to_string(&output).ok())?
    }
}
