use crate::sandbox::{Sandbox, text};
use crate::{LEDGER, LEDGER_WITH_MEAN, hooked};

#[test]
fn a_commit_opens_with_the_draft_above_all_that_git_wrote() {
    for flags in ["", "-v", "-s", "-a", "ledger.py", "--no-verify"] {
        let sandbox = hooked();
        sandbox.run(&format!("GITMSG_SKIP=1 git commit {flags}"));
        let (plain, draft) = (sandbox.shown(), sandbox.draft());
        sandbox.ok(&format!("git commit {flags}"));
        let shown = sandbox.shown();
        assert!(draft.contains("mean"), "{draft}");
        assert!(
            shown.starts_with(&format!("{draft}\n\n# gitmsg: to cancel")) && shown.ends_with(&plain),
            "{shown}"
        );
        let sign_off = if flags == "-s" { "\n\nSigned-off-by: Test <test@example.com>" } else { "" };
        assert_eq!(sandbox.message(), draft + sign_off);
    }
}

#[test]
fn commit_a_describes_its_temporary_index() {
    let sandbox = hooked();
    let draft = sandbox.draft();
    sandbox.ok("git reset -q && git commit -a");
    assert_eq!(sandbox.message(), draft);
}

#[test]
fn a_message_from_elsewhere_is_left_alone_before_anything_loads() {
    let side = "git commit -qm Mine && git checkout -qb side HEAD^ && echo x > x && git add x && git commit -qm Side &&";
    for (command, message) in [
        ("git commit -m Mine", "Mine"),
        ("git commit -e -m Mine", "Mine"),
        ("echo Mine | git commit -F -", "Mine"),
        ("git commit -c main", "Add the ledger"),
        ("git commit -C HEAD", "Add the ledger"),
        ("git commit --amend --no-edit", "Add the ledger"),
        ("git commit --amend -e -m Mine", "Mine"),
        ("git commit --fixup HEAD", "fixup! Add the ledger"),
        ("git commit --squash HEAD", "squash! Add the ledger"),
        ("git commit --no-edit --allow-empty-message", ""),
        ("git -c gitmsg.enabled=false commit --allow-empty-message", ""),
        (&format!("{side} git merge --edit main"), "Merge branch 'main' into side"),
        (&format!("{side} git cherry-pick -e main"), "Mine"),
        (&format!("{side} git rebase main"), "Side"),
        (&format!("{side} git revert --edit HEAD"), "Revert \"Side\""),
    ] {
        let sandbox = hooked();
        let output = sandbox.run(&format!("export GITMSG_RUNTIME=/missing; {command}"));
        assert!(output.status.success() && !text(&output.stderr).contains("gitmsg"), "{command}: {output:?}");
        assert_eq!(sandbox.message().lines().next().unwrap_or_default(), message, "{command}");
    }
}

#[test]
fn an_empty_commit_gets_no_draft() {
    let sandbox = hooked();
    sandbox.ok("git reset -q && git commit --allow-empty --allow-empty-message");
    assert!(!sandbox.shown().contains("gitmsg") && sandbox.message().is_empty());
}

#[test]
fn no_comment_reaches_history() {
    for command in [
        "git commit --cleanup=whitespace",
        "git commit --cleanup=verbatim",
        "git commit --cleanup=scissors",
        "git -c commit.cleanup=whitespace commit -v",
        "git -c 'core.commentChar=;' commit",
        "git -c core.commentChar=auto commit",
        "git commit --no-status",
    ] {
        let sandbox = hooked();
        let draft = sandbox.draft();
        sandbox.ok(command);
        let message = sandbox.message();
        assert!(
            message.lines().next() == Some(&draft) && !message.contains("gitmsg"),
            "{command}: {message}"
        );
    }
}

#[test]
fn a_template_with_text_is_kept_and_gets_drafts_as_comments() {
    let sandbox = hooked();
    let draft = sandbox.draft();
    sandbox.run("printf 'Area: \\n\\nWhy:\\n' > ../template && git commit -t ../template");
    assert!(
        sandbox
            .shown()
            .starts_with(&format!("Area: \n\nWhy:\n\n# gitmsg: drafts for the subject:\n#   {draft}\n")),
        "{}",
        sandbox.shown()
    );
    sandbox.ok("echo '# Say why.' > ../template && git commit -t ../template");
    assert!(sandbox.shown().contains("\n# Say why.\n"));
    assert_eq!(sandbox.message(), draft);
}

#[test]
fn prefill_comment_commits_nothing_unseen() {
    let sandbox = hooked();
    sandbox.fails("git -c gitmsg.prefill=comment commit");
    assert!(sandbox.shown().contains(&format!("#   {}\n", sandbox.draft())));
}

