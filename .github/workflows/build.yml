name: Build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  desktop:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: cargo test --locked
      - run: cargo build --locked --release
      - if: runner.os == 'Linux'
        run: packaging/linux
      - uses: actions/upload-artifact@v4
        with:
          name: vivarium-${{ runner.os }}
          path: ${{ runner.os == 'Linux' && 'target/dist/*' || runner.os == 'Windows' && 'target/release/vivarium.exe' || 'target/release/vivarium' }}

  web:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup target add wasm32-unknown-unknown
      - run: web/build
      - uses: actions/upload-artifact@v4
        with:
          name: vivarium-web
          path: target/site
