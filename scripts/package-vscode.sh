#!/bin/sh
# Packages the VS Code extension as FILE, or as target/gitmsg.vsix. It needs Node.js 20.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
file=${1:-$root/target/gitmsg.vsix}
mkdir -p "$(dirname "$file")"
# The licence is kept once, at the top of the project, so the package is made from a copy.
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp "$root"/editors/vscode/* "$root/LICENSE" "$copy"
(cd "$copy" && npx --yes @vscode/vsce@3.9.2 package --no-dependencies --allow-missing-repository --out gitmsg.vsix)
mv "$copy/gitmsg.vsix" "$file"
echo "Install it with: code --install-extension $file"
