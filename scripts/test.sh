#!/bin/sh
# Runs every check and test. It fetches libtorch, and the tests fetch ONNX Runtime, where missing.
set -eu
cd "$(dirname "$0")/.."
LIBTORCH=$(scripts/libtorch.sh)
export LIBTORCH

# One profile throughout, so that libgit2 and the libtorch bindings are compiled once.
cargo fmt --all --check
cargo check --release --locked --workspace --all-targets
cargo clippy --release --locked --workspace --all-targets -- -D warnings
cargo test --release --locked --workspace "$@"
