//! Drafts commit messages with a small local model. `docs/architecture.md` shows the way through.

pub mod change;
pub mod draft;
pub mod eval;
pub mod git;
pub mod grounding;
pub mod history;
pub mod hook;
pub mod input;
pub mod install;
pub mod lexicon;
pub mod model;
pub mod progress;
pub mod pull_request;
pub mod route;
pub mod runtime;
pub mod secret;
pub mod settings;
pub mod sketch;
pub mod stages;
pub mod storage;
pub mod style;
pub mod subject;
pub mod text;
pub mod vocabulary;
