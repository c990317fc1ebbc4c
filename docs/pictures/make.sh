#!/usr/bin/env bash
# Usage: docs/pictures/make.sh [OUTPUT_DIR]
# Makes the README's pictures from the demo. Needs Go, Chromium and pngquant.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
out=$(cd "${1:-$here}" && pwd)
work=$(cd "$(mktemp -d)" && pwd -P)
trap 'rm -rf "$work"' EXIT

# screenshot NAME WIDTH HEIGHT turns $work/NAME.html into NAME.png.
screenshot() {
  local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --disable-lcd-text --hide-scrollbars
    --default-background-color=00000000 --force-device-scale-factor=1.5)
  if [[ $EUID -eq 0 ]]; then
    flags+=(--no-sandbox) # Chromium does not start as root without it.
  fi
  "${CHROMIUM:-chromium}" "${flags[@]}" --user-data-dir="$work/profile" --window-size="$2,$3" \
    --screenshot="$work/$1.png" "file://$work/$1.html" 2>"$work/log" || { cat "$work/log" >&2 && return 1; }
  pngquant --nofs --strip --speed 1 --force --output "$out/$1.png" 96 "$work/$1.png"
  echo "$out/$1.png"
}

# as_html escapes text, and turns a colour such as ESC[1;31m into the classes "c1 c31".
as_html() {
  local esc=$'\e'
  sed -E -e 's/&/\&amp;/g; s/</\&lt;/g' \
    -e "s|${esc}\[0m|</span>|g" \
    -e "s|${esc}\[([0-9]+);([0-9]+)m|<span class=\"c\1 c\2\">|g" \
    -e "s|${esc}\[([0-9]+)m|<span class=\"c\1\">|g"
}

go build -C "$here/../.." -o "$work/agy-audit" ./cmd/agy-audit
home="$work/demo"
"$work/agy-audit" demo "$home" >/dev/null
# With the project inside the home folder, its paths start with "~" and do not name the scratch folder.
mv "$home"/home/.[!.]* "$home"
cd "$home/shop"

FORCE_COLOR=1 NO_COLOR='' COLUMNS=116 "$work/agy-audit" scan --home "$home" --fail-on never >"$work/scan.txt"
{
  printf '<!doctype html><meta charset="utf-8"><style>%s</style>\n' "$(cat "$here/terminal.css")"
  printf '<pre><span class="c2">~/shop $</span> <span class="c1">agy-audit scan</span>\n'
  as_html <"$work/scan.txt"
} >"$work/scan.html"
# The page's commands name the home that was scanned, which they would not for a user's own.
"$work/agy-audit" report --home "$home" --format html | sed -e "s| --home $home||g" -e "s|$home|~|g" >"$work/report.html"
if grep -F "$work" "$work/scan.html" "$work/report.html" >&2; then
  echo "The lines above name the scratch folder." >&2
  exit 1
fi

# terminal.css gives each line 20 pixels, and 24 around them.
screenshot scan 1030 $((($(wc -l <"$work/scan.txt") + 1) * 20 + 48))
screenshot report 1080 1440
