//! The model, joined to the store.

use std::path::{Path, PathBuf};

use anyhow::anyhow;
use indicatif::ProgressBar;
use sakshi_embeddings::{HUB, Model, REPOSITORY};
use sakshi_live::notify::proxy;
use sakshi_recall::{Embedder, QueryEmbedding};

use crate::commands::memory::Common;
use crate::{places, terminal};

struct Loaded(Model);

impl Embedder for Loaded {
    fn name(&self) -> &str {
        self.0.fingerprint()
    }

    fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, Box<dyn std::error::Error>> {
        Ok(self.0.embed(texts)?)
    }
}

pub(super) fn embed(
    folder: Option<&Path>,
    query: &str,
    common: &Common,
) -> anyhow::Result<Option<QueryEmbedding>> {
    let Some(mut store) = places::environment().open_existing_store()? else { return Ok(None) };
    let folder = folder.map_or_else(default_model, |folder| Ok(folder.to_owned()))?;
    let model = Loaded(Model::load(&folder)?);
    let mut bar = None;
    store.embed(common.project(), &model, |done, all| {
        bar.get_or_insert_with(|| ProgressBar::new(all as u64)).set_position(done as u64);
    })?;
    bar.iter().for_each(ProgressBar::finish_and_clear);
    Ok(Some(QueryEmbedding::of(query, &model)?))
}

fn default_model() -> anyhow::Result<PathBuf> {
    let folder = places::data()?.join("models").join(REPOSITORY);
    if !sakshi_embeddings::is_complete(&folder) {
        terminal::note(&format!(
            "downloading {REPOSITORY} (90 MB) to {}",
            places::shorten(&folder)
        ));
        let hub = places::model_hub().unwrap_or_else(|| HUB.to_owned());
        let chosen = proxy::choose(
            &hub.parse::<ureq::http::Uri>()?,
            &places::environment().proxies_or_saved(),
        );
        let proxy = chosen.map_err(anyhow::Error::msg)?.map(|(_, proxy)| proxy);
        sakshi_embeddings::download(&hub, proxy, &folder)
            .map_err(|error| anyhow!("{error}; --model takes a folder that holds the model"))?;
    }
    Ok(folder)
}
