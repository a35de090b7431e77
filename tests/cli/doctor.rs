use crate::hooked;
use crate::sandbox::text;

#[test]
fn a_healthy_setup_is_reported_in_full() {
    let report = hooked().ok("GITMSG_STYLE=plain gitmsg doctor");
    let parts = [
        ".git/hooks/prepare-commit-msg",
        "style = plain (GITMSG_STYLE)",
        "/.gitconfig)",
        "examples seen",
        "ONNX Runtime",
        "the CPU",
        " ms, for the staged change",
    ];
    assert!(parts.iter().all(|part| report.contains(part)), "{report}");
}

#[test]
fn each_fault_comes_with_the_command_that_mends_it() {
    for (damage, cause) in [
        ("gitmsg uninstall", "does not run gitmsg"),
        ("chmod -x .git/hooks/prepare-commit-msg", "does not run gitmsg"),
        ("git config --global core.hooksPath ~/hooks", "does not run gitmsg"),
        ("git config --global gitmsg.enabled no", "gitmsg.enabled in"),
        ("export GITMSG_SKIP=1", "GITMSG_SKIP is set"),
    ] {
        let sandbox = hooked();
        // A new git would run gitmsg from its config, whatever became of the hook file.
        sandbox.ok("git config --remove-section hook.gitmsg");
        let output = sandbox.run(&format!("{damage} && gitmsg doctor"));
        let report = text(&output.stdout);
        assert!(output.status.code() == Some(1) && report.contains(cause), "{report}");
        let remedy = report.split_once("to mend it: ").unwrap().1.lines().next().unwrap();
        sandbox.ok(&format!("{remedy} && gitmsg doctor && git commit"));
    }
    assert!(
        text(&hooked().run("GITMSG_RUNTIME=/missing gitmsg doctor").stdout)
            .contains("to mend it: gitmsg setup")
    );
}
