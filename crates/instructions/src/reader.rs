//! Reads the blocks in their order, each in the frame of what leads to it.

use sakshi_language::sentence::{is_question, sentences};
use sakshi_rules::{Kind as About, Moment, Rule};

use crate::clauses::{self, Clause, Stance, is_imperative};
use crate::document::{Block, Kind};
use crate::frame::{self, Frame};
use crate::harmony::{Advice, Draft, Footing};
use crate::limits::{Limits, place_at};
use crate::vocabulary::{Verb, WORDS};
use crate::words::{self, Word, has, starts};
use crate::{bans, checks, duties, literal, reference};

const LONGEST_LEAD: usize = 200;
/// Behind one of these, a program that is banned on its own is right.
const WRAPPERS: [&str; 5] = ["uv run", "poetry run", "pipenv run", "bundle exec", "pnpm exec"];

/// A sentence that gives an order.
pub(crate) struct Said {
    pub line: usize,
    pub text: String,
    pub drafts: Vec<Draft>,
}

#[derive(Default)]
pub(crate) struct Reader<'a> {
    /// For each block so far: the frame of what it leads to, and its first sentence.
    frames: Vec<Frame<'a>>,
    openings: Vec<Vec<Clause<'a>>>,
    pub said: Vec<Said>,
    pub advice: Vec<Advice>,
}

/// A sentence in its surroundings.
struct Place<'p, 'a> {
    block: &'a Block,
    clauses: &'p [Clause<'a>],
    /// The sentences that it may refer back to, the nearest first.
    earlier: Vec<&'p [Clause<'a>]>,
    next: &'p [Clause<'a>],
    /// The first cell of its row.
    row: &'p [Clause<'a>],
    /// A list or code follows, to which it leads.
    leads: bool,
}

impl<'a> Reader<'a> {
    pub(crate) fn read(blocks: &'a [Block]) -> Self {
        let mut reader = Self::default();
        for (at, block) in blocks.iter().enumerate() {
            let leads = blocks.get(at + 1).is_some_and(|it| it.lead == Some(at));
            reader.block(blocks, block, leads || block.kind == Kind::Label);
        }
        reader
    }

    fn block(&mut self, blocks: &'a [Block], block: &'a Block, leads: bool) {
        let texts =
            if block.kind == Kind::Code { vec![&*block.text] } else { sentences(&block.text) };
        let all = Vec::from_iter(texts.iter().map(|it| clauses::of(&words::of(it))));
        let inherited = self.inherited(blocks, block, all.first().map_or(&[], |it| it));
        let mut frame = inherited.clone();
        for (at, (text, clauses)) in texts.iter().zip(&all).enumerate() {
            let nearby =
                block.lead.filter(|it| blocks[*it].text.len() < 80).map(|it| &self.openings[it]);
            let place = Place {
                block,
                clauses,
                earlier: all[..at].iter().rev().take(2).chain(nearby).map(|it| &it[..]).collect(),
                next: all.get(at + 1).map_or(&[], |it| it),
                row: block.row.map_or(&[], |it| &self.openings[it]),
                leads: leads && at + 1 == all.len(),
            };
            frame = Frame { ban: inherited.ban.clone().filter(|_| at == 0), ..inherited.clone() };
            let is_under = frame.ban.is_some() || (at == 0 && !frame.limits.moments.is_empty());
            let (drafts, is_order) = place.read(&mut frame, &mut self.advice);
            let is_title = block.kind == Kind::Heading || (place.leads && frame.ban.is_some());
            if (!drafts.is_empty() || (is_order && !is_title)) && !is_question(text) {
                let lead =
                    block.lead.map(|it| &*blocks[it].text).filter(|it| it.len() < LONGEST_LEAD);
                let is_led = |it: &&str| is_under || (at == 0 && it.ends_with(':'));
                let lead =
                    lead.filter(is_led).map(|it| format!("{}: ", it.trim_end_matches([':', '.'])));
                let line = block.line_at(text.as_ptr().addr() - block.text.as_ptr().addr());
                self.said.push(Said { line, text: lead.unwrap_or_default() + text, drafts });
            }
        }
        self.frames.push(frame);
        self.openings.push(all.into_iter().next().unwrap_or_default());
    }

