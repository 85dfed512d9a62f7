//! Fills in what a ban leaves to its neighbours: its object, its verb, and what to use instead.

use sakshi_rules::{Kind as About, Rule};

use super::Sentence;
use crate::clauses::{Clause, Stance, is_verb};
use crate::document::Kind;
use crate::limits::{Limits, place_at};
use crate::vocabulary::{CONCEPTS, Verb, WORDS};
use crate::words::{Word, has, starts};
use crate::{bans, checks, frame, literal, loose, reference};

/// Behind one of these, a program that is banned on its own is right.
const WRAPPERS: [&str; 5] = ["uv run", "poetry run", "pipenv run", "bundle exec", "pnpm exec"];

impl<'a> Sentence<'_, 'a> {
    pub(super) fn banned(&self, at: usize, limits: &Limits) -> Vec<Rule> {
        let (clause, mut limits) = (&self.clauses[at], limits.clone());
        limits.is_soft |= clause.is_soft;
        let subject = WORDS.whole.skip(WORDS.determiners.skip(&clause.subject));
        if !WORDS.preamble.skip(subject).is_empty() {
            limits.read(&[&[Word::plain("in")], &clause.subject[..]].concat());
        }
        // After a description, a ban is about the thing described: "`make quick` (no Docker)".
        let describes = |it: &Clause<'_>| {
            it.stance == Stance::Statement
                && (!it.introduces || it.words.iter().any(|it| it.is_code))
        };
        let is_remark = !self.row.is_empty() || self.clauses[..at].iter().any(describes);
        let is_open =
            |it: reference::Gap<'_, '_>| it.has_pronoun || (is_remark && it.rest.is_empty());
        let own =
            || (!reference::gap(&clause.words).is_some_and(is_open)).then(|| clause.words.clone());
        let words =
            self.referred(at).or_else(own).and_then(|it| self.contrasted(at, it, &mut limits));
        let words = words.unwrap_or_default();
        let mut rules = bans::rules(&words, &limits);
        let follows_ban =
            self.earlier.first().is_some_and(|it| it.iter().any(|it| it.stance == Stance::Ban));
        let only_describes = clause.stance == Stance::Absence
            && (is_remark || (self.kind == Kind::Paragraph && !follows_ban));
        if rules.is_empty() && !only_describes {
            rules = loose::rules(&words, &limits);
        }
        if clause.stance == Stance::Absence && (is_remark || self.kind == Kind::Label) {
            rules.retain(|it| it.kind() == About::Content && self.kind != Kind::Code);
        }
        rules
    }

    /// The words of a ban without an object, with those of the thing that it refers to.
    pub(super) fn referred(&self, at: usize) -> Option<Vec<Word<'a>>> {
        let (clause, before) = (&self.clauses[at], &self.clauses[..at]);
        let gap = reference::gap(&clause.words).filter(|_| clause.stance == Stance::Ban)?;
        let is_asked = Limits::default().and(gap.rest).is_until_asked;
        (gap.has_pronoun || !is_asked || !has(gap.verbs, "commit push stage")).then_some(())?;
        // A sentence with a subject of its own does not refer back.
        let has_subject = before.first().is_some_and(|it| {
            has(&it.words, "is are") && !starts(&it.words, "it they this these those both all")
        });
        let earlier = self.earlier.iter().copied().filter(|_| !has_subject);
        let mut sentences = [self.row, before].into_iter().chain(earlier);
        let names = sentences.find_map(|it| reference::names(it, gap.verbs))?;
        Some([gap.verbs, &names, gap.rest].concat())
    }

    /// "Not `b`" with the verb and the limits of "use `a`". Other bans stay as they are.
    fn contrasted(
        &self,
        at: usize,
        words: Vec<Word<'a>>,
        limits: &mut Limits,
    ) -> Option<Vec<Word<'a>>> {
        let (clause, before) = (&self.clauses[at], &self.clauses[..at]);
        let is_contrast = clause.stance == Stance::Contrast;
        let is_short = at > 0 && !is_verb(&words) && starts(&clause.written, "never");
        let head = if at == 0 { self.clauses.get(1) } else { before.iter().rfind(|it| !it.bans()) };
        let head = head
            .filter(|it| (is_contrast || is_short) && !it.bans() && it.stance != Stance::Condition);
        let Some(head) = head else { return (!is_contrast).then_some(words) };
        let (what, tail) = head.parts();
        let is_order = head.stance == Stance::Order;
        let verb = WORDS.verbs.at(what).filter(|_| is_order);
        let has_tool = !checks::command_lines(what, false).is_empty();
        let is_name = what.len() == 1 && (has_tool || what[0].is_code);
        let chooses = verb.is_some()
            || is_name
            || head.is_soft
            || (has(what, "uses") && has(what, "project repo repository codebase"))
            || (is_order
                && (has_tool || CONCEPTS.things.at(&words).is_some() && starts(what, "return")));
        let is_example = before.iter().any(|it| has(&it.written, "e.g eg example"));
        (!is_contrast || (chooses && !is_example)).then_some(())?;
        limits.is_soft |= before.iter().chain([head]).any(|it| it.is_soft);
        // "Put tests in `a`, not in `b`."
        let place = words.first().filter(|_| WORDS.limit_words.opens(&words));
        if let Some(place) =
            place.and_then(|first| head.words.iter().position(|it| it.key == first.key))
        {
            return Some([&head.words[..place], &words].concat());
        }
        // In "write it in TypeScript, not JavaScript", the place is what is chosen.
        let is_chosen = frame::topic(&words).is_some() && !words[0].is_code;
        let is_form = starts(tail, "as") && tail.get(1).is_some_and(|it| it.is_code);
        let tail = if is_chosen || is_form { &[] } else { tail };
        *limits = Limits { has_aim: false, ..limits.and(tail) };
        let is_program =
            words.first().is_some_and(|it| Word::plain(it.text).is(&WORDS.wordlike_programs));
        let shared = match verb.filter(|_| !is_verb(&words)) {
            _ if has_tool && is_program && words[0].is_code => &[Word::plain("run")],
            Some((Verb::Run, length)) => &what[..length],
            Some((Verb::Edit, length)) if place_at(&words).is_some() => &what[..length],
            _ => &[],
        };
        Some([shared, &words].concat())
    }

    /// The rule with what the sentence offers in its place, and within the heading's topic.
    pub(super) fn completed(&self, mut rule: Rule, at: usize, topic: &[String]) -> Rule {
        let is_offer = |it: &&Clause<'_>| {
            it.stance == Stance::Order
                && matches!(WORDS.verbs.at(&it.words), Some((Verb::Use | Verb::Run, _)))
        };
        let head =
            self.clauses[..at].last().filter(|_| self.clauses[at].stance == Stance::Contrast);
        let others =
            self.clauses[..at].iter().chain(&self.clauses[at + 1..]).chain(self.next.first());
        let offered = head.or(others.clone().find(is_offer)).map_or(&[][..], |it| it.parts().0);
        if rule.kind() == About::Content {
            let named = offered.iter().filter_map(literal::text).take(3);
            rule.instead.extend(named.map(String::from));
            // `log.print(` is right although it holds `print(`.
            let holds = |it: &&String| rule.content.iter().any(|banned| it.contains(banned));
            let right = rule.instead.iter().filter(holds);
            rule.unless.extend(right.map(|it| it.trim_end_matches(')').to_owned()));
            if rule.paths.is_empty() {
                rule.paths = topic.to_vec();
            }
        } else if rule.kind() == About::Command && rule.instead.is_empty() && rule.needs.is_empty()
        {
            let is_program =
                rule.command.iter().all(|it| !it.contains(' ') && !it.starts_with('-'));
            for line in checks::command_lines(offered, false) {
                let wrapper = WRAPPERS.into_iter().find(|it| is_program && line.starts_with(it));
                let is_banned = rule.command.iter().any(|it| it.starts_with(&line));
                rule.instead.extend((!is_banned).then(|| wrapper.map_or(line, String::from)));
            }
        }
        rule
    }
}
