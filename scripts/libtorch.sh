#!/bin/sh
# Prints the folder of the libtorch that the trainer links to, and first fetches it if it is missing.
set -eu
version=2.11.0

if [ -n "${LIBTORCH:-}" ]; then
    printf '%s\n' "$LIBTORCH"
    exit
fi
folder="${XDG_DATA_HOME:-$HOME/.local/share}/gitmsg/torch-$version"
if [ ! -d "$folder/torch/lib" ]; then
    echo "Fetching PyTorch $version with pip. With its CUDA libraries it takes 5 GB in $folder." >&2
    rm -rf "$folder.partial"
    python3 -m pip install --quiet --no-cache-dir --no-compile --target "$folder.partial" "torch==$version" >&2
    rm -rf "$folder"
    mv "$folder.partial" "$folder"
fi
printf '%s\n' "$folder/torch"
