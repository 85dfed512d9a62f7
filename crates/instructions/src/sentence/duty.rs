//! Reads a clause that bans nothing, for what it demands and the commands that it recommends.

use sakshi_rules::{Moment, Rule};

use super::Sentence;
use crate::clauses::{Clause, Stance};
use crate::document::Kind;
use crate::frame::Frame;
use crate::harmony::{Advice, Draft, Footing, Weight};
use crate::limits::Limits;
use crate::vocabulary::WORDS;
use crate::words::{Word, has, starts};
use crate::{checks, duties, literal};

impl Sentence<'_, '_> {
    pub(super) fn demanded(
        &self,
        at: usize,
        frame: &mut Frame<'_>,
        advice: &mut Vec<Advice>,
    ) -> Vec<Draft> {
        let clause = &self.clauses[at];
        let lines = checks::command_lines(&clause.words, self.kind == Kind::Code);
        let mut limits = frame.limits.clone();
        limits.is_soft |= clause.is_soft;
        let is_free = !limits.is_unknown && self.kind != Kind::Code;
        let flag = duties::flag(clause);
        let has_flag = flag.is_some();

        // "Package manager: pnpm" is one phrase.
        let label = self.clauses[..at].last().filter(|it| it.introduces);
        let labelled = [label.map_or(&[][..], |it| &it.words), &clause.words].concat();
        let known =
            [&clause.words, &labelled].into_iter().find_map(|it| duties::known(it, &limits));
        if let Some(weight) = self.weight(clause).filter(|_| flag.is_none() && known.is_none()) {
            advice.extend(lines.iter().map(|it| Advice { line: it.clone(), weight }));
        }
        let mut drafts = Vec::new();
        if let Some((duty, rules)) = known.filter(|_| is_free) {
            advice.push(Advice { line: duty.means.clone(), weight: Weight::Told });
            drafts.extend(rules.into_iter().map(|rule| Draft { rule, footing: Footing::Implied }));
        }
        let contained = frame.is_contained.then(|| duties::contained(&lines)).flatten();
        drafts.extend(contained.map(|rule| Draft { rule, footing: Footing::Implied }));
        let stated = [flag, duties::branch_names(&labelled).map(|it| limits.bind(it))];
        let stated = stated.into_iter().flatten().filter(|_| is_free);
        let required = self
            .required(at, frame, &lines)
            .or_else(|| self.expected(at, frame, &lines).filter(|_| !has_flag));
        let stated = stated.chain(required);
        drafts.extend(stated.map(|rule| Draft { rule, footing: Footing::Stated }));
        drafts
    }

