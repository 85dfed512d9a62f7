//! Questions for a person: asking, the inbox, answering, and the answers that still hold.

use sakshi_asks::{Answered, AskOutcome, AskState, Grant, Request, StoredAsk, UserReply};
use sakshi_model::question::QuestionKind;
use sakshi_store::asks::AskFilter;
use sakshi_store::{Selection, Store, StoreError};
use sakshi_team::{SyncPriority, SyncScope};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Access, Context, Effect, Operation, Result};

const MOST_CLOSED: usize = 8;
/// How far back in a run the step that raised an ask is looked for.
const MOST_SEARCHED: usize = 200;

/// Puts a question through the budget and into the inbox. An agent's is of its own run.
pub struct Ask(pub Request);

impl Operation for Ask {
    const NAME: &'static str = "ask";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Notifies;
    type Output = AskOutcome;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let (mut request, mut store, policy) = (self.0, cx.store()?, cx.policy());
        request.run = cx.calling_session(&store)?.or(request.run);
        let mut asked =
            store.change(|writer| writer.ask(&cx.project, &request, &policy, cx.now))?;
        if asked.ask.team.is_some() && asked.ask.state.is_waiting() {
            if let Err(error) = cx.environment.sync_now(&mut store, SyncScope::Asks) {
                cx.warn(&format!("{error}\nThe ask is kept, and goes to the team later."));
            }
            // It is filed, so a store that is busy now is no failure.
            if let Ok(ask) = look_up(cx, &mut store, &asked.ask.id) {
                asked.update(ask);
            }
        }
        cx.environment.start_flush_if_due();
        Ok(asked)
    }
}

/// Looks at an ask for someone who waits for its answer.
pub struct PollAsk<'a> {
    pub id: &'a str,
}

impl Operation for PollAsk<'_> {
    const NAME: &'static str = "poll_ask";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Adds;
    type Output = StoredAsk;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let ask = look_up(cx, &mut store_with_ask(cx, self.id)?, self.id)?;
        if ask.team.is_some() && ask.state.is_waiting() {
            cx.environment.start_sync_if_due(SyncPriority::Waiting);
        }
        Ok(ask)
    }
}

fn store_with_ask(cx: &Context<'_>, id: &str) -> Result<Store> {
    Ok(cx.existing_store()?.ok_or_else(|| StoreError::NoAsk(id.to_owned()))?)
}

/// An agent sees only its own asks and its project's, and has its answer once it has seen it.
fn look_up(cx: &Context<'_>, store: &mut Store, id: &str) -> Result<StoredAsk> {
    let ask = store.ask(id)?;
    let Some(session) = cx.calling_session(store)? else { return Ok(ask) };
    let is_asker = ask.askers.iter().any(|asker| asker.run == session);
    if ask.teammate().is_some() || (!is_asker && ask.project != cx.project.name()) {
        return Err(StoreError::NoAsk(id.to_owned()).into());
    }
    // The answer to one of the loop's own questions must still reach the loop, through a hook.
    if is_asker && ask.answer.is_some() && ask.matter == QuestionKind::Own {
        store.write(|writer| writer.collect(&ask.id, Some(&session)))?;
    }
    Ok(ask)
}

/// Notes that a command has passed an answer on, so that no hook brings it again.
pub struct CollectAnswer<'a> {
    pub id: &'a str,
    /// The session that the command asked for.
    pub run: Option<&'a str>,
}

impl Operation for CollectAnswer<'_> {
    const NAME: &'static str = "collect_answer";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Adds;
    type Output = ();

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        cx.store()?.write(|writer| writer.collect(self.id, self.run))?;
        Ok(())
    }
}

/// Lists asks of all projects, after a sync with the team.
pub enum ListAsks<'a> {
    /// The one whose id starts so.
    One(&'a str),
    Matching(AskFilter),
}

impl Operation for ListAsks<'_> {
    const NAME: &'static str = "list_asks";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Reads;
    type Output = Vec<StoredAsk>;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        Ok(match (self, cx.synced_store(SyncScope::Asks)?) {
            (Self::One(id), Some(store)) => vec![store.ask(id)?],
            (Self::One(id), None) => return Err(StoreError::NoAsk(id.to_owned()).into()),
            (Self::Matching(filter), Some(store)) => store.inbox(filter, &cx.policy())?,
            (Self::Matching(_), None) => Vec::new(),
        })
    }
}

