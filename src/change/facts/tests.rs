use similar::{Algorithm, DiffTag};

use super::*;
use crate::change::text::arbitrary;
use crate::change::{Change, Content, private};

/// A change from each file's path, old text and new text.
pub fn parsed(files: &[(&str, &str, &str)]) -> Change {
    let read = |&(path, old, new): &(&str, &str, &str)| {
        let lines = [old, new].map(|text| without_bom(text).lines().collect::<Vec<_>>());
        let operations = similar::capture_diff_slices(Algorithm::Patience, &lines[OLD], &lines[NEW]);
        let differing = operations.iter().filter(|operation| operation.tag() != DiffTag::Equal);
        let hunks: Vec<_> =
            differing.map(|operation| [operation.old_range(), operation.new_range()]).collect();
        let file = FileChange { content: Content::Text, ..FileChange::unread(path.into(), Status::Modified) };
        let shown = lines.map(|lines| (0..lines.len()).collect());
        (file, Versions { texts: [old.into(), new.into()], hunks, shown, is_whole: true })
    };
    let (mut files, versions): (Vec<_>, Vec<_>) = files.iter().map(read).unzip();
    gather(&mut files, &versions);
    Change { files, unlisted: 0 }
}

fn told(files: &[(&str, &str, &str)]) -> String {
    parsed(files).facts().iter().map(ToString::to_string).collect::<Vec<_>>().join("; ")
}

/// For each language: a path, a text with `{}` where a member goes, and such a member.
const PROGRAMS: [(&str, &str, &str); 12] = [
    ("A.java", "class Pen {\n{}}\n", "  int feed(int hens) {\n    return hens * ration + spill;\n  }\n"),
    ("a.py", "class Pen:\n    size = 1\n{}", "    def feed(hens):\n        return hens * ration + spill\n"),
    ("a.js", "class Pen {\n{}}\n", "  feed(hens) {\n    return hens * ration + spill;\n  }\n"),
    ("a.ts", "class Pen {\n{}}\n", "  feed(hens: number) {\n    return hens * ration + spill;\n  }\n"),
    ("a.go", "package pen\n{}", "func feed(hens int) int {\n\treturn hens * ration + spill\n}\n"),
    ("a.rs", "impl Pen {\n{}}\n", "    fn feed(hens: u8) -> u8 {\n        hens * ration + spill\n    }\n"),
    ("a.c", "int size;\n{}", "int feed(int hens) {\n  return hens * ration + spill;\n}\n"),
    ("a.cpp", "class Pen {\n{}};\n", "  int feed(int hens) {\n    return hens * ration + spill;\n  }\n"),
    ("A.cs", "class Pen {\n{}}\n", "  int feed(int hens) {\n    return hens * ration + spill;\n  }\n"),
    ("a.rb", "class Pen\n{}end\n", "  def feed(hens)\n    hens * ration + spill\n  end\n"),
    (
        "a.php",
        "<?php\nclass Pen {\n{}}\n",
        "  function feed($hens) {\n    return $hens * RATION + SPILL;\n  }\n",
    ),
    ("A.kt", "class Pen {\n{}}\n", "  fun feed(hens: Int): Int {\n    return hens * ration + spill\n  }\n"),
];

#[test]
fn each_language_gives_its_definitions() {
    for (path, frame, member) in PROGRAMS {
        let with = |member: &str| frame.replace("{}", member);
        let (empty, full) = (with(""), with(member));
        assert!(told(&[(path, &empty, &full)]).starts_with("added function feed"), "{path}");
        assert!(parsed(&[(path, &full, &empty)]).is_explained(), "{path}");
        assert_eq!(told(&[(path, &full, &full.replace("feed", "water"))]), "renamed feed to water");
        let other = format!("new/{path}");
        assert_eq!(told(&[(path, &full, &empty), (&other, &empty, &full)]), format!("moved feed to {path}"));
        let parameter = member.split(['(', ')']).nth(1).unwrap();
        let wider =
            full.replacen(parameter, &format!("{parameter}, {}", parameter.replace("hens", "days")), 1);
        assert_eq!(told(&[(path, &full, &wider)]), "added parameter days of feed", "{path}");
    }
}

