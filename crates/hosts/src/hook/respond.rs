//! Making one reply of those to a hook's events, and keeping what it cannot carry for later.

use sakshi_model::MARK;
use sakshi_model::event::Event;
use sakshi_transcript::bounded::push_bounded;
use serde::{Deserialize, Serialize};

use super::event::HookEvent;
use super::protocol::Ability;
use super::reply::{self, Decision, LONGEST_TEXT, Reply, joined};
use super::{Hook, HookSession};

const MOST_WAITING: usize = 4;
const LONGEST_WAITING: usize = LONGEST_TEXT / MOST_WAITING - 1;

/// What the reply to the hook that was admitted last can reach.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct ReplyTarget {
    /// False for the second run of a hook that is registered twice, and once the reply is made.
    pub(super) is_open: bool,
    /// The subagent that reads it.
    pub(super) listener: Option<String>,
    /// The index of the call or the stop that it can still prevent.
    pub(super) gate: Option<usize>,
    /// The events of other agents.
    bystanders: Vec<(usize, Option<String>)>,
}

impl ReplyTarget {
    pub(super) fn note_agents(&mut self, events: &[Event]) {
        let agents = events.iter().map(|event| &event.agent).enumerate();
        let others = agents.filter(|(_, agent)| self.listener != **agent);
        self.bystanders = others.map(|(index, agent)| (index, agent.clone())).collect();
    }

    fn bystander(&self, event: usize) -> Option<&Option<String>> {
        self.bystanders.iter().find(|(index, _)| *index == event).map(|(_, agent)| agent)
    }
}

impl HookSession {
    /// The JSON to print for the hook that was admitted last, or `None` for no opinion.
    ///
    /// Each [`Reply`] comes with the index of the admitted event that it answers. A denial holds only
    /// for the call that this hook stands before. A block holds only for the stop that it stands
    /// before, at most once between two prompts, and never in a turn that a hook has prolonged.
    /// Otherwise they are advice, and advice that this hook cannot carry waits for one that can.
    /// So call this even with nothing to say, and store the session afterwards.
    ///
    /// A halt or a resumption holds whatever its index, and also for a hook without events. A hook
    /// that has had its reply can be given a second one, with a session that was stored and loaded in
    /// between. Only a resumption counts then, and the notices beside it.
    pub fn respond(&mut self, hook: &Hook, replies: &[(usize, Reply)]) -> Option<String> {
        let mut target = std::mem::take(&mut self.target);
        if !target.is_open {
            replies.iter().find(|(_, reply)| reply.decision == Decision::Resume)?;
            target.listener.clone_from(&hook.agent);
        }
        let possible = self.possible_decisions(hook, &target, replies);
        let texts = |wanted: &[Decision]| -> Vec<String> {
            let found = possible.iter().filter(|(decision, _)| wanted.contains(decision));
            found.map(|(_, text)| (*text).to_owned()).collect()
        };
        let mut reasons = texts(&[Decision::Deny, Decision::Block, Decision::Resume]);
        let (advice, halts) = (texts(&[Decision::Advise]), texts(&[Decision::Halt]));
        let notices = replies.iter().filter_map(|(_, reply)| reply.notice.clone());
        let listener = &target.listener;
        if !halts.is_empty() {
            // The model is not asked again, so what it should have read waits for the next turn.
            reasons.iter().chain(&advice).for_each(|text| self.keep_waiting(listener, hook, text));
            return self.halt(hook, &target, halts, notices).render(hook.host, hook.point);
        }

        let bare_error = hook.events.iter().find_map(|event| match event {
            HookEvent::BareError(message) => Some(message.as_ref()),
            _ => None,
        });
        let state = self.state(listener, hook.at);
        let (decision, message) = if !reasons.is_empty() {
            if hook.point.is_stop() {
                state.has_blocked = true;
            } else {
                state.hold();
            }
            // The reason is the one text that every host passes on with a refusal.
            reasons.extend(state.waiting.drain(..).chain(advice));
            let decision = if hook.point.is_stop() { Decision::Block } else { Decision::Deny };
            (decision, Some(reply::reason(reasons)))
        } else if let Some((error, restate)) =
            bare_error.flatten().zip(hook.quirks().error_with_advice)
        {
            let advice = joined(state.waiting.drain(..).chain(advice));
            (Decision::Deny, advice.map(|advice| restate(error, &advice)))
        } else if bare_error.is_none() && hook.can(Ability::Advise) {
            (Decision::Advise, joined(state.waiting.drain(..).chain(advice)))
        } else {
            advice.iter().for_each(|text| self.keep_waiting(listener, hook, text));
            (Decision::Advise, None)
        };
        // A notice beside a block is for the case that the block does not hold.
        let notice = joined(notices).filter(|_| texts(&[Decision::Block]).is_empty());
        Reply { decision, message, notice }.render(hook.host, hook.point)
    }

