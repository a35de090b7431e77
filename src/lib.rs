//! Drafts commit messages with a small local model. `docs/architecture.md` shows the way through.
//!
//! Each module imports only from those above it.

// The blank lines keep rustfmt from sorting them.
pub mod change;

pub mod message;

pub mod git;

pub mod model;

pub mod draft;

pub mod eval;

pub mod cli;
