# A version's tag becomes a draft release, with a wheel and an archive for each system.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          # The oldest glibc that ONNX Runtime's wheels run on.
          manylinux: "2_28"
          rust-toolchain: "1.95.0"
          args: --release --out wheel
      - name: Build the archive
        run: scripts/release.sh wheel/*.whl && cp wheel/*.whl dist
      - name: Draft a commit from the wheel
        run: |
          python -m pip install uv
          UV_TOOL_BIN_DIR="$RUNNER_TEMP/bin" uv tool install dist/*.whl
          PATH="$(cd "$RUNNER_TEMP/bin" && pwd):$PATH" scripts/first-draft.sh
          UV_TOOL_BIN_DIR="$RUNNER_TEMP/bin" uv tool uninstall gitmsg
      - name: Draft a commit from the archive
        run: |
          mkdir unpacked
          tar -xzf dist/*.tar.gz -C unpacked --strip-components 1
          PATH="$PWD/unpacked:$PATH" scripts/first-draft.sh
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.runner }}
          path: dist
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          path: dist
          merge-multiple: true
      - name: Draft the release
        working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum gitmsg-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*
