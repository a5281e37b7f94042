# Plays a hApp's cases on GitHub Actions. Copy it to .github/workflows, and set two variables of the
# repository: DANCE_URL, the address of the archive for Linux, and DANCE_SHA256, its checksum.
name: Cases

on: [push, pull_request]

permissions:
  contents: read

jobs:
  cases:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - name: Install dance
        env:
          DANCE_URL: ${{ vars.DANCE_URL }}
          DANCE_SHA256: ${{ vars.DANCE_SHA256 }}
        run: |
          mkdir "$RUNNER_TEMP/dance" && cd "$RUNNER_TEMP/dance"
          curl --fail --silent --show-error --location --output dance.tar.gz "${DANCE_URL:?set this variable}"
          echo "${DANCE_SHA256:?set this variable}  dance.tar.gz" | sha256sum --check --strict
          tar -xzf dance.tar.gz --strip-components 1
          echo "$PWD/bin" >>"$GITHUB_PATH"
      - name: Add the WASM target
        run: rustup target add wasm32-unknown-unknown
      # What does not fit the zomes is built again, so any earlier cache will do.
      - name: Keep the templates and the compiled zomes
        uses: actions/cache@v4
        with:
          path: ~/.cache/sweet-stage
          key: dance-${{ vars.DANCE_SHA256 }}-${{ github.sha }}
          restore-keys: dance-${{ vars.DANCE_SHA256 }}-
      - name: Build the zomes and play the cases
        run: dance test --strict --junit dance-junit.xml --html dance-report.html
      - name: Keep the reports
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: dance-reports
          path: |
            dance-junit.xml
            dance-report.html
