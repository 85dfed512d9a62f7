//! Recall by meaning, in builds with the feature `embeddings`.

#[cfg(feature = "embeddings")]
mod model;

use std::path::PathBuf;

use sakshi_recall::QueryEmbedding;

use super::Common;

#[cfg(feature = "embeddings")]
use self::model::embed;

#[derive(clap::Args)]
#[group(id = "model_choice")]
pub(super) struct Args {
    /// Compare meanings too, in a build with the feature `embeddings`; downloads 90 MB once
    #[arg(long)]
    embeddings: bool,
    /// Compare meanings, with the model in this folder
    #[arg(long, value_name = "FOLDER")]
    model: Option<PathBuf>,
}

impl Args {
    pub(super) fn are_wanted(&self) -> bool {
        self.embeddings || self.model.is_some()
    }

    /// Embeds the query, and the memories that have no vector yet.
    pub(super) fn meaning(
        &self,
        query: &str,
        common: &Common,
    ) -> anyhow::Result<Option<QueryEmbedding>> {
        if self.are_wanted() { embed(self.model.as_deref(), query, common) } else { Ok(None) }
    }
}

#[cfg(not(feature = "embeddings"))]
fn embed(
    _: Option<&std::path::Path>,
    _: &str,
    _: &Common,
) -> anyhow::Result<Option<QueryEmbedding>> {
    anyhow::bail!(
        "this sakshi was built without embeddings; in its source folder, run \
             `cargo install --path crates/cli --features embeddings`"
    )
}
