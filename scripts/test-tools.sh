#!/bin/sh
# Puts the hook managers that the tests install through into FOLDER/bin, unless they are there.
set -eu
folder=$1
[ ! -e "$folder/done" ] || exit 0
rm -rf "$folder"
python3 -m venv "$folder"
"$folder/bin/pip" install --quiet pre-commit==4.7.0 lefthook==2.2.2
npm install --silent --global --prefix "$folder" husky@9.1.7
npm install --silent --global --prefix "$folder" @commitlint/cli@19.8.1 @commitlint/config-conventional@19.8.1 \
    @commitlint/config-angular@19.8.1
touch "$folder/done"
