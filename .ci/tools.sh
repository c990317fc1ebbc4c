# shellcheck shell=bash
# Installs what the checks need, outside the tree, and puts it on PATH.

tools=${XDG_CACHE_HOME:-$HOME/.cache}/agy-audit-ci

linters=(
  golangci-lint=2.12.2 regal=0.39.0 actionlint=1.7.12
  shellcheck=0.11.0 zizmor=1.23.1 goreleaser=2.11.2
)
sarif_validator=@microsoft/sarif-multitool@5.7.0
apidiff=golang.org/x/exp/cmd/apidiff@v0.0.0-20261121134650-e1094eeca1b5
govulncheck=golang.org/x/vuln/cmd/govulncheck@v1.10.0

# installed FOLDER PIN... succeeds if an install of just these pins finished there.
installed() {
  [[ -f $1/pins && $(<"$1/pins") == "${*:2}" ]]
}

install_linters() {
  local folder=$tools/linters installer
  if ! installed "$folder" "${linters[@]}"; then
    # GitHub's Ubuntu runners have conda under $CONDA, and no micromamba.
    if ! installer=$(command -v micromamba || command -v conda || command -v "${CONDA:-}/bin/conda"); then
      echo "The linters come from conda-forge: install micromamba or conda first." >&2
      return 1
    fi
    rm -rf "$folder"
    "$installer" create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "${linters[@]}"
    echo "${linters[*]}" >"$folder/pins"
  fi
  PATH=$folder/bin:$PATH
}

# install_go_tool PACKAGE@VERSION keeps the tool's own dependencies out of go.mod.
install_go_tool() {
  local folder=$tools/go/${1##*/}
  if ! installed "$folder" "$1"; then
    GOBIN=$folder go install "$1"
    echo "$1" >"$folder/pins"
  fi
  PATH=$folder:$PATH
}

install_apidiff() { install_go_tool "$apidiff"; }

install_govulncheck() { install_go_tool "$govulncheck"; }

# The command is built at the version of the library in the program, so that both take the same Rego.
install_opa() {
  install_go_tool "$(go list -m -f '{{.Path}}@{{.Version}}' github.com/open-policy-agent/opa)"
}

install_sarif_validator() {
  local folder=$tools/sarif
  if ! installed "$folder" "$sarif_validator"; then
    mkdir -p "$folder"
    npm install --no-audit --no-fund --prefix "$folder" "$sarif_validator"
    echo "$sarif_validator" >"$folder/pins"
  fi
  PATH=$folder/node_modules/.bin:$PATH
}

# The tests open the report in a browser, have systemd verify the timer, and run the recipe for Neovim.
install_test_programs() {
  local packages=() as_root=()
  command -v chromium >/dev/null || packages+=(chromium)
  command -v nvim >/dev/null || packages+=(neovim)
  command -v systemd-analyze >/dev/null || packages+=(systemd)
  ((${#packages[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "${packages[@]}"
}