    /// In place of [`HookSession::respond`] for a hook that has long returned: whatever was meant
    /// for an agent waits for its next hook, as advice. A halt is dropped, since that hook repeats it.
    pub fn defer(&mut self, hook: &Hook, replies: &[(usize, Reply)]) {
        let target = std::mem::take(&mut self.target);
        for (event, reply) in replies.iter().filter(|(_, reply)| reply.decision != Decision::Halt) {
            if let Some(text) = &reply.message {
                self.keep_waiting(target.bystander(*event).unwrap_or(&target.listener), hook, text);
            }
        }
    }

    /// Each message with what this hook can do with it. One for another agent is left waiting.
    fn possible_decisions<'r>(
        &mut self,
        hook: &Hook,
        target: &ReplyTarget,
        replies: &'r [(usize, Reply)],
    ) -> Vec<(Decision, &'r str)> {
        let possible = replies.iter().filter_map(|(event, reply)| {
            let (text, is_gate) = (reply.message.as_deref()?, target.gate == Some(*event));
            let holds = match reply.decision {
                Decision::Resume => hook.can(Ability::Block),
                _ if !target.is_open => return None,
                Decision::Halt => true,
                Decision::Deny => is_gate && hook.can(Ability::Deny),
                Decision::Block => is_gate && hook.can(Ability::Block),
                Decision::Advise => false,
            };
            match target.bystander(*event).filter(|_| reply.decision != Decision::Resume) {
                _ if holds => Some((reply.decision, text)),
                Some(agent) => {
                    self.keep_waiting(agent, hook, text);
                    None
                }
                None => Some((Decision::Advise, text)),
            }
        });
        possible.collect()
    }

    /// What comes nearest to ending the turn at this hook.
    fn halt(
        &mut self,
        hook: &Hook,
        target: &ReplyTarget,
        reasons: Vec<String>,
        notices: impl Iterator<Item = String>,
    ) -> Reply {
        let state = self.state(&target.listener, hook.at);
        if hook.is_before_call() && target.gate.is_some() {
            state.hold();
        }
        for event in hook.events.iter().filter(|_| hook.quirks().records_halt_as_refusal) {
            if let HookEvent::After(call, result) = event
                && !result.is_tool_error()
            {
                state.expect_echo(call.inner.tool);
            }
        }
        let reason = joined(reasons).unwrap_or_else(|| format!("{MARK} Halted."));
        // Not every host shows the person a halt's own reason.
        let notice = joined([reason.clone()].into_iter().chain(notices));
        let nearest = [
            (Ability::Halt, Decision::Halt),
            (Ability::Deny, Decision::Deny),
            (Ability::Advise, Decision::Advise),
        ];
        let found = nearest.into_iter().find(|(ability, _)| hook.can(*ability));
        Reply { notice, ..found.map(|(_, it)| Reply::new(it, reason)).unwrap_or_default() }
    }

    fn keep_waiting(&mut self, agent: &Option<String>, hook: &Hook, text: &str) {
        let waiting = &mut self.state(agent, hook.at).waiting;
        let text = sakshi_text::head(text, LONGEST_WAITING);
        waiting.retain(|earlier| earlier != text);
        push_bounded(waiting, text.to_owned(), MOST_WAITING);
    }
}
