#!/bin/sh
# Puts the programs that the tests run beside gitmsg into FOLDER, unless they are there: hook managers,
# commitlint and installers in bin/, and one more version of a program in each other folder's bin/.
set -eu
folder=$1
stamp="$(cksum <"$0") $(command -v micromamba || true)"
[ "$(cat "$folder/done" 2>/dev/null)" != "$stamp" ] || exit 0
rm -rf "$folder"
python3 -m venv "$folder"
"$folder/bin/pip" install --quiet --no-compile pre-commit==4.7.0 prek==0.6.2 lefthook==2.2.2 \
    maturin==1.17.3 uv==0.14.0
# Debian 12 has this version, which knows other names for the stages.
python3 -m venv --without-pip "$folder/old-pre-commit"
"$folder/bin/pip" --python "$folder/old-pre-commit/bin/python" install --quiet --no-compile pre-commit==3.0.4
npm install --silent --global --prefix "$folder" husky@9.1.7
npm install --silent --global --prefix "$folder" @commitlint/cli@19.8.1 @commitlint/config-conventional@19.8.1 \
    @commitlint/config-angular@19.8.1

conda() {
    name=$1
    shift
    micromamba create --quiet --yes --prefix "$folder/conda/$name" --channel conda-forge "$@"
    # Only the program itself goes on the PATH, without the libraries' tools.
    mkdir -p "$folder/$name/bin"
    ln -s "$folder/conda/$name/bin/git" "$folder/$name/bin/"
}
if command -v micromamba >/dev/null; then
    # The oldest git that gitmsg supports, and one with hooks in its config.
    conda git-2.30 git=2.30
    conda git-2.56 git=2.56 git-lfs=3.7
    ln -s "$folder/conda/git-2.56/bin/git-lfs" "$folder/bin/"
fi
echo "$stamp" >"$folder/done"
