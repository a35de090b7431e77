//! The `prepare-commit-msg` hook.

pub mod install;
pub mod message;

/// Whether git is about to open an editor on a new message. `source` is the hook's second argument.
pub fn is_new_message(source: Option<&str>) -> bool {
    // pre-commit passes the source in its environment, and lefthook passes `{2}` where there is none.
    let passed = std::env::var("PRE_COMMIT_COMMIT_MSG_SOURCE").ok();
    let has_editor = std::env::var_os("GIT_EDITOR").is_none_or(|editor| editor != ":");
    has_editor && matches!(source.or(passed.as_deref()), None | Some("" | "{2}" | "template"))
}
