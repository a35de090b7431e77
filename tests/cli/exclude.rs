//! The `exclude` setting, against what git itself matches.

use gitmsg::git::Excludes;

use crate::hooked;
use crate::sandbox::{Sandbox, text};

#[test]
fn a_pathspec_matches_what_git_lists_for_it() {
    let sandbox = Sandbox::new();
    for path in
        ["a.py", "B.PY", "*.py", "gen.txt", "gen/a.py", "gen/b/a.py", "gen/b/c.txt", "b/gen/é.py", "b/.a"]
    {
        sandbox.stage(path, "x\n");
    }
    let list = |specs: &[String]| {
        let output = sandbox
            .command("exec git diff --cached --name-only -z -- \"$@\"")
            .arg("sh")
            .args(specs)
            .output()
            .unwrap();
        assert!(output.status.success(), "{specs:?}");
        text(&output.stdout).split_terminator('\0').map(str::to_owned).collect::<Vec<_>>()
    };
    let (all, mut rng) = (list(&[]), fastrand::Rng::with_seed(1));
    let mut pathspec = |magics: &[&str]| {
        let names = ["gen", "GEN", "b", "a.py", "*.py", "*", "**", "?.py", "[a-b]*", "[!a].PY", "g*"];
        let path: Vec<&str> = (0..rng.usize(1..4)).map(|_| rng.choice(names).unwrap()).collect();
        format!("{}{}{}", rng.choice(magics).unwrap(), path.join("/"), rng.choice(["", "", "", "/"]).unwrap())
    };
    for round in 0..400 {
        let mut specs =
            vec![pathspec(&["", "./", ":/", ":(top)", ":(glob)", ":(icase)", ":(glob,icase)", ":(literal)"])];
        if round % 2 == 0 {
            specs.push(pathspec(&[":!", ":^", ":/!", ":(exclude)", ":(exclude,glob)"]));
        }
        let excludes = Excludes::parse(&specs).unwrap();
        let ours: Vec<String> = all.iter().filter(|path| excludes.contains(path)).cloned().collect();
        assert_eq!(ours, list(&specs), "{specs:?}");
    }
}

#[test]
fn the_teams_list_and_a_persons_add_up() {
    let sandbox = hooked();
    for name in ["zebra", "okapi", "llama"] {
        sandbox.stage(&format!("{name}/a.py"), format!("{name}_count = 1\n"));
    }
    sandbox.ok("echo 'exclude = [\"./zebra\"]' > .gitmsg.toml && git config gitmsg.exclude ':(icase)OKAPI'");
    let read = sandbox.ok("cd llama && GITMSG_EXCLUDE=:/llama gitmsg explain");
    assert_eq!(read.matches("generated or excluded").count(), 3, "{read}");
    let report = sandbox.ok("gitmsg doctor");
    assert!(report.contains("exclude in .gitmsg.toml and gitmsg.exclude in .git/config"), "{report}");
    assert!(!sandbox.ok("git config gitmsg.exclude '' && gitmsg explain").contains("excluded"));
}

#[test]
fn a_pathspec_that_cannot_be_followed_is_named() {
    let sandbox = hooked();
    for (spec, remedy) in
        [(":!x", "write \"x\""), ("../x", "from the top"), (":(attr:x)", "icase"), (":(glob", "bracket")]
    {
        let error = sandbox.fails(&format!("GITMSG_EXCLUDE='{spec}' gitmsg explain"));
        assert!(["GITMSG_EXCLUDE", spec, remedy].iter().all(|part| error.contains(part)), "{error}");
    }
}
