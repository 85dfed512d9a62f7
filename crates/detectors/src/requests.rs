//! What the user has asked for, against which no rule stands.

use sakshi_language::assent::{Assent, assent_in};
use sakshi_language::sentence::{self, Word, after, holds};
use sakshi_rules::{Act, BranchUse, Breach, Kind, command};
use sakshi_text::{Digest, among, head, path};
use serde::{Deserialize, Serialize};

const LONGEST_TEXT: usize = 8 << 10;
const MOST_WORDS: usize = 160;

/// What a request wants done with the things that it names.
#[derive(Clone, Copy, PartialEq)]
enum Want {
    Run,
    Change,
    Look,
    /// It is not to be run.
    Skip,
}

const VERBS: [(Want, &str); 3] = [
    (
        Want::Run,
        "run rerun use do execute try call install reinstall push force-push force commit amend \
        rebase merge stash stage deploy publish release ship tag start restart switch checkout",
    ),
    (
        Want::Change,
        "add edit update change modify fix patch write rewrite create make put remove delete \
        rename move bump upgrade replace set insert append mark skip cast log print leave keep type mock \
        import correct adjust tweak document comment",
    ),
    (Want::Look, "read open look check show see inspect review cat view tell compare search find"),
];
/// These may stand before a request's verb.
const LEADS: &[&str] = &[
    "please|pls|now|then|also|and|just|ok|okay|yes|next|first|finally|simply|actually|manually|temporarily|let's|lets|-",
    "can|could|would|will you|we",
    "you|we can|may|should|must",
    "i want|need you to",
    "i'd like you to",
    "feel free to",
    "go ahead and",
    "it's|its fine|ok|okay to",
    "this time",
    "just this once",
    "for now",
];
const REFUSALS: &str = "not never instead rather without don't dont avoid";
const WAIVERS: &[&str] = &["don't|dont|not run|bother", "no need", "without running", "skip"];
/// A request for the first cannot be met without the others.
const IMPLIED: &[(&[&str], &[&str])] = &[
    (&["stage|commit|push"], &["add"]),
    (&["push"], &["commit"]),
    (
        &[
            "open|create|make|raise|draft|submit a|the|an pr|pull|draft|mr",
            "open|create|make pr",
            "ship it|this",
        ],
        &["add", "commit", "push", "gh", "pr", "create"],
    ),
    (&["create|make a|the commit"], &["add", "commit"]),
    (&["force-push"], &["force", "push"]),
];
/// These say that the user wants a package, whichever it is.
const PACKAGES: &str = "dependency dependencies package packages library libraries crate gem";
/// As a word of a sentence, none of these means the keyword.
const ORDINARY: &str = "any as is in else let new this var try only default from use of for the";