/// A file, its two texts, what the facts say, and what they say of the change undone.
const EDITS: [[&str; 5]; 27] = [
    ["a.yml", "python: 3.9\n", "python: 3.12\n", "raised python to 3.12", "lowered python to 3.9"],
    ["a.yml", "hay: 3.9\n", "hay: 3.12\n", "changed hay from 3.9 to 3.12", "changed hay from 3.12 to 3.9"],
    ["a.md", "It is now dry.\n", "It is not dry.\n", "replaced now with not", "replaced not with now"],
    [
        "a.go",
        "const retries = 3\n",
        "const retries = 10\n",
        "raised retries from 3 to 10",
        "lowered retries from 10 to 3",
    ],
    [
        "a.yml",
        "pool:\n  size: 90s\n",
        "pool:\n  size: 2m\n",
        "raised pool size from 90s to 2m",
        "lowered pool size from 2m to 90s",
    ],
    ["a.py", "f(floor=-2)\n", "f(floor=-5)\n", "lowered floor from -2 to -5", "raised floor from -5 to -2"],
    ["a.ini", "port = 80\n", "port = 90\n", "changed port from 80 to 90", "changed port from 90 to 80"],
    ["a.py", "token_ttl = 60\n", "token_ttl = 90\n", "raised token_ttl", "lowered token_ttl"],
    [
        "a.json",
        "{\n \"minify\": false\n}\n",
        "{\n \"minify\": true\n}\n",
        "turned on minify",
        "turned off minify",
    ],
    [
        "Cargo.toml",
        "[dependencies]\nhay = \"1.9\"\n",
        "[dependencies]\nhay = \"1.10\"\n",
        "raised hay to 1.10",
        "lowered hay to 1.9",
    ],
    [
        "Cargo.toml",
        "[package]\nversion = \"1.0.0-rc.1\"\n",
        "[package]\nversion = \"1.0.0\"\n",
        "raised own version to 1.0.0",
        "lowered own version to 1.0.0-rc.1",
    ],
    ["requirements.txt", "hay>=1\n", "hay==1.2\n", "pinned hay", "unpinned hay"],
    [
        "go.mod",
        "require (\n)\n",
        "require (\n\texample.com/hay v1.0.0\n)\n",
        "added dependency example.com/hay",
        "removed dependency example.com/hay",
    ],
    [
        "build.gradle",
        "api 'org.farm:hay:2.0'\n",
        "api 'org.farm:hay:2.1'\n",
        "raised hay to 2.1",
        "lowered hay to 2.0",
    ],
    [
        "Dockerfile",
        "FROM hay:3.9-slim\n",
        "FROM hay:3.11-slim\n",
        "raised hay to 3.11-slim",
        "lowered hay to 3.9-slim",
    ],
    ["a.rs", "fn feed() {}\n", "pub fn feed() {}\n", "made feed public", "made feed private"],
    [
        "a.rs",
        "#[test]\nfn eats() {}\n",
        "#[test]\n#[ignore]\nfn eats() {}\n",
        "skipped test eats",
        "stopped skipping test eats",
    ],
    ["a.sh", "wake\nfeed hens\n", "wake\n# feed hens\n", "commented out feed", "uncommented feed"],
    [".gitignore", "a\n", "a\nstraw/\n", "added ignore rule straw/", "removed ignore rule straw/"],
    ["a.py", "import hay\nx = 1\n", "x = 1\n", "removed unused import hay", "added unused import hay"],
    [
        "a.py",
        "import hay\nimport corn\n",
        "import corn\nimport hay\n",
        "only import order",
        "only import order",
    ],
    [
        "a.md",
        "The hens recieve corn.\n",
        "The hens receive corn.\n",
        "respelt recieve as receive",
        "respelt receive as recieve",
    ],
    ["a.c", "int a; // one\n", "int a; // one, and no more\n", "only comments", "only comments"],
    ["a.c", "int a;\n", "\u{feff}int a;\n", "only the byte order mark", "only the byte order mark"],
    ["a.c", "int a;\nint b;\n", "int a;\r\nint b;\r\n", "only line endings", "only line endings"],
    [
        "a.py",
        "def day():\n    wake()\n    pour(corn * hens + spill)\n",
        "def day():\n    wake()\n    feed()\n\n\ndef feed():\n    pour(corn * hens + spill)\n",
        "extracted feed",
        "inlined feed",
    ],
    [
        "a.go",
        "package a\nfunc f() { wait(3600) }\n",
        "package a\nconst hour = 3600\nfunc f() { wait(hour) }\n",
        "extracted hour",
        "inlined hour",
    ],
];

