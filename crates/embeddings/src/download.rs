//! Fetching the default model from Hugging Face.
//!
//! The hub's own client would add an async runtime and a second storage protocol for three files.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use std::{fs, io};

use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Proxy};

use crate::model::{Cause, Error, FILES};

/// The address of Hugging Face.
pub const HUB: &str = "https://huggingface.co";
/// The default model's name there.
pub const REPOSITORY: &str = "sentence-transformers/all-MiniLM-L6-v2";

/// Whether a folder has every file of a model.
pub fn is_complete(folder: &Path) -> bool {
    FILES.iter().all(|file| folder.join(file).is_file())
}

/// Fetches the files of the default model that the folder lacks. Each appears whole or not at all.
pub fn download(hub: &str, proxy: Option<Proxy>, folder: &Path) -> Result<(), Error> {
    #[allow(deprecated, reason = "public files need no post-quantum secrecy, and ring builds fast")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(provider);
    let agent = Agent::config_builder()
        .tls_config(tls.build())
        .proxy(proxy)
        .timeout_connect(Some(Duration::from_secs(20)))
        .timeout_global(Some(Duration::from_secs(30 * 60)))
        .build()
        .new_agent();
    for file in FILES.iter().filter(|file| !folder.join(file).is_file()) {
        let url = format!("{}/{REPOSITORY}/resolve/main/{file}", hub.trim_end_matches('/'));
        fetch(&agent, &url, folder, file).map_err(|cause| Error::Download { url, cause })?;
    }
    Ok(())
}

fn fetch(agent: &Agent, url: &str, folder: &Path, file: &str) -> Result<(), Cause> {
    let mut body = agent.get(url).call()?.into_body().into_reader();
    fs::create_dir_all(folder)?;
    let mut partial = tempfile::NamedTempFile::new_in(folder)?;
    io::copy(&mut body, &mut partial)?;
    partial.persist(folder.join(file))?;
    Ok(())
}
