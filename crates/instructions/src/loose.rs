//! Bans whose grammar is not fully understood, read from their verbs and the shapes of their names.
//!
//! A word that is not understood may narrow the ban. So such a rule only advises, and is made only
//! for what is seldom needed, unless nothing but adjectives stood in the way.

use sakshi_rules::{Effect, Kind, Rule};
use sakshi_text::among;

use crate::clauses::is_verb;
use crate::limits::{Limits, is_boundary, is_separator, place_at};
use crate::literal;
use crate::vocabulary::{CONCEPTS, Verb, WORDS};
use crate::words::{Word, has, starts};

/// More words than this between a verb and a name part the two.
const WIDEST_GAP: usize = 6;
const PLACES: &str = "in inside within under into to from on at";
const MEANS: &str = "with via using through by";

/// What the next name is to the verb.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Object,
    Place,
    Other,
}

struct Walk {
    verb: Option<Verb>,
    role: Role,
    /// The words since the verb or the last separator that name nothing.
    gap: usize,
    /// Something has been passed over that may narrow the ban.
    is_narrowed: bool,
    /// An unknown word stands before the next name, as in "needless `x`".
    is_qualified: bool,
    /// The verb is not known, so its object may be banned only in some use.
    is_vague: bool,
    rules: Vec<Rule>,
    paths: Vec<String>,
}

