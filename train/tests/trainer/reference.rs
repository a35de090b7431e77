use crate::sandbox::Sandbox;

/// It lives here because it needs both programs.
#[test]
fn the_command_reference_is_current() {
    let sandbox = Sandbox::new();
    let overview = sandbox.ok("gitmsg -h");
    let listed = overview
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .map_while(|line| line.split_whitespace().next());
    let mut page =
        "# Command reference\n\nMade from `--help` by `UPDATE_DOCS=1 scripts/test.sh reference`.\n"
            .to_owned();
    for name in listed.filter(|name| *name != "help") {
        let help = sandbox.ok(&format!("gitmsg {name} -h"));
        let lines: String = help.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
        page += &format!("\n## gitmsg {name}\n\n```text\n{lines}```\n");
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/commands.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, &page).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == page, "run UPDATE_DOCS=1 scripts/test.sh reference");
}
