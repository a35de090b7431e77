//! A session that opens on another thread.

use std::cell::LazyCell;

use anyhow::{Context, Result, anyhow};
use ort::session::Session;

type Join = Box<dyn FnOnce() -> Result<Session> + Send>;

pub struct Opening(LazyCell<Result<Session>, Join>);

impl Opening {
    pub fn start(open: impl FnOnce() -> Result<Session> + Send + 'static) -> Self {
        let thread = std::thread::spawn(open);
        Self(LazyCell::new(Box::new(|| thread.join().ok().context("the model failed to load")?)))
    }

    /// A failure is kept, so every call reports it.
    pub fn wait(&mut self) -> Result<&mut Session> {
        LazyCell::force_mut(&mut self.0).as_mut().map_err(|error| anyhow!("{error:#}"))
    }
}
