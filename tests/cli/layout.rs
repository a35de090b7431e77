//! The order of the modules, as `docs/architecture.md` gives it.

use std::fs;
use std::path::{Path, PathBuf};

const ORDER: [&str; 7] = ["change", "message", "git", "model", "draft", "eval", "cli"];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

#[test]
fn each_module_imports_only_from_those_before_it_and_only_cli_prints() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for entry in fs::read_dir(&root).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        assert!(ORDER.contains(&name.as_str()) || name == "lib.rs" || name == "main.rs", "src/{name}");
    }
    for (at, module) in ORDER[..6].iter().enumerate() {
        let later = ORDER[at + 1..].iter().map(|later| format!("crate::{later}"));
        let others = ["crate::{", "clap::", "println!", "io::stdout", "io::stderr", "indicatif"];
        let forbidden: Vec<String> = later.chain(others.map(String::from)).collect();
        for path in sources(&root.join(module)) {
            let text = fs::read_to_string(&path).unwrap();
            assert_eq!(forbidden.iter().find(|word| text.contains(*word)), None, "in {}", path.display());
        }
    }
}
