//! A range as a person writes it, and the commits that it stands for.

use gix::{ObjectId, Repository};

use crate::{Error, Result};

const HEAD: &str = "HEAD";

/// What is compared: the commit at which `end` left `base`, with `end`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Range<'a> {
    pub base: &'a str,
    pub end: End<'a>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum End<'a> {
    Commit(&'a str),
    Index,
    WorkingTree,
}

pub(crate) struct Commits {
    /// The merge base.
    pub(crate) base: ObjectId,
    pub(crate) head: ObjectId,
}

impl<'a> Range<'a> {
    /// Reads `BASE`, `BASE..HEAD`, `BASE...HEAD`, or `COMMIT^!` for that commit alone. As in Git, a
    /// side that is left out is `HEAD`.
    pub fn parse(text: &'a str, is_staged: bool) -> Result<Self> {
        let named = |side: &'a str| if side.is_empty() { HEAD } else { side };
        let alone =
            || text.strip_suffix('!').and_then(|parent| Some((parent, parent.strip_suffix('^')?)));
        let (base, end) =
            match text.split_once("...").or_else(|| text.split_once("..")).or_else(alone) {
                Some(_) if is_staged => return Err(Error::StagedRange(text.into())),
                Some((base, head)) => (base, End::Commit(named(head))),
                None if is_staged => (text, End::Index),
                None => (text, End::WorkingTree),
            };
        Ok(Self { base: named(base), end })
    }

    /// `None` before a branch's first commit, when every file is new.
    pub(crate) fn commits(self, repository: &Repository) -> Result<Option<Commits>> {
        let head_name = match self.end {
            End::Commit(name) => name,
            _ if self.base == HEAD && repository.head()?.is_unborn() => return Ok(None),
            _ => HEAD,
        };
        let (base, head) = (commit(repository, self.base)?, commit(repository, head_name)?);
        match repository.merge_base(base, head) {
            Ok(Some(base)) => Ok(Some(Commits { base: base.detach(), head })),
            _ if repository.is_shallow()? => {
                Err(Error::ShallowHistory(self.base.into(), head_name.into()))
            }
            Ok(None) => Err(Error::Unrelated(self.base.into(), head_name.into())),
            Err(error) => Err(error.into()),
        }
    }
}

fn commit(repository: &Repository, name: &str) -> Result<ObjectId> {
    match repository.rev_parse_single(name).and_then(|id| id.object()?.peel_to_commit()) {
        Ok(commit) => Ok(commit.id),
        Err(_) if repository.is_shallow()? => Err(Error::ShallowCommit(name.into())),
        Err(error) => {
            Err(Error::NoCommit { name: name.into(), cause: error.probable_cause().to_string() })
        }
    }
}
