# A tag such as v0.2.0 publishes a release, and the browser game on GitHub Pages. The steps are in .ci/release.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  TAG: ${{ github.ref_name }}

jobs:
  site:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: read
      pages: read
    outputs:
      address: ${{ steps.pages.outputs.base_url }}/
    steps:
      - uses: actions/checkout@v4
      - id: pages
        uses: actions/configure-pages@v5
      - run: rustup toolchain install 1.95.0 --profile minimal && rustup default 1.95.0
      - run: ./build-web.sh site
      - uses: actions/upload-artifact@v4
        with:
          name: site
          path: site
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site

  archives:
    needs: site
    strategy:
      matrix:
        include:
          # The container's glibc decides which Linux systems the program runs on.
          - { system: linux, runner: ubuntu-24.04, container: "rust:1.95.0-bookworm" }
          - { system: windows, runner: ubuntu-24.04, container: "rust:1.95.0-bookworm" }
          - { system: macos, runner: macos-15, container: "" }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: site
          path: site
      - run: rustup toolchain install 1.95.0 --profile minimal --no-self-update && rustup default 1.95.0
      - run: PREBUILT_SITE="$PWD/site" .ci/release ${{ matrix.system }}
        env:
          SUREFOOT_SITE: ${{ needs.site.outputs.address }}
      - uses: actions/upload-artifact@v4
        with:
          name: archive-${{ matrix.system }}
          path: target/dist/*
          if-no-files-found: error

  release:
    needs: archives
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: archive-*
          merge-multiple: true
      - run: gh release create "$TAG" ./surefoot-* --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}

  page:
    needs: archives
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
