//! Reads the blocks in their order, each in the frame of what leads to it.

use sakshi_language::sentence::{is_question, sentences};

use crate::clauses::{self, Clause, Stance};
use crate::document::{Block, Kind};
use crate::frame::Frame;
use crate::harmony::{Advice, Draft};
use crate::limits::Limits;
use crate::sentence::Sentence;
use crate::words::{self, has};

const LONGEST_LEAD: usize = 200;
/// The limits of more lead-ins than this are not known, so that they cannot pile up.
const DEEPEST: usize = 12;

/// A sentence that gives an order.
pub(crate) struct Said {
    pub line: usize,
    pub text: String,
    pub drafts: Vec<Draft>,
}

#[derive(Default)]
pub(crate) struct Reader<'a> {
    /// For each block so far: the frame of what it leads to, and its first and last sentences.
    frames: Vec<Frame<'a>>,
    openings: Vec<Vec<Clause<'a>>>,
    closings: Vec<&'a str>,
    pub said: Vec<Said>,
    pub advice: Vec<Advice>,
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
            let sentence = Sentence {
                kind: block.kind,
                clauses,
                earlier: all[..at].iter().rev().take(2).chain(nearby).map(|it| &it[..]).collect(),
                next: all.get(at + 1).map_or(&[], |it| it),
                row: block.row.map_or(&[], |it| &self.openings[it]),
                leads: leads && at + 1 == all.len(),
            };
            frame = Frame { ban: inherited.ban.clone().filter(|_| at == 0), ..inherited.clone() };
            let is_under = frame.ban.is_some() || (at == 0 && frame.limits.has_moment());
            let (drafts, is_order) = sentence.read(&mut frame, &mut self.advice);
            let is_title = block.kind == Kind::Heading
                || (sentence.leads
                    && (frame.ban.is_some() || (text.ends_with(':') && text.len() < 32)));
            if (!drafts.is_empty() || (is_order && !is_title)) && !is_question(text) {
                let lead =
                    block.lead.map(|it| self.closings[it]).filter(|it| it.len() < LONGEST_LEAD);
                let is_led = |it: &&str| is_under || (at == 0 && it.ends_with(':'));
                let lead =
                    lead.filter(is_led).map(|it| format!("{}: ", it.trim_end_matches([':', '.'])));
                let line = block.line_at(text.as_ptr().addr() - block.text.as_ptr().addr());
                self.said.push(Said { line, text: lead.unwrap_or_default() + text, drafts });
            }
        }
        self.frames.push(frame);
        self.closings.push(texts.last().copied().unwrap_or_default());
        self.openings.push(all.into_iter().next().unwrap_or_default());
    }

    fn inherited(&mut self, blocks: &[Block], block: &Block, opening: &[Clause<'_>]) -> Frame<'a> {
        let Some(lead) = block.lead else { return Frame::default() };
        // Where one item spells out its "never", those without one mean what they say.
        if let Some(ban) = &mut self.frames[lead].ban {
            ban.takes_orders &= !opening
                .first()
                .is_some_and(|it| it.stance == Stance::Ban && !has(&it.written, "❌"));
        }
        let mut frame = self.frames[lead].clone();
        frame.depth += 1;
        if frame.depth > DEEPEST {
            frame = Frame {
                limits: Limits { is_unknown: true, ..Limits::default() },
                ..Frame::default()
            };
        }
        if block.kind == Kind::Paragraph && blocks[lead].kind == Kind::Heading {
            frame.ban = frame.ban.filter(|it| !it.verbs.is_empty() && block.text.starts_with('`'));
        }
        frame
    }
}
