//! Events as JSON lines.

mod spelling;

use std::borrow::Cow;

use jiff::Timestamp;
use sakshi_appraisal::{Factor, Grasping, Target};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{
    Call, Checkouts, Cut, DiskFacts, Ending, Event, EventKind, Impression, Report, SelfReport,
    Tool, TreeFacts, Via,
};

/// Why a line is not an event.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct EventError(String);

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Start,
    Compact,
    Prompt,
    Stop,
    Call,
    Tool,
    Appraise,
    Transform,
    #[default]
    #[serde(other)]
    Unknown,
}

#[derive(Deserialize)]
struct KindOnly {
    kind: Option<Kind>,
}

// One flat record: a tagged enum would make serde buffer every line before reading it.
#[serde_with::skip_serializing_none]
#[derive(Default, Serialize, Deserialize)]
#[serde(expecting = "a JSON object with a \"kind\"")]
struct Line<'a> {
    kind: Kind,
    run: Option<Cow<'a, str>>,
    agent: Option<Cow<'a, str>>,
    project: Option<Cow<'a, str>>,
    cwd: Option<Cow<'a, str>>,
    checkouts: Option<Cow<'a, Checkouts>>,
    disk_facts: Option<Cow<'a, DiskFacts>>,
    tree_facts: Option<Cow<'a, TreeFacts>>,
    at: Option<Timestamp>,
    tokens: Option<u64>,
    #[serde(default, deserialize_with = "via")]
    via: Option<Via>,
    text: Option<Cow<'a, str>>,
    id: Option<Cow<'a, str>>,
    tool: Option<Tool>,
    input: Option<Cow<'a, str>>,
    old: Option<Cow<'a, str>>,
    new: Option<Cow<'a, str>>,
    more_paths: Option<Cow<'a, [String]>>,
    output: Option<Cow<'a, str>>,
    exit_code: Option<i64>,
    ending: Option<Ending>,
    #[serde(default, deserialize_with = "cut")]
    cut: Option<Cut>,
    impression: Option<Impression>,
    #[serde(default, deserialize_with = "affliction")]
    affliction: Option<Target>,
}

/// Other programs may use this key for their own values.
fn via<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Via>, D::Error> {
    serde_json::Value::deserialize(deserializer).map(|value| {
        let name = value.as_str()?.trim().to_lowercase().replace('_', "-");
        serde_json::from_value(name.into()).ok()
    })
}

fn cut<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Cut>, D::Error> {
    let value = serde_json::Value::deserialize(deserializer)?;
    Ok(if value == true { Some(Cut::End) } else { Cut::deserialize(value).ok() })
}

fn affliction<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Target>, D::Error> {
    let read = |name: String| SelfReport::affliction(&name).map_or_else(|| name.parse(), Ok);
    Option::deserialize(deserializer)?.map(read).transpose().map_err(serde::de::Error::custom)
}

impl SelfReport {
    /// Every grasping and factor that a `transform` event may name.
    pub fn afflictions() -> impl Iterator<Item = Target> {
        let factors = Factor::ALL.into_iter().filter(|factor| factor.antidote().is_some());
        Grasping::ALL.map(Target::from).into_iter().chain(factors.map(Target::from))
    }

    /// The one with this id or plain name.
    pub fn affliction(name: &str) -> Option<Target> {
        let name = name.trim().to_lowercase();
        Self::afflictions().find(|it| [it.plain(), it.id()].contains(&name.as_str()))
    }
}

impl Event {
    /// Reads one event line. A line of a kind that this version does not know is `None`.
    pub fn from_json(json: &str) -> Result<Option<Self>, EventError> {
        let (mut reader, mut is_strange) = (serde_json::Deserializer::from_str(json), false);
        let line = serde_ignored::deserialize(&mut reader, |key| {
            is_strange |= spelling::meant_key(&key.to_string()).is_some();
        });
        let line: Result<Line, _> = line.and_then(|line| reader.end().map(|()| line));
        let is_usual = !is_strange && line.as_ref().is_ok_and(|line| line.kind != Kind::Unknown);
        if !is_usual && let Some(misspelling) = spelling::misspelling(json) {
            return Err(EventError(misspelling.words));
        }
        match line {
            Ok(line) => line.into_event(),
            // Another kind of line may use our keys for other things.
            Err(_) if is_unknown_kind(json) => Ok(None),
            Err(error) => Err(explain(json, &error)),
        }
    }

    /// Corrects the misspelling for which [`Self::from_json`] refuses a line, if it is unambiguous.
    pub fn respell(json: &str) -> Option<String> {
        spelling::misspelling(json)?.corrected
    }
}

fn is_unknown_kind(json: &str) -> bool {
    let kind = serde_json::from_str::<KindOnly>(json);
    matches!(kind, Ok(KindOnly { kind: Some(Kind::Unknown) }))
}

/// Parses again to learn which key is at fault; tracking that on every line would be slow.
fn explain(json: &str, error: &serde_json::Error) -> EventError {
    let cause = sakshi_text::cause_of(error);
    if !error.is_data() {
        return EventError(format!("not JSON: {cause} at column {}", error.column()));
    }
    let cause = sakshi_text::in_plain_words(&cause);
    let mut reader = serde_json::Deserializer::from_str(json);
    match serde_path_to_error::deserialize::<_, Line>(&mut reader) {
        Err(fault) if fault.path().iter().next().is_some() => {
            EventError(format!("\"{}\": {cause}", fault.path()))
        }
        _ => EventError(cause),
    }
}

