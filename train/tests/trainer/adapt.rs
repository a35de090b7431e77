use crate::fixtures::{TRAIN, farm};

#[test]
fn adapting_switches_over_only_when_the_drafts_get_better() {
    let sandbox = farm(70);
    sandbox.ok(&format!("{TRAIN} --steps 1 --out ../model && git config gitmsg.model ../model"));

    let log = sandbox.ok("gitmsg train --steps 1 --learning-rate 1e-12");
    assert!(
        log.contains("Learning from 56 commits, testing on the 14 newest") && log.contains("nothing changes"),
        "{log}"
    );
    assert_eq!(sandbox.ok("git status --short"), "");

    sandbox.ok("mkdir .gitmsg && echo another > .gitmsg/python.safetensors");
    let log = sandbox.ok("gitmsg train --steps 200 --batch 8 --input-tokens 96 --learning-rate 0.002");
    assert!(log.contains("\nbefore ") && log.contains("\nafter ") && log.contains("now use"), "{log}");
    assert_eq!(
        sandbox.ok("ls .gitmsg && cat .gitmsg/earlier-1/*"),
        "earlier-1\npython.safetensors\nanother\n"
    );
    assert!(
        sandbox
            .ok("echo 'feed(ba)' >> farm.py && git add farm.py && gitmsg explain")
            .contains("python model (adapted)")
    );
}

#[test]
fn too_little_history_is_named() {
    assert!(farm(10).fails("gitmsg train").contains("too little history"));
}
