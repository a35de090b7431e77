//! The wheel and the archive, installed outside the checkout.

use std::sync::LazyLock;

use gitmsg::model::runtime::{Device, setup};

use crate::sandbox::{Sandbox, script, text};
use crate::tools::{TOOLS, WITHOUT_GITMSG};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The folder with the wheel that maturin makes of the program under test.
static WHEEL: LazyLock<&str> = LazyLock::new(|| {
    let folder = concat!(env!("CARGO_TARGET_TMPDIR"), "/wheel");
    let sandbox = Sandbox::new();
    // maturin gets a copy, so that nothing it does to the program can reach the tests that run beside it.
    sandbox.ok(concat!("mkdir ../built && cp '", env!("CARGO_BIN_EXE_gitmsg"), "' ../built"));
    let program = sandbox.home.path().join("built/gitmsg");
    // Cargo is real but for the one call that would compile the program again.
    let built = serde_json::json!({
        "reason": "compiler-artifact", "package_id": "@ID@", "manifest_path": format!("{ROOT}/Cargo.toml"),
        "target": {"name": "gitmsg", "kind": ["bin"], "crate_types": ["bin"], "src_path": "src/main.rs"},
        "profile": {"opt_level": "3", "debug_assertions": false, "overflow_checks": false, "test": false},
        "features": [], "filenames": [program], "executable": program, "fresh": true,
    });
    let (cargo, real) = (sandbox.home.path().join("cargo"), env!("CARGO"));
    let answer = built.to_string().replace("@ID@", &format!("'\"$('{real}' pkgid)\"'"));
    script(&cargo, &format!("[ \"$1\" = rustc ] || exec '{real}' \"$@\"\necho '{answer}'"));
    let _ = std::fs::remove_dir_all(folder);
    let output = std::process::Command::new(format!("{}/bin/maturin", *TOOLS))
        .args(["build", "--compression-method", "stored", "--out", folder, "--target-dir"])
        .arg(sandbox.home.path())
        .current_dir(ROOT)
        .env("CARGO", cargo)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", text(&output.stderr));
    folder
});

/// Runs a command that has the installers, and the package index of whoever runs the tests.
#[track_caller]
fn install(sandbox: &Sandbox, command: &str) -> String {
    let output = sandbox
        .command_with_index(&format!(
            "PATH=\"$PATH:{}/bin\" wheel=$(echo '{}'/*.whl); {command}",
            *TOOLS, *WHEEL
        ))
        .output()
        .unwrap();
    assert!(output.status.success(), "{command}: {}", text(&output.stderr));
    text(&output.stdout)
}

/// Checks that the gitmsg in the home's folder `bin` drafts a commit with the runtime under `packages`.
#[track_caller]
fn assert_drafts(sandbox: &Sandbox, bin: &str, packages: &str) {
    let user = format!("unset GITMSG_RUNTIME; {WITHOUT_GITMSG}; PATH=\"$HOME/{bin}:$PATH\"");
    assert_ne!(sandbox.ok(&format!("{user}; '{ROOT}/scripts/first-draft.sh'")).trim(), "");
    let runtime = sandbox.ok(&format!("{user}; gitmsg doctor | grep ^runtime"));
    assert!(runtime.contains(sandbox.home.path().join(packages).to_str().unwrap()), "{runtime}");
    sandbox.ok("test ! -e ~/.local/share/gitmsg");
}

#[test]
fn uv_installs_the_wheel_and_nothing_more_is_fetched() {
    let sandbox = Sandbox::new();
    install(&sandbox, "uv tool install \"$wheel\"");
    assert_drafts(&sandbox, ".local/bin", ".local/share/uv/tools/gitmsg");
}

#[test]
fn the_archive_brings_its_runtime() {
    let sandbox = Sandbox::new();
    let source = format!(
        "mkdir scripts docs && touch LICENSE NOTICE README.md && cp '{ROOT}/scripts/release.sh' scripts"
    );
    // rustup finds no toolchain from the sandbox's home.
    script(&sandbox.home.path().join("bin/rustc"), "echo host");
    let archive = install(&sandbox, &format!("{source} && PATH=~/bin:$PATH scripts/release.sh \"$wheel\""));
    sandbox
        .ok(&format!("mkdir ~/unpacked && tar -xzf '{}' -C ~/unpacked --strip-components 1", archive.trim()));
    assert_drafts(&sandbox, "unpacked", "unpacked/onnxruntime-");
}

#[test]
fn the_wheel_asks_for_the_versions_that_setup_fetches() {
    let project: toml::Table = include_str!("../../pyproject.toml").parse().unwrap();
    let project = &project["project"];
    for (device, list) in
        [(Device::Cpu, &project["dependencies"]), (Device::Cuda, &project["optional-dependencies"]["cuda"])]
    {
        let asked = list.as_array().unwrap().iter().map(|line| line.as_str().unwrap().split(';').next());
        let requirements = setup::requirements(device, "");
        assert!(asked.eq(requirements.lines().map(|line| line.split(' ').next())), "{requirements}");
    }
}
