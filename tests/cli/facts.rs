//! Drafts that rest on facts, and values that no draft repeats.

use crate::sandbox::Sandbox;

/// A repository with `path` at `old` after the given subjects, and `new` staged.
fn staged(subject: &str, path: &str, old: &str, new: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.commit(path, old, subject);
    sandbox.stage(path, new);
    sandbox
}

#[test]
fn a_change_that_the_facts_tell_gets_its_exact_subject_first() {
    for (path, old, new, subject) in [
        (
            "pen.go",
            "package pen\nconst MaxHens = 40\n",
            "package pen\nconst MaxHens = 12\n",
            "Lower MaxHens from 40 to 12 in pen.go",
        ),
        ("Gemfile", "gem 'hay', '2.1.0'\n", "gem 'hay', '2.0.9'\n", "Downgrade hay from 2.1.0 to 2.0.9"),
        ("pen.toml", "disable_heating = false\n", "disable_heating = true\n", "Disable heating in pen.toml"),
        ("pen.rs", "fn f(){g(1,2)}\n", "fn f() {\n    g(1, 2)\n}\n", "Reformat pen.rs"),
        (
            "pen.rb",
            "def feed\n  pour\nend\nfeed\n",
            "def water\n  pour\nend\nwater\n",
            "Rename feed to water in pen.rb",
        ),
        (
            "pen.png",
            "version https://git-lfs.github.com/spec/v1\nsize 1\n",
            "version https://git-lfs.github.com/spec/v1\nsize 2\n",
            "Update pen.png",
        ),
    ] {
        assert_eq!(staged("Build the pen", path, old, new).draft(), subject);
    }
}

#[test]
fn an_exact_subject_is_in_the_repositorys_style_and_explained() {
    let sandbox = staged("chore(deps): bump oats to 1.1.0", "requirements.txt", "hay==1.0\n", "hay==1.4\n");
    assert_eq!(sandbox.draft(), "chore(deps): bump hay from 1.0 to 1.4");
    assert!(
        sandbox.ok("gitmsg explain").contains("Facts, which tell the whole change:\n  raised hay to 1.4\n")
    );
}

#[test]
fn no_draft_goes_the_wrong_way_or_borrows_from_history() {
    let sandbox = staged(
        "Increase the egg quota",
        "pen.py",
        "EGG_QUOTA = 5\nROOST_COUNT = 9\n",
        "EGG_QUOTA = 5\nROOST_COUNT = 3\n",
    );
    let drafts = sandbox.ok("gitmsg suggest --print -n 10").to_lowercase();
    assert!(
        ["increase", "raise", "bump", "egg", "quota"].iter().all(|word| !drafts.contains(word)),
        "{drafts}"
    );
}

#[test]
fn no_draft_repeats_a_private_value() {
    for (path, frame, [old, new]) in [
        ("pen.py", "gate.open('keeper', '{}')\n", ["window", "orange"]),
        ("pen.yml", "gate:\n  word: {}\n", ["window", "orange"]),
        ("pen.sh", "mysql -u keeper -p{} farm\n", ["window", "orange"]),
        ("pen.ini", "[gate]\npin = {}\n", ["4821", "9034"]),
        ("pen.ini", "[gate]\nnumber = {}\n", ["48213377", "90345511"]),
    ] {
        let sandbox =
            staged("Set the colour to green", path, &frame.replace("{}", old), &frame.replace("{}", new));
        let drafts = sandbox.ok("gitmsg suggest --print -n 10").to_lowercase();
        assert!(!drafts.contains(old) && !drafts.contains(new), "{drafts}");
    }
}

#[test]
fn a_token_in_a_files_name_and_an_excluded_file_under_a_new_name_are_not_read() {
    let sandbox = staged("Build the pen", "private/plan.txt", "sell the\nspotted hens\nin spring\n", "");
    sandbox
        .ok("git reset -q --hard && git config gitmsg.exclude private && git mv private/plan.txt plan.txt");
    sandbox.stage("plan.txt", "sell the\nspotted hens\nin autumn\n");
    sandbox.stage("ghp_a1B2c3D4e5F6g7H8i9J0.json", "");
    let shown = sandbox.ok("gitmsg explain && gitmsg suggest --print -n 5");
    assert!(!shown.contains("spring") && !shown.contains("a1B2"), "{shown}");
}

#[test]
fn an_attribute_brings_a_vendored_folder_back() {
    let sandbox = staged("Build the pen", "vendor/pen.py", "hens_kept = 1\n", "hens_kept = 2\n");
    assert_eq!(sandbox.draft(), "Update pen.py");
    sandbox.ok("echo 'vendor/** -linguist-vendored' > .git/info/attributes");
    assert_eq!(sandbox.draft(), "Raise hens_kept from 1 to 2 in pen.py");
}
