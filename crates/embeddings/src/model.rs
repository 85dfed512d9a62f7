//! Loading a model, and running it.

use std::fs;
use std::path::{Path, PathBuf};

use candle_core::{Device, Tensor};
use candle_nn::VarBuilder;
use candle_transformers::models::bert::{BertModel, Config, DTYPE};
use tokenizers::{Tokenizer, TruncationParams};

pub(crate) const FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];
/// Where the model's makers cut a text.
const MOST_TOKENS: usize = 256;
const BATCH: usize = 32;

pub(crate) type Cause = Box<dyn std::error::Error + Send + Sync>;

/// Why a model could not be used.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error("cannot download {url}: {cause}")]
    Download { url: String, cause: Cause },
    #[error("cannot load {} as part of a BERT model: {cause}", path.display())]
    Load { path: PathBuf, cause: Cause },
    #[error("{0}")]
    Run(Cause),
}

/// A BERT encoder whose tokens are averaged.
pub struct Model {
    bert: BertModel,
    tokenizer: Tokenizer,
    fingerprint: String,
}

fn read<T>(path: PathBuf, parse: impl FnOnce(Vec<u8>) -> Result<T, Cause>) -> Result<T, Error> {
    fs::read(&path)
        .map_err(Cause::from)
        .and_then(parse)
        .map_err(|cause| Error::Load { path, cause })
}

impl Model {
    /// Loads `config.json`, `tokenizer.json` and `model.safetensors` from a folder.
    pub fn load(folder: &Path) -> Result<Self, Error> {
        let [config, tokenizer, weights] = FILES.map(|file| folder.join(file));
        let config: Config = read(config, |bytes| Ok(serde_json::from_slice(&bytes)?))?;
        let tokenizer = read(tokenizer, |bytes| {
            let mut tokenizer = Tokenizer::from_bytes(bytes)?;
            let max_length = MOST_TOKENS.min(config.max_position_embeddings);
            let cut = TruncationParams { max_length, ..TruncationParams::default() };
            tokenizer.with_padding(None).with_truncation(Some(cut))?;
            Ok(tokenizer)
        })?;
        read(weights, |bytes| {
            // Training moves every weight, so a sample tells two models apart.
            let sample: Vec<_> = bytes.iter().step_by(1021).copied().collect();
            let fingerprint = format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&sample));
            let weights = VarBuilder::from_slice_safetensors(&bytes, DTYPE, &Device::Cpu)?;
            Ok(Self { bert: BertModel::load(weights, &config)?, tokenizer, fingerprint })
        })
    }

    /// A hash of its weights.
    pub fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    /// A vector of length 1 for each text.
    pub fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, Error> {
        self.run(texts).map_err(Error::Run)
    }

    fn run(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, Cause> {
        let mut encoded = Vec::new();
        for (index, text) in texts.iter().enumerate() {
            let start = &text[..text.floor_char_boundary(32 * MOST_TOKENS)];
            encoded.push((index, self.tokenizer.encode(start, true)?.get_ids().to_vec()));
        }
        // Texts of one length need neither padding nor a mask.
        encoded.sort_by_key(|(_, ids)| ids.len());
        let alike = encoded.chunk_by(|a, b| a.1.len() == b.1.len());
        let mut vectors = vec![Vec::new(); texts.len()];
        for batch in alike.flat_map(|alike| alike.chunks(BATCH)) {
            let ids: Vec<_> = batch.iter().map(|(_, ids)| ids.clone()).collect();
            let ids = Tensor::new(ids, &Device::Cpu)?;
            let mean = self.bert.forward(&ids, &ids.zeros_like()?, None)?.mean(1)?;
            let unit = mean.broadcast_div(&mean.sqr()?.sum_keepdim(1)?.sqrt()?)?;
            for ((index, _), vector) in batch.iter().zip(unit.to_vec2()?) {
                vectors[*index] = vector;
            }
        }
        Ok(vectors)
    }
}
