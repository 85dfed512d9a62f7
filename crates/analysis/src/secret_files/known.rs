//! Remembers the values that files of secrets have shown, and redacts them wherever they recur.

use std::borrow::Cow;
use std::ops::Range;

use sakshi_model::event::{Call, Event, EventKind, Tool, Via};
use sakshi_text::Digest;
use serde::{Deserialize, Serialize};

use super::{Places, SecretPlaces};

const MOST_KNOWN: usize = 128;
const KNOWN_LENGTHS: Range<usize> = 8..200;

/// The values that a run has seen in files of secrets, as far as they could be no word, name or
/// path. Each is kept as its length, its first byte and 24 bits of a hash, the newest last.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct KnownValues(Vec<(u8, u8, u32)>);

impl KnownValues {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds what another run knows.
    pub fn join(&mut self, other: Self) {
        self.0.extend(other.0);
        self.0.sort_unstable();
        self.0.dedup();
    }

    /// The text without the known values, or any that a command in it writes to a file of secrets.
    pub fn redact_text(&self, text: &str) -> String {
        let written = SecretPlaces::of_shell(text, "").unwrap_or_default().input;
        sakshi_secrets::replace(text, [written, self.find(text)].concat()).into_owned()
    }

    /// The event without values of secret files. Those that it shows are known from now on.
    pub fn redact<'a>(&mut self, event: &'a Event) -> Cow<'a, Event> {
        let typed;
        let (call, output) = match &event.kind {
            EventKind::Call(call) => (Some(call), ""),
            EventKind::Tool(call, report) => (Some(call), report.output.as_str()),
            EventKind::Prompt(text) if event.via == Some(Via::UserShell) => {
                let line = text.lines().next().unwrap_or_default();
                typed = Call::new(Tool::Shell, line.trim_start_matches("$ "));
                (Some(&typed), text.as_str())
            }
            EventKind::Prompt(text) | EventKind::Stop(text) => (None, text.as_str()),
            _ => return Cow::Borrowed(event),
        };
        let found = call.and_then(|call| SecretPlaces::of(call, output)).unwrap_or_default();
        let texts = call.map_or([None; 3], |it| {
            [Some(it.input.as_str()), it.old.as_deref(), it.new.as_deref()]
        });
        let [input, old, new] = texts.map(Option::unwrap_or_default);
        let parts =
            [(input, found.input), (old, found.old), (new, found.new), (output, found.output)];
        for (text, places) in &parts {
            places.iter().filter_map(|it| text.get(it.clone())).for_each(|it| self.learn(it));
        }
        let [input, old, new, output] = parts.map(|(text, mut places)| {
            places.extend(self.find(text));
            sakshi_secrets::replace(text, places)
        });
        if [&input, &old, &new, &output].iter().all(|it| matches!(it, Cow::Borrowed(_))) {
            return Cow::Borrowed(event);
        }
        let mut event = event.clone();
        if let EventKind::Call(call) | EventKind::Tool(call, _) = &mut event.kind {
            call.input = input.into_owned();
            call.old = call.old.take().map(|_| old.into_owned());
            call.new = call.new.take().map(|_| new.into_owned());
        }
        match &mut event.kind {
            EventKind::Tool(_, report) => report.output = output.into_owned(),
            EventKind::Prompt(text) | EventKind::Stop(text) => *text = output.into_owned(),
            _ => {}
        }
        Cow::Owned(event)
    }

    fn learn(&mut self, value: &str) {
        let inner = sakshi_secrets::find(value).into_iter().filter_map(|place| value.get(place));
        let values = inner
            .chain([value])
            .filter(|it| KNOWN_LENGTHS.contains(&it.len()) && sakshi_secrets::is_unique(it));
        for key in values.map(|it| (it.len() as u8, it.as_bytes()[0], hash(it))) {
            self.0.retain(|known| *known != key);
            self.0.push(key);
        }
        self.0.drain(..self.0.len().saturating_sub(MOST_KNOWN));
    }

    fn find(&self, text: &str) -> Places {
        if self.is_empty() {
            return Places::new();
        }
        let mut is_first = [false; 256];
        self.0.iter().for_each(|(_, first, _)| is_first[usize::from(*first)] = true);
        let bytes = text.as_bytes();
        let is_inside = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_alphanumeric);
        // A value may follow a flag or an escape at once, as in `-pVALUE`.
        let is_start = |at: usize| {
            !is_inside(at.wrapping_sub(1))
                || matches!(bytes.get(at.wrapping_sub(2)), Some(b'-' | b'\\'))
        };
        let starts =
            (0..bytes.len()).filter(|at| is_first[usize::from(bytes[*at])] && is_start(*at));
        let known_at = |at: usize| {
            let alike =
                self.0.iter().filter(|it| it.1 == bytes[at] && !is_inside(at + usize::from(it.0)));
            let mut alike = alike.map(|it| (at..at + usize::from(it.0), it.2));
            let is_known =
                |value: &str, known| hash(value) == known && sakshi_secrets::is_unique(value);
            alike.find(|(place, known)| {
                text.get(place.clone()).is_some_and(|it| is_known(it, *known))
            })
        };
        starts.filter_map(known_at).map(|(place, _)| place).collect()
    }
}

fn hash(value: &str) -> u32 {
    Digest::of(value).low_bits(24) as u32
}
