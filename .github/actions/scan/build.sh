#!/usr/bin/env bash
# Usage: build.sh FOLDER
# Builds agy-audit into FOLDER, an absolute path, from the source around this script.
set -euo pipefail

# The caller's own Go settings must not reach this build.
unset GOOS GOARCH GOFLAGS
CGO_ENABLED=0 GOWORK=off go build -C "$(dirname "$0")/../../.." -trimpath -ldflags='-s -w' -o "$1/" ./cmd/agy-audit
