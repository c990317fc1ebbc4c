#!/usr/bin/env bash
# Puts a folder on PATH for agy-audit, and fills it from $BINARY or from PATH.
# Failing that, it names the cache entry for a build of the action's own source.
set -euo pipefail

bin="$RUNNER_TEMP/agy-audit-bin"
program="$bin/agy-audit"
if [[ $RUNNER_OS == Windows ]]; then program+=.exe; fi
mkdir -p "$bin"
echo "$bin" >>"$GITHUB_PATH"
echo "bin=$bin" >>"$GITHUB_OUTPUT"

install_from() {
  case $1 in
    *.tar.gz) tar -xzOf - agy-audit <"$1" >"$program" ;;
    *.zip) unzip -p "$1" agy-audit.exe >"$program" ;;
    *) [[ $1 -ef $program ]] || cp -- "$1" "$program" ;;
  esac
  # A downloaded artifact has lost its mode.
  chmod +x "$program"
}

# A ref can move, so the key is a digest of the files that a build reads.
source_digest() (
  cd "$GITHUB_ACTION_PATH/../../.."
  sources() {
    find . \( -path './.*' -o -path ./docs \) -prune -o -type f ! -name '*_test.*' -print0 | LC_ALL=C sort -z
  }
  {
    sources
    sources | xargs -0 git hash-object --no-filters -- "$GITHUB_ACTION_PATH/build.sh"
  } | git hash-object --stdin
)

if [[ -n $BINARY && ! -f $BINARY ]]; then
  echo "::error title=agy-audit::The binary input names no file."
  exit 2
fi
existing=${BINARY:-$(command -v agy-audit || true)}
if [[ -n $existing ]]; then
  install_from "$existing"
  echo "found=true" >>"$GITHUB_OUTPUT"
else
  digest=$(source_digest)
  echo "cache-key=agy-audit-$RUNNER_OS-$RUNNER_ARCH-$digest" >>"$GITHUB_OUTPUT"
fi
