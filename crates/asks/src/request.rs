//! A question that an agent or a script asks of its own accord, through all seven decisions.

use jiff::Timestamp;
use sakshi_budget::{Item, Screened, Status, Unit, reference};
use sakshi_git::{Project, checkouts};
use sakshi_model::event::Checkout;
use sakshi_model::question::{Permission, Question, QuestionKind, key};
use sakshi_policy::Policy;
use sakshi_secrets::{redact, redact_and_shorten};
use sakshi_shell::parts;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_128;

use crate::{AskError, AskState, StoredAsk, short_id};

const HOLDS_SECRET: &str = "it holds a secret; pass that in the environment";
const MIDDLING: f64 = 0.5;
const EPSILON: f64 = 1e-6;
/// The most bytes in a question, an option, a command or a name.
const LONGEST_LINE: usize = 4096;
/// How much of each end of a context is kept.
const CONTEXT_EDGE: usize = 8 << 10;

/// What is asked. With neither `stakes` nor `confidence`, it reaches the person exactly while the
/// day's ceilings have room.
#[derive(Debug, Clone, Default)]
pub struct Request {
    question: String,
    options: Vec<String>,
    /// The command and its folder.
    command: Option<(String, String)>,
    /// Where it is asked, or where its command would run. That is looked up as the request is filed.
    pub checkouts: Vec<Checkout>,
    /// What the person needs to know.
    pub context: String,
    /// The option to star, from 0. By default the first, or the refusal of a permission.
    pub recommended: Option<usize>,
    /// How much rides on it; by default 0.5, or just under high stakes if those are lower.
    pub stakes: Option<Unit>,
    /// How sure the asker is of deciding alone; 0 by default. A permission is never its to decide.
    pub confidence: Option<Unit>,
    /// The session that is to get the answer. If the store knows it, the ask is in its project.
    pub run: Option<String>,
    /// Who raises it; `ask` by default.
    pub source: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct AskOutcome {
    /// The way it left the decisions. [`Status::ResolvedOob`] comes with an earlier answer.
    pub status: Status,
    /// False if it joined the same question, or got that one's answer.
    #[serde(rename = "new")]
    pub is_new: bool,
    #[serde(flatten)]
    pub ask: StoredAsk,
}

impl AskOutcome {
    /// Takes in what a team has made of an ask that was queued for it.
    pub fn update(&mut self, ask: StoredAsk) {
        self.status = match ask.state {
            AskState::Open => Status::Escalated,
            AskState::Answered => Status::ResolvedOob,
            _ => self.status,
        };
        self.is_new &= ask.team.as_ref().is_none_or(|team| team.id.is_none());
        self.ask = ask;
    }

    /// What the asker may safely do now.
    pub fn guidance(&self) -> &'static str {
        self.ask.guidance()
    }
}

fn invalid(key: &str, problem: impl std::fmt::Display) -> AskError {
    AskError(format!("`{key}`: {problem}"))
}

fn line(key: &str, text: &str) -> Result<String, AskError> {
    match text.trim() {
        "" => Err(invalid(key, "it is blank")),
        text if text.len() > LONGEST_LINE => {
            Err(invalid(key, format!("it is longer than {LONGEST_LINE} bytes")))
        }
        text => Ok(redact(text).into_owned()),
    }
}

impl Request {
    /// A question with 2 to 4 options.
    pub fn choice(question: &str, options: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let options = options.into_iter().map(Into::into).collect();
        Self { question: question.to_owned(), options, ..Self::default() }
    }

    /// Whether a command may run in a [folder](Project::folder) of the project.
    pub fn permission(command: &str, folder: &str) -> Self {
        let command = match &parts(command)[..] {
            [only] => only.clone(),
            _ => command.trim().to_owned(),
        };
        let question = format!("May the agent run `{command}`?");
        let choice = Self::choice(&question, Permission::ALL.map(Permission::label));
        Self { command: Some((command, folder.to_owned())), recommended: Some(1), ..choice }
    }

    /// The same, with the worktree and the branch that it is about.
    pub fn placed(&self, project: &Project) -> Self {
        let (command, folder) = self.command.clone().unwrap_or_default();
        let checkouts = checkouts::of_line(&command, &folder, project).distinct();
        if self.command.is_none() {
            return Self { checkouts, ..self.clone() };
        }
        let places = Vec::from_iter(checkouts.iter().map(|it| format!(" {}", it.describe())));
        let question = format!("{}{}?", self.question.trim_end_matches('?'), places.join(" and"));
        Self { question, checkouts, ..self.clone() }
    }

