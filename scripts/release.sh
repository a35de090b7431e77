#!/bin/sh
# Builds the wheel and the archive for this system in dist/, and prints the archive's path.
# Usage: scripts/release.sh [WHEEL]. Given a wheel, it only makes the archive of it.
set -eu
cd "$(dirname "$0")/.."
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
pip() { python3 -m pip "$@" --quiet >&2; }

mkdir -p dist
if [ $# -eq 0 ]; then
    pip wheel --no-deps --wheel-dir "$stage" .
    set -- "$stage"/*.whl
    cp "$1" dist
fi

pip install --no-compile --target "$stage/packages" "$1"
name="$("$stage/packages/bin/gitmsg" --version | tr ' ' -)-$(rustc --print host-tuple)"
# gitmsg looks beside itself for a folder with the package's name and version.
runtime="$stage/$name/$(basename "$stage"/packages/onnxruntime-*.dist-info .dist-info)"
mkdir -p "$runtime"
cp -R "$stage"/packages/bin/gitmsg* LICENSE NOTICE README.md docs "$stage/$name"
cd "$stage/packages/onnxruntime"
cp LICENSE ThirdPartyNotices.txt "$runtime"
find capi \( -name 'libonnxruntime.*' -o -name onnxruntime.dll \) -exec cp {} "$runtime" \;
cd "$OLDPWD"
tar -czf "dist/$name.tar.gz" -C "$stage" "$name"
echo "$PWD/dist/$name.tar.gz"