#[test]
fn swapping_old_and_new_swaps_every_direction() {
    for [path, old, new, forward, backward] in EDITS {
        assert_eq!(
            [told(&[(path, old, new)]), told(&[(path, new, old)])],
            [forward, backward],
            "{path}: {new}"
        );
    }
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let [a, b] = [rng.u32(..5000), rng.u32(..5000)];
        let (path, frame) =
            [("a.py", "limit = {}\n"), ("a.yml", "depth: {}\n"), ("requirements.txt", "hay==1.{}\n")]
                [rng.usize(..3)];
        let [old, new] = [a, b].map(|number| frame.replace("{}", &number.to_string()));
        let verbs = [told(&[(path, &old, &new)]), told(&[(path, &new, &old)])];
        let expected = if a < b { ["raised", "lowered"] } else { ["lowered", "raised"] };
        assert!(
            a == b || (verbs[0].starts_with(expected[0]) && verbs[1].starts_with(expected[1])),
            "{verbs:?}"
        );
    }
}

#[test]
fn line_endings_and_a_byte_order_mark_change_no_fact() {
    for [path, old, new, forward, _] in EDITS.into_iter().filter(|edit| !edit[2].contains(['\r', '\u{feff}']))
    {
        let [old, new] = [old, new].map(|text| format!("\u{feff}{}", text.replace('\n', "\r\n")));
        assert_eq!(told(&[(path, &old, &new)]), forward);
    }
}

#[test]
fn reformatting_alone_gives_no_fact_about_behaviour() {
    let mut rng = fastrand::Rng::with_seed(2);
    for (path, frame, member) in PROGRAMS.into_iter().cycle().take(240) {
        let old = frame.replace("{}", member);
        let mut respace = |c: char| match c {
            '(' | '*' | '+' => format!("{c}{}", " ".repeat(rng.usize(..3))),
            '\n' => ["\n", "  \n", "\n\n"][rng.usize(..3)].to_owned(),
            _ => c.to_string(),
        };
        let new = old
            .chars()
            .map(&mut respace)
            .collect::<String>()
            .replace("\n  ", ["\n  ", "\n    "][usize::from(!path.ends_with("py"))]);
        let change = parsed(&[(path, &old, &new)]);
        let is_layout = |fact: &&Fact| matches!(fact, Fact::Cosmetic(kind) if *kind != Cosmetic::Comments);
        assert!(old == new || (change.is_explained() && change.facts().iter().all(is_layout)), "{new}");
    }
}

#[test]
fn space_that_has_meaning_is_not_layout() {
    for (path, old, new) in [
        ("a.py", "if a:\n    b()\nc()\n", "if a:\n    b()\n    c()\n"),
        ("a.yml", "a:\n  b: x\nc: y\n", "a:\n  b: x\n  c: y\n"),
        ("a.js", "say('a b');\n", "say('a  b');\n"),
        ("a.sh", "a=b c\n", "a= b c\n"),
        ("a.py", "x = (a,)\n", "x = (a)\n"),
        ("a.c", "a();\nb();\nc();\n", "b();\nc();\na();\n"),
    ] {
        assert!(
            !parsed(&[(path, old, new)]).facts().iter().any(|fact| matches!(fact, Fact::Cosmetic(_))),
            "{new}"
        );
    }
}

