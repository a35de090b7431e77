#!/bin/sh
# Compiles gitmsg for other systems, unoptimised, into target/cross/TARGET/debug/.
# Usage: scripts/cross.sh [TARGET...]. It runs on Linux, and needs micromamba and python3.
set -eu
cd "$(dirname "$0")/.."
[ $# -gt 0 ] || set -- x86_64-pc-windows-gnu aarch64-unknown-linux-gnu aarch64-apple-darwin
tools=$PWD/target/cross/tools
rust="rust=1.95.0 rust-src=1.95.0 rust-std-$(rustc --print host-tuple)=1.95.0"
# zig is the C compiler and the linker, with every system's headers.
zig="ziglang==0.15.2 cargo-zigbuild==0.24.1"

# conda-forge has no standard library for some of these targets, so cargo builds it from its source.
export PATH="$tools/rust/bin:$tools/zig/bin:$PATH" RUSTC_BOOTSTRAP=1
if [ "$(cat "$tools/done" 2>/dev/null)" != "$rust $zig" ]; then
    rm -rf "$tools"
    # shellcheck disable=SC2086
    micromamba create --quiet --yes --no-deps --prefix "$tools/rust" --channel conda-forge $rust
    python3 -m venv "$tools/zig"
    # shellcheck disable=SC2086
    pip install --quiet --no-compile $zig
    # Windows' programs start and end with two objects, which cargo does not build.
    rustlib=$tools/rust/lib/rustlib
    mkdir -p "$rustlib/x86_64-pc-windows-gnu/lib"
    for object in rsbegin rsend; do
        rustc --target x86_64-pc-windows-gnu --emit obj --out-dir "$rustlib/x86_64-pc-windows-gnu/lib" \
            "$rustlib/src/rust/library/rtstartup/$object.rs"
    done
    echo "$rust $zig" >"$tools/done"
fi

export CARGO_TARGET_DIR=target/cross CARGO_PROFILE_DEV_DEBUG=false
for target; do
    case $target in
    # Linking the program takes the frameworks of Apple's SDK.
    *-apple-*) product=--lib ;;
    *) product=--bins ;;
    esac
    cargo-zigbuild build -Zbuild-std --locked --target "$target" "$product"
done
