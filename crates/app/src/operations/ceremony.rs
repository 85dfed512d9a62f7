//! The ceremony, which rewrites memories in SSL v0.4: as one job, or batch by batch for agents.

mod batches;
mod convert;
mod converter;
mod undo;

use sakshi_git::Project;
use sakshi_store::{Store, StoreError};

use super::memory::exact_id;
use crate::{Context, Result};

pub use self::batches::{Batch, NextBatch, OfferOutcome, SubmitRewrites};
pub use self::convert::{Conversion, ConvertMemories, Preview, Unconverted};
pub use self::converter::{Converter, ConverterFailure};
pub use self::undo::{UndoCeremony, Undone};

/// Memories to a transaction, so that hooks get their turn at the store.
const CHUNK: usize = 32;

/// The store, if there is one, and the exact ids of the memories that were named.
fn open(
    cx: &Context<'_>,
    project: Option<&Project>,
    given: &[String],
) -> Result<Option<(Store, Vec<String>)>> {
    match (cx.existing_store()?, given) {
        (None, []) => Ok(None),
        (None, [id, ..]) => Err(StoreError::NoMemory(id.clone()).into()),
        (Some(store), _) => {
            let ids = given.iter().map(|id| exact_id(&store, project, id).map(String::from));
            let ids = ids.collect::<Result<_>>()?;
            Ok(Some((store, ids)))
        }
    }
}
