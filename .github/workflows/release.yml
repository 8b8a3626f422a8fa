name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - runner: ubuntu-24.04
            targets: x86_64-unknown-linux-gnu aarch64-unknown-linux-gnu x86_64-pc-windows-gnu
          - runner: macos-15
            targets: aarch64-apple-darwin x86_64-apple-darwin
    runs-on: ${{ matrix.runner }}
    env:
      TARGETS: ${{ matrix.targets }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - name: Check that the tag names the crate's version
        run: test "$GITHUB_REF_NAME" = "v$(cargo pkgid --package queencount | sed 's/.*[#@]//')"
      - name: Install MinGW-w64
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y gcc-mingw-w64-x86-64
      - name: Build
        run: |
          read -r -a targets <<<"$TARGETS"
          rustup update stable && rustup default stable
          rustup target add "${targets[@]}"
          pip install -r release/requirements.txt
          cargo install --locked cargo-about@0.9.3 --features cli
          release/build "${targets[@]}"
      - name: Test the program and the wheel that run here
        run: |
          "target/$(rustc --print host-tuple)/release/queencount" selftest
          pip install --no-index --find-links target/dist queencount
          python -c 'import queencount; assert queencount.count(17) == 95815104'
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.runner }}
          path: target/dist/queencount-*

  draft:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum queencount-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --notes "See CHANGELOG.md." queencount-* SHA256SUMS
