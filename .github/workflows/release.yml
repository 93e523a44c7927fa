# A tag such as v0.1.0 builds the installers and drafts a release. A manual run only builds.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions: {}

defaults:
  run:
    shell: bash

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu with WebKitGTK 4.1, so that the package needs no newer C library.
        system: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - run: scripts/package
      - name: Try the command line
        run: target/release/unskip demo "$RUNNER_TEMP/demo"
      - name: Pack the command line alone, for lab machines
        run: |
          program=unskip
          [[ $RUNNER_OS != Windows ]] || program=unskip.exe
          tar -czf "target/package/out/unskip-$(rustc --print host-tuple).tar.gz" -C target/release "$program"
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: ${{ matrix.system }}
          path: target/package/out
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-latest
    permissions:
      actions: read
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - run: gh run download "$GITHUB_RUN_ID" --dir packages
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes packages/*/*
