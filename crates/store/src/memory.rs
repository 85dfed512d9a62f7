//! Memories: keeping, changing, recalling and forgetting them.
//!
//! Reads go through [`Memories`], which both a [`Store`](crate::Store) and a
//! [`Writer`](crate::Writer) give. A `Writer` has `remember`, `revise` and `connect`;
//! `import` and `forget` are the `Store`'s, since they take many transactions. Wherever a project is asked for, `None`
//! stands for what holds in all projects.
//!
//! ```
//! use sakshi_store::memory::{Author, Memory, Query, Status};
//! use sakshi_store::{Project, Store};
//!
//! let folder = tempfile::tempdir()?;
//! let mut store = Store::open(folder.path(), std::time::Duration::from_secs(1))?;
//! let (shop, now) = (Project::named("shop"), jiff::Timestamp::now());
//! let note = Memory::new("Deploy to staging with `make ship`", Author::Person, now);
//! store.write(|writer| writer.remember(Some(&shop), note))?;
//!
//! let found = store.memories(Some(&shop))?.recall(&Query::new("deploying to staging?", now))?;
//! assert_eq!(found.status(), Status::Ok);
//! assert!(found.hits[0].memory.text.contains("make ship"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod agents;
mod audience;
mod batch;
pub mod ceremony;
mod dates;
pub(crate) mod decisions;
mod english;
mod following;
mod forgetting;
mod graph;
mod index;
mod keeping;
mod keys;
pub(crate) mod lessons;
pub(crate) mod merging;
mod model;
mod place;
mod postings;
mod quotes;
mod reading;
mod realm;
mod recall;
mod replica;
mod reports;
mod revising;
mod superseding;
mod transfer;
mod vectors;
mod view;
mod words;

pub use agents::Scribe;
pub use audience::Audience;
pub use batch::{Batch, Entry, Format, LooseEdge};
pub use graph::Source;
pub(crate) use index::index_all;
pub use keeping::Remembered;
pub(crate) use keys::confirmed_cues;
pub(crate) use model::redact_in_place;
pub use model::{Affect, Author, Earlier, Edge, Memory, Teammate};
pub use realm::{project_of_realm, realm_of};
pub use recall::{CONFIDENT, Hit, Query, Recalled, Status, Strategy};
pub use revising::Change;
pub use superseding::FORGOTTEN_HEIR;
pub use transfer::{ImportOptions, Imported};
pub use vectors::{Embedder, Meaning};
pub use view::{Filter, Memories};
