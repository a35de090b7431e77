//! Gets a base model's files from Hugging Face.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use gitmsg::model::storage;
use ureq::tls::{RootCerts, TlsConfig};

/// The folder that holds `files`: `name` itself if it is one, or else the cached download.
pub fn folder(name: &str, files: &[&str]) -> Result<PathBuf> {
    if Path::new(name).is_dir() {
        return Ok(name.into());
    }
    let parts: Vec<&str> = name.split('/').collect();
    let is_name = parts.len() == 2 && parts.iter().all(|part| part.starts_with(char::is_alphanumeric));
    ensure!(
        is_name,
        "the base model {name} is neither a folder nor a Hugging Face name such as facebook/bart-base"
    );

    let folder = storage::cache_dir()?.join("base").join(name);
    let endpoint = std::env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".into());
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build();
    let agent = ureq::Agent::config_builder().tls_config(tls).build().new_agent();
    for file in files.iter().filter(|file| !folder.join(file).is_file()) {
        let url = format!("{endpoint}/{name}/resolve/main/{file}");
        eprintln!("downloading {url}");
        let mut response = agent.get(&url).call().with_context(|| format!("cannot download {url}"))?;
        storage::write_with(&folder.join(file), |to| {
            Ok(std::io::copy(&mut response.body_mut().as_reader(), to).map(drop)?)
        })?;
    }
    Ok(folder)
}