    fn inherited(&mut self, blocks: &[Block], block: &Block, opening: &[Clause<'_>]) -> Frame<'a> {
        let Some(lead) = block.lead else {
            let topic = block.heading.filter(|_| block.kind == Kind::Label);
            return Frame {
                topic: topic.map(|it| self.frames[it].topic.clone()).unwrap_or_default(),
                ..Frame::default()
            };
        };
        // Where one item spells out its "never", those without one mean what they say.
        if let Some(ban) = &mut self.frames[lead].ban {
            ban.takes_orders &= !opening
                .first()
                .is_some_and(|it| it.stance == Stance::Ban && !has(&it.written, "❌"));
        }
        let mut frame = self.frames[lead].clone();
        if block.kind == Kind::Paragraph && blocks[lead].kind == Kind::Heading {
            frame.ban = frame.ban.filter(|it| !it.verbs.is_empty() && block.text.starts_with('`'));
        }
        frame
    }
}

impl<'a> Place<'_, 'a> {
    /// Its rules, and whether it is an order. Leaves in `frame` what holds for all that it leads to.
    fn read(&self, frame: &mut Frame<'a>, advice: &mut Vec<Advice>) -> (Vec<Draft>, bool) {
        let (mut drafts, mut is_order) = (Vec::new(), false);
        let is_title = matches!(self.block.kind, Kind::Heading | Kind::Label);
        let whole = Vec::from_iter(self.clauses.iter().flat_map(|it| it.written.iter().copied()));
        if let Some((ban, limits)) = frame::ban(&whole).filter(|_| self.leads || is_title) {
            frame.ban = Some(ban);
            frame.limits.read(limits);
            return (drafts, false);
        }
        let (mut is_listed, mut laid) = (self.block.kind != Kind::Paragraph, frame.ban.take());
        for (at, clause) in self.clauses.iter().enumerate() {
            let is_last = at + 1 == self.clauses.len();
            let opens = clause.introduces || (is_last && self.leads) || is_title;
            let under = laid.take().filter(|it| self.is_under(it, at));
            let label = frame::ban(&clause.written)
                .filter(|_| opens || clause.words.is_empty() && !is_last);
            let is_reference = at > 0 && self.referred(clause, at).is_some();
            let (footing, mut rules) = (self.footing(clause, under.as_ref()), Vec::new());
            if let Some((ban, limits)) = label.filter(|_| !is_reference) {
                frame.limits.read(limits);
                laid = Some(ban);
            } else if let Some(ban) = &under {
                let words = [&ban.verbs[..], &clause.words].concat();
                rules = bans::rules(&words, &frame.limits);
                rules.retain(|it| !ban.is_example || it.kind() == About::Command);
                is_order |= !ban.is_example;
                // "Editing these files:" goes on in the next clause.
                laid = opens
                    .then(|| {
                        frame::ban(&[&[Word::plain("never")], &words[..]].concat()).map(|it| it.0)
                    })
                    .flatten();
                laid =
                    laid.or(under.clone().filter(|_| is_title && self.block.kind == Kind::Label));
            } else if clause.bans() {
                rules = self.ban(at, &frame.limits);
                is_order |= clause.stance == Stance::Ban
                    || (clause.stance == Stance::Absence && at == 0 && is_listed);
            } else if clause.stance == Stance::Condition {
                frame.limits.read(&clause.words);
                is_listed |= clause.introduces;
            } else {
                is_order |= self.block.kind != Kind::Code && (self.is_order(at) || frame.is_order);
                let required = self.duty(at, frame, is_listed, advice);
                is_listed |= clause.introduces;
                drafts.extend(required);
                frame.topic = frame::topic(&clause.words)
                    .filter(|_| opens && at == 0)
                    .unwrap_or(std::mem::take(&mut frame.topic));
            }
            let footing = if frame.limits.and(duties::split(&clause.words).1).is_until_asked {
                Footing::UntilAsked
            } else {
                footing
            };
            drafts.extend(
                rules.into_iter().map(|it| Draft { rule: self.completed(it, at, frame), footing }),
            );
        }
        frame.ban = laid;
        frame.is_order = self.clauses.last().is_some_and(|it| it.introduces && it.words.is_empty());
        (drafts, is_order)
    }

    /// Whether the clause is banned by its lead-in, and does not speak for itself.
    fn is_under(&self, ban: &frame::Ban<'_>, at: usize) -> bool {
        let clause = &self.clauses[at];
        let has_contrast = self.clauses.get(at + 1).is_some_and(|it| it.stance == Stance::Contrast);
        let is_advice =
            has(&clause.written, "✅ always instead prefer must should good correct right ok");
        let is_order =
            is_imperative(&clause.words) && literal::command_at(&clause.words, false).is_none();
        let is_own = clause.bans() || clause.stance == Stance::Condition || is_advice;
        !is_own
            && !(is_order
                && (!ban.takes_orders
                    || (has_contrast && !starts(&self.clauses[at + 1].written, "instead rather"))))
    }

    fn is_order(&self, at: usize) -> bool {
        let clause = &self.clauses[at];
        // In "`make test` — run the tests" and "Build: `make`", the verb only names a command.
        let is_caption = self.block.row.is_some()
            || self.block.kind == Kind::Label
            || (clause.introduces && clause.words.len() < 4)
            || clause.written.len() < 2
            || (at > 0 && self.clauses[0].words.first().is_some_and(|it| it.is_code));
        clause.stance == Stance::Order && (!is_caption || WORDS.insistence.are_in(&clause.written))
    }

    fn footing(&self, clause: &Clause<'_>, under: Option<&frame::Ban<'_>>) -> Footing {
        let is_example = under.is_some_and(|it| it.is_example) || self.block.kind == Kind::Code;
        if is_example || clause.stance == Stance::Absence {
            Footing::Example
        } else {
            Footing::Stated
        }
    }

    /// The words of a ban without an object, with those of the thing that it refers to.
    fn referred(&self, clause: &Clause<'a>, at: usize) -> Option<Vec<Word<'a>>> {
        let gap = reference::gap(&clause.words).filter(|_| clause.stance == Stance::Ban)?;
        let is_asked = Limits::default().and(gap.rest).is_until_asked;
        let is_deed = !gap.has_pronoun && is_asked && has(gap.verbs, "commit push stage");
        // A sentence with a subject of its own does not refer back.
        let subject = self.clauses[..at].first().filter(|it| it.stance == Stance::Statement);
        let has_subject = subject.is_some_and(|it| {
            has(&it.words, "is are") && !starts(&it.words, "it they this these those both all")
        });
        let earlier = self.earlier.iter().copied().filter(|_| !has_subject);
        let mut sentences = [self.row, &self.clauses[..at]].into_iter().chain(earlier);
        let names =
            sentences.find_map(|it| reference::names(it, gap.verbs)).filter(|_| !is_deed)?;
        Some([gap.verbs, &names, gap.rest].concat())
    }

    fn ban(&self, at: usize, limits: &Limits) -> Vec<Rule> {
        let (clause, mut limits) = (&self.clauses[at], limits.clone());
        limits.is_soft |= clause.is_soft;
        if !WORDS
            .preamble
            .skip(WORDS.whole.skip(WORDS.determiners.skip(&clause.subject)))
            .is_empty()
        {
            limits.read(&[&[Word::plain("in")], &clause.subject[..]].concat());
        }
        let described = self.block.row.is_some()
            || self.clauses[..at].iter().any(|it| {
                it.stance == Stance::Statement
                    && (!it.introduces || it.words.iter().any(|it| it.is_code))
            });
        let mut words = match (self.referred(clause, at), reference::gap(&clause.words)) {
            (Some(words), _) => words,
            (None, Some(gap)) if gap.has_pronoun || (described && gap.rest.is_empty()) => {
                return Vec::new();
            }
            _ => clause.words.clone(),
        };
        let is_verbless = !clauses::is_verb(&words);
        let beside = if at == 0 {
            self.clauses.get(1)
        } else {
            self.clauses[..at].iter().rfind(|it| !it.bans())
        };
        let head = beside.filter(|it| !it.bans() && it.stance != Stance::Condition);
        let is_contrast = clause.stance == Stance::Contrast;
        if let Some(head) = head
            .filter(|_| is_contrast || (at > 0 && is_verbless && starts(&clause.written, "never")))
        {
            let verb = WORDS
                .verbs
                .at(&head.words)
                .filter(|_| head.stance == Stance::Order || has(&head.written, "we uses"));
            let uses = head.words.iter().position(|it| it.is("uses use"));
            let (what, tail) = duties::split(&head.words[uses.unwrap_or(0)..]);
            let is_name = literal::command_at(what, false).is_some_and(|it| it.1 + 2 > what.len())
                || (what.len() == 1 && what[0].is_code);
            let is_tool = literal::command_at(&words, false).is_some()
                && !checks::command_lines(&head.words, false).is_empty();
            if is_contrast
                && verb.is_none()
                && uses.is_none()
                && !is_name
                && !(is_tool && head.stance == Stance::Order)
                && !head.is_soft
            {
                return Vec::new();
            }
            limits.is_soft |= head.is_soft;
            let same = words.first().filter(|_| WORDS.limit_words.opens(&words));
            match same.and_then(|first| head.words.iter().position(|it| it.key == first.key)) {
                // "Put tests in `a`, not in `b`."
                Some(place) => {
                    words.splice(..0, head.words[..place].iter().copied()).for_each(drop)
                }
                None => {
                    limits.read(tail);
                    let is_shared =
                        |it: &(Verb, usize)| is_verbless && matches!(it.0, Verb::Run | Verb::Edit);
                    let is_made =
                        |it: &(Verb, usize)| it.0 != Verb::Edit || place_at(&words).is_some();
                    let verb = verb.filter(is_shared).filter(is_made).map_or(0, |it| it.1);
                    words.splice(..0, head.words[..verb].iter().copied());
                    // Beside `fd`, `find` is a program.
                    let is_program = words
                        .first()
                        .is_some_and(|it| Word::plain(it.text).is(&WORDS.wordlike_programs));
                    if is_program && !checks::command_lines(what, false).is_empty() {
                        words[0].is_code = true;
                        words.insert(0, Word::plain("run"));
                    }
                }
            }
        } else if is_contrast {
            return Vec::new();
        }
        let mut rules = bans::rules(&words, &limits);
        // In "`make quick` (no Docker)", nothing is banned.
        let is_remark = self.block.kind == Kind::Label || described;
        rules.retain(|it| {
            clause.stance != Stance::Absence
                || !is_remark
                || (it.kind() == About::Content && self.block.kind != Kind::Code)
        });
        rules
    }

    /// The rules of a clause that bans nothing.
    fn duty(
        &self,
        at: usize,
        frame: &mut Frame<'a>,
        is_listed: bool,
        advice: &mut Vec<Advice>,
    ) -> Vec<Draft> {
        let clause = &self.clauses[at];
        let is_order = clause.stance == Stance::Order;
        let lines = checks::command_lines(&clause.words, self.block.kind == Kind::Code);
        let is_told =
            is_order && WORDS.running.opens(&clause.words) && !has(&clause.written, "only");
        let is_warned = self.clauses.iter().any(|it| it.stance == Stance::Ban) && !is_told;
        let flag = duties::flag(clause);
        if !is_warned
            && flag.is_none()
            && (is_order || self.block.kind == Kind::Code || clause.words.len() == 1)
        {
            advice.extend(lines.iter().map(|it| Advice { line: it.clone(), is_told }));
        }
        let mut limits = frame.limits.and(duties::split(&clause.words).1);
        limits.is_soft |= clause.is_soft;
        if let Some(rest) = WORDS.gate_labels.strip(&clause.words).filter(|it| it.is_empty()) {
            let is_commit = WORDS.committing.are_in(&clause.words) || !rest.is_empty();
            let other =
                if WORDS.pushing.are_in(&clause.words) { Moment::Push } else { Moment::Stop };
            limits.moments.push(if is_commit { Moment::Commit } else { other });
        }
        let others = self
            .clauses
            .iter()
            .enumerate()
            .filter(|it| it.0 != at && it.1.stance != Stance::Condition);
        let is_hedged = others
            .clone()
            .any(|(_, it)| it.stance == Stance::Statement && WORDS.hedges.are_in(&it.written));
        let later_condition =
            self.clauses[at + 1..].iter().find(|it| it.stance == Stance::Condition);
        limits.read(later_condition.map_or(&[], |it| &it.words));
        let is_last = at + 1 == self.clauses.len();
        let introduces = clause.introduces
            || (is_last && self.leads && (self.block.kind != Kind::Item || lines.is_empty()));
        let is_bare = lines.first().is_some_and(|it| it == clause.words[0].text)
            || WORDS.passing.are_in(&clause.words);
        let is_listed = is_listed
            && is_bare
            && (!frame.limits.moments.is_empty() || frame.limits.is_after_change);
        let mut rules = Vec::new();
        let shows_commands = self.leads
            || others
                .clone()
                .any(|(it, clause)| it > at && clause.words.first().is_some_and(|it| it.is_code));
        if !is_hedged && !(introduces && lines.is_empty() && shows_commands) {
            // "`make lint` — run before committing."
            let named = self.clauses.first().filter(|it| {
                at > 0 && lines.is_empty() && it.words.len() == 1 && it.words[0].is_code
            });
            let (what, tail) = duties::split(&clause.words);
            let is_open = starts(what, "run") && what[1..].iter().all(|it| it.is("it this"));
            rules = match named.filter(|_| is_open) {
                Some(named) => duties::required(
                    &Clause { words: [&what[..1], &named.words, tail].concat(), ..clause.clone() },
                    &limits,
                    false,
                ),
                None => duties::required(clause, &limits, is_listed),
            };
        }
        let mut drafts =
            Vec::from_iter(rules.into_iter().map(|rule| Draft { rule, footing: Footing::Stated }));
        let is_free = !frame.limits.is_unknown && self.block.kind != Kind::Code;
        drafts
            .extend(flag.filter(|_| is_free).map(|rule| Draft { rule, footing: Footing::Stated }));
        let labelled = self.clauses[..at]
            .last()
            .filter(|it| it.introduces)
            .map(|it| [&it.words[..], &clause.words].concat());
        let known = [Some(&clause.words), labelled.as_ref()].into_iter().flatten();
        let soft = Limits { is_soft: clause.is_soft, ..frame.limits.clone() };
        if let Some((duty, rules)) =
            known.filter(|_| is_free).find_map(|it| duties::known(it, &soft))
        {
            advice.push(Advice { line: duty.means.clone(), is_told: true });
            drafts.extend(rules.into_iter().map(|rule| Draft { rule, footing: Footing::Implied }));
        }
        if introduces && (!limits.moments.is_empty() || limits.is_after_change) {
            limits.is_unknown |= WORDS.hedges.are_in(duties::split(&clause.words).0);
            frame.limits = limits;
        }
        drafts
    }

    /// The rule with what the sentence offers in its place, and within the heading's topic.
    fn completed(&self, mut rule: Rule, at: usize, frame: &Frame<'_>) -> Rule {
        let is_offer = |it: &&Clause<'_>| {
            let is_used = matches!(WORDS.verbs.at(&it.words), Some((Verb::Use | Verb::Run, _)));
            it.stance == Stance::Order && is_used
        };
        let beside = self
            .clauses
            .get(at.wrapping_sub(1))
            .filter(|_| self.clauses[at].stance == Stance::Contrast);
        let offer = beside.or(self
            .clauses
            .iter()
            .chain(self.next.first())
            .filter(|it| !std::ptr::eq(*it, &self.clauses[at]))
            .find(is_offer));
        let offered = offer.map_or(&[][..], |it| duties::split(&it.words).0);
        match rule.kind() {
            About::Command if rule.instead.is_empty() && rule.needs.is_empty() => {
                rule.instead = checks::command_lines(offered, false);
                let wrapper =
                    |it: &String| WRAPPERS.into_iter().find(|wrapper| it.starts_with(wrapper));
                let is_wrapped =
                    rule.command.iter().all(|it| !it.contains(' ') && !it.starts_with('-'));
                rule.instead
                    .iter_mut()
                    .filter(|_| is_wrapped)
                    .for_each(|it| it.truncate(wrapper(it).map_or(it.len(), str::len)));
                rule.instead.retain(|it| {
                    !rule.command.iter().any(|banned| banned.starts_with(it.as_str()))
                });
            }
            About::Content => {
                let named = offered.iter().filter_map(literal::text).map(String::from);
                rule.instead.extend(named.take(3));
                // `log.print(` is right although it holds `print(`.
                let holds =
                    |it: &&String| rule.content.iter().any(|banned| it.contains(banned.as_str()));
                let right =
                    rule.instead.iter().filter(holds).map(|it| it.trim_end_matches(')').to_owned());
                rule.unless.extend(Vec::from_iter(right));
                if rule.paths.is_empty() {
                    rule.paths.clone_from(&frame.topic);
                }
            }
            _ => {}
        }
        rule
    }
}
