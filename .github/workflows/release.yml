# Tests and packs Flipwire for three systems when a tag such as v1.2.0 is pushed, and drafts a release.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    # The system that the tests are kept green on. The zip for Windows is built here too.
    container: debian:12
    steps:
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: make test
      - run: make dist
      - run: make test-windows
      - run: make dist-windows
      - uses: actions/upload-artifact@v4
        with:
          name: linux-and-windows
          path: target/dist/*
          if-no-files-found: error

  windows:
    runs-on: windows-latest
    defaults:
      run:
        shell: bash
    steps:
      # The tests compare files byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      - run: choco install ffmpeg --no-progress
      - run: npm ci --prefix engines/web
      # With the tests that Wine cannot run.
      - run: cargo test --workspace --locked --no-fail-fast -- --include-ignored

  macos:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      - run: brew install ffmpeg
      - run: npm ci --prefix engines/web
      - run: cargo test --workspace --locked --no-fail-fast
      - run: cargo build --release --locked
      - run: tools/dist-macos target/release/flipwire target/dist
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: target/dist/*
          if-no-files-found: error

  release:
    needs: [linux, windows, macos]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY" --title "Flipwire $GITHUB_REF_NAME"
        env:
          GH_TOKEN: ${{ github.token }}
