//! Reads a sentence, clause by clause, in its surroundings.

mod ban;
mod duty;

use sakshi_rules::Kind as About;

use crate::bans;
use crate::clauses::{Clause, Stance, is_imperative};
use crate::document::Kind;
use crate::frame::{self, Ban, Frame};
use crate::harmony::{Advice, Draft, Footing};
use crate::vocabulary::WORDS;
use crate::words::{Word, has, starts};
use crate::{literal, loose};

pub(crate) struct Sentence<'s, 'a> {
    /// Of its block.
    pub kind: Kind,
    pub clauses: &'s [Clause<'a>],
    /// The sentences that it may refer back to, the nearest first.
    pub earlier: Vec<&'s [Clause<'a>]>,
    pub next: &'s [Clause<'a>],
    /// The first cell of its row.
    pub row: &'s [Clause<'a>],
    /// A list or code follows, to which it leads.
    pub leads: bool,
}

impl<'a> Sentence<'_, 'a> {
    /// Its rules, and whether it is an order. Leaves in `frame` what holds for all that it leads to.
    pub(crate) fn read(
        &self,
        frame: &mut Frame<'a>,
        advice: &mut Vec<Advice>,
    ) -> (Vec<Draft>, bool) {
        let (mut drafts, mut is_order) = (Vec::new(), false);
        let is_title = matches!(self.kind, Kind::Heading | Kind::Label);
        let whole = Vec::from_iter(self.clauses.iter().flat_map(|it| it.written.iter().copied()));
        if let Some((ban, limits)) = frame::ban(&whole).filter(|_| self.leads || is_title) {
            frame.ban = Some(ban);
            frame.limits.read(limits);
            return (drafts, false);
        }
        frame.is_contained |=
            WORDS.containers.are_in(&whole) && has(&whole, "always must all never everything");
        for (at, clause) in self.clauses.iter().enumerate() {
            let opens = self.introduces(at) || is_title;
            let is_label = (opens || clause.words.is_empty()) && clause.stance != Stance::Contrast;
            let label = is_label.then(|| frame::ban(&clause.written)).flatten();
            let under = frame.ban.take().filter(|it| self.is_under(it, at));
            let mut rules = Vec::new();
            if let Some((ban, limits)) = label.filter(|_| at == 0 || self.referred(at).is_none()) {
                frame.limits.read(limits);
                frame.ban = Some(ban);
            } else if let Some(ban) = &under {
                let words = [&ban.verbs[..], &clause.words].concat();
                rules = bans::rules(&words, &frame.limits);
                if rules.is_empty() && !ban.is_example && !has(&clause.words, "is are") {
                    rules = loose::rules(&words, &frame.limits);
                }
                rules.retain(|it| !ban.is_example || it.kind() == About::Command);
                is_order |= !ban.is_example;
                // "Editing these files:" goes on in what follows, and so does a comment in code.
                let label = [&[Word::plain("never")], &words[..]].concat();
                let comment = Some(ban.clone()).filter(|_| self.kind == Kind::Label);
                frame.ban = frame::ban(&label).filter(|_| opens).map(|it| it.0).or(comment);
            } else if clause.bans() {
                rules = self.banned(at, &frame.limits);
                is_order |= clause.stance == Stance::Ban
                    || (clause.stance == Stance::Absence && at == 0 && self.kind == Kind::Item);
            } else if starts(&clause.words, "before") && self.asks(at + 1) {
                // "Before adding a dependency, ask."
                rules = bans::rules(WORDS.preamble.skip(&clause.words[1..]), &frame.limits);
            } else if clause.stance == Stance::Condition {
                frame.limits.read(&clause.words);
            } else {
                is_order |= self.kind != Kind::Code && (self.is_order(at) || frame.is_order);
                drafts.extend(self.demanded(at, frame, advice));
                if let Some(topic) =
                    (opens && at == 0).then(|| frame::topic(&clause.words)).flatten()
                {
                    frame.topic = topic;
                }
            }
            if rules.is_empty() {
                rules =
                    bans::taboos(&clause.written, under.is_some() || clause.stance == Stance::Ban);
            }
            if rules.is_empty() && (under.is_some() || clause.bans()) {
                rules = loose::attribution(&clause.written);
            }
            for rule in rules {
                let footing = self.footing(clause, under.as_ref(), frame);
                drafts.push(Draft { rule: self.completed(rule, at, &frame.topic), footing });
            }
        }
        frame.is_gate |= (self.leads || is_title) && WORDS.gates.are_in(&whole);
        frame.is_order = self.clauses.last().is_some_and(|it| it.words.is_empty());
        (drafts, is_order)
    }

    fn asks(&self, at: usize) -> bool {
        self.clauses
            .get(at)
            .and_then(|it| WORDS.asking.strip(&it.words))
            .is_some_and(<[_]>::is_empty)
    }

    fn introduces(&self, at: usize) -> bool {
        self.clauses[at].introduces || (self.leads && at + 1 == self.clauses.len())
    }

    /// Whether the clause is banned by its lead-in, and does not speak for itself.
    fn is_under(&self, ban: &Ban<'_>, at: usize) -> bool {
        let (clause, next) = (&self.clauses[at], self.clauses.get(at + 1));
        let is_advice =
            has(&clause.written, "✅ always instead prefer must should good correct right ok");
        let is_order =
            is_imperative(&clause.words) && literal::command_at(&clause.words, false).is_none();
        let is_choice = next.is_some_and(|it| starts(&it.written, "not"));
        let is_own = clause.bans() || clause.stance == Stance::Condition || is_advice;
        !is_own && (!is_order || (ban.takes_orders && !is_choice))
    }

    fn is_order(&self, at: usize) -> bool {
        let clause = &self.clauses[at];
        // In "`make test` — run the tests" and "Build: `make`", the verb only names a command.
        let is_caption = !self.row.is_empty()
            || self.kind == Kind::Label
            || (clause.introduces && clause.words.len() < 4)
            || clause.written.len() < 2
            || (at > 0 && self.clauses[0].words.first().is_some_and(|it| it.is_code));
        clause.stance == Stance::Order && (!is_caption || WORDS.insistence.are_in(&clause.written))
    }

    fn footing(&self, clause: &Clause<'_>, under: Option<&Ban<'_>>, frame: &Frame<'_>) -> Footing {
        let is_example = under.is_some_and(|it| it.is_example) || self.kind == Kind::Code;
        if frame.limits.and(clause.parts().1).is_until_asked {
            Footing::UntilAsked
        } else if is_example || clause.stance == Stance::Absence {
            Footing::Example
        } else {
            Footing::Stated
        }
    }
}
