//! Lists the files of `models/` so that the binary can carry them.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo:rerun-if-changed=models");
    let root = PathBuf::from("models");
    let folders = [root.clone(), root.join("types")];
    let entries = folders.iter().filter_map(|folder| fs::read_dir(folder).ok()).flatten().flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).filter(|path| path.is_file()).collect();
    paths.sort();

    let (mut files, mut hasher) = (String::new(), DefaultHasher::new());
    for path in &paths {
        let name = path.strip_prefix(&root).map_err(io::Error::other)?;
        (name, fs::read(path)?).hash(&mut hasher);
        files += &format!(
            "({name:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/models/\", {name:?}))),"
        );
    }
    let code = format!(
        "const FINGERPRINT: &str = \"{:016x}\";\nstatic FILES: &[(&str, &[u8])] = &[{files}];\n",
        hasher.finish()
    );
    fs::write(Path::new(&env::var("OUT_DIR").map_err(io::Error::other)?).join("builtin.rs"), code)
}
