//! Memories: finding, reading, changing, importing and learning them.

mod browse;
mod learn;
mod provenance;
mod read;
mod realm;
mod write;

pub use self::browse::{BrowseMemories, ShowMemory};
pub use self::learn::{Learn, Learned};
pub use self::read::{
    Export, FoundMemory, GetMemory, ListEdges, ListMemories, ListSources, LookUpName, Recall,
};
pub use self::realm::Realm;
pub(crate) use self::realm::{agents_project, exact_id};
pub use self::write::{Connect, Forget, Forgotten, Import, Kept, Remember, Revise, Revised};
