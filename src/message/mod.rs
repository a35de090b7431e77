//! What people write about changes: subjects, a repository's style and history, and pull requests.

pub mod history;
pub mod pull_request;
pub(crate) mod references;
pub mod style;
pub mod subject;
