# A tag such as v0.1.0 drafts a release. Started by hand, it only builds and tries the packages.
name: Release

on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  package:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          # Linux is built on an old glibc, which sets the wheel's tag and where the archive runs.
          - name: linux-x86_64
            runner: ubuntu-24.04
            container: quay.io/pypa/manylinux_2_28_x86_64
          - name: linux-aarch64
            runner: ubuntu-24.04-arm
            container: quay.io/pypa/manylinux_2_28_aarch64
          - name: macos-aarch64
            runner: macos-15
          - name: macos-x86_64
            runner: macos-15-intel
          - name: windows-x86_64
            runner: windows-2025
    env:
      # RUSTFLAGS, even if empty, would hide the flags of .cargo/config.toml.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - name: Keep line endings, since text files are compiled in
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: dtolnay/rust-toolchain@1.95.0
      - if: ${{ !matrix.container }}
        uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - if: ${{ matrix.container }}
        name: Use the image's Python
        run: echo /opt/python/cp312-cp312/bin >>"$GITHUB_PATH"
      - run: python -m pip install -r .ci/python/packages.txt
      - run: python .ci/packages/build.py dist
      - run: python .ci/packages/smoke.py dist
      - if: ${{ matrix.name != 'linux-x86_64' }}
        name: Leave the one sdist to Linux
        run: find dist -name 'sakshi-*.tar.gz*' ! -name 'sakshi-*-*' -delete
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.name }}
          path: dist
          if-no-files-found: error

  draft:
    if: ${{ github.event_name == 'push' }}
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          merge-multiple: true
      - name: Check that the tag is the version, and that the files are whole
        run: |
          test -f "sakshi-${GITHUB_REF_NAME#v}.tar.gz"
          sha256sum --check ./*.sha256
      - run: gh release create "$GITHUB_REF_NAME" ./sakshi-* --draft --verify-tag --generate-notes
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
