//! A rule that waits for the user's yes: one that a correction of theirs gives, or an agent's.
//!
//! Its ask is never put to the budget, never goes to a team, and is never in force, so no hook meets it.

use jiff::Timestamp;
use sakshi_memory::bans;
use sakshi_policy::Policy;
use sakshi_rules::{Effect, Rule};
use sakshi_secrets::redact;
use sakshi_text::{Digest, excerpt, steers};
use serde_json::Value;

use crate::{AskError, AskRecord, AskingRun, Proposal, Request};

/// How many of each sort wait in one project, at most.
pub const MOST_PROPOSALS: usize = 8;
/// A person must be able to read all that they agree to.
const LONGEST_TABLE: usize = 3000;
const LONGEST_QUOTE: usize = 300;

/// A proposal with the words in which it is put.
#[derive(Debug)]
pub struct ProposalRequest {
    proposal: Proposal,
    /// The same for the same rule.
    key: String,
    request: Request,
}

impl ProposalRequest {
    /// For a learned preference, if confirming it would enforce anything.
    pub fn of_correction(id: &str, text: &str, is_global: bool) -> Option<Self> {
        let enforced = Some(bans(text).enforces).filter(|rules| !rules.is_empty())?;
        let reach = if is_global { " in all projects" } else { "" };
        let question = format!("Make this a rule{reach}? {}", enforced.join(" "));
        let mut request = Request::choice(&question, ["Yes, enforce it", "No, only advise"]);
        let said = excerpt(&sakshi_memory::said(text)?, LONGEST_QUOTE);
        request.context = format!("You said: `{said}`");
        let memory = Some(id.to_owned());
        let proposal = Proposal { text: text.to_owned(), memory, is_agents: false };
        Some(Self { proposal, key: Proposal::topic_of(id), request })
    }

    /// For an agent's rule. `stands_for` is the sentence that it says the rule comes from.
    pub fn of_agent(mut rule: Rule, stands_for: &str) -> Result<Self, AskError> {
        rule.reason = excerpt(&redact(&rule.reason), LONGEST_QUOTE);
        let text = table(&rule).map_err(AskError)?;
        let effect = match rule.effect {
            Effect::Advise => "It would only advise",
            Effect::Deny => "It would hold until you ask for an exception",
            Effect::Ask => "You would be asked each time",
        };
        let question = format!("An agent proposes a rule. Make it yours? {}", rule.describe());
        let mut request = Request::choice(&question, ["Yes, make it my rule", "No, discard it"]);
        let quote = Some(excerpt(&redact(stands_for), LONGEST_QUOTE)).filter(|it| !it.is_empty());
        let quote = quote.map(|it| format!("The agent says that it stands for: `{it}`\n"));
        request.context = format!("{}{effect}. In full:\n{text}", quote.unwrap_or_default());
        let proposal = Proposal { text, memory: None, is_agents: true };
        Ok(Self { proposal, key: key(&rule), request })
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    pub fn proposal(&self) -> &Proposal {
        &self.proposal
    }

    /// The same with its words passed through `redact`. A rule that this would change is refused.
    pub fn redacted<E: From<AskError>>(
        self,
        redact: impl Fn(&str) -> Result<String, E>,
    ) -> Result<Self, E> {
        if redact(&self.proposal.text)? != self.proposal.text {
            return Err(AskError(HOLDS_SECRET.to_owned()).into());
        }
        Ok(Self { request: self.request.redacted(redact)?, ..self })
    }

    /// Its ask. No run waits for the answer, so `run` is only who it came from.
    pub fn into_record(
        mut self,
        project: (i64, String),
        run: Option<AskingRun>,
        now: Timestamp,
    ) -> Result<AskRecord, AskError> {
        self.request.source = Some("rule".to_owned());
        let (mut question, _) = self.request.frame(&Policy::default(), now)?;
        (question.key, question.topic) = (self.key.clone(), self.key);
        Ok(AskRecord { rule: Some(self.proposal), ..AskRecord::new(&question, project, run, now) })
    }
}

const HOLDS_SECRET: &str = "it holds what looks like a secret, and those are never stored";

/// The rule as a memory's text, or the cause for which it cannot be proposed.
fn table(rule: &Rule) -> Result<String, String> {
    let own_keys = [("id", &rule.id), ("project", &rule.project), ("harm", &rule.harm)];
    if let Some((key, _)) = own_keys.iter().find(|(_, value)| !value.is_empty()) {
        return Err(format!("`{key}` cannot be proposed; leave it out"));
    }
    rule.check().map_err(|(_, cause)| cause)?;
    if rule.reason.is_empty() {
        return Err("`reason` is needed: say why, in a sentence".to_owned());
    }
    for (key, examples) in [("breaks", &rule.breaks), ("keeps", &rule.keeps)] {
        if examples.is_empty() || examples.iter().any(|it| it.trim().is_empty()) {
            return Err(format!("`{key}` needs at least one example, and no blank one"));
        }
    }
    let text = rule.to_toml().trim_end().to_owned();
    if text.len() > LONGEST_TABLE {
        return Err(format!("it takes more than {LONGEST_TABLE} bytes; propose a smaller rule"));
    }
    if redact(&text) != text {
        return Err(HOLDS_SECRET.to_owned());
    }
    if let Some((example, breaks)) = rule.failed_examples().next() {
        let (key, does) = if breaks { ("breaks", "does not break") } else { ("keeps", "breaks") };
        let example = excerpt(example, 120);
        return Err(format!(
            "`{example}` is under `{key}`, but {does} the rule: {}",
            rule.describe()
        ));
    }
    // An example of several lines could pass for further keys or tables.
    let is_hidden = |text: &String| text.contains(|c| c == '\n' || steers(c));
    if rule.breaks.iter().chain(&rule.keeps).any(is_hidden)
        || text.contains(|c| c != '\n' && steers(c))
        || sakshi_memory::rules(&text) != [rule.clone()]
    {
        return Err("each pattern and example must be one line of visible text".to_owned());
    }
    Ok(text)
}

/// Another reason, other examples, case, spacing and the order of patterns make no new rule.
fn key(rule: &Rule) -> String {
    let (reason, breaks, keeps) = Default::default();
    let bare = serde_json::json!(Rule { reason, breaks, keeps, ..rule.clone() });
    let mut facts = std::collections::BTreeSet::new();
    for (key, value) in bare.as_object().into_iter().flatten() {
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let words = items.iter().filter_map(Value::as_str).map(str::split_whitespace);
        facts.extend(
            words.map(|it| format!("{key} {}", Vec::from_iter(it).join(" ").to_lowercase())),
        );
    }
    format!("proposal:{}", facts.iter().fold(Digest::default(), Digest::and))
}
