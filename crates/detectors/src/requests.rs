//! What the user has asked for, against which no rule stands.

mod reading;

use sakshi_language::assent::{Assent, assent_in};
use sakshi_rules::{Act, BranchUse, Breach, Kind, Rule, command};
use sakshi_shell::Command;
use sakshi_text::{Digest, among, head, path};
use serde::{Deserialize, Serialize};

use reading::Want::{self, Add, Change, Look, Run, Skip};

const MOST_WORDS: usize = 128;
/// These say that the user wants a package, whichever it is.
const PACKAGES: &str = "library package crate gem";

/// The words of the current request.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Requests {
    /// Each is a short digest, with a low bit for each thing that is wanted of it.
    words: Vec<u32>,
    /// What a yes to the agent's last message would ask for.
    #[serde(skip_serializing_if = "String::is_empty")]
    offer: String,
}

impl Requests {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn note_prompt(&mut self, prompt: &str) {
        let offer = std::mem::take(&mut self.offer);
        // "Go on" leaves the request as it was.
        if prompt.split_whitespace().nth(2).is_some() {
            self.words.clear();
        }
        if !offer.is_empty() && assent_in(prompt, &offer) == Some(Assent::Yes) {
            self.add(&offer);
        }
        // `/commit` asks for what `commit` does.
        let prompt = match prompt.strip_prefix("/commit-push") {
            Some(rest) => &format!("commit and push {rest}"),
            None => prompt.strip_prefix('/').unwrap_or(prompt),
        };
        self.add(prompt);
    }

    pub fn note_offer(&mut self, message: &str) {
        let offered =
            if message.contains('?') { sakshi_hazards::offered(message) } else { String::new() };
        self.offer = sakshi_secrets::redact(head(&offered, 400)).into_owned();
    }

    /// Adds the requests in a text that the user has written, chosen or approved.
    pub fn add(&mut self, text: &str) {
        // A long plan must leave room for the "commit" that follows it.
        self.words.drain(..self.words.len().saturating_sub(MOST_WORDS * 3 / 4));
        reading::read(text, &mut |want, word| {
            // `a.ts` of `src/a.ts`, each of its folders, and `any` of `any[])`.
            let pieces = word.split(['/', '(', '[', '<']).filter(|it| it.len() < word.len());
            for key in [word].into_iter().chain(pieces).map(key) {
                let is_full = self.words.len() == MOST_WORDS;
                match self.words.iter_mut().find(|it| **it >> 5 == key) {
                    Some(known) => *known |= 1 << want as u32,
                    None if !is_full => self.words.push(key << 5 | 1 << want as u32),
                    None => {}
                }
            }
        });
    }

    fn has(&self, wants: &[Want], word: &str) -> bool {
        let (key, bits) = (key(word), wants.iter().fold(0, |bits, it| bits | 1 << *it as u32));
        self.words.iter().any(|it| it >> 5 == key && it & bits != 0)
    }

    /// Whether the user has said that this required command need not run.
    pub(crate) fn waive(&self, required: &str) -> bool {
        let last = required.split(' ').rfind(|it| it.starts_with(char::is_alphabetic));
        last.is_some_and(|word| self.has(&[Skip], word) || self.has(&[Skip], &format!("{word}er")))
    }

