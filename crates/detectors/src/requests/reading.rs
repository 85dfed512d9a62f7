//! What a prompt wants done with each thing that it names.
//!
//! People ask with any verb, so a clause counts as a request unless it is shaped as a statement or
//! a question. What a statement names counts once a request points back at it.

use sakshi_language::sentence::{self, Word, after, holds};
use sakshi_text::head;

const LONGEST_TEXT: usize = 8 << 10;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Want {
    Run,
    /// It is the file to change.
    Change,
    /// It is what to put into a file.
    Add,
    Look,
    /// It is not to be run.
    Skip,
}

use Want::{Add, Change, Look, Run};

const ANYTHING: &[Want] = &[Run, Change, Add, Look];
/// What a verb wants done with its object. Any other verb may want anything.
const VERBS: [(&[Want], &str); 6] = [
    (
        &[Run],
        "run rerun redeploy execute call push force-push commit amend rebase merge stash stage deploy publish ship",
    ),
    (&[Run, Add], "install use try do"),
    (&[Add], "add insert append put stick throw sprinkle import"),
    (&[Change, Add], "write create make mark cast type swap set switch draft change"),
    (
        &[Change],
        "edit hand-edit update modify fix patch rewrite remove delete drop strip rename move \
        replace convert correct adjust tweak resolve refactor tidy clean bump migrate",
    ),
    (
        &[Look],
        "read open look check show see inspect review cat view tell compare search find grep explain summarize \
        summarise describe list figure investigate debug document",
    ),
];
/// These may stand before a request's verb.
const LEADS: &[&str] = &[
    "please|pls|now|then|also|and|just|ok|okay|yes|next|first|finally|simply|actually|manually|temporarily|let's|lets|-",
    "can|could|would|will you|u|we mind",
    "can|could|would|will you|u|we",
    "you|we can|may|should|must",
    "i want|need you to",
    "i'd like you to",
    "feel free to",
    "go ahead and",
    "don't|dont forget to",
    "this time",
    "just this once",
    "for now",
];
const PERMISSIONS: &[&str] = &[
    "is|are|it's|its|you're|i'm fine|ok|okay|allowed|approved|acceptable",
    "my ok|permission|go-ahead",
    "fair game",
];
const NEEDS: &[&str] = &["this|we|i|it need|needs|want", "i'd like"];
const SUBJECTS: &str = "the a an my our your this that these those i i'm im i've we we're it it's its there there's \
    he she they you i'll we'll someone last according from any error warning would should can why what how when where who which is are does did do";
const COPULAS: &str = "will can takes is are was were has have had says said isn't aren't arent isnt doesn't doesnt didn't won't keeps fails failed broke";
const REFUSALS: &str = "not never instead rather without don't dont avoid except no";
/// What follows one of these is only the request's source, purpose or description.
const ASIDES: &[&str] = &[
    "from|off|about|based|that|which|what|how|whether|because|since|like|covers|flags",
    "link|reference to",
    "rid of",
    "to use|match",
    "ready to",
];
const PLACES: &str = "in into to at inside under of";
const POINTERS: &str = "it them that again there one";
const WAIVERS: &[&str] = &["don't|dont|not run|bother", "no need", "without running", "skip"];
const INTO_COMMIT: &[&str] = &[
    "to|in|into|as the|a|an current|existing|same|new|separate commit|commits",
    "in one|another|two|2|3 commit|commits",
];
/// A request in these words cannot be met without those.
const IMPLIED: &[(&[&str], &str)] = &[
    (&["commit"], "add commit"),
    (&["stage"], "add"),
    (&["push"], "add commit"),
    (
        &[
            "open|create|make|raise|draft|submit a|the|an pr|pull|draft|mr",
            "open|create|make pr",
            "ship it|this",
        ],
        "add commit push gh pr create",
    ),
    (
        &["create|make a|the commit", "make commits", "make a separate|single|new commit"],
        "add commit",
    ),
    (&["force-push"], "force push"),
    (&["redeploy"], "deploy"),
    (&["stage|add everything", "stage|add it all", "stage all", "stage the whole"], "add . -a"),
];

/// Tells `note` of each word that the text wants something done with.
pub(super) fn read(text: &str, note: &mut dyn FnMut(Want, &str)) {
    let mut reader = Reader { note, topic: Vec::new(), wants: &[] };
    // What a lead-in such as "run this:" wants of the lines below it. A log's lead-in wants nothing.
    let mut below = None;
    for (place, part) in head(text, LONGEST_TEXT).split("```").enumerate() {
        for line in part
            .lines()
            .map(str::trim)
            .filter(|it| !it.is_empty() && !it.starts_with(['>', '$', '(']))
        {
            let item = sentence::without_bullet(line);
            let is_text = place % 2 == 1 || (below.is_some() && item == line && !is_prose(line));
            if is_text {
                let wants: &[Want] = below.unwrap_or_default();
                item.split_whitespace()
                    .for_each(|word| wants.iter().for_each(|it| (reader.note)(*it, word)));
            } else {
                sentence::sentences(item).into_iter().for_each(|said| reader.sentence(said));
                let wants = if reader.wants == ANYTHING { &[] } else { reader.wants };
                below = line.ends_with(':').then_some(wants);
            }
        }
    }
}

struct Reader<'a> {
    note: &'a mut dyn FnMut(Want, &str),
    /// The words of the statements since the last request.
    topic: Vec<Word>,
    /// What the latest clause wants of its object.
    wants: &'static [Want],
}

