use super::*;
use crate::change::edited;
use crate::change::facts::tests::parsed;
use crate::change::text::arbitrary;
use crate::message::subject::clean;

fn style(subjects: &[&str], branch: &str, form: Form, max_length: usize) -> Style {
    let earlier: Vec<_> = subjects
        .iter()
        .cycle()
        .take(40)
        .map(|&subject| Rc::new(PastCommit::new(subject.into(), clean(subject), [].into_iter())))
        .collect();
    Style::learn(
        &earlier,
        &edited("net/socket.c", "", "x"),
        Some(branch),
        &StyleOptions { form, max_length, ..StyleOptions::default() },
    )
}

#[test]
fn a_conventional_repository_keeps_to_its_types_and_scopes() {
    let style = style(
        &["fix(css): keep order", "feat: add themes", "docs(cli): say more", "release: v2"],
        "main",
        Form::Auto,
        72,
    );
    assert_eq!(style.form, Form::Conventional);
    assert!(style.allows("feat(css): Sort") && style.allows("fix(cli):"));
    assert!(!style.allows("fix(ccs):") && !style.allows("perf: sort") && !style.allows("fix: JsonReader"));
    assert_eq!(style.finish("fix: Sort rules."), "fix: sort rules");
}

/// Each earlier commit is a subject and the one path that it touched.
fn learned(commits: &[(&str, &str)], change: &Change, options: &StyleOptions) -> (Style, History) {
    let commit = |&(subject, path): &(&str, &str)| {
        Rc::new(PastCommit::new(subject.into(), clean(subject), [path].into_iter()))
    };
    let earlier: Vec<_> = commits.iter().map(commit).collect();
    (Style::learn(&earlier, change, None, options), History::of(change, &earlier))
}

const SCOPED: [(&str, &str); 5] = [
    ("feat(server): stream replies", "apps/backend/reply.ts"),
    ("build(deps-dev): bump jest to 29.1", "package.json"),
    ("fix(ui): wrap long names", "apps/ui/name.ts"),
    ("build(deps): bump zod to 3.2", "package.json"),
    ("chore(release): 1.2.0", "package.json"),
];
const AREAS: [(&str, &str); 5] = [
    ("Vendor: Upgrade zlib to 1.2", "requirements.txt"),
    ("Net: Retry twice", "net/retry.c"),
    ("Docs: Say more", "docs/a.md"),
    ("Vendor: Upgrade zlib to 1.3", "requirements.txt"),
    ("Disk: Sync less", "fs/sync.c"),
];

#[test]
fn an_intent_gets_the_prefix_that_the_repository_would_give() {
    for (commits, path, added, intent, expected) in [
        (
            &SCOPED[..],
            "apps/ui/package.json",
            "\"dependencies\": {\n  \"pg\": \"8.1.0\"\n}",
            Intent::Dependencies,
            "build(deps): ",
        ),
        (&SCOPED, "requirements-dev.txt", "ruff==0.4", Intent::Dependencies, "build(deps-dev): "),
        (&SCOPED, "package.json", "\"version\": \"1.3.0\"", Intent::Release, "chore(release): "),
        (&SCOPED, "package.json", "\"private\": true", Intent::Settings, "chore: "),
        (&SCOPED, "apps/ui/list.ts", "x", Intent::Fix, "fix(ui): "),
        (&SCOPED, "apps/backend/reply.ts", "x", Intent::Refactor, "refactor(server): "),
        (&SCOPED, "apps/mailer/send.ts", "x", Intent::Feature, "feat(mailer): "),
        (&SCOPED, "docs/start.md", "x", Intent::Docs, "docs: "),
        (
            &[("fix(stream): upgrade zlib to 1.3", "go.mod")],
            "go.mod",
            "example.com/zip v1.2.0",
            Intent::Dependencies,
            "chore: ",
        ),
        (&AREAS, "fs/sync.c", "x", Intent::Fix, "Disk: "),
        (&AREAS, "README.md", "x", Intent::Docs, "Docs: "),
        (&AREAS, "go.mod", "example.com/zip v1.2.0", Intent::Dependencies, "Vendor: "),
        (&[("Sync less", "fs/sync.c")], "fs/sync.c", "x", Intent::Fix, ""),
    ] {
        let mut change = parsed(&[(path, "", added)]);
        change.files[0].hunks = edited(path, "", added).files.remove(0).hunks;
        let (style, history) = learned(commits, &change, &StyleOptions::default());
        assert_eq!(style.prefix_for(intent, &change, &history), expected, "{path}");
    }
}

