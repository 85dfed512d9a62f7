//! Deciding what a hook can say now, and keeping the rest for later.

use sakshi_supervisor::MARK;
use sakshi_supervisor::event::Event;
use serde::{Deserialize, Serialize};

use super::dialect::Reply;
use super::lane::push_bounded;
use super::news::News;
use super::point::Point;
use super::{Hook, Memo, halt};
use crate::Host;

const MOST_WAITING: usize = 4;
/// Above about 10,000 characters, hosts cut a text or replace it with a file's name.
const LONGEST_REPLY: usize = 9_000;
const LONGEST_WAITING: usize = LONGEST_REPLY / MOST_WAITING - 1;

/// Something to say in answer to an event.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Say {
    /// Tell the agent.
    Context(String),
    /// Keep the call from running, and tell the agent why.
    Deny(String),
    /// Keep the agent from stopping, and tell it why.
    Block(String),
    /// Tell the person, and not the agent.
    Notice(String),
    /// End the turn: keep the call from running and the model from being asked again, and tell the
    /// person why. Where a hook cannot do that, it refuses the call or tells the agent, so say it
    /// again at every later hook of the turn, also at those that admit no event. It outranks all else.
    Halt(String),
    /// Keep the agent from stopping, with a person's answer. Unlike a block it holds at every stop,
    /// so say each answer once only. At any other hook it is context. It should start with
    /// [`MARK`], or Gemini CLI's echo of it counts as a prompt.
    Resume(String),
}

/// What was said, by what this hook can do with it.
#[derive(Default)]
struct Words {
    /// Why the call or the stop is refused.
    reasons: Vec<String>,
    context: Vec<String>,
    notices: Vec<String>,
    halts: Vec<String>,
}

/// What the reply to the hook that was admitted last can reach.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Floor {
    /// False for a twin, whose sibling does the talking, and once the reply is made.
    pub(super) is_open: bool,
    /// The subagent that reads it.
    pub(super) listener: Option<String>,
    /// The event that it can still prevent.
    pub(super) gate: Option<usize>,
    /// The events of other agents.
    bystanders: Vec<(usize, Option<String>)>,
}

impl Floor {
    pub(super) fn note_agents(&mut self, events: &[Event]) {
        let agents = events.iter().map(|event| &event.agent).enumerate();
        let others = agents.filter(|(_, agent)| self.listener != **agent);
        self.bystanders = others.map(|(index, agent)| (index, agent.clone())).collect();
    }

    fn bystander(&self, event: usize) -> Option<&Option<String>> {
        self.bystanders.iter().find(|(index, _)| *index == event).map(|(_, agent)| agent)
    }
}

impl Memo {
    /// The JSON to print for the hook that was admitted last, or `None` for no opinion.
    ///
    /// Each [`Say`] comes with the index of the admitted event that it answers. A deny holds only
    /// for the call that this hook stands before. A block holds only for the stop that it stands
    /// before, at most once between two prompts, and never in a turn that a hook has prolonged.
    /// Otherwise they are context, and context that this hook cannot carry waits for one that can.
    /// So call this even with nothing to say, and store the memo afterwards.
    ///
    /// A halt or a resumption holds whatever its index, and also for a hook without events. A hook
    /// that has had its reply can be given a second one, with a memo that was stored and loaded in
    /// between. Only a resumption counts then, and the notices beside it.
    pub fn reply(&mut self, hook: &Hook, says: &[(usize, Say)]) -> Option<String> {
        let mut floor = std::mem::take(&mut self.floor);
        if !floor.is_open {
            says.iter().find(|(_, say)| matches!(say, Say::Resume(_)))?;
            floor.listener.clone_from(&hook.agent);
        }
        let Words { mut reasons, context, notices, halts } = self.sort(hook, &floor, says);
        let listener = &floor.listener;
        if !halts.is_empty() {
            // The model is not asked again, so what it should have read waits for the next turn.
            reasons.iter().chain(&context).for_each(|text| self.keep_waiting(listener, hook, text));
            return self.halt(hook, &floor, halts, notices);
        }

        let bare_error = hook.news.iter().find_map(|news| match news {
            News::BareError(message) => Some(message),
            _ => None,
        });
        let lane = self.lane(listener, hook.at);
        let mut reply = Reply { notice: joined(notices), ..Reply::default() };
        if !reasons.is_empty() {
            if hook.point.is_stop() {
                lane.has_blocked = true;
            } else {
                lane.hold();
            }
            // The reason is the one text that every host passes on with a refusal.
            reasons.extend(lane.waiting.drain(..).chain(context));
            reply.refusal = Some(refusal(reasons));
        } else if let Some(Some(error)) = bare_error {
            // Gemini CLI drops the context of a failed call, but shows a reason as its error.
            reply.refusal = joined(lane.waiting.drain(..).chain(context)).map(|context| {
                format!("{error}\n\n<hook_context>{}</hook_context>", escaped(&context))
            });
        } else if bare_error.is_none() && hook.point.carries_context(hook.host) {
            reply.context = joined(lane.waiting.drain(..).chain(context));
        } else {
            context.iter().for_each(|text| self.keep_waiting(listener, hook, text));
        }
        reply.spell(hook.host, hook.point)
    }