    /// The same with its texts passed through `redact`. A command that this changes is refused.
    pub fn redacted<E: From<AskError>>(
        mut self,
        redact: impl Fn(&str) -> Result<String, E>,
    ) -> Result<Self, E> {
        if let Some((command, _)) = &self.command
            && redact(command)? != *command
        {
            return Err(invalid("command", HOLDS_SECRET).into());
        }
        for text in [&mut self.question, &mut self.context].into_iter().chain(&mut self.options) {
            *text = redact(text)?;
        }
        Ok(self)
    }

    /// The session that is to get the answer, checked and redacted.
    pub fn checked_run(&self) -> Result<Option<String>, AskError> {
        self.run.as_deref().map(|run| line("run", run)).transpose()
    }

    /// Checked and redacted. The item's id is the question's key.
    fn item(&self, high_stakes: Unit) -> Result<Item, AskError> {
        if let Some((command, _)) = &self.command
            && line("command", command)? != *command
        {
            return Err(invalid("command", HOLDS_SECRET));
        }
        let options: Vec<_> =
            self.options.iter().map(|it| line("option", it)).collect::<Result<_, _>>()?;
        let (count, star) = (options.len(), self.recommended.unwrap_or(0));
        let middling = Unit::clamped(MIDDLING.min(high_stakes.get() - EPSILON));
        let mut item = Item::new("", redact_and_shorten(self.context.trim(), CONTEXT_EDGE))
            .with_question(line("question", &self.question)?)
            .with_options(options, star)
            .with_source(line("source", self.source.as_deref().unwrap_or("ask"))?)
            .with_stakes(self.stakes.unwrap_or(middling))
            .with_model_confidence(self.confidence.unwrap_or(Unit::ZERO))
            .with_always_ask(self.command.is_some());
        item.check().map_err(|error| match error.key.as_str() {
            "recommended" => invalid("recommend", format!("there are only {count} options")),
            _ => invalid("option", error.problem),
        })?;
        item.id = self.key(&item);
        Ok(item)
    }

    /// Case, spacing and the order of options make no new question. Another context does: a yes to
    /// one "Proceed?" must not answer the next.
    fn key(&self, item: &Item) -> String {
        if let Some((command, folder)) = &self.command {
            let subject = serde_json::json!([folder, command, self.checkouts]).to_string();
            return format!("run:{:032x}", xxh3_128(subject.as_bytes()));
        }
        let even =
            |text: &String| text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
        let mut texts: Vec<_> = item.options.iter().flatten().map(even).collect();
        texts.sort();
        texts.extend(item.question.iter().chain([&item.payload]).map(even));
        let question = format!("own:{:032x}", xxh3_128(texts.join("\n").as_bytes()));
        key::placed(&question, self.checkouts.first())
    }

    /// Decisions 1 to 5: the question, and its status if it goes no further.
    pub fn frame(
        &self,
        policy: &Policy,
        now: Timestamp,
    ) -> Result<(Question, Option<Status>), AskError> {
        let rules = policy.budget().kernel_policy();
        let (kernel, budget) = (reference::kernel(&rules), &rules.settings().budget);
        let item = self.item(budget.high_stakes)?;
        let exit = match kernel.screen(kernel.condition(&item), None) {
            Screened::Settled(outcome) => Some(outcome.status()),
            Screened::Framed(_) => None,
        };
        // One that is left to the asker is framed as well, for the record.
        let item = if exit.is_some() { item.with_always_ask(true) } else { item };
        let Screened::Framed(framed) = kernel.screen(kernel.condition(&item), None) else {
            return Err(invalid("question", "it makes no ask"));
        };
        let mut ask = framed.ask().into_owned();
        ask.id = short_id('a', &format!("{} {now}", item.id)).into();
        if self.is_unscored() {
            ask.confidence = Unit::clamped(budget.cap.get() - EPSILON);
        }
        let matter =
            if self.command.is_some() { QuestionKind::Permission } else { QuestionKind::Own };
        let mut question = Question::new(item.id.clone(), matter, ask, now);
        if let Some((command, folder)) = self.command.clone() {
            (question.command, question.folder) = (Some(command), folder);
        }
        Ok((question, exit))
    }

    pub fn is_unscored(&self) -> bool {
        self.stakes.is_none() && self.confidence.is_none()
    }
}
