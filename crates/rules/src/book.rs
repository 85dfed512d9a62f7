//! Many rules, filed so that a call pays only for those that it could break.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use sakshi_text::Digest;

use crate::matching::Files;
use crate::{Act, Entry, Kind, Origin, Rule, command, content, dependencies, paths};

/// How a cue begins: the key of a command or of a kind, a text in a path, or a text that is written.
const PROGRAM: char = '$';
const KIND: char = '=';
const IN_PATH: char = '/';
const IN_TEXT: char = '~';

/// Rules as one text, with a line for each: its cues and its JSON, parted by tabs. A rule is parsed
/// when one of its cues first comes up, so the text can be built in or kept in a file.
#[derive(Debug, Clone, Default)]
pub struct Rulebook {
    text: Cow<'static, str>,
    entries: Vec<(Range<usize>, LazyEntry)>,
    /// In order, each with the place of its entry. A key may come with a text that the command must hold.
    keys: Vec<(Digest, Range<usize>, usize)>,
    in_paths: Vec<(Range<usize>, usize)>,
    in_texts: Vec<(Range<usize>, usize)>,
}

type LazyEntry = OnceLock<Option<Box<Entry>>>;

/// An act that breaks a rule.
#[derive(Debug)]
pub struct Breach<'a> {
    pub entry: &'a Entry,
    pub act: &'a Act<'a>,
    /// The command, path, line or package at fault.
    pub culprit: String,
}

impl Rulebook {
    pub fn new<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Self {
        let line = |entry: &Entry| {
            let json = serde_json::to_string(entry).unwrap_or_default();
            let mut cues = cues(&entry.rule);
            cues.sort();
            cues.dedup();
            format!("{}\t{json}\n", cues.join("\t"))
        };
        Self::from_text(String::from_iter(entries.into_iter().map(line)))
    }

    /// Takes back what [`Self::text`] gave. A line that cannot be read is no rule.
    pub fn from_text(text: impl Into<Cow<'static, str>>) -> Self {
        let mut book = Self { text: text.into(), ..Self::default() };
        let mut start = 0;
        let lines = memchr::memchr_iter(b'\n', book.text.as_bytes()).count();
        book.entries.reserve_exact(lines);
        for end in memchr::memchr2_iter(b'\t', b'\n', book.text.as_bytes()) {
            let (field, place) = (&book.text[start..end], book.entries.len());
            match field.chars().next() {
                Some(PROGRAM | KIND) => {
                    let key = sakshi_text::until(field, b' ');
                    book.keys.push((Digest::of(key), end.min(start + key.len() + 1)..end, place));
                }
                Some(IN_PATH) => book.in_paths.push((start + 1..end, place)),
                Some(IN_TEXT) => book.in_texts.push((start + 1..end, place)),
                _ => book.entries.push((start..end, OnceLock::new())),
            }
            start = end + 1;
        }
        book.keys.sort_unstable_by_key(|it| it.0);
        book
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        (0..self.entries.len()).filter_map(|place| self.entry(place))
    }

    /// The rules that require a command.
    pub fn required(&self) -> impl Iterator<Item = &Entry> {
        self.under(&kind_key(Kind::Require)).filter_map(|place| self.entry(place))
    }