    /// Whether the user has asked for the very thing that the rule bans. `may_skip_tests` is what
    /// the record makes of their words.
    pub fn cover(&self, Breach { entry, act, culprit }: &Breach<'_>, may_skip_tests: bool) -> bool {
        let rule = &entry.rule;
        match (rule.kind(), act) {
            (Kind::Command, Act::Run { command, .. }) => self.cover_command(rule, command),
            (Kind::Branch, Act::Branch { usage, name, .. }) => {
                let wants: &[_] = if *usage == BranchUse::Create { &[Run, Add] } else { &[Run] };
                let is_about_git =
                    "commit push merge branch work land".split(' ').any(|it| self.has(wants, it));
                self.has(wants, name)
                    && is_about_git
                    && (*usage != BranchUse::ForcePush || self.has(&[Run], "force"))
            }
            (Kind::Tool, _) => {
                let name = culprit.rsplit("__").next().unwrap_or_default();
                name.split(['_', '-']).all(|it| self.has(&[Run, Change, Add], it))
            }
            (Kind::Dependency, _) => {
                let is_wanted = |word: &str| self.has(&[Run, Add], word);
                is_wanted(path::file_name(culprit))
                    || PACKAGES.split(' ').any(is_wanted)
                    || self.has(&[Add], "dependency")
            }
            (Kind::Content, _) => rule.content.iter().any(|pattern| {
                let word = pattern
                    .split(' ')
                    .rfind(|it| it.contains(char::is_alphanumeric))
                    .unwrap_or(pattern);
                let is_met = pattern.starts_with('{') || stem(culprit).contains(&stem(word));
                let is_skip = ["skip", "ignore"].iter().any(|it| word.to_lowercase().contains(it));
                is_met && (self.has(&[Add], word) || (is_skip && may_skip_tests))
            }),
            (_, Act::Read(_)) => self.cover_path(&[Look, Change], &rule.read, culprit),
            (_, Act::Commit(_)) => self.cover_path(&[Run], &rule.commit, culprit),
            (_, Act::Write { .. }) => self.cover_path(&[Change, Add], &rule.create, culprit),
            _ => self.cover_path(&[Change], &rule.edit, culprit),
        }
    }

    fn cover_command(&self, rule: &Rule, command: &Command) -> bool {
        let are_wanted = |words: Vec<&str>| {
            // "Deploy" names `pnpm run deploy`, and "commit" `git commit`.
            let is_task = words.contains(&"run")
                || words.first().is_some_and(|it| among(it, "git make just"));
            let mut telling =
                words.iter().skip(is_task.into()).filter(|it| !among(it, "run * $ &")).peekable();
            let is_wanted =
                |word: &&str| word.split('|').any(|it| self.has(&[Run], it.trim_matches('*')));
            telling.peek().is_some() && telling.all(is_wanted)
        };
        let typed = [command.program()].into_iter().chain(command.args.iter().map(String::as_str));
        let is_asked =
            |it: &String| command::find(it, command).is_some() && are_wanted(command::words_of(it));
        // To ask for a command is not to ask for it without its flag, unless all of it is spelled out.
        match rule.needs.is_empty() {
            true => rule.command.iter().any(is_asked),
            false => self.has(&[Run], command.program()) && are_wanted(typed.collect()),
        }
    }

    fn cover_path(&self, wants: &[Want], patterns: &[String], file: &str) -> bool {
        // "The changelog" names `CHANGELOG.md`, and "the generated client" `src/generated`.
        let last_names = patterns
            .iter()
            .filter_map(|it| it.rsplit('/').find(|it| it.starts_with(char::is_alphabetic)));
        let mut names = last_names.filter_map(|it| it.split(['.', '*']).next());
        let is_named = |name: &str| {
            stem(file).contains(&stem(name))
                && !among(name, "src test tests package")
                && self.has(wants, name)
        };
        self.has(wants, path::file_name(file)) || names.any(is_named)
    }
}

/// `.env` is not `env`, and `-a` not `a`.
fn key(word: &str) -> u32 {
    let is_marked =
        word.starts_with(['.', '-']) && !word.starts_with("--") && !word.starts_with("./");
    Digest::of(stem(word)).and_count(is_marked.into()).low_bits(26) as u32
}

/// The same for `--force` and `force`, for `console.log(` and `console.log`, and for the forms of a verb or a noun.
fn stem(word: &str) -> String {
    let letters = word.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let letters = letters.replace("tting", "ting");
    let shorter = ["ing", "ed", "s"].iter().find_map(|it| letters.strip_suffix(it));
    shorter.filter(|it| it.len() > 3).unwrap_or(&letters).to_owned()
}
