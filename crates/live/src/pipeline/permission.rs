//! A host is about to ask its user whether a call may run. A grant answers for them; without one
//! they are told that the agent waits.

use sakshi_asks::{Coverage, Notification};
use sakshi_hosts::hook::Permission;
use sakshi_model::MARK;
use sakshi_policy::{Mode, NotificationKind, Policy};
use sakshi_store::{Result, Writer};

use super::HookInput;

/// The reply that a grant gives, if one does.
pub(super) fn answer(
    permission: &Permission,
    input: &HookInput,
    writer: &mut Writer<'_>,
    policy: &Policy,
) -> Result<Option<String>> {
    let HookInput { hook, project, now, .. } = input;
    // In the other modes nothing keeps an agent from writing a grant of its own.
    let may_answer = policy.mode() == Mode::Guide && permission.is_answerable();
    if let Some((command, cwd)) = permission.command().zip(permission.cwd()).filter(|_| may_answer)
    {
        match writer.cover(project, &project.folder(cwd.as_ref()), command, *now)? {
            Some(Coverage::Allow) => return Ok(permission.allow()),
            Some(Coverage::Deny(_)) => {
                return Ok(permission.deny(&format!(
                    "{MARK} The user has said never to run that in this project. Go on without it."
                )));
            }
            None => {}
        }
    }
    if policy.mode() != Mode::Watch {
        let title = format!("{} is waiting for your permission", hook.host().name());
        let asked = permission.command().unwrap_or(permission.tool_name());
        let notification =
            Notification::new(NotificationKind::Waiting, &subject(input), &title, *now)
                .with_project(project.name())
                .with_body(&writer.without_file_values(asked)?);
        writer.post(notification, policy)?;
    }
    Ok(None)
}

/// The agent has gone on, so the notification that it waits is out of date.
pub(super) fn withdraw(input: &HookInput, writer: &mut Writer<'_>, policy: &Policy) -> Result<()> {
    if policy.notify().transports().next().is_some() {
        writer.cancel_notifications(&subject(input))?;
    }
    Ok(())
}

fn subject(HookInput { hook, .. }: &HookInput) -> String {
    format!("waiting:{}:{}", hook.session(), hook.agent().unwrap_or_default())
}