    /// The rules that may be about this command, in their order.
    pub fn about(&self, command: &sakshi_shell::Command) -> impl Iterator<Item = &Entry> + use<'_> {
        self.sorted(self.of_command(command))
    }

    /// Each rule that an act breaks, in the order of the acts.
    pub fn breaches<'a>(&'a self, acts: &'a [Act<'a>], files: &dyn Files) -> Vec<Breach<'a>> {
        let of_act = |act: &'a Act<'a>| {
            // Nobody who wrote a sentence about their work meant an experiment in a temporary folder.
            let is_aside = act.place().is_some_and(sakshi_text::path::is_temporary);
            let cued = self.sorted(self.cued(act));
            cued.filter(move |it| !is_aside || it.source.origin != Origin::Prose).filter_map(
                move |entry| {
                    let culprit = entry.rule.broken_below(&entry.source.folder, act, files)?;
                    Some(Breach { entry, act, culprit })
                },
            )
        };
        if self.is_empty() { Vec::new() } else { acts.iter().flat_map(of_act).collect() }
    }

    fn cued(&self, act: &Act<'_>) -> Vec<usize> {
        let within = |cues: &[(Range<usize>, usize)], text: &str| {
            let text = if cues.is_empty() { String::new() } else { text.to_lowercase() };
            let found = cues.iter().filter(|(cue, _)| text.contains(&self.text[cue.clone()]));
            Vec::from_iter(found.map(|(_, place)| *place))
        };
        let of_kind = |kind| Vec::from_iter(self.under(&kind_key(kind)));
        match act {
            Act::Run { command, .. } => self.of_command(command),
            Act::Tool(_) => of_kind(Kind::Tool),
            Act::Branch { .. } => of_kind(Kind::Branch),
            Act::Depend { .. } => of_kind(Kind::Dependency),
            Act::Edit(path) | Act::Read(path) | Act::Commit(path) => within(&self.in_paths, path),
            Act::Write { path, new, .. } => {
                let mut places =
                    [within(&self.in_paths, path), within(&self.in_texts, new)].concat();
                if dependencies::is_manifest(path) {
                    places.extend(of_kind(Kind::Dependency));
                }
                places
            }
        }
    }

    fn of_command(&self, command: &sakshi_shell::Command) -> Vec<usize> {
        let keys = command::keys(command).chain([String::new()]);
        let mut found = Vec::from_iter(
            keys.flat_map(|key| self.filed(&format!("{PROGRAM}{}", key.replace(' ', "_")))),
        );
        // A bare program stands for all its commands.
        if !found.is_empty() && !command.args.is_empty() {
            let words =
                Vec::from_iter(command.words().take(command::MOST_WORDS).map(String::as_str));
            let line = words.join(" ").to_ascii_lowercase();
            found.retain(|(cue, _)| line.contains(cue));
        }
        found.into_iter().map(|(_, place)| place).collect()
    }

    fn under(&self, key: &str) -> impl Iterator<Item = usize> + use<'_> {
        self.filed(key).map(|(_, place)| place)
    }

    fn filed(&self, key: &str) -> impl Iterator<Item = (&str, usize)> + use<'_> {
        let key = Digest::of(key);
        let from = &self.keys[self.keys.partition_point(|it| it.0 < key)..];
        from.iter().take_while(move |it| it.0 == key).map(|it| (&self.text[it.1.clone()], it.2))
    }

    fn sorted(&self, mut places: Vec<usize>) -> impl Iterator<Item = &Entry> {
        places.sort_unstable();
        places.dedup();
        places.into_iter().filter_map(|place| self.entry(place))
    }

    fn entry(&self, place: usize) -> Option<&Entry> {
        let (json, entry) = self.entries.get(place)?;
        entry.get_or_init(|| serde_json::from_str(&self.text[json.clone()]).ok()).as_deref()
    }
}

fn kind_key(kind: Kind) -> String {
    format!("{KIND}{kind}")
}

fn cues(rule: &Rule) -> Vec<String> {
    let marked =
        |mark: char| move |cue: String| format!("{mark}{}", cue.replace(['\t', '\n'], " "));
    match rule.kind() {
        Kind::Command => rule
            .command
            .iter()
            .flat_map(|it| {
                command::keys_of_pattern(it)
                    .map(|key| format!("{} {}", key.replace(' ', "_"), command::cue(it)))
            })
            .map(marked(PROGRAM))
            .collect(),
        Kind::Path => {
            let patterns =
                [&rule.edit, &rule.create, &rule.read, &rule.commit].into_iter().flatten();
            patterns.flat_map(|it| paths::cues(it)).map(marked(IN_PATH)).collect()
        }
        Kind::Content => {
            rule.content.iter().map(|it| content::cue(it)).map(marked(IN_TEXT)).collect()
        }
        kind => vec![kind_key(kind)],
    }
}
