#!/usr/bin/env bash
# Installs and builds what the suite needs, then runs it. With arguments, which go to Vitest, it
# leaves out the tests in Chromium.
set -euo pipefail
source "$(dirname "$0")/prepare.sh"
cd tests/tryorama

confined npx --no -- vitest run "$@"
(($#)) || confined npx --no -- playwright test
