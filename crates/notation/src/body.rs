//! A body as a structure: chains of links of terms.

use crate::code;
use crate::kind::Tier;
use crate::operator::{Piece, arrows, bars, choices, commas, ors, pluses};

/// What a record says. A Tier 1 body is one chain. A Tier 2 body is
/// `main>alternative|reason|reason`, each part a chain that is seldom longer than one link.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Body<'a> {
    /// The body as written.
    pub text: &'a str,
    /// The chain of Tier 1, or what was chosen in Tier 2.
    pub main: Chain<'a>,
    /// What it was chosen over.
    pub alternatives: Vec<Chain<'a>>,
    /// What follows each `|` in Tier 2.
    pub reasons: Vec<Chain<'a>>,
}

/// `a→b→c`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Chain<'a> {
    /// The chain as written.
    pub text: &'a str,
    /// What stands between the arrows.
    pub links: Vec<Link<'a>>,
}

/// One step of a chain: `pass|fail+advice` has two options, and the second has two terms.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Link<'a> {
    /// The link as written.
    pub text: &'a str,
    /// Alternatives, each a list of terms that go together.
    pub options: Vec<Vec<Term<'a>>>,
    /// Whether it is written `{a,b}`. Its members are then the terms of its one option.
    pub is_group: bool,
}

/// Words or code, with no operator inside.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Term<'a> {
    /// The term as written.
    pub written: &'a str,
    /// The term without `!` and `?`. Code keeps its backticks.
    pub text: &'a str,
    /// `!a`.
    pub negated: bool,
    /// `a?`.
    pub uncertain: bool,
}

impl<'a> Body<'a> {
    pub(crate) fn parse(text: &'a str, tier: Tier) -> Body<'a> {
        let masked = code::masked(text);
        let whole = Piece { text, masked: &masked };
        if tier == Tier::One {
            return Body { text, main: Chain::parse(whole), alternatives: vec![], reasons: vec![] };
        }
        let mut clauses = whole.cut(bars).into_iter();
        let mut ranked = clauses.next().unwrap_or(whole).cut(choices).into_iter().map(Chain::parse);
        let filled = |chain: &Chain<'_>| !chain.links.is_empty();
        Body {
            text,
            main: ranked.next().unwrap_or_default(),
            alternatives: ranked.filter(filled).collect(),
            reasons: clauses.map(Chain::parse).filter(filled).collect(),
        }
    }

    /// Every chain, in reading order.
    pub fn chains(&self) -> impl Iterator<Item = &Chain<'a>> {
        std::iter::once(&self.main).chain(&self.alternatives).chain(&self.reasons)
    }

    /// Every term, in reading order.
    pub fn terms(&self) -> impl Iterator<Item = &Term<'a>> {
        self.chains().flat_map(|chain| &chain.links).flat_map(Link::terms)
    }
}

impl<'a> Chain<'a> {
    fn parse(piece: Piece<'a, '_>) -> Chain<'a> {
        Chain { text: piece.text, links: piece.parts(arrows).map(Link::parse).collect() }
    }
}

impl<'a> Link<'a> {
    fn parse(piece: Piece<'a, '_>) -> Link<'a> {
        let inner = piece.masked.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
        let members: Vec<_> = match inner {
            Some(inner) if !inner.contains(['{', '}']) => {
                piece.slice(1..1 + inner.len()).parts(commas).map(Term::parse).collect()
            }
            _ => Vec::new(),
        };
        // `{id}` is a placeholder, not a group of one.
        let is_group = members.len() > 1;
        let options = if is_group {
            vec![members]
        } else {
            piece.parts(ors).map(|option| option.parts(pluses).map(Term::parse).collect()).collect()
        };
        Link { text: piece.text, options, is_group }
    }

    /// The terms of every option.
    pub fn terms(&self) -> impl Iterator<Item = &Term<'a>> {
        self.options.iter().flatten()
    }
}

impl<'a> Term<'a> {
    fn parse(Piece { text: written, .. }: Piece<'a, '_>) -> Term<'a> {
        let denied = written
            .strip_prefix('!')
            .filter(|rest| !rest.is_empty() && !rest.starts_with(['!', '=']));
        let text = denied.unwrap_or(written);
        let doubted =
            text.strip_suffix('?').filter(|rest| !rest.is_empty() && !rest.ends_with('?'));
        let text = doubted.unwrap_or(text).trim();
        Term { written, text, negated: denied.is_some(), uncertain: doubted.is_some() }
    }

    /// What is between the backticks, if the whole term is one code span.
    pub fn code(&self) -> Option<&'a str> {
        let whole = code::spans(self.text).first() == Some(&(0..self.text.len()));
        whole.then(|| self.text.trim_matches('`').trim())
    }
}
