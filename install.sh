#!/bin/sh
# Builds gitmsg, puts it in PREFIX/bin and fetches ONNX Runtime. It needs no root.
set -eu

usage() {
    cat <<'END'
usage: ./install.sh [--prefix DIR] [--cuda] [--with-training]
  --prefix DIR     install to DIR/bin (default: ~/.local)
  --cuda           also fetch the CUDA build of ONNX Runtime and its libraries (1 GB)
  --with-training  also build the trainer, which fetches libtorch (5 GB)
END
}

fail() {
    printf 'install.sh: %s\n' "$1" >&2
    exit 1
}

prefix="$HOME/.local" cuda='' training=''
while [ $# -gt 0 ]; do
    case $1 in
    --prefix)
        [ -n "${2:-}" ] || fail "--prefix needs a folder"
        prefix=$2
        shift
        ;;
    --prefix=?*) prefix=${1#*=} ;;
    --cuda) cuda=yes ;;
    --with-training) training=yes ;;
    -h | --help)
        usage
        exit
        ;;
    *)
        usage >&2
        fail "unknown option $1"
        ;;
    esac
    shift
done

missing=''
need() {
    what=$1
    shift
    "$@" >/dev/null 2>&1 || missing="$missing
  - $what"
}
need "git" git --version
need "Rust with cargo (https://rustup.rs)" cargo --version
need "a C compiler (Debian: build-essential)" "${CC:-cc}" --version
[ -n "${GITMSG_RUNTIME:-}" ] || need "python3 with pip, to fetch ONNX Runtime (Debian: python3-pip)" python3 -m pip --version
[ -z "$training" ] || need "a C++ compiler (Debian: build-essential)" "${CXX:-c++}" --version
[ -z "$missing" ] || fail "install these first:$missing"

mkdir -p "$prefix/bin" && [ -w "$prefix/bin" ] || fail "cannot write to $prefix/bin; choose another folder with --prefix"
prefix=$(CDPATH='' cd "$prefix" && pwd)
source=$(dirname "$0")

cargo install --path "$source" --locked --force --no-track --root "$prefix"
if [ -n "$training" ]; then
    LIBTORCH=$("$source/scripts/libtorch.sh")
    export LIBTORCH
    cargo install --path "$source/train" --locked --force --no-track --root "$prefix"
fi
"$prefix/bin/gitmsg" setup ${cuda:+--cuda}

printf '\ngitmsg is in %s. Run `gitmsg install` in each repository that should get drafts.\n' "$prefix/bin"
case ":$PATH:" in
*":$prefix/bin:"*) ;;
*) echo "That folder is not on your PATH yet." ;;
esac
