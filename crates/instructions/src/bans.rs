//! The rules for what a clause bans: verbs, their objects, and the limits after them.

use sakshi_rules::{BranchUse, Kind, Moment, Rule};
use sakshi_text::among;

use crate::clauses::{is_imperative, is_verb};
use crate::limits::{Limits, is_boundary, is_separator, next_condition, place_at};
use crate::literal;
use crate::vocabulary::{CONCEPTS, Concept, Verb, WORDS};
use crate::words::{Word, has, starts};

/// No name of a deed is longer.
const LONGEST_DEED: usize = 8;

enum Object {
    Known(&'static Concept),
    Command(String),
    Code(String),
    /// Words in quotes, which are looked for only in a commit's message.
    Quote(String),
    /// A word that is not to be written anywhere.
    Text(String),
    /// Paths, those left out of them, and whether they were named by a sort of file.
    Files(Vec<String>, Vec<String>, bool),
    /// "Files", "anything": the limits say which.
    Anything,
}

/// `words` begin with their verb, unless they are only things.
pub(crate) fn rules(words: &[Word<'_>], limits: &Limits) -> Vec<Rule> {
    if WORDS.reporting.opens(words) && CONCEPTS.deeds.at(words).is_none() {
        return Vec::new();
    }
    let predicates = predicates(words);
    let last = predicates.last().copied().unwrap_or_default();
    // A condition at the end holds for all. A place holds only for the verbs that share its object.
    let shared = WORDS.subordinators.find(last).map_or(&[][..], |at| &last[at..]);
    let shared = if starts(shared, "that which") { next_condition(shared) } else { shared };
    let mut rules = Vec::new();
    for (at, own) in predicates.iter().enumerate() {
        let is_bare = |words: &[Word<'_>]| is_verb(words) && verb_length(words) == words.len();
        let mut later = predicates[at + 1..].iter();
        let limits = if later.len() == 0 { limits.clone() } else { limits.and(shared) };
        let Some(next) = later.find(|it| !is_bare(it)).filter(|_| is_bare(own)) else {
            rules.extend(predicate(own, &limits));
            continue;
        };
        let found = predicate(&[own, &next[verb_length(next)..]].concat(), &limits);
        // "Commit or open a PR" has two deeds, and "commit or log secrets" has one object.
        let stands_alone = found.is_empty()
            && ((limits.is_until_asked && !WORDS.limit_words.opens(&next[verb_length(next)..]))
                || CONCEPTS.deeds.at(next).is_some_and(|it| it.1 > 1));
        rules.extend(if stands_alone { predicate(own, &limits) } else { found });
    }
    rules
}

/// The rules of what needs no grammar: things that nobody names after a denial but to ban them.
pub(crate) fn taboos(words: &[Word<'_>], is_ban: bool) -> Vec<Rule> {
    let denial = words.iter().position(|it| it.is("no without omit"));
    let start = if is_ban && denial.is_none() {
        0
    } else {
        denial.filter(|_| !is_ban).unwrap_or(words.len())
    };
    let named = (start..words.len()).filter_map(|at| CONCEPTS.things.at(&words[at..]));
    let is_reversed = has(words, "remove omit forget drop strip human skip") && is_ban;
    named.filter(|it| it.0.is_taboo && !is_reversed).flat_map(|it| it.0.rules.clone()).collect()
}

fn verb_length(words: &[Word<'_>]) -> usize {
    WORDS.verbs.at(words).map_or(words.len().min(1), |it| it.1)
}

/// Cuts the words before each further verb.
fn predicates<'w, 'a>(words: &'w [Word<'a>]) -> Vec<&'w [Word<'a>]> {
    let (mut found, mut start) = (Vec::new(), 0);
    for at in 1..WORDS.subordinators.find(words).unwrap_or(words.len()) {
        let rest = WORDS.harmless.skip(&words[at..]);
        let is_next = is_imperative(rest)
            || (is_verb(rest) && (rest[0].ends_with("ing") || words[0].ends_with("ed")));
        let is_name = WORDS.examples.opens(rest)
            || CONCEPTS.places.at(rest).is_some_and(|it| it.1 > 1)
            || (starts(rest, &WORDS.wordlike_programs)
                && ((at > 1 && words[at - 2].is(&WORDS.programs))
                    || rest.get(1).is_some_and(|it| !it.is_code && literal::text(it).is_some())));
        if at > start && words[at - 1].is(", or and nor /") && is_next && !is_name {
            let separators = words[start..at].iter().rev().take_while(|it| it.is(", or and nor /"));
            found.push(WORDS.harmless.skip(&words[start..at - separators.count()]));
            start = at;
        }
    }
    found.push(WORDS.harmless.skip(&words[start..]));
    found
}

fn predicate(words: &[Word<'_>], limits: &Limits) -> Vec<Rule> {
    // "Print statements" begins with no verb.
    let is_thing = |length: usize| CONCEPTS.things.at(words).is_some_and(|it| it.1 > length);
    let verb = WORDS.verbs.at(words).filter(|it| !is_thing(it.1)).map(|it| it.0);
    let is_known_noun = || object(words, &[], None).is_some_and(|it| !words.is_empty() && it.1 > 0);
    let has_verb = verb.is_some() || is_imperative(words) || CONCEPTS.deeds.at(words).is_some();
    let has_verb = has_verb || (is_verb(words) && !is_known_noun());
    let has_verb = has_verb && (verb.is_some() || CONCEPTS.things.at(words).is_none());
    let (verb_words, mut rest) = words.split_at(if has_verb { verb_length(words) } else { 0 });
    let (mut objects, mut is_open, mut follows_comma) = (Vec::new(), true, false);
    loop {
        let found = is_open.then(|| object(rest, verb_words, verb)).flatten();
        let is_end =
            |at: &usize| is_separator(&rest[*at..]) || WORDS.limit_words.opens(&rest[*at..]);
        let unknown = || (0..rest.len()).find(is_end).unwrap_or(rest.len());
        let (own, after) = rest.split_at(found.as_ref().map_or_else(unknown, |it| it.1));
        // In "`a`, or any command that pushes", the limit is the last item's own.
        let is_text = |it: &Concept| it.rules.iter().any(|it| it.kind() == Kind::Content);
        let follows_name = !matches!(objects.last(), Some(Object::Known(it)) if is_text(it));
        let is_apart = (follows_comma && starts(after, "with for via through"))
            || (follows_name && starts(after, "that which"));
        if found.is_none() && is_apart && !own.is_empty() {
            rest = next_condition(after);
            break;
        }
        let program = match objects.last() {
            Some(Object::Command(line)) => line.split_once(' ').map(|it| it.0),
            _ => None,
        };
        match found {
            // "`tofu apply` or `destroy`"
            Some((Object::Command(word) | Object::Code(word), _))
                if let Some(program) = program
                    && among(&word, &WORDS.subcommands) =>
            {
                objects.push(Object::Command(format!("{program} {word}")));
            }
            Some((object, _)) => objects.push(object),
            // In "`a` or `b` wrappers", neither is banned.
            None if own.first().is_some_and(|it| it.is_code) && own.len() > 1 => objects.clear(),
            // In "both `a` and `b`" or "needless comments or docstrings", neither is the next.
            None => {
                let is_qualified = |at: usize| {
                    CONCEPTS.things.at(&own[at..]).is_some()
                        || (verb.is_none() && is_verb(&own[at..]))
                };
                is_open &= !own.iter().any(|it| it.is_code) && !(1..own.len()).any(is_qualified);
            }
        }
        let after = if WORDS.limit_words.opens(after) { after } else { WORDS.harmless.skip(after) };
        let separators = after.iter().take_while(|it| it.is(", or and nor /")).count();
        let examples = WORDS.examples.strip(&after[separators..]);
        let next = examples.unwrap_or(&after[separators..]);
        if next.len() == after.len() || WORDS.limit_words.opens(next) {
            rest = &rest[own.len()..];
            break;
        }
        (rest, follows_comma) = (next, next.len() + 1 == after.len() && after[0].is(","));
    }
    let mut limits = limits.and(rest);
    // "Never push directly" is about the main branch.
    if has(words, "directly direct")
        && limits.branches.is_empty()
        && matches!(objects[..], [Object::Known(it)] if !it.on.is_empty())
    {
        limits.branches = vec!["main".to_owned(), "master".to_owned()];
    }
    // To add code to a file is to edit it.
    let is_edit = verb == Some(Verb::Add)
        && matches!(objects[..], [Object::Anything])
        && !has(words, "file files");
    let verb = if is_edit { Some(Verb::Edit) } else { verb };
    let by_hand = has(words, "manually hand directly hand-edit hand-write");
    objects.iter().flat_map(|it| object_rules(it, verb, &limits, by_hand)).collect()
}

/// The object with which the words begin, and its length.
fn object(
    words: &[Word<'_>],
    verb_words: &[Word<'_>],
    verb: Option<Verb>,
) -> Option<(Object, usize)> {
    let mut rest = words;
    loop {
        let skipped = words.len() - rest.len();
        let found =
            candidates(rest, verb_words, verb).into_iter().flatten().find_map(|(it, length)| {
                let after = match &it {
                    Object::Known(it) if !it.on.is_empty() => &rest[length..],
                    Object::Files(..) if length > 0 => WORDS.file_nouns.skip(&rest[length..]),
                    _ if length > 0 => WORDS.nouns.skip(&rest[length..]),
                    _ => rest,
                };
                let is_verb_alone = length == 0
                    && (skipped > 0 || (verb == Some(Verb::Commit) && WORDS.examples.opens(after)));
                (is_boundary(after) && !is_verb_alone).then(|| (it, words.len() - after.len()))
            });
        if found.is_some() {
            return found;
        }
        let noun = || WORDS.nouns.strip(rest).filter(|it| it.first().is_some_and(|it| it.is_code));
        rest =
            WORDS.determiners.strip(rest).or_else(|| WORDS.harmless.strip(rest)).or_else(noun)?;
    }
}

/// What the first words may name, the likeliest first.
fn candidates(
    words: &[Word<'_>],
    verb_words: &[Word<'_>],
    verb: Option<Verb>,
) -> [Option<(Object, usize)>; 6] {
    use Verb::{Access, Add, Commit, Delete, Edit, Install, Read, Run, Use};
    let takes = |verbs: &[Verb]| verb.map_or(verb_words.is_empty(), |it| verbs.contains(&it));
    let known = |(concept, length)| (Object::Known(concept), length);
    let phrase = [verb_words, &words[..words.len().min(LONGEST_DEED)]].concat();
    let is_named = words.first().is_some_and(|it| it.is_code);
    let deed = CONCEPTS.deeds.at(&phrase).filter(|_| !verb_words.is_empty());
    let deed = deed.and_then(|(it, length)| Some((it, length.checked_sub(verb_words.len())?)));
    let deed = deed.filter(|it| it.1 > 0 || is_boundary(words));
    let noun = || {
        CONCEPTS.deeds.at(words).filter(|_| {
            (takes(&[Run, Use, Add]) || starts(verb_words, "commits pushes")) && !is_named
        })
    };
    let text = words.first().and_then(literal::text);
    let files = place_at(words).map(|(paths, except, length)| {
        (
            Object::Files(
                paths,
                except,
                text.is_none() && !starts(&words[1..], "folder directory"),
            ),
            length,
        )
    });
    let flag = text.filter(|it| literal::is_flag(it)).map(|it| (it.to_owned(), 1));
    let command = literal::command_at(words, verb == Some(Run)).or(flag);
    let library =
        words.first().filter(|it| it.is(&WORDS.libraries)).map(|it| it.text.to_lowercase());
    let is_file = |it: &&str| literal::path(it, false).is_some() && !it.starts_with('.');
    let code =
        text.filter(|it| !is_file(it) || verb == Some(Install)).map(String::from).or(library);
    let is_of_files = verb.is_some() && takes(&[Add, Edit, Read, Access, Commit, Delete]);
    // To use a file of notes is to write it.
    let is_document = verb == Some(Use) && text.is_some_and(|it| it.ends_with(".md"));
    // Neither `Any` nor the "any" of "any comments" is the type `any`.
    let is_type =
        is_named && words[0].text.starts_with(char::is_uppercase) && words[0].text.len() < 4;
    let is_article =
        starts(words, "any") && !is_boundary(&words[1..]) && !starts(&words[1..], "type types");
    let thing = CONCEPTS.things.at(words).filter(|_| !is_type && !is_article);
    let anything = WORDS.whole.strip(words).map(|it| (Object::Anything, words.len() - it.len()));
    let word = words.get(1).filter(|it| it.is_code && words[0].is("word words phrase term"));
    [
        word.map(|it| (Object::Text(it.text.to_lowercase()), 2)).or(deed.or_else(noun).map(known)),
        thing.filter(|_| takes(&[Use, Add, Commit, Install])).map(known),
        files.filter(|_| {
            (is_of_files || is_document)
                && !(verb == Some(Add) && text.is_some_and(|it| it.contains('(')))
        }),
        command.filter(|_| takes(&[Run, Use])).map(|(it, length)| (Object::Command(it), length)),
        code.filter(|_| takes(&[Use, Add, Commit, Install, Access]))
            .map(|it| (if words[0].is_quoted { Object::Quote(it) } else { Object::Code(it) }, 1)),
        anything.or(Some((Object::Anything, 0))).filter(|_| is_of_files),
    ]
}

fn object_rules(object: &Object, verb: Option<Verb>, limits: &Limits, by_hand: bool) -> Vec<Rule> {
    let is_program = matches!(object, Object::Command(it) if among(it, &WORDS.programs));
    if limits.is_unknown || limits.has_aim || (limits.has_purpose && !is_program) {
        // The agent can judge the condition. That is worth a word only about what is seldom used.
        let is_rare = match object {
            Object::Command(line) => {
                line.contains(" -")
                    || line.starts_with("--")
                    || (line.contains(' ')
                        && !among(line.split(' ').next().unwrap_or_default(), &WORDS.runners)
                        && !line.starts_with("git "))
            }
            Object::Code(text) => text.trim_start_matches('.').contains(['.', ':', '_']),
            _ => false,
        };
        let advice = Limits {
            is_unknown: false,
            has_aim: false,
            has_purpose: false,
            is_soft: true,
            ..limits.clone()
        };
        return if is_rare { object_rules(object, verb, &advice, by_hand) } else { Vec::new() };
    }
    let (on, message) = match object {
        Object::Known(concept) => (concept.on.clone(), concept.message.clone()),
        Object::Command(line) => (branch_use(line), Vec::new()),
        Object::Code(text) | Object::Quote(text) => (Vec::new(), vec![text.clone()]),
        _ => Default::default(),
    };
    if !limits.checks.is_empty() {
        let before = match (on.first(), object) {
            (Some(BranchUse::Commit), _) => Moment::Commit,
            (Some(BranchUse::Push), _) => Moment::Push,
            (_, Object::Known(it)) if it.means == "stop" => Moment::Stop,
            _ => return Vec::new(),
        };
        return vec![limits.bind(Rule {
            require: limits.checks.clone(),
            before: vec![before],
            ..Rule::default()
        })];
    }
    if !limits.branches.is_empty() && !on.is_empty() {
        let rule = Rule { branch: limits.branches.clone(), on, ..Rule::default() };
        return vec![Limits { paths: Vec::new(), ..limits.clone() }.bind(rule)];
    }
    let is_command = matches!(object, Object::Command(_));
    if limits.is_in_message && !message.is_empty() {
        let pattern = |text: &String| format!("git commit * '*{}*'", text.replace('\'', "*"));
        return vec![
            limits.bind(Rule { command: message.iter().map(pattern).collect(), ..Rule::default() }),
        ];
    }
    let is_of_commit = verb == Some(Verb::Commit) || is_command;
    let is_elsewhere = (limits.is_in_message && !is_of_commit) || !limits.moments.is_empty();
    if is_elsewhere || (!limits.branches.is_empty() && verb != Some(Verb::Commit)) {
        return Vec::new();
    }
    let rules = match object {
        Object::Known(it) if !it.on.is_empty() && !limits.paths.is_empty() => {
            return object_rules(&Object::Anything, verb, limits, by_hand);
        }
        Object::Known(concept) => concept.rules.clone(),
        Object::Quote(_) => Vec::new(),
        Object::Text(text) => vec![Rule { content: vec![text.clone()], ..Rule::default() }],
        Object::Command(line) => {
            let command = Vec::from_iter(literal::banned_command(line));
            vec![Rule { command, ..Rule::default() }]
        }
        Object::Code(text) => {
            let is_word = text.bytes().all(|it| it.is_ascii_lowercase() || it == b'-');
            let is_package = among(text, &WORDS.libraries)
                || verb == Some(Verb::Install)
                || (verb == Some(Verb::Add) && is_word && !among(text, &WORDS.keywords));
            let package = Rule { dependency: vec![text.clone()], ..Rule::default() };
            let code = literal::content(text).filter(|_| verb != Some(Verb::Install));
            code.into_iter().chain(is_package.then_some(package)).collect()
        }
        Object::Files(paths, ..) if paths == &["$migrations"] && !by_hand => Vec::new(),
        // In "generated files in `gen/`", the folder says all.
        Object::Files(paths, except, is_sort)
            if !is_sort || limits.paths.is_empty() || verb == Some(Verb::Add) =>
        {
            vec![Rule { except: except.clone(), ..on_files(paths, verb) }]
        }
        Object::Files(..) | Object::Anything => {
            let rule = on_files(&limits.paths, verb);
            return vec![Limits { paths: Vec::new(), ..limits.clone() }.bind(rule)];
        }
    };
    let has_flags = !limits.with.is_empty() || !limits.without.is_empty();
    let takes_flags = is_command || !on.is_empty() || limits.without.is_empty();
    let rules =
        rules.into_iter().filter(|it| !has_flags || (takes_flags && it.kind() == Kind::Command));
    let with_flags = |mut rule: Rule| {
        rule.command.iter_mut().for_each(|it| {
            let added = limits.with.iter().filter(|flag| !it.contains(*flag));
            *it += &String::from_iter(added.map(|it| format!(" {it}")));
        });
        rule.needs.extend_from_slice(&limits.without);
        limits.bind(rule)
    };
    rules.map(with_flags).collect()
}

fn branch_use(line: &str) -> Vec<BranchUse> {
    match line {
        "git commit" => vec![BranchUse::Commit],
        "git push" => vec![BranchUse::Push],
        "--force" | "git push --force" | "git push -f" => vec![BranchUse::ForcePush],
        _ => Vec::new(),
    }
}

pub(crate) fn on_files(paths: &[String], verb: Option<Verb>) -> Rule {
    let (mut rule, paths) = (Rule::default(), paths.to_vec());
    match verb {
        Some(Verb::Edit) => rule.edit = paths,
        Some(Verb::Add | Verb::Use) => rule.create = paths,
        Some(Verb::Read) => rule.read = paths,
        Some(Verb::Access) => (rule.edit, rule.read) = (paths.clone(), paths),
        Some(Verb::Commit) => rule.commit = paths,
        Some(Verb::Delete) => {
            let named = paths.iter().filter(|it| !it.starts_with('$'));
            let named = named.map(|it| it.trim_end_matches('/'));
            rule.command = named.map(|it| format!("rm * {it}|*/{it}|{it}/*")).collect();
        }
        _ => {}
    }
    rule
}