fn lacks(kind: &str, key: &str) -> EventError {
    EventError(format!("an event of the kind \"{kind}\" needs \"{key}\""))
}

fn owned(text: Option<Cow<'_, str>>) -> Option<String> {
    text.map(Cow::into_owned)
}

fn borrowed(text: &Option<String>) -> Option<Cow<'_, str>> {
    text.as_deref().map(Cow::Borrowed)
}

impl<'a> Line<'a> {
    fn into_event(mut self) -> Result<Option<Event>, EventError> {
        let text = owned(self.text.take()).unwrap_or_default();
        let kind = match self.kind {
            Kind::Unknown => return Ok(None),
            Kind::Start => EventKind::Start,
            Kind::Compact => EventKind::Compact,
            Kind::Prompt => EventKind::Prompt(text),
            Kind::Stop => EventKind::Stop(text),
            Kind::Appraise => {
                let impression = self.impression.ok_or_else(|| lacks("appraise", "impression"))?;
                EventKind::SelfReport(SelfReport::Appraise(impression, text))
            }
            Kind::Transform => {
                let target = self.affliction.ok_or_else(|| lacks("transform", "affliction"))?;
                EventKind::SelfReport(SelfReport::Transform(target, text))
            }
            Kind::Call => EventKind::Call(self.take_call()?),
            Kind::Tool => {
                let output = owned(self.output.take()).unwrap_or_default();
                let Self { exit_code, ending, cut, .. } = self;
                EventKind::Tool(self.take_call()?, Report { output, exit_code, ending, cut })
            }
        };
        Ok(Some(Event {
            kind,
            run: owned(self.run),
            agent: owned(self.agent),
            project: owned(self.project),
            cwd: owned(self.cwd),
            checkouts: self.checkouts.map(Cow::into_owned).unwrap_or_default(),
            disk: self.disk_facts.map(Cow::into_owned).unwrap_or_default(),
            tree: self.tree_facts.map(|facts| Box::new(facts.into_owned())),
            at: self.at,
            tokens: self.tokens,
            via: self.via,
        }))
    }

    fn take_call(&mut self) -> Result<Call, EventError> {
        let missing = |key: &str| EventError(format!("a call or tool event needs \"{key}\""));
        Ok(Call {
            tool: self.tool.ok_or_else(|| missing("tool"))?,
            input: owned(self.input.take()).ok_or_else(|| missing("input"))?,
            old: owned(self.old.take()),
            new: owned(self.new.take()),
            more_paths: self.more_paths.take().map(Cow::into_owned).unwrap_or_default(),
            id: owned(self.id.take()),
        })
    }

    fn of_call(kind: Kind, call: &'a Call) -> Self {
        Self {
            kind,
            id: borrowed(&call.id),
            tool: Some(call.tool),
            input: Some(Cow::Borrowed(&call.input)),
            old: borrowed(&call.old),
            new: borrowed(&call.new),
            more_paths: (!call.more_paths.is_empty()).then_some(Cow::Borrowed(&call.more_paths)),
            ..Self::default()
        }
    }

    fn of_text(kind: Kind, text: Option<&'a str>) -> Self {
        Self { kind, text: text.map(Cow::Borrowed), ..Self::default() }
    }
}

impl Serialize for Event {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let body = match &self.kind {
            EventKind::Start => Line::of_text(Kind::Start, None),
            EventKind::Compact => Line::of_text(Kind::Compact, None),
            EventKind::Prompt(text) => Line::of_text(Kind::Prompt, Some(text)),
            EventKind::Stop(text) => Line::of_text(Kind::Stop, Some(text)),
            EventKind::SelfReport(SelfReport::Appraise(impression, text)) => {
                Line { impression: Some(*impression), ..Line::of_text(Kind::Appraise, Some(text)) }
            }
            EventKind::SelfReport(SelfReport::Transform(target, text)) => {
                Line { affliction: Some(*target), ..Line::of_text(Kind::Transform, Some(text)) }
            }
            EventKind::Call(call) => Line::of_call(Kind::Call, call),
            EventKind::Tool(call, report) => Line {
                output: Some(Cow::Borrowed(&report.output)),
                exit_code: report.exit_code,
                ending: report.ending,
                cut: report.cut,
                ..Line::of_call(Kind::Tool, call)
            },
        };
        let line = Line {
            run: borrowed(&self.run),
            agent: borrowed(&self.agent),
            project: borrowed(&self.project),
            cwd: borrowed(&self.cwd),
            checkouts: (!self.checkouts.is_empty()).then_some(Cow::Borrowed(&self.checkouts)),
            disk_facts: (!self.disk.is_empty()).then_some(Cow::Borrowed(&self.disk)),
            tree_facts: self.tree.as_deref().map(Cow::Borrowed),
            at: self.at,
            tokens: self.tokens,
            via: self.via,
            ..body
        };
        line.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Event {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let event =
            Line::deserialize(deserializer)?.into_event().map_err(serde::de::Error::custom)?;
        event.ok_or_else(|| serde::de::Error::custom("an unknown kind of event"))
    }
}
