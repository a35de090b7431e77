#!/bin/sh
# Builds the release archive for this system in dist/ and prints its path.
set -eu
cd "$(dirname "$0")/.."
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

cargo install --path . --locked --no-track --root "$stage" >&2
name="$("$stage/bin/gitmsg" --version | tr ' ' -)-$(rustc --print host-tuple)"
mv "$stage/bin" "$stage/$name"
cp -R LICENSE NOTICE README.md docs "$stage/$name"
mkdir -p dist
tar -czf "dist/$name.tar.gz" -C "$stage" "$name"
echo "$PWD/dist/$name.tar.gz"