    /// How the clause recommends its commands, if it does.
    fn weight(&self, clause: &Clause<'_>) -> Option<Weight> {
        let is_order = clause.stance == Stance::Order;
        let covers = |it: &Clause<'_>| {
            WORDS
                .covering
                .find(&it.words)
                .is_some_and(|at| it.words[..at].iter().all(|it| it.is_code))
        };
        let is_shown = is_order || self.kind == Kind::Code || clause.words.len() == 1;
        if self.clauses.iter().any(covers) {
            Some(Weight::Covers)
        } else if is_order && WORDS.running.opens(&clause.words) && !has(&clause.written, "only") {
            Some(Weight::Told)
        } else {
            let is_warned = self.clauses.iter().any(|it| it.stance == Stance::Ban);
            (is_shown && !is_warned).then_some(Weight::Listed)
        }
    }

    /// The checks that the clause expects of a change, although it is not clear when or of which.
    fn expected(&self, at: usize, frame: &Frame<'_>, lines: &[String]) -> Option<Rule> {
        let clause = &self.clauses[at];
        let whole = Vec::from_iter(self.clauses.iter().flat_map(|it| it.written.iter().copied()));
        let is_told = clause.stance == Stance::Order
            && ((WORDS.running.opens(&clause.words) && !starts(&clause.words, "use"))
                || WORDS.passing.are_in(&clause.words));
        let is_listed = self.kind == Kind::Code || (self.kind == Kind::Item && self.row.is_empty());
        let has_moment = frame.limits.has_moment();
        let is_expected = (is_told && WORDS.gates.are_in(&whole))
            || ((is_told || is_listed) && has_moment)
            || (is_told && frame.is_gate);
        let is_for_other_work = !has_moment && (frame.limits.is_unknown || frame.limits.has_aim);
        (is_expected && !is_for_other_work && !WORDS.partial.are_in(&whole)).then_some(())?;
        let patterns = lines.iter().flat_map(|it| literal::required_commands(it).0);
        let require = Vec::from_iter(patterns.filter(|it| duties::is_check(it)));
        let mut limits = frame.limits.clone();
        let conditions = self
            .clauses
            .iter()
            .map(|it| if it.stance == Stance::Condition { &it.words[..] } else { it.parts().1 });
        conditions.for_each(|words| limits.read(words));
        let before = if limits.moments.is_empty() {
            vec![Moment::Stop, Moment::Commit]
        } else {
            limits.moments.clone()
        };
        let rule = Rule { require, before, ..Rule::default() };
        rule.check().is_ok().then(|| Limits { is_soft: true, ..limits }.bind(rule))
    }

    /// The checks that the clause requires. A lead-in leaves its moment to what follows.
    fn required(&self, at: usize, frame: &mut Frame<'_>, lines: &[String]) -> Option<Rule> {
        let (clause, later) = (&self.clauses[at], &self.clauses[at + 1..]);
        let (what, tail) = clause.parts();
        let mut limits = frame.limits.and(tail);
        limits.is_soft |= clause.is_soft;
        if WORDS.gate_labels.strip(what).is_some_and(<[_]>::is_empty) && limits.moments.is_empty() {
            let named = [(&WORDS.committing, Moment::Commit), (&WORDS.pushing, Moment::Push)];
            limits
                .moments
                .push(named.iter().find(|it| it.0.are_in(what)).map_or(Moment::Stop, |it| it.1));
        }
        // "Run `a`, then `b`, before you commit."
        for next in later.iter().filter(|it| !it.bans()) {
            let is_condition = next.stance == Stance::Condition;
            let own =
                Limits::default().and(if is_condition { &next.words } else { next.parts().1 });
            let is_same = checks::command_lines(&next.words, false).is_empty()
                && WORDS.passing.are_in(&next.words);
            limits.is_unknown |= is_condition && (own.is_unknown || own.has_purpose);
            if !limits.has_moment() && (is_condition || is_same) {
                (limits.moments, limits.is_after_change) = (own.moments, own.is_after_change);
                limits.paths.extend(own.paths);
            }
        }
        let is_hedge =
            |it: &Clause<'_>| it.stance == Stance::Statement && WORDS.hedges.are_in(&it.written);
        limits.is_unknown |= self.clauses.iter().any(is_hedge) || WORDS.hedges.are_in(what);
        // "`make gen` — after any change."
        let is_timed = what.iter().all(|it| it.is_code || it.is(", and"))
            && (starts(tail, "before after")
                || later.first().is_some_and(|it| starts(&it.words, "before after")));
        let is_listed = (frame.limits.has_moment() || (is_timed && limits.has_moment()))
            && lines.first().is_some_and(|it| it.starts_with(what[0].text));
        if self.introduces(at) && lines.is_empty() && limits.has_moment() {
            frame.limits = limits.clone();
            if self.leads || later.iter().any(|it| it.words.first().is_some_and(|it| it.is_code)) {
                return None;
            }
        }
        // "`make lint` — run it before committing."
        let is_open = starts(what, "run do") && what[1..].iter().all(|it| it.is("it this"));
        let before = || self.row.iter().chain(&self.clauses[..at]);
        let named = before().find(|it| it.words.len() == 1 && it.words[0].is_code);
        // "`make verify` is the gate. Run it before pushing."
        let is_subject = |it: &&Clause<'_>| {
            it.words.len() > 1 && it.words[0].is_code && it.words[1].is("is runs")
        };
        let mut nearby = before().chain(self.earlier.first().copied().unwrap_or_default());
        match named.or_else(|| nearby.find(is_subject).filter(|_| is_open)) {
            Some(named) if is_open => {
                duties::required(&[Word::plain("run"), named.words[0]], clause, &limits, false)
            }
            Some(named) if lines.is_empty() && literal::is_command(named.words[0].text) => None,
            _ => duties::required(what, clause, &limits, is_listed),
        }
    }
}
