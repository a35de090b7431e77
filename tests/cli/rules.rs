//! A team's written rules, with the real commitlint as the judge.

use crate::sandbox::{Sandbox, text};
use crate::tools::WITH_TOOLS;
use crate::{LEDGER, LEDGER_WITH_MEAN};

/// Commits every draft for several kinds of change, from the first commit on, and lints them all.
fn passes_commitlint(file: &str, config: &str) -> String {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.repo.join(file), config).unwrap();
    // The presets are found from the home folder, as they would be from the project's own packages.
    let link = r#"ln -s "$(dirname "$(command -v commitlint)")/../lib/node_modules" ~/node_modules"#;
    sandbox.ok(&format!("{} {link} && echo {file} > .git/info/exclude", *WITH_TOOLS));
    for (path, content) in [
        ("api/ledger.py", LEDGER),
        ("api/ledger.py", LEDGER_WITH_MEAN),
        ("README.md", "# Ledger\n\nRun `JsonLedger` to add up rows.\n"),
        ("requirements.txt", "Flask==3.0.2\n"),
        ("web/Logo.PNG", "\0"),
    ] {
        sandbox.stage(path, content);
        let commit_each = r#"while read -r line; do git commit -q --allow-empty -m "$line"; done"#;
        sandbox.ok(&format!("gitmsg suggest --print -n 3 > ~/drafts && {commit_each} < ~/drafts"));
    }
    assert!(sandbox.ok("git rev-list --count HEAD").trim().parse::<usize>().unwrap() >= 5);
    sandbox.ok(&format!("{} commitlint --strict --to HEAD", *WITH_TOOLS));
    sandbox.fails(&format!("{} echo 'Add the ledger' | commitlint", *WITH_TOOLS));
    sandbox.ok("git log --format=%s")
}

#[test]
fn drafts_keep_to_listed_types_and_a_required_scope() {
    let config = r#"{"extends": ["@commitlint/config-conventional"], "rules": {
        "type-enum": [2, "always", ["new", "fix", "chore"]], "scope-enum": [2, "always", ["api", "web", "deps"]],
        "scope-empty": [2, "never"], "header-max-length": [2, "always", 40]}}"#;
    let subjects = passes_commitlint(".commitlintrc.json", config);
    assert!(subjects.contains("chore(deps): "), "{subjects}");
}

#[test]
fn drafts_keep_to_a_capital_a_full_stop_and_no_scope() {
    let config = "extends: ['@commitlint/config-angular']\nrules:\n  subject-case: [2, always, sentence-case]\n  \
        subject-full-stop: [2, always, .]\n  scope-empty: [1, always]\n  subject-max-length: [2, always, 30]\n";
    passes_commitlint(".commitlintrc.yml", config);
}

#[test]
fn drafts_keep_to_what_a_program_states() {
    let config = "module.exports = {\n  extends: ['@commitlint/config-conventional'],\n  rules: {\n    \
        'subject-case': [2, 'always', 'lower-case'],\n    'scope-empty': [2, 'never'],\n    \
        'scope-case': [2, 'always', 'kebab-case'],\n  },\n};\n";
    passes_commitlint("commitlint.config.js", config);
}

#[test]
fn a_config_is_never_run_and_a_broken_one_stops_nothing() {
    let sandbox = Sandbox::new();
    let program = "require('fs').writeFileSync('ran', '');\nmodule.exports = {rules: {'type-enum': [2, 'always', ['task']]}}";
    sandbox.stage("commitlint.config.js", program);
    assert!(sandbox.draft().starts_with("task: "));
    assert!(!sandbox.repo.join("ran").exists());
    assert!(!sandbox.ok("gitmsg suggest --print --style plain").starts_with("task: "));

    sandbox.stage(".commitlintrc.json", "{");
    let output = sandbox.run("gitmsg suggest --print");
    assert!(output.status.success() && !output.stdout.is_empty());
    assert!(text(&output.stderr).contains(".commitlintrc.json"));
}

#[test]
fn one_commit_teaches_gitmoji_and_the_model_sees_none() {
    for (first, emoji) in [("🎉 Start the ledger", "📝 "), (":tada: Start the ledger", ":memo: ")] {
        let sandbox = Sandbox::new();
        sandbox.commit("ledger.py", LEDGER, first);
        sandbox.stage("README.md", "# Ledger\n\nAdds up rows.\n");
        let drafts = sandbox.ok("gitmsg suggest --print -n 3");
        assert!(drafts.lines().all(|draft| draft.starts_with(emoji)), "{drafts}");
        let read = sandbox.ok("gitmsg explain");
        assert!(
            read.contains("Start the ledger") && !read.contains('🎉') && !read.contains("tada"),
            "{read}"
        );
    }
}