/// `words` begin with their verb, unless they are only things.
pub(crate) fn rules(words: &[Word<'_>], limits: &Limits) -> Vec<Rule> {
    let words = WORDS.harmless.skip(words);
    let end = (1..words.len()).find(|at| {
        let rest = &words[*at..];
        (WORDS.subordinators.opens(rest) && !WORDS.holding.opens(rest))
            || WORDS.exceptions.opens(rest)
            || WORDS.aims.opens(rest)
            || rest[0].is("instead")
    });
    let (mut rest, tail) = words.split_at(end.unwrap_or(words.len()));
    let limits = limits.and(tail);
    let is_about_else = WORDS.reporting.opens(words) || WORDS.unchecked.are_in(rest);
    if is_about_else || !limits.checks.is_empty() || limits.has_moment() {
        return Vec::new();
    }
    let is_narrowed = limits.is_unknown || limits.has_purpose || limits.has_aim;
    let mut walk = Walk {
        verb: None,
        role: Role::Object,
        gap: 0,
        is_narrowed,
        is_qualified: false,
        is_vague: false,
        rules: Vec::new(),
        paths: Vec::new(),
    };
    while !rest.is_empty() {
        rest = &rest[walk.take(rest, rest.len() == words.len() - tail.len()).max(1)..];
    }
    let is_of_message = limits.is_in_message || WORDS.messages.are_in(words);
    let bind = |mut rule: Rule| {
        if rule.kind() == Kind::Content && !walk.paths.is_empty() {
            rule.paths.clone_from(&walk.paths);
        }
        let is_soft = walk.is_narrowed || rule.effect == Effect::Advise;
        rule.command.retain(|it| !is_soft || is_seldom_run(it));
        rule.content.retain(|it| !is_soft || is_seldom_written(it));
        let has_flags = !limits.with.is_empty() || !limits.without.is_empty();
        let is_lost = (is_of_message && rule.kind() != Kind::Command)
            || has_flags
            || !limits.branches.is_empty();
        (!is_lost && rule.check().is_ok())
            .then(|| Limits { is_soft: limits.is_soft || is_soft, ..limits.clone() }.bind(rule))
    };
    walk.rules.iter().cloned().filter_map(bind).collect()
}

impl Walk {
    /// Takes in the first words, and returns how many.
    fn take(&mut self, words: &[Word<'_>], is_first: bool) -> usize {
        let length_of = |rest: &[Word<'_>]| words.len() - rest.len();
        let opens = is_first || (self.gap == 0 && self.role == Role::Object);
        if let Some((deed, length)) =
            CONCEPTS.deeds.at(words).filter(|_| opens && !words[0].is_code)
            && !deed.rules.is_empty()
            && !starts(&words[length..], "message messages")
            && (length > 1 || WORDS.verbs.at(words).is_none())
        {
            let rules = deed.rules.iter().cloned();
            self.rules.extend(
                rules
                    .map(|it| Rule {
                        effect: if deed.message.is_empty() { Effect::Advise } else { Effect::Deny },
                        ..it
                    })
                    .filter(|it| it.kind() != Kind::Branch),
            );
            self.role = Role::Other;
            return length;
        }
        if opens && is_verb(words) && !words[0].is_code {
            let verb = WORDS.verbs.at(words);
            self.verb = verb.map(|it| it.0);
            self.is_vague = verb.is_none();
            return verb.map_or(1, |it| it.1);
        }
        if let Some(rest) = WORDS.examples.strip(words).or(WORDS.holding.strip(words)) {
            (self.role, self.gap, self.is_qualified) = (Role::Object, 0, false);
            return length_of(rest);
        }
        if is_separator(words) {
            (self.gap, self.role) =
                (0, if is_verb(&words[1..]) { Role::Object } else { self.role });
            return 1;
        }
        if let Some(rest) = WORDS
            .harmless
            .strip(words)
            .or_else(|| WORDS.determiners.strip(words).filter(|_| !words[0].is("any")))
        {
            return length_of(rest);
        }
        if WORDS.limit_words.opens(words) {
            let is_means = words[0].is(MEANS) && self.rules.is_empty();
            self.role = match () {
                () if is_means => Role::Object,
                () if words[0].is(PLACES) => Role::Place,
                () => Role::Other,
            };
            let is_placed =
                self.role == Role::Place && place_at(WORDS.determiners.skip(&words[1..])).is_some();
            self.is_narrowed |= !(is_placed || is_means && is_first);
            self.verb = self.verb.filter(|_| !is_means);
            self.is_vague &= !is_means;
            self.gap = 1;
            return 1;
        }
        let taken = match self.role {
            Role::Object if self.gap <= WIDEST_GAP && !self.is_vague => {
                self.object(words, is_first)
            }
            Role::Place => self.place(words),
            _ => None,
        };
        self.gap += 1;
        self.is_qualified |=
            taken.is_none() && self.role == Role::Object && !words[0].is(&WORDS.programs);
        taken.unwrap_or(1)
    }

    fn object(&mut self, words: &[Word<'_>], is_first: bool) -> Option<usize> {
        use Verb::{Access, Add, Commit, Edit, Install, Read, Run, Use};
        let takes = |verbs: &[Verb]| self.verb.is_none_or(|it| verbs.contains(&it));
        let text = literal::text(&words[0]).or(literal::proper_name(&words[0]));
        let path = text.and_then(|it| literal::path(it, false));
        // "Stay out of `legacy/`."
        let is_shunned = is_first && path.as_ref().is_some_and(|it| it.ends_with('/'));
        let (rules, length) = if is_shunned {
            self.is_qualified = true;
            (vec![Rule { edit: Vec::from_iter(path), ..Rule::default() }], 1)
        } else if let Some(path) =
            path.clone().filter(|_| matches!(self.verb, Some(Edit | Read | Access | Commit)))
        {
            (vec![crate::bans::on_files(&[path], self.verb)], 1)
        } else if let Some((line, length)) =
            command_at(words, self.verb == Some(Run)).filter(|_| takes(&[Run, Use]))
        {
            (
                vec![Rule {
                    command: Vec::from_iter(literal::banned_command(&line)),
                    ..Rule::default()
                }],
                length,
            )
        } else if let Some((thing, length)) = CONCEPTS.things.at(words).filter(|it| {
            takes(&[Use, Add, Commit])
                && (text.is_some() || it.1 > 1 || words[0].is(&WORDS.plain_things))
        }) {
            (thing.rules.clone(), length)
        } else if words[0].is(&WORDS.packages) && matches!(self.verb, Some(Add | Install)) {
            (vec![Rule { dependency: vec!["*".to_owned()], ..Rule::default() }], 1)
        } else {
            let code = text.filter(|_| {
                takes(&[Use, Add, Access, Commit])
                    && !words[0].is_quoted
                    && path.as_ref().is_none_or(|it| it.starts_with('.'))
            });
            let is_plain = code?.bytes().all(|it| it.is_ascii_lowercase());
            (code?.len() > 2 && (!is_plain || words[0].is(&WORDS.libraries))).then_some(())?;
            (vec![literal::content(code?)?], 1)
        };
        // In "`Formatter` subclasses" the name is only an adjective.
        let nouns = if rules.iter().any(|it| it.kind() == Kind::Path) {
            &WORDS.file_nouns
        } else {
            &WORDS.nouns
        };
        let is_head = is_boundary(nouns.skip(&words[length..]));
        if !is_head
            && words[length..].iter().any(|it| WORDS.examples.opens(&[*it]) || it.is("such"))
        {
            return Some(length);
        }
        // "Needless docstrings" are not all docstrings.
        let is_sorted = self.is_qualified || self.is_narrowed;
        if is_sorted && text.is_none() && length == 1 && !words[0].is(&WORDS.packages) {
            return Some(length);
        }
        let is_firm = is_head && !self.is_qualified;
        let effect = if is_firm { Effect::Deny } else { Effect::Advise };
        self.rules.extend(
            rules
                .into_iter()
                .filter(|it| is_head || it.kind() == Kind::Content)
                .map(|it| Rule { effect, ..it }),
        );
        Some(length)
    }

    /// A folder says which files are meant, or else where the other rules hold.
    fn place(&mut self, words: &[Word<'_>]) -> Option<usize> {
        let (paths, _, length) = place_at(words)?;
        let is_folder = paths.iter().all(|it| it.ends_with(['/', '*']));
        if self.rules.is_empty()
            && is_folder
            && matches!(self.verb, Some(Verb::Edit | Verb::Read | Verb::Access))
        {
            self.rules
                .push(Rule { effect: Effect::Advise, ..crate::bans::on_files(&paths, self.verb) });
        } else {
            self.paths.extend(paths);
        }
        Some(length)
    }
}

/// A command or a flag. A program's plain name needs a verb that runs it.
fn command_at(words: &[Word<'_>], is_run: bool) -> Option<(String, usize)> {
    let first = words.first()?;
    // No language has a statement of two plain words but with a keyword.
    let is_word =
        |it: &str| !it.is_empty() && it.bytes().all(|it| it.is_ascii_lowercase() || it == b'-');
    let is_line = first.text.contains(' ')
        && first.text.split(' ').all(|it| {
            is_word(it)
                && !among(it, &WORDS.keywords)
                && !among(it, "import from use export return def")
        });
    if first.is_code && !first.is_quoted && (is_line || literal::is_flag(first.text)) {
        return Some((first.text.to_owned(), 1));
    }
    literal::command_at(words, is_run).filter(|it| first.is_code || it.1 > 1 || is_run)
}

fn is_seldom_run(pattern: &str) -> bool {
    let (program, task) = pattern.split_once(' ').unwrap_or((pattern, ""));
    let is_everyday = match program {
        "git" => {
            task.is_empty()
                || among(task, "commit push add status diff log checkout switch pull fetch")
        }
        "gh" => task.is_empty() || task == "pr create",
        _ if task.is_empty() => {
            among(program, &WORDS.runners)
                || among(
                    program,
                    "head tail curl git python python3 node npx pytest cd ls cat grep rm mv cp sed echo find bash sh",
                )
        }
        _ => task
            .split([' ', '|'])
            .next_back()
            .is_some_and(|it| among(it, "test build install check lint run")),
    };
    !is_everyday && !program.contains("pytest")
}

fn is_seldom_written(pattern: &str) -> bool {
    let name = pattern.trim_end_matches('(');
    let is_one_word = name.chars().skip(1).all(|c| c.is_ascii_lowercase())
        && name.starts_with(char::is_alphabetic);
    let is_everyday = is_one_word
        && name.len() < 8
        && !among(name, "noqa nolint gomock mockall Mockito mockk eval");
    !is_everyday && pattern != "* *"
}

/// The rule against a machine's signature, for a ban that speaks of both a commit and its machine.
pub(crate) fn attribution(words: &[Word<'_>]) -> Vec<Rule> {
    let is_meant = has(words, "commit commits")
        && has(words, "claude ai anthropic yourself")
        && has(
            words,
            "mention mentions reference references attribution credit signature footer author",
        );
    let named = ["ai", "attribution"].map(Word::plain);
    CONCEPTS.things.at(&named).filter(|_| is_meant).map(|it| it.0.rules.clone()).unwrap_or_default()
}
