# On a tag such as v0.1.0: builds the programs, tries them, and publishes the archives and the npm
# packages. The last needs the secret NPM_TOKEN.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        # The oldest Linux on offer, since a program needs the glibc that it was built with.
        runner: [ubuntu-22.04, macos-14]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Install Rust
        run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - name: Check that the tag is the version
        run: test "v$(cargo pkgid -p dance-cli | sed 's/.*[#@]//')" = "$GITHUB_REF_NAME"
      - name: Build
        run: npm run dist
        env:
          DANCE_GIT_URL: ${{ github.server_url }}/${{ github.repository }}
          DANCE_PLATFORMS: linux-x64 darwin-arm64
      - name: Try the archive on each release of Holochain
        run: |
          tar -xzf dist/release/*.tar.gz -C "$RUNNER_TEMP" --strip-components 1
          for folder in holochain-*; do
            DANCE_HOLOCHAIN=${folder#holochain-} "$RUNNER_TEMP/bin/dance" self-test
          done
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist/release

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
      - name: Check the checksums
        run: for folder in */; do (cd "$folder" && sha256sum --check --strict ./*.sha256); done
      - name: Publish the archives
        run: |
          gh release view "$GITHUB_REF_NAME" ||
            gh release create "$GITHUB_REF_NAME" --verify-tag ./*/*.tar.gz ./*/*.sha256
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Publish the npm packages, each after those that it needs
        run: |
          npm config set "$(npm config get registry | sed 's/^https://'):_authToken" "$NPM_TOKEN"
          for file in ./*/dance-test-[a-z]*.tgz ./ubuntu-22.04/dance-test-[0-9]*.tgz ./ubuntu-22.04/dance-tryorama-*.tgz; do
            package=$(basename "$file" "-${GITHUB_REF_NAME#v}.tgz")@${GITHUB_REF_NAME#v}
            [[ -n $(npm view "$package" version 2>/dev/null) ]] || npm publish "$file"
          done
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
