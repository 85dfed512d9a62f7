//! Memories: keeping, changing, recalling and forgetting them.
//!
//! Reads go through [`Memories`], which both a [`Store`](crate::Store) and a
//! [`Writer`](crate::Writer) give. A `Writer` has `remember`, `revise` and `connect`;
//! `import` and `forget` are the `Store`'s, since they take many transactions. Wherever a project is asked for, `None`
//! stands for what holds in all projects.
//!
//! ```
//! use sakshi_git::Project;
//! use sakshi_recall::{Author, Memory, Query, Status};
//! use sakshi_store::Store;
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
mod converting;
mod forgetting;
mod graph;
mod index;
mod keeping;
mod keys;
pub(crate) mod lessons;
pub(crate) mod merging;
mod postings;
pub(crate) mod preserved;
mod quotes;
mod readings;
mod realm;
pub(crate) mod recueing;
mod revising;
mod search;
mod superseding;
mod transfer;
mod vectors;
mod view;

pub use agents::AgentMemoryWriter;
pub use graph::MemorySource;
pub(crate) use index::index_all;
pub use merging::{EncodedReplica, Merged};
pub use view::{Memories, MemoryFilter};
