//! The hook under kills, crowds, damage and a tracer.

use std::process::Stdio;
use std::time::Instant;

use crate::hooked;
use crate::sandbox::text;

const FILE: &str = "\n# Please enter the commit message for your changes. Lines starting\n\
    # with '#' will be ignored, and an empty message aborts the commit.\n";

#[test]
fn a_kill_at_any_moment_leaves_the_message_whole() {
    let sandbox = hooked();
    let path = sandbox.home.path().join("m");
    let start = |fresh_cache: bool| {
        std::fs::write(&path, FILE).unwrap();
        sandbox.ok(if fresh_cache { "rm -rf ~/cache" } else { "true" });
        sandbox
            .command("XDG_CACHE_HOME=~/cache exec gitmsg hook ../m")
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    };
    let (mut rng, began) = (fastrand::Rng::with_seed(1), Instant::now());
    start(true).wait().unwrap();
    let (whole_run, drafted) = (began.elapsed(), std::fs::read_to_string(&path).unwrap());
    assert!(drafted.contains("gitmsg:"));
    for round in 0..24 {
        let mut hook = start(round % 4 == 3);
        std::thread::sleep(whole_run.mul_f32(rng.f32().powi(2)));
        hook.kill().unwrap();
        hook.wait().unwrap();
        assert!([FILE, &drafted].contains(&std::fs::read_to_string(&path).unwrap().as_str()));
    }
    let last = start(false).wait_with_output().unwrap();
    assert_eq!((std::fs::read_to_string(&path).unwrap(), text(&last.stderr)), (drafted, String::new()));
}

#[test]
fn twenty_commits_at_once_each_get_their_own_draft() {
    let sandbox = hooked();
    sandbox.ok("for n in $(seq 20); do git worktree add -q ../tree$n && printf '\\0' > ../tree$n/part$n.bin && git -C ../tree$n add . || exit; done");
    let crowd = sandbox.run("export XDG_CACHE_HOME=~/cache; for n in $(seq 20); do git -C ../tree$n -c gitmsg.timeout=600000 -c core.editor=true commit -q & done; wait");
    assert_eq!(text(&crowd.stderr), "");
    for number in 1..=20 {
        assert_eq!(
            sandbox.ok(&format!("git log -1 --format=%B tree{number}")),
            format!("Add part{number}.bin\n\n")
        );
    }
}

#[test]
fn a_damaged_cache_heals_itself() {
    let sandbox = hooked();
    let draft = sandbox.ok("XDG_CACHE_HOME=~/cache gitmsg suggest --print");
    for damage in [
        "rm -r types encoder.onnx",
        ": > decoder.safetensors",
        "dd if=/dev/zero of=encoder.safetensors bs=4096 seek=100 count=3000 conv=notrunc",
    ] {
        sandbox.ok(&format!("cd ~/cache/gitmsg/models/* && {damage}"));
        assert_eq!(
            sandbox.ok(": > ../m && XDG_CACHE_HOME=~/cache gitmsg hook ../m && cat ../m"),
            draft,
            "{damage}"
        );
    }
}

#[test]
fn the_deadline_covers_a_stuck_library_and_a_stuck_git() {
    let sandbox = hooked();
    sandbox.ok("mkdir ../stuck && echo 'int pause(void); __attribute__((constructor)) void f(void) { pause(); }' | cc -shared -xc -o ../stuck/lib.so -");
    let output = sandbox
        .run("GITMSG_RUNTIME=~/stuck/lib.so git -c gitmsg.timeout=300 commit -q --allow-empty-message");
    assert!(output.status.success() && text(&output.stderr).contains("more than 300 ms"), "{output:?}");

    crate::sandbox::script(&sandbox.home.path().join("stuck/git"), "sleep 5");
    let output = sandbox.run("echo kept > ../m && PATH=~/stuck:$PATH gitmsg hook ../m && cat ../m");
    assert!(
        text(&output.stdout) == "kept\n" && text(&output.stderr).contains("more than 2000 ms"),
        "{output:?}"
    );
}

#[test]
fn a_crash_or_a_full_disk_is_one_line_and_the_file_stays() {
    let sandbox = hooked();
    sandbox.ok("echo 'void abort(void); __attribute__((constructor)) void f(void) { abort(); }' | cc -shared -xc -o ../lib.so -");
    for (start, cause) in [("GITMSG_RUNTIME=~/lib.so", "crashed"), ("ulimit -f 0;", "cannot write")] {
        let output = sandbox.run(&format!("echo > ../m && ({start} gitmsg hook ../m) && cat ../m"));
        let error = text(&output.stderr);
        assert!(output.stdout == b"\n" && error.lines().count() == 1 && error.contains(cause), "{output:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_commit_uses_no_network_and_writes_only_to_git_and_the_cache() {
    let sandbox = hooked();
    sandbox.ok("XDG_CACHE_HOME=~/cache strace -f -y -o ../trace -e trace=%network,%file git -c core.editor=true commit");
    assert!(sandbox.message().contains("mean"));
    let (trace, home) = (sandbox.ok("cat ../trace"), sandbox.home.path().canonicalize().unwrap());
    let allowed = [home.join("repo/.git"), home.join("cache"), "/dev/null".into()];
    let mut writes = 0;
    for line in trace.lines().filter(|line| !line.contains("resumed>")) {
        let call = line.split_whitespace().nth(1).unwrap().split('(').next().unwrap();
        assert!(!["socket", "connect", "bind", "sendto", "sendmsg"].contains(&call), "{line}");
        let changes =
            ["mkdir", "rename", "unlink", "link", "symlink", "chmod", "fchmod", "truncate", "creat", "rmdir"];
        if ["O_WRONLY", "O_RDWR", "O_CREAT"].iter().any(|flag| line.contains(flag))
            || changes.iter().any(|name| call.starts_with(name))
        {
            for path in line.split('"').skip(1).step_by(2).map(|path| home.join("repo").join(path)) {
                writes += 1;
                assert!(allowed.iter().any(|folder| path.starts_with(folder)), "{line}");
            }
        }
    }
    assert!(writes > 20 && trace.contains("libonnxruntime"));
}
