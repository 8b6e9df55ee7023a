name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  desktop:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The program needs a C library as new as the one that it was built with.
          - { platform: linux, runner: ubuntu-22.04 }
          - { platform: windows, runner: windows-latest }
          - { platform: macos, runner: macos-latest }
          - { platform: macos, runner: macos-15-intel }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup update --no-self-update stable
      - if: github.ref_type == 'tag'
        name: Check that the tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(cargo pkgid --locked | sed 's/.*[#@]//')"
      - run: cargo test --locked
      - run: packaging/${{ matrix.platform }}
      - uses: actions/upload-artifact@v4
        with:
          name: download-${{ matrix.runner }}
          path: target/dist/*
          if-no-files-found: error

  web:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup update --no-self-update stable && rustup target add wasm32-unknown-unknown
      - run: web/build
      - uses: actions/upload-pages-artifact@v3
        with:
          path: target/site

  release:
    if: github.ref_type == 'tag'
    needs: desktop
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: download-*
          merge-multiple: true
      - run: sha256sum vivarium-* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes vivarium-* SHA256SUMS
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}

  # From main and not from tags, since that is all that GitHub allows a new repository's Pages.
  publish-page:
    if: github.ref == 'refs/heads/main'
    needs: [desktop, web]
    runs-on: ubuntu-latest
    permissions:
      id-token: write
      pages: write
    concurrency: pages
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
