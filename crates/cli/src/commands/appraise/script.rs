//! The input: JSON values, each a step for the running mind or a whole scenario for a fresh one.

use std::collections::{BTreeMap, HashSet};
use std::io::BufRead;

use anyhow::{Context, bail};
use sakshi_appraisal::{Contact, Factor, Grasping, Target};
use sakshi_hosts::lines::{LONGEST_LINE, Lines};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::input::LossWarning;
use crate::json::Document;
use crate::terminal;

/// Splits a stream into JSON values, which may each take one line or many.
pub(super) struct Values<'a, R> {
    name: &'a str,
    lines: Lines<R>,
    losses: LossWarning,
    text: String,
}

impl<'a, R: BufRead> Values<'a, R> {
    pub(super) fn new(name: &'a str, source: R) -> Self {
        let (losses, text) = Default::default();
        Self { name, lines: Lines::new(source), losses, text }
    }

    pub(super) fn next_value(&mut self) -> anyhow::Result<Option<Document<'_>>> {
        let name = self.name;
        self.text.clear();
        let (mut span, mut depth) = (None, 0);
        while let Some(line) =
            self.lines.next_line().with_context(|| format!("cannot read {name}"))?
        {
            self.losses.note(name, &line);
            let (first, previous) = span.unwrap_or((line.number, line.number));
            span = Some((first, line.number));
            let Some(text) = line.text.filter(|it| self.text.len() + it.len() <= LONGEST_LINE)
            else {
                let most = LONGEST_LINE >> 20;
                bail!(
                    "{name}:{first}: the value does not end within {most} MiB; use one line a step"
                );
            };
            // Blank lines are put back, so that an error counts lines as an editor does.
            self.text.extend((previous..line.number).map(|_| '\n'));
            self.text.push_str(&text);
            match depth_after(depth, &text) {
                Some(open) if open > 0 => depth = open,
                _ => break,
            }
        }
        Ok(span.map(|(first_line, _)| Document { name, first_line, text: &self.text }))
    }
}

