#!/usr/bin/env bash
# Makes the README's pictures from the demo. Needs Go and Chromium.
# Usage: docs/pictures/make.sh [OUTPUT_DIR]
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
out=$(cd "${1:-$here}" && pwd)
work=$(cd "$(mktemp -d)" && pwd -P)
trap 'rm -rf "$work"' EXIT

columns=100
# The terminal's picture shows this many lines, each 20 pixels high, as terminal.css has it.
lines=44

# screenshot NAME WIDTH HEIGHT turns $work/NAME.html into NAME.png.
screenshot() {
  local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --hide-scrollbars --force-device-scale-factor=1.5)
  if [[ $EUID -eq 0 ]]; then
    flags+=(--no-sandbox) # Chromium does not start as root without it.
  fi
  "${CHROMIUM:-chromium}" "${flags[@]}" --user-data-dir="$work/profile" --window-size="$2,$3" \
    --screenshot="$out/$1.png" "file://$work/$1.html" 2>"$work/log" || { cat "$work/log" >&2 && return 1; }
  echo "$out/$1.png"
}

# as_html escapes text, and turns a colour such as ESC[1;31m into the classes "c1 c31".
as_html() {
  local esc=$'\e'
  sed -E -e 's/&/\&amp;/g; s/</\&lt;/g' \
    -e "s|$esc\[0m|</span>|g" \
    -e "s|$esc\[([0-9]+);([0-9]+)m|<span class=\"c\1 c\2\">|g" \
    -e "s|$esc\[([0-9]+)m|<span class=\"c\1\">|g"
}

(cd "$here/../.." && go build -o "$work/agy-audit" ./cmd/agy-audit)
"$work/agy-audit" demo "$work/demo" >/dev/null
cd "$work/demo/shop"

FORCE_COLOR=1 NO_COLOR='' COLUMNS=$columns "$work/agy-audit" scan --home ../home --fail-on never >"$work/scan.txt"
{
  printf '<!doctype html><meta charset="utf-8"><style>%s</style>\n' "$(cat "$here/terminal.css")"
  printf '<pre><span class="c2">$</span> <span class="c1">agy-audit scan</span>\n'
  if (($(wc -l <"$work/scan.txt") < lines)); then
    as_html <"$work/scan.txt"
  else
    # The start, up to the end of a finding, and the summary.
    head -n $((lines - 8)) "$work/scan.txt" | awk '{ held = held $0 "\n" } /^$/ { printf "%s", held; held = "" }' | as_html
    printf '<span class="c2">[…]</span>\n\n'
    awk '/^$/ { last = ""; next } { last = last $0 "\n" } END { printf "%s", last }' "$work/scan.txt" | as_html
  fi
} >"$work/terminal.html"
screenshot terminal 900 $((($(wc -l <"$work/terminal.html") - $(wc -l <"$here/terminal.css") + 1) * 20 + 48))

# The scratch folder's name would differ on every run.
"$work/agy-audit" report --home ../home --format html | sed "s|$work/demo|~|g" >"$work/page.html"
screenshot page 1200 1300
