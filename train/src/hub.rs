//! Gets a base model's files from Hugging Face.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use gitmsg::model::storage;
use sha2::{Digest, Sha256};
use ureq::tls::{RootCerts, TlsConfig};

/// How long a server may stay silent. A slow download has no limit while bytes keep coming.
const PATIENCE: Duration = Duration::from_secs(60);

/// The default base model is pinned, so that a run can be repeated and a mirror cannot alter it.
const PINNED: &str = "facebook/bart-base";
const PINNED_REVISION: &str = "aadd2ab0ae0c8268c7c9693540e9904811f36177";
const PINNED_SHA256: [(&str, &str); 4] = [
    ("config.json", "c4022c931216afcb778991477332e5312aca8be478027ee3a8bf34b7004c44e2"),
    ("vocab.json", "9e7f63c2d15d666b52e21d250d2e513b87c9b713cfa6987a82ed89e5e6e50655"),
    ("merges.txt", "1ce1664773c50f3e0cc8842619a93edc4624525b728b188a9e0be33b7726adc5"),
    ("model.safetensors", "1bd3ac8e5b3ac71c77cf18fbcd8b113e0bfceced94c5cfbbb9a2b4bb4781190b"),
];

/// The folder that holds `files`: `name` itself if it is one, or else the cached download.
/// A name may end in `@REVISION`.
pub fn folder(name: &str, files: &[&str]) -> Result<PathBuf> {
    if Path::new(name).is_dir() {
        return Ok(name.into());
    }
    let latest = if name == PINNED { PINNED_REVISION } else { "main" };
    let (model, revision) = name.split_once('@').unwrap_or((name, latest));
    let parts: Vec<&str> = name.split('/').collect();
    let is_name = parts.len() == 2 && parts.iter().all(|part| part.starts_with(char::is_alphanumeric));
    ensure!(
        is_name,
        "the base model {name} is neither a folder nor a Hugging Face name such as facebook/bart-base"
    );

    let folder = storage::cache_dir()?.join("base").join(name);
    let endpoint = std::env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".into());
    let is_pinned = model == PINNED && revision == PINNED_REVISION;
    for file in files {
        let sha256 =
            PINNED_SHA256.iter().find(|(pinned, _)| is_pinned && pinned == file).map(|(_, sum)| *sum);
        let url = format!("{}/{model}/resolve/{revision}/{file}", endpoint.trim_end_matches('/'));
        fetch(&url, &folder.join(file), sha256, PATIENCE).with_context(|| {
            format!("cannot download {url}; try again, name a mirror in HF_ENDPOINT, or give --base a folder")
        })?;
    }
    Ok(folder)
}

/// Downloads `url`, unless `path` has it already. A file with another checksum is never kept.
fn fetch(url: &str, path: &Path, sha256: Option<&str>, patience: Duration) -> Result<()> {
    if let Ok(cached) = File::open(path)
        && (sha256.is_none() || sha256 == Some(&copy_and_hash(cached, &mut io::sink())?))
    {
        return Ok(());
    }
    eprintln!("downloading {url}");
    let config = ureq::Agent::config_builder()
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        .timeout_resolve(Some(patience))
        .timeout_connect(Some(patience))
        .timeout_per_read(Some(patience));
    let mut response = config.build().new_agent().get(url).call()?;
    storage::write_with(path, |to| {
        let found = copy_and_hash(response.body_mut().as_reader(), to)?;
        let expected = sha256.unwrap_or(&found);
        ensure!(found == expected, "the download's SHA-256 is {found}, not {expected}");
        Ok(())
    })
}

/// The SHA-256 of what was copied, in hexadecimal.
fn copy_and_hash(mut from: impl Read, to: &mut dyn Write) -> io::Result<String> {
    let (mut hasher, mut buffer) = (Sha256::new(), vec![0; 1 << 16]);
    loop {
        let count = from.read(&mut buffer)?;
        if count == 0 {
            return Ok(format!("{:x}", hasher.finalize()));
        }
        hasher.update(&buffer[..count]);
        to.write_all(&buffer[..count])?;
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader};
    use std::net::TcpListener;

    use super::*;

    const SHA256_OF_ABC: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

    /// The address of a server that promises three bytes, sends `body`, and then stays silent.
    fn serving(body: &'static str) -> String {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/file", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            let mut stream = listener.accept().unwrap().0;
            BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
            write!(stream, "HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\n{body}").unwrap();
            let _ = stream.read(&mut [0]);
        });
        url
    }

    #[test]
    fn only_a_whole_file_with_the_right_checksum_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        for (body, patience, cause) in
            [("abd", PATIENCE, "SHA-256"), ("a", Duration::from_millis(200), "timeout")]
        {
            let error = fetch(&serving(body), &path, Some(SHA256_OF_ABC), patience).unwrap_err();
            assert!(format!("{error:#}").contains(cause) && !path.exists(), "{error:#}");
        }
        std::fs::write(&path, "damaged").unwrap();
        for body in ["abc", "not asked for"] {
            fetch(&serving(body), &path, Some(SHA256_OF_ABC), PATIENCE).unwrap();
            assert_eq!(std::fs::read(&path).unwrap(), b"abc");
        }
    }
}