/// How many brackets are open after a line, or `None` if no later line could make it valid.
fn depth_after(mut depth: usize, line: &str) -> Option<usize> {
    let (mut quoted, mut escaped) = (false, false);
    for byte in line.bytes() {
        match (quoted, byte) {
            _ if escaped => escaped = false,
            (true, b'\\') => escaped = true,
            (_, b'"') => quoted = !quoted,
            (false, b'{' | b'[') => depth += 1,
            (false, b'}' | b']') => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    (!quoted).then_some(depth)
}

/// What one value of the stream is.
pub(super) enum Record<'a> {
    Step,
    Scenario { name: Option<String>, steps: Vec<&'a RawValue> },
}

impl<'a> Record<'a> {
    pub(super) fn of(document: &Document<'a>) -> anyhow::Result<Self> {
        #[derive(Deserialize)]
        #[serde(expecting = "a contact, an array of contacts or a scenario")]
        struct Scenario<'a> {
            #[serde(borrow)]
            name: Option<&'a RawValue>,
            #[serde(borrow)]
            contacts: Option<Vec<&'a RawValue>>,
        }

        if document.text.starts_with('[') {
            return Ok(Self::Scenario { name: None, steps: document.parse(document.text)? });
        }
        let Scenario { name, contacts } = document.parse(document.text)?;
        let Some(steps) = contacts else { return Ok(Self::Step) };
        let text = |raw: &RawValue| serde_json::from_str(raw.get()).unwrap_or(raw.to_string());
        Ok(Self::Scenario { name: name.map(text), steps })
    }
}

/// One thing done to a mind or its seeds.
pub(super) enum Step {
    Meet(Contact),
    Stir(Factor, f64),
    Shift(Grasping, f64),
    Turn(Target, Option<String>),
    Recall(Option<String>),
    Forget(String),
}

/// Reads steps, and warns once about each thing in them that is not taken as written.
#[derive(Default)]
pub(super) struct StepReader {
    warned: HashSet<String>,
}

impl StepReader {
    /// A step and its time, if it gives one.
    pub(super) fn read<'a>(
        &mut self,
        document: &Document<'a>,
        part: &'a str,
    ) -> anyhow::Result<(Option<i64>, Step)> {
        if !part.starts_with('{') {
            bail!("{}: a step must be a JSON object", document.place(part));
        }
        let mut keys = Keys { document, part, unread: document.parse(part)? };
        let at_ms = keys.time()?;
        let step = if let Some(factor) = keys.optional("stir")? {
            Step::Stir(factor, keys.number("weight", 0.0)?)
        } else if let Some(grasping) = keys.optional("shift")? {
            Step::Shift(grasping, keys.number("delta", -1.0)?)
        } else if let Some(target) = keys.optional("turn")? {
            Step::Turn(target, keys.optional("commitment")?)
        } else if let Some(situation) = keys.optional("forget")? {
            Step::Forget(situation)
        } else if keys.unread.contains_key("recall") && !keys.unread.contains_key("gate") {
            Step::Recall(keys.optional("recall")?)
        } else {
            let contact = keys.contact(at_ms)?;
            if !(0.0..=1.0).contains(&contact.intensity) {
                self.warn(document, part, "an `intensity` outside 0 to 1 counts as 0 or 1".into());
            }
            Step::Meet(contact)
        };
        for (key, _) in keys.unread.iter().filter(|(_, value)| value.get() != "null") {
            self.warn(document, part, format!("`{key}` is not a key of this step and is ignored"));
        }
        Ok((at_ms, step))
    }

    fn warn(&mut self, document: &Document<'_>, part: &str, warning: String) {
        if !self.warned.contains(&warning) {
            terminal::warning(&format!("{}: {warning}", document.place(part)));
            self.warned.insert(warning);
        }
    }
}

/// The keys of one step that nothing has claimed yet.
struct Keys<'a, 'd> {
    document: &'d Document<'a>,
    part: &'a str,
    unread: BTreeMap<String, &'a RawValue>,
}

impl<'a> Keys<'a, '_> {
    fn optional<T: Deserialize<'a>>(&mut self, key: &str) -> anyhow::Result<Option<T>> {
        self.unread.remove(key).map_or(Ok(None), |value| self.document.member(key, value.get()))
    }

    fn required<T: Deserialize<'a>>(&mut self, key: &str) -> anyhow::Result<T> {
        self.optional(key)?.with_context(|| self.lacks(key))
    }

    fn lacks(&self, key: &str) -> String {
        format!("{}: the contact has no `{key}`", self.document.place(self.part))
    }

    fn contact(&mut self, at_ms: Option<i64>) -> anyhow::Result<Contact> {
        let mut contact = Contact::new(
            at_ms.with_context(|| self.lacks("at_ms"))?,
            self.required("gate")?,
            self.required("outcome")?,
            self.required("intensity")?,
            self.required::<String>("situation")?,
        );
        contact.nature = self.optional("nature")?;
        contact.note = self.optional("note")?;
        contact.streak = self.optional("streak")?;
        Ok(contact)
    }

    /// Data frames write a whole number as `1000.0`.
    fn time(&mut self) -> anyhow::Result<Option<i64>> {
        let Some(raw) = self.unread.remove("at_ms").map(RawValue::get) else { return Ok(None) };
        self.document.member("at_ms", raw.strip_suffix(".0").unwrap_or(raw))
    }

    fn number(&mut self, key: &str, least: f64) -> anyhow::Result<f64> {
        match self.optional(key)? {
            Some(number) if (least..=1.0).contains(&number) => Ok(number),
            _ => {
                let place = self.document.place(self.part);
                bail!("{place}: this step needs a `{key}` from {least} to 1")
            }
        }
    }
}
