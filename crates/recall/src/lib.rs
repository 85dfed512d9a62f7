//! Memories as plain data, with all that can be worked out without a database.
//!
//! | To | See |
//! |---|---|
//! | make and change one | [`Memory`], [`Change`] |
//! | know what leads to one | [`index`] |
//! | find those that bear on a text | [`search`], over any [`Index`] |
//! | read them from a file | [`ImportFile`] |
//! | rewrite them in SSL | [`ceremony`] |
//! | agree on them with a team | [`replica`] |

pub mod agent_limits;
pub mod ceremony;
mod changes;
mod embedding;
mod import;
pub mod index;
mod model;
mod parsed;
mod place;
pub mod quotations;
mod realm;
pub mod replica;
mod reports;
mod search;

pub use changes::{Change, FORGOTTEN_SUCCESSOR, Remembered};
pub use embedding::{Embedder, QueryEmbedding, embed};
pub use import::{ExportLine, Format, ImportFile, ImportOptions, Imported, LooseEdge};
pub use model::{
    Affect, Author, EarlierText, Edge, Memory, MemoryError, OUTLIVED, Teammate, distinct,
    is_generated,
};
pub use parsed::{SUPERSEDES, TAGGED, stated_edges};
pub use place::{MemoryRow, Scope};
pub use realm::{Audience, project_of_realm, realm_of};
pub use search::{CONFIDENT, Hit, Index, Query, Recalled, Status, Strategy, search};
