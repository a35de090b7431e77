//! Fetching and mending the runtime.

use crate::hooked;
use crate::sandbox::{Sandbox, script, text};

/// Makes gitmsg use a runtime in the sandbox's own data folder.
const OWN_FOLDER: &str = "unset GITMSG_RUNTIME; export XDG_DATA_HOME=~/data";

#[cfg(target_os = "linux")]
#[test]
fn a_runtime_that_is_cut_short_is_named() {
    let sandbox = hooked();
    for bytes in [0, 30, 100, 5000, 20_000_000] {
        sandbox.ok(&format!("head -c {bytes} \"$GITMSG_RUNTIME\" > ~/cut.so"));
        for command in ["doctor", "setup", "suggest"] {
            let output = sandbox.run(&format!("GITMSG_RUNTIME=~/cut.so gitmsg {command} 2>&1"));
            assert!(output.status.code() == Some(1) && text(&output.stdout).contains("cut.so"), "{output:?}");
        }
    }
}

#[test]
fn a_decoder_that_fails_after_the_encoder_has_opened_is_named() {
    let sandbox = hooked();
    sandbox.ok(concat!("cp -R '", env!("CARGO_MANIFEST_DIR"), "/models' ~/m && echo > ~/m/decoder.onnx"));
    for command in ["doctor", "setup", "suggest -n 3"] {
        let output = sandbox.run(&format!("GITMSG_MODEL=~/m gitmsg {command} 2>&1"));
        let is_named = text(&output.stdout).contains("decoder.onnx");
        assert!(output.status.code() == Some(1) && is_named, "{command}: {output:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn setup_replaces_a_cut_runtime_whatever_pip_is_told_about_installing() {
    let sandbox = hooked();
    let copy = "mkdir -p ~/data/gitmsg && cp -r \"${GITMSG_RUNTIME%/*}\" ~/data/gitmsg";
    sandbox.ok(&format!("{copy} && truncate -s 1000000 ~/data/gitmsg/*/libonnxruntime.so.*"));
    sandbox.ok("mkdir ~/.pip && printf '[global]\\nrequire-virtualenv = true\\n[install]\\nuser = true\\n' > ~/.pip/pip.conf");
    let mut setup = sandbox.command_with_index(&format!(
        "{OWN_FOLDER}; PIP_PREFIX=~/prefix PIP_ROOT=~/root gitmsg setup && gitmsg suggest"
    ));
    let output = setup.output().unwrap();
    assert!(output.status.success() && text(&output.stderr).contains("fetching"), "{output:?}");
    sandbox.ok("test ! -e ~/prefix && test ! -e ~/root");
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupted_setup_leaves_no_folder_behind() {
    let sandbox = Sandbox::new();
    let leftovers = || sandbox.ok("ls -A ~/data/gitmsg").matches(".tmp").count();
    for (signal, left) in [("INT", 0), ("KILL", 1), ("KILL", 1)] {
        // As from a terminal, the signal reaches both gitmsg and pip.
        script(&sandbox.home.path().join("bin/python3"), &format!("kill -{signal} $PPID $$; exit 1"));
        sandbox.fails(&format!("{OWN_FOLDER}; PATH=~/bin:$PATH gitmsg setup"));
        assert_eq!(leftovers(), left, "{signal}");
    }
    sandbox.ok("XDG_DATA_HOME=~/data gitmsg setup");
    assert_eq!(leftovers(), 0);
}