#[test]
fn a_file_that_does_not_parse_gives_the_facts_of_its_lines() {
    for path in ["a.rs", "a.unknown"] {
        assert_eq!(
            told(&[(path, "} ) fn {\nlimit = 3\n", "} ) fn {\nlimit = 4\n")]),
            "raised limit from 3 to 4"
        );
    }
}

#[test]
fn any_text_in_any_file_gives_facts_of_one_line_each() {
    let others = [
        "a.yml",
        "a.xml",
        "a.md",
        "a.csv",
        "a.sh",
        "a.sql",
        "package.json",
        "pom.xml",
        "a.toml",
        ".gitignore",
        ".nvmrc",
    ];
    let paths: Vec<&str> = PROGRAMS.iter().map(|program| program.0).chain(others).collect();
    for seed in 0..4000 {
        let [head, old, new, tail] = [0, 1, 2, 3].map(|part| arbitrary(4 * seed + part));
        let [old, new] = [old, new].map(|middle| format!("{head}{}{tail}", cut_short(&middle, seed)));
        assert!(!told(&[(paths[seed as usize % paths.len()], &old, &new)]).contains('\n'));
    }
}

fn cut_short(text: &str, seed: u64) -> &str {
    crate::change::text::cut(text, if seed.is_multiple_of(2) { 6 } else { 200 })
}

fn is_private(path: &str, text: &str, sentence: &str) -> bool {
    private::is_quoted(parsed(&[(path, "", text)]).private_values(), sentence, |_| true)
}

#[test]
fn a_value_is_private_even_if_it_is_a_common_word() {
    for (path, text) in [
        ("a.py", "connect('db', 'ops', 'meadow')\n"),
        ("a.yml", "db:\n  - meadow\n"),
        ("a.yml", "steps:\n  - join meadow f(\"x\")\n"),
        ("a.properties", "db.phrase=green meadow\nuser.password=meadow\n"),
        ("a.sh", "mysql -pmeadow shop\n"),
        ("a.sh", "echo meadow | login\n"),
        ("a.xml", "<db user=\"ops\" word=\"meadow\"/>\n"),
        ("a.csv", "who,word\nops,meadow\n"),
        ("a.md", "The password is meadow for now.\n"),
        ("a.go", "// Log in with ops / meadow\nvar pass = \"a green meadow\"\n"),
    ] {
        assert!(is_private(path, text, "it to meadow"), "{text}");
    }
    assert!(
        is_private("a.yml", "pin: 4821\n", "pin to 4821") && is_private("a.yml", "a: 48213377\n", "48213377")
    );
    assert!(is_private("gate-password-meadow.txt", "a\n", "meadow"));
    assert!(is_private("pw_4821.txt", "a\n", "pw_4821.txt"));
}

#[test]
fn each_string_of_a_call_is_private_in_any_language() {
    for path in ["pen.ino", "pen.unknown"] {
        assert!(is_private(path, "open(\"barn\", \"hens\");\n", "Open the barn"), "{path}");
        assert!(is_private(path, "joinWiFi(\"barn\", \"nine red hens\");\n", "Join nine"), "{path}");
        for line in ["open('barn', 'hens');", "open(2,'barn', x)", "open('barn', 'a:b')", "x,'barn' y"] {
            assert!(is_private(path, &format!("{line}\n"), "Open the barn"), "{path}: {line}");
        }
    }
}

#[test]
fn names_and_harmless_values_may_be_quoted() {
    for (path, text, sentence) in [
        ("a.yml", "level: debug\nsize: 4096\n", "level to debug and size to 4096"),
        ("a.py", "meadow = 'meadow'\n", "meadow"),
        ("a.js", "import hay from 'meadow';\nit('feeds hens', f);\n", "meadow and feeds hens"),
        ("a.sh", "apt-get install meadow --dry-run\n", "meadow with --dry-run"),
        ("a.md", "Hens like the meadow.\n", "the meadow"),
    ] {
        assert!(!is_private(path, text, sentence), "{text}");
    }
}
