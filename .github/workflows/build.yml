name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v5
      - run: rustup default 1.95.0 && rustup component add clippy rustfmt
      - run: .ci/run

  player:
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v5
      - run: rustup default 1.95.0 && rustup target add wasm32-unknown-unknown
      - run: cargo xtask web
      # To publish it, turn on Pages and add a job that runs actions/deploy-pages.
      - uses: actions/upload-pages-artifact@v4
        with:
          path: target/player

  dist:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu on offer, so that the archive runs with an old C library.
          - os: ubuntu-22.04
          - os: macos-latest
            options: --universal
          - os: windows-latest
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup default 1.95.0
      - if: runner.os == 'macOS'
        run: rustup target add aarch64-apple-darwin x86_64-apple-darwin
      # On Apple silicon, this shows that NEON gives the frozen bits too.
      - run: cargo test --locked -p sough-noise -p sough-synth
      - run: cargo test --locked -p sough --bins
      - run: cargo xtask dist ${{ matrix.options }}
      - uses: actions/upload-artifact@v4
        with:
          name: sough-${{ runner.os }}
          path: |
            target/dist/*.tar.gz
            target/dist/*.zip
          if-no-files-found: error
