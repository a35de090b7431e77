use crate::sandbox::Sandbox;

#[test]
fn completions_and_the_man_page_cover_the_commands() {
    let sandbox = Sandbox::new();
    let complete =
        "COMP_WORDS=(gitmsg suggest --am); COMP_CWORD=2; _gitmsg gitmsg --am suggest; echo $COMPREPLY";
    assert_eq!(
        sandbox.ok(&format!("gitmsg completions bash > c && bash -c '. ./c; {complete}'")),
        "--amend\n"
    );
    let page = sandbox.ok("gitmsg man");
    assert!(page.contains(".SH \"GITMSG PR\"") && page.contains(r"\-\-issue\-title"), "{page}");
}
