//! The trainer. It is a program of its own so that the hook never loads libtorch.

pub mod adapt;
pub mod base;
pub mod corpus;
pub mod data;
mod dataset;
pub mod export;
mod fit;
mod hub;
mod network;
pub mod options;
mod ranker;
mod scratch;
pub mod torch;
pub mod train;
pub mod weights;