#[test]
fn a_second_run_and_hook_managers_make_one_draft() {
    let sandbox = hooked();
    let draft = sandbox.draft();
    assert_eq!(
        sandbox.ok(": > ../m && PRE_COMMIT_COMMIT_MSG_SOURCE=message gitmsg hook ../m && cat ../m"),
        ""
    );
    assert_eq!(sandbox.ok("gitmsg hook ../m '{2}' '{3}' && gitmsg hook ../m && cat ../m"), draft + "\n");
}

#[test]
fn a_failure_is_one_line_and_the_commit_goes_on() {
    for (command, cause) in [
        ("GITMSG_RUNTIME=/missing git", "gitmsg setup"),
        ("GITMSG_RUNTIME=$HOME/.gitconfig git", "damaged"),
        ("GITMSG_RUNTIME=lib.so git", "must be absolute"),
        ("git -c gitmsg.model=/missing", "/missing/manifest.json"),
        ("XDG_CACHE_HOME=$HOME/.gitconfig git", "cannot write"),
        ("git -c gitmsg.timeout=1", "gitmsg.timeout"),
        ("git -c gitmsg.style=fancy", "gitmsg.style"),
        (
            concat!(
                "cp -R '",
                env!("CARGO_MANIFEST_DIR"),
                "/models' ../m && echo > ../m/decoder.safetensors && git -c gitmsg.model=../m"
            ),
            "cannot load ../m/",
        ),
    ] {
        let sandbox = hooked();
        let output = sandbox.run(&format!("{command} commit -q --allow-empty-message"));
        let error = text(&output.stderr);
        assert!(
            output.status.success() && error.lines().count() == 1 && error.contains(cause),
            "{command}: {error}"
        );
        assert!(sandbox.shown().starts_with("\n# Please enter"));
    }
}

#[test]
fn bad_arguments_never_fail() {
    let sandbox = hooked();
    assert_eq!(
        sandbox.ok(
            "gitmsg hook && gitmsg hook missing && gitmsg hook --odd a b c && cd .. && gitmsg hook x && ls"
        ),
        "message\nrepo\n"
    );
}

#[test]
fn a_first_commit_gets_a_draft() {
    let sandbox = Sandbox::new();
    sandbox.stage("ledger.py", LEDGER);
    sandbox.ok("gitmsg install && git -c gitmsg.timeout=60000 commit");
    assert_ne!(sandbox.message(), "");
}

#[test]
fn without_the_cuda_that_was_asked_for_the_hook_says_so_and_drafts_on_the_cpu() {
    let sandbox = hooked();
    let draft = sandbox.draft();
    assert!(sandbox.fails("gitmsg suggest --device cuda").contains("CUDA is not available"));
    let error = text(&sandbox.run("git -c gitmsg.device=cuda commit").stderr);
    assert!(
        error.lines().count() == 1 && error.contains("drafting on the CPU: CUDA is not available"),
        "{error}"
    );
    assert_eq!(sandbox.message(), draft);
}

#[test]
fn gits_real_comment_prefix_is_used_wherever_it_is_set() {
    let sandbox = hooked();
    sandbox.ok("git config --file ~/extra core.commentString // && git remote add origin ../elsewhere");
    sandbox
        .ok("git config --global 'includeIf.hasconfig:remote.*.url:../elsewhere.path' ~/extra && git commit");
    assert!(sandbox.shown().contains("\n// gitmsg:") && !sandbox.message().contains("gitmsg"));
}

#[test]
fn a_draft_that_starts_as_comments_do_survives() {
    let sandbox = hooked();
    sandbox
        .ok("git reset -q && printf '\\0' > a.bin && git add a.bin && git -c core.commentString=Add commit");
    assert_eq!(sandbox.message().trim_start(), "Add a.bin");
}

#[test]
fn crlf_and_another_encoding_are_kept() {
    let sandbox = hooked();
    let (file, draft) = (b"\r\n# caf\xe9\r\n", sandbox.draft());
    std::fs::write(sandbox.home.path().join("m"), file).unwrap();
    let output = sandbox.run("git config i18n.commitEncoding latin1 && gitmsg hook ../m && cat ../m");
    assert_eq!(output.stdout, [draft.as_bytes(), file].concat());
}

#[test]
fn a_conflict_that_is_resolved_by_hand_keeps_gits_message() {
    let sandbox = hooked();
    sandbox.ok(
        "git commit -qm Mine && git checkout -qb side HEAD^ && echo x >> ledger.py && git commit -qam Side",
    );
    sandbox.ok("git rebase main; git add . && git commit");
    assert_eq!(sandbox.message(), "Side");
}

