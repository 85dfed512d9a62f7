//! Which clauses of a prompt tell the agent to do something, or not to.

use sakshi_text::among;

use super::clauses::{self, Clause, Conjunction};
use super::phrasing::{
    forbids, is_description, is_negation, is_noun_phrase, is_reassurance, is_retraction,
    is_statement, means, opening, permitted, topic, waits_for_user,
};
use super::verbs::{self, PROGRAMS, RUNNING};
use super::{MOST_WORDS, Source, Stance, UserRequests};

/// A heading with one of these words has below it what is not to be done.
const WARNINGS: &str = "forbidden prohibited dangerous don'ts anti-patterns mistakes pitfalls risks \
    wrong bad rollback alternatives rejected";

/// How a clause is meant. The clauses and list items that continue it are meant alike.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Mood {
    #[default]
    Request,
    Ban,
    Statement,
    /// It tells what some program or text is to do or say.
    Description,
}

struct Reader<'a, 'w> {
    requests: &'w mut UserRequests,
    source: Source,
    mood: Mood,
    /// The clause before, to which "it" refers.
    previous: Vec<&'a str>,
    /// The verb of the clause before, which further objects share.
    shared_verb: Option<(Stance, &'a str)>,
}

pub(super) fn read(prompt: &str, source: Source, requests: &mut UserRequests) {
    let mut reader =
        Reader { requests, source, mood: Mood::Request, previous: Vec::new(), shared_verb: None };
    let (mut list_mood, mut block_is_wanted, mut in_block) = (Mood::Request, true, false);
    let mut section_mood = Mood::Request;
    for line in prompt.lines().map(str::trim).filter(|l| !l.is_empty() && !l.starts_with('>')) {
        if line.starts_with("```") && line.matches("```").count() == 1 {
            in_block = !in_block;
        } else if in_block {
            if block_is_wanted && !line.starts_with('#') {
                let command: Vec<_> = ["run"].into_iter().chain(clauses::words(line)).collect();
                reader.requests.add(source, Stance::Asks, &command);
            }
        } else if let Some(item) = list_item(line) {
            reader.line(item, list_mood);
            if source == Source::Document {
                block_is_wanted = reader.mood == Mood::Request;
            }
        } else if source == Source::Document && line.starts_with('#') {
            // A heading names a topic. It asks for nothing, but may ban all that is below it.
            let warns =
                clauses::words(line).any(|word| is_negation(word) || among!(word, WARNINGS));
            section_mood = if warns { Mood::Ban } else { Mood::Request };
            (list_mood, block_is_wanted) = (section_mood, !warns);
        } else {
            reader.shared_verb = None;
            reader.line(line, section_mood);
            block_is_wanted = matches!(reader.shared_verb, Some((Stance::Asks, verb)) if among!(verb, RUNNING))
                || (source == Source::Document && reader.mood == Mood::Request);
            list_mood =
                if line.ends_with(':') { mood_below(line, reader.mood) } else { section_mood };
        }
    }
}

fn list_item(line: &str) -> Option<&str> {
    let (marker, item) = line.split_once(' ')?;
    let is_number = marker.strip_suffix(['.', ')']).is_some_and(|n| n.parse::<u8>().is_ok());
    (is_number || among!(marker, "- * + •")).then(|| item.trim_start_matches("[ ] "))
}

/// How the items below a heading are meant.
fn mood_below(heading: &str, mood: Mood) -> Mood {
    let is_report =
        clauses::words(heading).any(|w| among!(w, "reproduce repro did ran happened tried"));
    match mood {
        _ if is_report => Mood::Description,
        Mood::Statement => Mood::Request,
        mood => mood,
    }
}

impl<'a> Reader<'a, '_> {
    fn line(&mut self, line: &'a str, mood: Mood) {
        for sentence in clauses::parse(line).iter().filter(|s| !s.clauses.is_empty()) {
            let waits = waits_for_user(sentence);
            let is_idle = sentence.is_question
                && !sentence.clauses.iter().any(|clause| opening(&clause.words).1);
            self.mood = mood;
            for (at, clause) in sentence.clauses.iter().enumerate().filter(|_| !is_idle) {
                let is_last = at + 1 == sentence.clauses.len();
                if at > 0 && self.starts_afresh(clause, is_last) {
                    self.mood = mood;
                }
                if waits {
                    self.mood = Mood::Ban;
                }
                self.clause(clause);
                self.previous.clone_from(&clause.words);
            }
        }
    }

