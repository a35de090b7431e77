//! The trainer, on a tiny network and repositories made here.

mod adapt;
mod corpus;
mod export;
mod fixtures;
mod labels;
mod reference;
mod released;
#[allow(dead_code, reason = "shared with gitmsg's own tests")]
#[path = "../../../tests/cli/sandbox.rs"]
mod sandbox;
mod training;