#[test]
fn a_submodule_and_a_partial_clone_get_drafts() {
    let sandbox = hooked();
    sandbox
        .ok("git commit -qm 'Add a mean' && git config uploadpack.allowFilter true && git init -q ../outer");
    let commit = "gitmsg install >&2 && git commit -q && git log -1 --format=%s";
    let inner = "cd ../outer && git -c protocol.file.allow=always submodule -q add ../repo inner && cd inner";
    assert_eq!(
        sandbox.ok(&format!("{inner} && git mv ledger.py a.py && {commit}")),
        "Rename ledger.py to a.py\n"
    );
    // The old blob is absent, and the remote is gone.
    let partial = "git clone -q --no-local --no-checkout --filter=blob:none . ../partial && cd ../partial && git remote set-url origin /missing";
    let stage = "echo new > ledger.py && git add . && : > ../m && gitmsg hook ../m && cat ../m";
    assert_eq!(sandbox.ok(&format!("{partial} && {stage}")), "Update ledger.py\n");
}

#[test]
fn a_client_with_a_short_path_gets_a_draft() {
    let sandbox = hooked();
    let draft = sandbox.draft();
    sandbox.ok("git=$(command -v git) && PATH=/missing \"$git\" -c 'core.editor=true;:' commit");
    assert_eq!(sandbox.message(), draft);
}

#[test]
fn trailers_stay_trailers_below_the_draft() {
    for flags in ["", "--no-status", "--cleanup=scissors", "-t ../template"] {
        let sandbox = hooked();
        let draft = sandbox.draft();
        sandbox
            .ok(&format!("echo '# Say why.' > ../template && git commit {flags} --trailer 'Refs: PAY-12'"));
        assert_eq!(sandbox.message(), draft + "\n\nRefs: PAY-12", "{flags}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn git_in_another_language_gets_the_same_drafts() {
    for (language, command, strips) in [
        ("de", "git commit", true),
        ("de", "git -c core.commentChar=auto commit -v", true),
        ("de", "git -c 'core.commentChar=;' commit --allow-empty-message", true),
        ("zh_CN", "git commit -s", true),
        ("de", "git commit --cleanup=whitespace", false),
        ("fr", "git -c core.commentChar=auto commit --cleanup=scissors", false),
    ] {
        let sandbox = hooked();
        let draft = sandbox.draft();
        // Git translates under any locale that is not named C. The system's own git has the translations.
        sandbox.ok("mkdir ~/locales && cp -R /usr/lib/locale/C.utf8 ~/locales/xx.utf8");
        sandbox.ok(&format!(
            "PATH=/usr/bin:$PATH LOCPATH=~/locales LC_ALL=xx.utf8 LANGUAGE={language} {command}"
        ));
        let (shown, message) = (sandbox.shown(), sandbox.message());
        assert!(!shown.contains("On branch"), "git has no translation: {shown}");
        assert_eq!(shown.contains(" gitmsg: to cancel"), strips, "{command}: {shown}");
        assert!(
            message.lines().next() == Some(&draft) && !message.contains("gitmsg"),
            "{command}: {message}"
        );
    }
}

#[test]
fn amending_and_squashing_get_drafts_as_comments_and_no_word_changes() {
    let rebase = "GIT_SEQUENCE_EDITOR='sed -i.old 2s/pick/squash/' git rebase -qi HEAD~2";
    for command in [
        "git reset -q --soft HEAD^ && git commit --amend",
        "git reset -q --soft HEAD^ && git commit --amend -v",
        "git branch -f side && git reset -q --hard HEAD~2 && git merge --squash side && git commit",
        rebase,
    ] {
        let sandbox = hooked();
        sandbox.stage("ledger.py", format!("{LEDGER_WITH_MEAN}LIMIT = 3\n"));
        let draft = sandbox.draft();
        sandbox.commit("ledger.py", LEDGER_WITH_MEAN, "wip\n\nAuditors asked.");
        sandbox.commit("ledger.py", format!("{LEDGER_WITH_MEAN}LIMIT = 3\n"), "more");
        sandbox.ok(&format!("git tag start && export GITMSG_SKIP=1 && {command}"));
        let (plain, message) = (sandbox.shown(), sandbox.message());
        sandbox.ok(&format!("git reset -q --hard start && {command}"));
        let shown = sandbox.shown();
        assert!(
            shown.contains(&format!("# gitmsg: drafts for the subject:\n#   {draft}\n")),
            "{command}: {shown}"
        );
        assert!(shown.starts_with(plain.split("# Please enter").next().unwrap()), "{command}: {shown}");
        assert_eq!(sandbox.message(), message, "{command}");
    }
}
