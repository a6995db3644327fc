# Builds both wheels on each system and tries them there. For a tag such as v1.2.3, it attaches them to a release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    env:
      # The programs then start on a Windows that has no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Check that the tag is the package's version
        if: github.ref_type == 'tag'
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Build the wheel with both programs
        uses: PyO3/maturin-action@v1
        with:
          args: --release --compatibility pypi --out dist
          target: ${{ matrix.target }}
          manylinux: "2014"
          rust-toolchain: "1.95"
      - name: Put the licences where the light wheel takes them from
        run: cp LICENSE-* client
      - name: Build the light wheel
        uses: PyO3/maturin-action@v1
        with:
          working-directory: client
          args: --release --compatibility pypi --out ../dist
          target: ${{ matrix.target }}
          manylinux: "2014"
          rust-toolchain: "1.95"
      - name: Set up the sandbox
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y bubblewrap
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - name: Try the wheels
        run: |
          python -m pip install --constraint .ci/requirements.txt uv pipx
          python .ci/try_wheels.py dist
      - uses: actions/upload-artifact@v6
        with:
          name: wheels-${{ matrix.target }}
          path: dist/*.whl
          if-no-files-found: error

  attach:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/*.whl --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

  # This job is skipped until the owner has set it up, as docs/guides/install.md describes.
  publish:
    if: vars.PUBLISH_TO_PYPI == 'true'
    needs: attach
    strategy:
      matrix:
        package: [matchhall, matchhall_client]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    environment: ${{ matrix.package }}
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: all
          merge-multiple: true
      - run: mkdir dist && mv all/${{ matrix.package }}-*.whl dist
      - uses: pypa/gh-action-pypi-publish@release/v1