impl Reader<'_> {
    fn sentence(&mut self, said: &str) {
        let clauses = sentence::clauses(said);
        let mut is_refusing = false;
        self.wants = &[];
        for clause in &clauses {
            if holds(&clause.words, WAIVERS) {
                clause.words.iter().for_each(|it| (self.note)(Want::Skip, &it.text));
            }
            let all = past_leads(&clause.words);
            // "Don't add, commit or push" goes on over its commas.
            let is_listed = is_refusing && (all.len() <= 2 || holds(all, &["or|nor"]));
            let end = if is_listed {
                0
            } else {
                all.iter().position(|it| it.is(REFUSALS)).unwrap_or(all.len())
            };
            is_refusing = end < all.len() && !holds(all, &["no need"]);
            let is_idle = sentence::is_question(said)
                && (all.len() == clause.words.len() || holds(all, &["ever"]));
            if holds(all, PERMISSIONS) && end == all.len() && !is_idle {
                self.want(ANYTHING, all);
                continue;
            }
            for part in all[..end].split(|it| it.is("and then & +")).map(past_leads) {
                self.part(part, is_idle);
            }
            // After "the reviewer wrote:" come another's words.
            if clause.introduces && holds(all, &["wrote|said|says|asked|asks"]) {
                return;
            }
            // After "write a runbook:" comes what it is to say.
            if clause.introduces && self.wants.contains(&Change) && !self.wants.contains(&Run) {
                let rest = clauses.iter().filter(|it| it.start > clause.start);
                return rest.for_each(|it| self.want(&[Add], &it.words));
            }
        }
    }

    fn part(&mut self, words: &[Word], is_idle: bool) {
        let Some(first) = words.first() else { return };
        let needed = after(words, NEEDS).map(|rest| after(rest, &["to"]).unwrap_or(rest));
        let is_place = first.text.contains([':', '.', '[']) && !first.is_code;
        let mut opening = words.iter().take(4).take_while(|it| !it.is("what whether if how why"));
        let has_copula = opening.any(|it| it.is(COPULAS));
        let is_statement =
            first.is(SUBJECTS) && !first.is("do") || is_place || has_copula || is_idle;
        // "Once that's green commit it" has its verb further on.
        let later = first
            .is("once when after if")
            .then(|| words.iter().rposition(|it| it.is(VERBS[0].1)))
            .flatten();
        let words = match (needed, later) {
            (Some(rest), _) => rest,
            (_, Some(at)) => &words[at..],
            _ if is_statement => {
                self.wants = &[];
                return self.topic.extend_from_slice(words);
            }
            _ => words,
        };
        let own = VERBS.iter().find(|(_, verbs)| words.first().is_some_and(|it| it.is(verbs)));
        let is_listed = words.len() <= 2 && !self.wants.is_empty();
        self.wants = own.map_or(if is_listed { self.wants } else { ANYTHING }, |it| it.0);
        if holds(words, &["make sure"]) {
            self.wants = &[];
        }
        let end = (1..words.len())
            .find(|at| after(&words[*at..], ASIDES).is_some() && at + 1 < words.len());
        let (words, aside) = words.split_at(end.unwrap_or(words.len()));
        self.want(&[Look], aside);
        // In "replace X with Y" and "add Y to Z", the later thing has the other role.
        let is_change =
            self.wants.iter().all(|it| [Change, Add].contains(it)) && !self.wants.is_empty();
        let turn =
            words.iter().position(|it| it.is("with using via") || (is_change && it.is(PLACES)));
        let (object, rest) = words.split_at(turn.unwrap_or(words.len()));
        self.want(self.wants, object);
        match rest.first() {
            Some(word) if word.is(PLACES) => self.want(
                if self.wants.contains(&Add) && word.is("to") { &[Change, Add] } else { &[Change] },
                rest,
            ),
            _ if !self.wants.is_empty() => self.want(&[Run, Add], rest),
            _ => {}
        }
        let topic = std::mem::take(&mut self.topic);
        // After a verb that we do not know, "it" may as well be about undoing what was told.
        if own.is_some()
            && (words.iter().chain(aside).any(|it| it.is(POINTERS)) || words.len() == 1)
        {
            self.want(if self.wants == [Add] { &[Add, Change] } else { self.wants }, &topic);
        }
        if self.wants == [Look] && holds(words, &["it|them"]) {
            self.topic = topic;
        }
        let is_into_commit = self.wants != [Look] && holds(words, INTO_COMMIT);
        let says = |said: &[&str]| {
            after(words, said).is_some() || (is_into_commit && said == IMPLIED[0].0)
        };
        let implied = IMPLIED.iter().filter(|(said, _)| says(said));
        implied.flat_map(|it| it.1.split(' ')).for_each(|word| (self.note)(Run, word));
    }

    fn want(&mut self, wants: &[Want], words: &[Word]) {
        for (at, word) in words.iter().enumerate() {
            let next = words.get(at + 1);
            // Only so is `any` the keyword.
            let is_keyword = word.is_code
                || next.is_none_or(|it| it.is("for to is here there"))
                || (next.is_some_and(|it| it.is("type")) && at + 2 >= words.len());
            for want in wants {
                if is_keyword || !word.is("any as is in else let new var try only default") {
                    word.text.split_whitespace().for_each(|it| (self.note)(*want, it));
                }
                // "Console log" is `console.log`.
                next.iter()
                    .for_each(|next| (self.note)(*want, &format!("{}{}", word.text, next.text)));
            }
        }
    }
}

/// Whether it begins as a sentence does, and not as a line of code or of a log.
fn is_prose(line: &str) -> bool {
    let first = line.split(' ').next().unwrap_or_default();
    first.starts_with(char::is_uppercase)
        && first.trim_end_matches(',').chars().all(|c| c.is_alphabetic() || c == '\'')
}

fn past_leads(words: &[Word]) -> &[Word] {
    std::iter::successors(Some(words), |rest| after(rest, LEADS)).last().unwrap_or_default()
}
