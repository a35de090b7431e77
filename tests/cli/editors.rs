//! The VS Code extension, whose own tests are in JavaScript.

use gitmsg::change::text::quoted;

use crate::sandbox::Sandbox;

#[test]
fn the_vs_code_extension_fills_the_commit_box() {
    let tests = quoted(concat!(env!("CARGO_MANIFEST_DIR"), "/editors/vscode/extension.test.js"));
    let report = Sandbox::new().ok(&format!("node --test --test-reporter=tap {tests}"));
    assert!(report.contains("# fail 0") && !report.contains("# pass 0"), "{report}");
}