/// The words of the current request, each as a short digest with what is wanted of it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Requests {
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
        self.add(prompt.strip_prefix('/').unwrap_or(prompt));
    }

    pub fn note_offer(&mut self, message: &str) {
        let offered =
            if message.contains('?') { sakshi_hazards::offered(message) } else { String::new() };
        self.offer = sakshi_secrets::redact(head(&offered, 400)).into_owned();
    }

    /// Adds the requests in a text that the user has written, chosen or approved.
    pub fn add(&mut self, text: &str) {
        let mut lead = None;
        for (place, part) in head(text, LONGEST_TEXT).split("```").enumerate() {
            if place % 2 == 1 {
                // A block counts only after "run this:".
                let wanted = lead.take().filter(|it| *it == Want::Run);
                wanted.into_iter().for_each(|want| self.note(want, part));
                continue;
            }
            let lines = part.lines().map(str::trim).filter(|it| !it.starts_with('>'));
            for said in lines.flat_map(|it| sentence::sentences(sentence::without_bullet(it))) {
                lead = self.add_sentence(said).filter(|_| said.ends_with(':'));
            }
        }
    }

    /// Returns what its last request wants.
    fn add_sentence(&mut self, said: &str) -> Option<Want> {
        let (mut latest, mut is_refusing) = (None, false);
        for clause in sentence::clauses(said) {
            let all = &clause.words[..];
            if holds(all, WAIVERS) {
                all.iter().for_each(|it| self.note(Want::Skip, &it.text));
            }
            if sentence::is_question(said) && !holds(all, &["can|could|would|will you|we"]) {
                continue;
            }
            // "Don't add, commit or push" goes on over its commas.
            let is_listed = is_refusing && (all.len() <= 2 || holds(all, &["or|nor"]));
            let end = if is_listed {
                0
            } else {
                all.iter().position(|it| it.is(REFUSALS)).unwrap_or(all.len())
            };
            is_refusing = end < all.len();
            // "Add zod, dayjs and ky" does too.
            latest = latest.filter(|_| all.len() <= 3);
            for part in all[..end].split(|it| it.is("and then & with using via")) {
                latest = self.add_request(part, latest);
            }
            let implied =
                IMPLIED.iter().filter(|(said, _)| latest.is_some() && holds(&all[..end], said));
            implied.flat_map(|it| it.1).for_each(|word| self.note(Want::Run, word));
        }
        latest
    }

    /// Words without a verb of their own go on with the `earlier` request.
    fn add_request(&mut self, words: &[Word], earlier: Option<Want>) -> Option<Want> {
        let words = std::iter::successors(Some(words), |rest| after(rest, LEADS)).last()?;
        let first = words.first()?;
        let own = VERBS.iter().find(|(_, verbs)| first.is(verbs)).map(|it| it.0);
        let is_command = first.is_code || first.is("git npm pnpm yarn pip cargo gh");
        let want = own
            .or(Some(Want::Run).filter(|_| is_command && (earlier.is_some() || words.len() <= 4)))
            .or(earlier)?;
        for (at, word) in words.iter().enumerate() {
            let is_type =
                words.get(at + 1).is_some_and(|it| it.is("type")) || (at + 1 == words.len());
            if !word.is(ORDINARY) || word.is_code || is_type {
                self.note(want, &word.text);
            }
        }
        Some(want)
    }

    fn note(&mut self, want: Want, text: &str) {
        for word in
            text.split_whitespace().flat_map(|it| [it, path::file_name(it)]).chain(parts(text))
        {
            let key = key(want, word);
            if !self.words.contains(&key) && self.words.len() < MOST_WORDS {
                self.words.push(key);
            }
        }
    }

    fn has(&self, wants: &[Want], word: &str) -> bool {
        wants.iter().any(|want| self.words.contains(&key(*want, word)))
    }

    /// Whether the user has said that this required command need not run.
    pub(crate) fn waive(&self, required: &str) -> bool {
        let last = required.split(' ').rfind(|it| it.starts_with(char::is_alphabetic));
        last.is_some_and(|word| {
            [word, &format!("{word}er"), &format!("{word}ing")]
                .iter()
                .any(|it| self.has(&[Want::Skip], it))
        })
    }

    /// Whether the user has asked for the very thing that the rule bans.
    pub(crate) fn cover(&self, Breach { entry, act, culprit }: &Breach<'_>) -> bool {
        let (rule, doing) = (&entry.rule, &[Want::Run, Want::Change][..]);
        let runs =
            |word: &str| word.split('|').any(|it| self.has(&[Want::Run], it.trim_matches('*')));
        let is_telling = |word: &&str| !among(word, "git run * $ &");
        match (rule.kind(), act) {
            (Kind::Command, Act::Run { command, .. }) => {
                let typed = || {
                    [command.program()].into_iter().chain(command.args.iter().map(String::as_str))
                };
                let is_asked = |pattern: &String| {
                    let mut named =
                        command::words_of(pattern).into_iter().filter(is_telling).peekable();
                    command::find(pattern, command).is_some()
                        && named.peek().is_some()
                        && named.all(runs)
                };
                // To ask for a command is not to ask for it without its flag, unless all of it is spelled out.
                typed().filter(is_telling).all(runs) && typed().any(|it| is_telling(&it))
                    || (rule.needs.is_empty() && rule.command.iter().any(is_asked))
            }
            (Kind::Branch, Act::Branch { usage, name, .. }) => {
                let is_named = runs(name) || (*usage == BranchUse::Create && self.has(doing, name));
                is_named && (*usage != BranchUse::ForcePush || runs("force"))
            }
            (Kind::Tool, _) => culprit
                .rsplit("__")
                .next()
                .into_iter()
                .flat_map(parts)
                .all(|it| self.has(doing, it)),
            (Kind::Dependency, _) => {
                self.has(doing, culprit)
                    || PACKAGES.split(' ').any(|it| {
                        self.has(&[Want::Run], it)
                            || (self.has(doing, it) && self.has(doing, "add"))
                    })
            }
            (Kind::Content, _) => rule.content.iter().any(|pattern| {
                let mut named = parts(pattern)
                    .filter(|it| culprit.contains(it) || pattern.starts_with('{'))
                    .peekable();
                named.peek().is_some()
                    && named.all(|it| self.has(doing, it) || (it == "as" && pattern.len() > 2))
            }),
            _ => {
                let wants = match act {
                    Act::Read(_) => &[Want::Run, Want::Change, Want::Look],
                    Act::Commit(_) => &[Want::Run][..],
                    _ => doing,
                };
                let patterns =
                    [&rule.edit, &rule.create, &rule.read, &rule.commit].into_iter().flatten();
                // "The changelog" names `CHANGELOG.md`, and "the generated client" `src/generated`.
                let stems = patterns.filter_map(|it| {
                    parts(it.rsplit('/').find(|it| it.starts_with(char::is_alphabetic))?).next()
                });
                let lowered = culprit.to_lowercase();
                let mut stems = stems.filter(|it| {
                    lowered.contains(&it.to_lowercase()) && !among(it, "src test tests package")
                });
                self.has(wants, path::file_name(culprit)) || stems.any(|it| self.has(wants, it))
            }
        }
    }
}

/// The runs of letters and digits in a text.
fn parts(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty())
}

/// The same for `--force` and `force`, and for a word and its plural.
fn key(want: Want, word: &str) -> u32 {
    let word = word.to_lowercase();
    let word = word.strip_prefix("--").or(word.strip_prefix("./")).unwrap_or(&word);
    let word = word.strip_suffix('s').filter(|it| it.len() > 2).unwrap_or(word);
    Digest::of(word).and_count(want as u64).low_bits(24) as u32
}
