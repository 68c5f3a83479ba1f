name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "0 3 * * 1"

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      # One version, so that a new lint does not fail an old commit.
      - run: rustup toolchain install 1.95.0 --profile minimal --component clippy,rustfmt && rustup default 1.95.0
      - uses: Swatinem/rust-cache@v2
      # .ci/workflows installs its linter with this.
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: failures
          path: surefoot-failures
          if-no-files-found: ignore

  long:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-24.04
    timeout-minutes: 300
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95.0 --profile minimal && rustup default 1.95.0
      - uses: Swatinem/rust-cache@v2
      - run: .ci/long ${{ github.run_number }}
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: long-failures
          path: surefoot-failures
          if-no-files-found: ignore

  platforms:
    if: github.event_name == 'schedule'
    strategy:
      fail-fast: false
      matrix:
        check:
          - .ci/bevy
          - .ci/desktops
          - .ci/other-browsers
          - .ci/other-systems
          - .ci/wine
          - .ci/licences --write && git diff --exit-code
    runs-on: ubuntu-24.04
    # The scripts were written against Debian 12's Wine, Weston and browsers.
    container: rust:1.95.0-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup component add clippy
      - run: git config --global --add safe.directory "$PWD" && ${{ matrix.check }}
        env:
          # Firefox refuses to run as root in a home that belongs to another user.
          HOME: /root
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: platform-failures-${{ strategy.job-index }}
          path: surefoot-failures
          if-no-files-found: ignore
