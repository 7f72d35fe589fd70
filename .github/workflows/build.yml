# Every push is tested and built. A tag such as v1.2.3 also publishes a release and the web player.
# docs/releasing.md names the secrets with which it signs. It works without them.
name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  RUST: 1.95.0

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: ubuntu-24.04
    # The tests' judges are Debian 12's: Ardour 7.3, Chromium as a package, and Python 3.11.
    container:
      image: rust:1.95-bookworm
      options: --init --shm-size 2g
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup component add clippy rustfmt
      - run: .ci/run

  player:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - run: rustup default "$RUST" && rustup target add wasm32-unknown-unknown
      - run: cargo xtask web
      - uses: actions/upload-pages-artifact@v4
        with:
          path: target/player

  dist:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-24.04
            # An old C library, so that the archive runs on most systems.
            container: buildpack-deps:jammy
          - os: macos-15
            options: --universal
          - os: windows-2025
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/prepare
        with:
          certificate: ${{ github.ref_type == 'tag' && secrets[format('{0}_CERTIFICATE', runner.os)] || '' }}
          password: ${{ secrets[format('{0}_CERTIFICATE_PASSWORD', runner.os)] }}
          notary: ${{ secrets.MACOS_NOTARY }}
      # On Apple silicon, this shows that NEON gives the frozen bits too.
      - run: cargo test --locked -p sough-noise -p sough-synth
      - run: cargo xtask dist ${{ matrix.options }}
      - run: cargo xtask wheel ${{ matrix.options }}
      - name: Play stored projects in the plugins that were built
        run: cargo test --locked -p sough-plugin --test hosts frozen
        env:
          SOUGH_BUNDLES: ${{ github.workspace }}/target/bundled
      - uses: actions/upload-artifact@v4
        with:
          name: download-${{ runner.os }}
          path: |
            target/dist/*.tar.gz
            target/dist/*.zip
            target/dist/*.whl
            target/dist/*.exe
            target/dist/*.pkg
          if-no-files-found: error

  audio-unit:
    runs-on: macos-15
    # Its failure holds back no other download.
    continue-on-error: true
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/prepare
        with:
          certificate: ${{ github.ref_type == 'tag' && secrets[format('{0}_CERTIFICATE', runner.os)] || '' }}
          password: ${{ secrets[format('{0}_CERTIFICATE_PASSWORD', runner.os)] }}
          notary: ${{ secrets.MACOS_NOTARY }}
      - run: cargo xtask audio-unit --universal
      - run: |
          sudo installer -pkg target/audio-unit/*.pkg -target /
          sudo killall -9 AudioComponentRegistrar || true
          auval -strict -v aumu Sgh1 Sugh
          auval -strict -v aufx SghF Sugh
      - uses: actions/upload-artifact@v4
        with:
          name: download-audio-unit
          path: target/audio-unit/*.pkg
          if-no-files-found: error

  release:
    needs: [test, dist, audio-unit]
    if: ${{ !cancelled() && github.ref_type == 'tag' && needs.test.result == 'success' && needs.dist.result == 'success' }}
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - run: rustup default "$RUST" && cargo xtask notes "$GITHUB_REF_NAME" > notes.md
      - uses: actions/download-artifact@v5
        with:
          pattern: download-*
          path: downloads
          merge-multiple: true
      - run: sha256sum sough* > SHA256SUMS
        working-directory: downloads
      - run: gh release create "$GITHUB_REF_NAME" downloads/* --verify-tag --title "Sough ${GITHUB_REF_NAME#v}" --notes-file notes.md
        env:
          GH_TOKEN: ${{ github.token }}

  pages:
    needs: [player, release]
    if: ${{ !cancelled() && needs.player.result == 'success' && needs.release.result == 'success' }}
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
