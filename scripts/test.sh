#!/bin/sh
# Runs every check and test. It fetches libtorch, and the tests fetch ONNX Runtime and the tools in
# scripts/test-tools.sh, where missing.
set -eu
cd "$(dirname "$0")/.."
tools="strace npm"
if ! command -v micromamba >/dev/null; then
    echo "Without micromamba, installing is tested with this git alone, not with an older and a newer one." >&2
    tools="$tools git-lfs"
fi
if [ "$(uname)" = Linux ]; then
    for tool in $tools; do
        command -v $tool >/dev/null || { apt-get update -qq && apt-get install -qq -y $tool; } ||
            { echo "The tests need $tool; install it first." >&2 && exit 1; }
    done
fi
LIBTORCH=$(scripts/libtorch.sh)
export LIBTORCH

# One profile throughout, so that libgit2 and the libtorch bindings are compiled once.
cargo fmt --all --check
cargo check --release --locked --workspace --all-targets
cargo clippy --release --locked --workspace --all-targets -- -D warnings
if [ "$(uname)" = Linux ] && command -v micromamba >/dev/null; then
    scripts/cross.sh
    scripts/check-workflows.sh
else
    echo "Building for the other systems and checking the workflows take Linux and micromamba; skipped." >&2
fi
cargo test --release --locked --workspace "$@"