#[test]
fn the_model_cannot_take_the_scope_of_other_work() {
    let allowed = |commits: &[(&str, &str)], path, added| {
        learned(commits, &parsed(&[(path, "", added)]), &StyleOptions::default()).0.prefixes
    };
    assert_eq!(Vec::from_iter(allowed(&SCOPED, "go.mod", "example.com/zip v1.2.0")), ["build(deps): "]);
    let new = allowed(&SCOPED, "apps/mailer/send.ts", "x");
    assert!(new.iter().all(|prefix| matches!(prefixes::place(prefix), None | Some("mailer"))));
    let mut added = edited("apps/mailer/send.ts", "", "x");
    added.files[0].status = crate::change::Status::Added;
    let first_code = learned(&SCOPED, &added, &StyleOptions::default()).0.prefixes;
    assert_eq!(Vec::from_iter(first_code), ["feat(mailer): ", "feat: "]);
    let areas = allowed(&AREAS, "sound/mix.c", "x");
    assert!(areas.contains("Sound: ") && !areas.contains("Net: "));
}

#[test]
fn emoji_follow_the_history_in_spelling_place_and_meaning() {
    for (earlier, path, draft, expected) in [
        (&["🎉 Begin"][..], "a.c", "fix a leak", "🐛 Fix a leak"),
        (&[":tada: Begin"], "README.md", "Add usage", ":memo: Add usage"),
        (&["✨ feat: add a"], "a.c", "fix: add a check", "🐛 fix: add a check"),
        (&["feat: :sparkles: add a"], "a.c", "refactor: rename b", "refactor: :truck: rename b"),
        (&["🚀 Add a", "🚀 Support b"], "a.c", "Add c", "🚀 Add c"),
        (&["📝 Add a guide", "📝 Add an example"], "a.c", "Add c", "✨ Add c"),
        (&["✨ Add a"], "yarn.lock", "Update yarn.lock", "⬆️ Update yarn.lock"),
        (&["✨ Add a"], "a.c", "🚑 Fix a leak", "🚑 Fix a leak"),
        (&["✨ Add a", "Add b", "Add c"], "a.c", "Add d", "Add d"),
    ] {
        let commits: Vec<_> = earlier.iter().map(|&subject| (subject, "a.c")).collect();
        let (style, history) = learned(&commits, &edited(path, "", "x"), &StyleOptions::default());
        assert_eq!(style.finish(draft), expected);
        assert!(history.subjects.iter().all(|shown| take_emoji(&shown.subject).0.is_none()));
    }
}

#[test]
fn written_rules_hold_with_no_history_and_against_it() {
    let listed = |names: &[&str]| Names {
        listed: names.iter().map(|&name| name.into()).collect(),
        ..Names::default()
    };
    let rules = Rules {
        is_conventional: true,
        types: listed(&["new", "chore", "bad\ntype"]),
        scopes: listed(&["ui", "server", "deps"]),
        has_scope: Some(true),
        case: Some(Case::Lower),
        ..Rules::default()
    };
    let options = StyleOptions { rules, ..StyleOptions::default() };
    for commits in [&[][..], &SCOPED, &AREAS] {
        let style = learned(commits, &edited("apps/ui/a.ts", "", "x"), &options).0;
        assert_eq!(Vec::from_iter(&style.prefixes), ["chore(ui): ", "new(ui): "]);
        assert_eq!(style.finish("new(ui): Add `A` to README.md"), "new(ui): add `A` to `README.md`");
        let style = learned(commits, &edited("yarn.lock", "", "x"), &options).0;
        assert_eq!(Vec::from_iter(&style.prefixes), ["chore(deps): "]);
    }
}

#[test]
fn areas_are_spelt_as_they_are_there() {
    let style = style(&["Core: Keep order.", "API: Add themes."], "main", Form::Auto, 72);
    assert!(style.needs_prefix() && style.allows("API: x") && !style.allows("api: x"));
    assert_eq!(style.finish("Core: sort rules"), "Core: Sort rules.");
    assert_eq!(style.finish("Core: parseValue sorts"), "Core: parseValue sorts.");
}

#[test]
fn a_plain_repository_gets_no_prefix_but_its_ticket() {
    let style = style(&["[PAY-10] Keep order"], "PAY-77-sort", Form::Auto, 72);
    assert!(!style.allows("fix: sort"));
    assert_eq!((style.finish("sort rules").as_str(), style.room), ("[PAY-77] Sort rules", 63));
}

#[test]
fn settings_override_what_was_learned() {
    let conventional = style(&["PAY-10: Keep order."], "PAY-77", Form::Conventional, 72);
    assert_eq!(conventional.finish("fix: Sort rules."), "fix: sort rules (PAY-77)");
    assert_eq!(
        Vec::from_iter(style(&["Keep order"], "main", Form::Area, 72).prefixes),
        ["net: ", "socket: "]
    );
    assert!(!style(&["fix: keep order"], "main", Form::Plain, 72).allows("fix: sort"));
    assert!(!style(&[], "main", Form::Auto, 20).allows("Sort the rules by name"));
}

#[test]
fn what_is_allowed_stays_within_the_limit() {
    for seed in 0..300 {
        let style = style(
            &[&arbitrary(seed), ["[AB-12] Sort.", ":art: Sort", "✨ Sort"][seed as usize % 3], ":bug: Mend"],
            &arbitrary(seed + 1),
            Form::Auto,
            30,
        );
        let subject = clean(&arbitrary(seed + 2));
        assert!(!style.allows(&subject) || style.finish(&subject).chars().count() <= 30);
    }
}
