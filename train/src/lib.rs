//! The trainer. It is a program of its own so that the hook never loads libtorch.

pub mod adapt;
pub mod base;
pub mod corpus;
pub mod data;
pub mod dataset;
pub mod export;
pub mod fit;
mod hub;
pub mod network;
pub mod options;
mod ranker;
pub mod scratch;
pub mod torch;
pub mod train;
pub mod weights;