/// Gives the inbox with the budget, and what the person has settled for good.
#[derive(Deserialize)]
pub struct ShowInbox {}

impl Operation for ShowInbox {
    const NAME: &'static str = "show_inbox";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Reads;
    type Output = Value;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let empty = json!({"waiting": [], "closed": [], "budget": null, "grants": [], "mutes": []});
        let Some(store) = cx.existing_store()? else { return Ok(empty) };
        let policy = cx.policy();
        let asks = store.inbox(AskFilter::All, &policy)?.into_iter();
        let (waiting, mut closed): (Vec<_>, Vec<_>) = asks.partition(|ask| ask.state.is_waiting());
        closed.retain(|ask| ask.state != AskState::Handled);
        closed.truncate(MOST_CLOSED);
        Ok(json!({
            "waiting": waiting,
            "closed": closed,
            "budget": store.budget(None, &policy, cx.now)?,
            "grants": store.answers_in_force(cx.now)?,
            "mutes": store.mutes()?,
        }))
    }
}

/// Gives an ask with its debate, and the number of the record that raised it.
#[derive(Deserialize)]
pub struct ShowAsk {
    id: String,
}

impl Operation for ShowAsk {
    const NAME: &'static str = "show_ask";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Reads;
    type Output = Value;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let store = store_with_ask(cx, &self.id)?;
        let ask = store.ask(&self.id)?;
        Ok(json!({"record": raised_at(&store, &ask)?, "ask": ask}))
    }
}

fn raised_at(store: &Store, ask: &StoredAsk) -> Result<Option<u64>> {
    let Some(asker) = ask.askers.first() else { return Ok(None) };
    let runs = store.session(&asker.run)?;
    let Some(run) = runs.iter().find(|run| run.agent == asker.agent) else { return Ok(None) };
    let mut records = store.records(run, Selection::Interventions, MOST_SEARCHED)?.into_iter();
    let found = records.find(|it| it.verdict.ask.as_ref().is_some_and(|it| it.id == ask.id));
    Ok(found.map(|record| record.id))
}

#[derive(Deserialize)]
pub struct AnswerAsk {
    /// The ask; the start of its id is enough.
    pub id: String,
    /// An option's number or label, or the person's own words.
    pub text: String,
    #[serde(default)]
    pub keep: bool,
    /// Whether the text was typed into the box for a refusal.
    #[serde(default)]
    pub refuses: bool,
}

impl Operation for AnswerAsk {
    const NAME: &'static str = "answer";
    const ACCESS: Access = Access::PersonInAnyShell("answer a question");
    const EFFECT: Effect = Effect::Replaces;
    type Output = Answered;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let mut store = store_with_ask(cx, &self.id)?;
        match store.ask(&self.id) {
            Ok(ask) if ask.rule.is_some() => cx.caller.check(Access::Person("decide on a rule"))?,
            // A teammate's question may not be here yet.
            Ok(_) | Err(sakshi_store::StoreError::NoAsk(_)) => {}
            Err(error) => return Err(error.into()),
        }
        let reply = UserReply { text: &self.text, keep: self.keep, is_refusal: self.refuses };
        let (answered, unsent) = cx.environment.answer(&mut store, &self.id, reply)?;
        if let Some(error) = unsent {
            let later =
                "The answer is kept, and goes to the team later unless another gets there first.";
            cx.warn(&format!("{error}\n{later}"));
        }
        Ok(answered)
    }
}

/// Lists the answers that still hold.
pub struct ListGrants;

impl Operation for ListGrants {
    const NAME: &'static str = "list_grants";
    const ACCESS: Access = Access::Anyone;
    const EFFECT: Effect = Effect::Reads;
    type Output = Vec<Grant>;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        cx.read(|store| store.answers_in_force(cx.now))
    }
}

/// Takes an answer back, so that its question is asked again.
#[derive(Deserialize)]
pub struct RevokeGrant {
    /// The grant, or an ask whose answer still holds; the start of its id is enough.
    pub id: String,
}

impl Operation for RevokeGrant {
    const NAME: &'static str = "revoke";
    const ACCESS: Access = Access::PersonInAnyShell("take an answer back");
    const EFFECT: Effect = Effect::Replaces;
    type Output = Grant;

    fn run(self, cx: &Context<'_>) -> Result<Self::Output> {
        let mut store = cx.existing_store()?.ok_or_else(|| StoreError::NoGrant(self.id.clone()))?;
        Ok(store.change(|writer| writer.revoke(&self.id))?)
    }
}
