#!/bin/sh
# Checks .github/workflows/ with actionlint, which passes their commands to shellcheck. It needs micromamba.
set -eu
cd "$(dirname "$0")/.."
tools=$PWD/target/actionlint
[ -x "$tools/bin/actionlint" ] ||
    micromamba create --quiet --yes --prefix "$tools" --channel conda-forge actionlint=1.7 shellcheck
PATH="$tools/bin:$PATH" actionlint