    /// In place of [`Memo::reply`] for a hook that has long returned: whatever was meant for an
    /// agent waits for its next hook, as context. A halt is dropped, since that hook repeats it.
    pub fn postpone(&mut self, hook: &Hook, says: &[(usize, Say)]) {
        let floor = std::mem::take(&mut self.floor);
        for (event, say) in says {
            if let Say::Context(text) | Say::Deny(text) | Say::Block(text) | Say::Resume(text) = say
            {
                self.keep_waiting(floor.bystander(*event).unwrap_or(&floor.listener), hook, text);
            }
        }
    }

    /// What is meant for another agent is left waiting for it.
    fn sort(&mut self, hook: &Hook, floor: &Floor, says: &[(usize, Say)]) -> Words {
        let (mut words, mut is_blocked) = (Words::default(), false);
        for (event, say) in says {
            let is_gate = floor.gate == Some(*event);
            match say {
                Say::Notice(text) => words.notices.push(text.clone()),
                Say::Resume(text) if hook.point.is_stop() => words.reasons.push(text.clone()),
                Say::Resume(text) => words.context.push(text.clone()),
                _ if !floor.is_open => {}
                Say::Halt(text) => words.halts.push(text.clone()),
                Say::Deny(text) if is_gate && hook.point == Point::BeforeTool => {
                    words.reasons.push(text.clone());
                }
                Say::Block(text) if is_gate && hook.point.is_stop() => {
                    words.reasons.push(text.clone());
                    is_blocked = true;
                }
                Say::Context(text) | Say::Deny(text) | Say::Block(text) => {
                    match floor.bystander(*event) {
                        Some(agent) => self.keep_waiting(agent, hook, text),
                        None => words.context.push(text.clone()),
                    }
                }
            }
        }
        // A notice beside a block is for the case that the block does not hold.
        if is_blocked && words.halts.is_empty() {
            words.notices.clear();
        }
        words
    }

    fn halt(
        &mut self,
        hook: &Hook,
        floor: &Floor,
        reasons: Vec<String>,
        notices: Vec<String>,
    ) -> Option<String> {
        let lane = self.lane(&floor.listener, hook.at);
        if hook.point == Point::BeforeTool && floor.gate.is_some() {
            lane.hold();
        }
        // Gemini CLI records the call as refused, though it has run.
        for news in hook.news.iter().filter(|_| hook.host == Host::Gemini) {
            if let News::After(deed, outcome) = news
                && !outcome.is_mishap()
            {
                lane.expect_echo(deed.tool);
            }
        }
        let reason = joined(reasons).unwrap_or_else(|| format!("{MARK} Halted."));
        let notice = joined([reason.clone()].into_iter().chain(notices));
        halt::reply(hook.host, hook.point, reason, notice).spell(hook.host, hook.point)
    }

    fn keep_waiting(&mut self, agent: &Option<String>, hook: &Hook, text: &str) {
        let waiting = &mut self.lane(agent, hook.at).waiting;
        let text = &text[..text.floor_char_boundary(LONGEST_WAITING)];
        waiting.retain(|earlier| earlier != text);
        push_bounded(waiting, text.to_owned(), MOST_WAITING);
    }
}

/// Codex ignores a refusal without a reason.
pub(super) fn refusal(reasons: impl IntoIterator<Item = String>) -> String {
    joined(reasons).unwrap_or_else(|| format!("{MARK} Held back."))
}

/// As Gemini CLI escapes context, so that nothing quoted in it can close the tag.
fn escaped(context: &str) -> String {
    context.replace('<', "&lt;").replace('>', "&gt;")
}

/// The texts that say something, once each and one to a line.
pub(super) fn joined(texts: impl IntoIterator<Item = String>) -> Option<String> {
    let mut distinct = Vec::new();
    for text in texts {
        if !text.trim().is_empty() && !distinct.contains(&text) {
            distinct.push(text);
        }
    }
    let mut all = distinct.join("\n");
    all.truncate(all.floor_char_boundary(LONGEST_REPLY));
    (!all.is_empty()).then_some(all)
}