    /// Whether the clause leaves the mood of the one before it.
    fn starts_afresh(&self, clause: &Clause<'_>, is_last: bool) -> bool {
        let previous = &self.previous[..];
        match (self.mood, clause.conjunction) {
            _ if opening(&clause.words).1 || clause.words.contains(&"instead") => true,
            (_, Conjunction::Fresh) => true,
            // "…, then" leaves a description, unless that is in the middle of a list of steps.
            (Mood::Description, Conjunction::Then) => {
                is_description(previous) && !matches!(previous, ["i'll" | "i", ..] | [.., "to", _])
            }
            (Mood::Description, _) | (_, Conjunction::And) => false,
            // "Don't merge, force push" turns round. "Do not, ever, force push" does not.
            (Mood::Ban, Conjunction::Comma) => {
                is_last && previous.iter().any(|word| is_negation(word)) && !is_retraction(previous)
            }
            _ => true,
        }
    }

    fn clause(&mut self, clause: &Clause<'a>) {
        let all = &clause.words[..clause.words.len().min(MOST_WORDS)];
        let words = opening(all).0;
        let shared_verb = self.shared_verb.take();
        if is_retraction(all) {
            // "If it fails, stop" in a list of steps takes none of them back.
            if self.source != Source::Document {
                self.requests.withdraw();
            }
            if all.iter().any(|word| among!(word, "not never don't")) && all != ["never", "mind"] {
                self.mood = Mood::Ban;
            }
        } else if let Some(verb) = shared_verb.filter(|_| is_noun_phrase(all)) {
            self.add(verb.0, &[&[verb.1], all].concat());
        } else if self.mood == Mood::Ban || forbids(all) {
            self.mood = Mood::Ban;
            self.ban(words);
        } else {
            let turn = words.iter().position(|word| is_negation(word) || *word == "except");
            let (wanted, unwanted) = words.split_at(turn.unwrap_or(words.len()));
            let is_negated = !unwanted.is_empty() && !is_reassurance(unwanted);
            if self.mood == Mood::Request && !wanted.is_empty() {
                self.request(wanted, clause.is_code);
            }
            if is_negated {
                self.mood = Mood::Ban;
                self.ban(unwanted);
            }
        }
    }

    fn request(&mut self, words: &[&'a str], is_code: bool) {
        let Some(first) = words.first() else { return };
        if let Some(act) = permitted(words) {
            self.add(Stance::Asks, &act);
        } else if is_description(words) {
            self.mood = Mood::Description;
        } else if is_statement(words) {
            self.mood = Mood::Statement;
        } else if among!(first, "keep leave preserve spare") {
            self.add(Stance::Spares, words);
        } else if among!(first, PROGRAMS) || (is_code && !verbs::is_known(first)) {
            self.add(Stance::Asks, &[&["run"], words].concat());
        } else {
            let act: Vec<_> =
                words.iter().map(|w| if *w == "pushing" { "push" } else { w }).collect();
            if verbs::is_known(first) || verbs::is_narrow(&act) {
                self.add(Stance::Asks, &act);
            }
            if let Some(command) = means(words) {
                self.requests.add(self.source, Stance::Asks, &[&["run"], command].concat());
            }
        }
    }

    fn ban(&mut self, words: &[&'a str]) {
        let words: Vec<_> = words.iter().map(|word| verbs::plain(word)).collect();
        let end = words.iter().position(|word| among!(word, "is are")).unwrap_or(words.len());
        match words.iter().position(|word| verbs::is_known(word) || among!(word, PROGRAMS)) {
            Some(at) if among!(words[at], PROGRAMS) => {
                self.add(Stance::Forbids, &[&["run"], &words[at..]].concat());
            }
            Some(at) => {
                self.add(Stance::Forbids, &words[at..if end > at { end } else { words.len() }])
            }
            None if !words.contains(&"need") => {
                if let Some(at) = (0..words.len()).find(|at| verbs::is_narrow(&words[*at..])) {
                    self.requests.add(self.source, Stance::Forbids, &words[at..]);
                }
                self.add(Stance::Spares, &words);
            }
            None => {}
        }
    }

    fn add(&mut self, stance: Stance, words: &[&'a str]) {
        let Some((verb, rest)) = words.split_first() else { return };
        self.shared_verb = Some((stance, verb));
        self.requests.add(self.source, stance, words);
        // "The sessions table is unused, drop it."
        let object = rest.iter().find(|word| !among!(word, "of all"));
        if object.is_some_and(|word| among!(word, "it them")) {
            self.requests.add(self.source, stance, &[&[*verb], topic(&self.previous)].concat());
        }
    }
}
