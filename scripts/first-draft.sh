#!/bin/sh
# Installs the hook of the gitmsg on the PATH in a new repository, commits, and prints the drafted subject.
# It fails if there is no draft, or if gitmsg has to fetch anything.
set -eu
repo=$(mktemp -d)
trap 'rm -rf "$repo"' EXIT
cd "$repo"
git init --quiet
git config user.name Test
git config user.email test@example.com
git config gitmsg.timeout 600000
printf 'def total(rows):\n    return sum(rows)\n' >ledger.py
git add ledger.py
git commit --quiet --message 'Add the ledger'

PIP_NO_INDEX=1 PIP_FIND_LINKS='' gitmsg install >&2
printf 'def total(rows):\n    return sum(row for row in rows if row is not None)\n' >ledger.py
# Git refuses an empty message.
GIT_EDITOR=true git commit --quiet --all
git log -1 --format=%s
