#!/usr/bin/env bash
# Adds the newest preview of Holochain's next line to a copy of the project, as docs/development.md says to add a
# release, and reports how far that gets. PREVIEW names another version.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tests/long/common.sh
