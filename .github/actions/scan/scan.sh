#!/usr/bin/env bash
# Scans the repository and writes the job summary. Findings do not fail this
# step, so that they can be uploaded first; a scan that did not finish does.
set -euo pipefail

stop() {
  echo "::error title=agy-audit::$1"
  printf '## agy-audit\n\n**%s**\n' "$1" >>"$GITHUB_STEP_SUMMARY"
  exit 2
}

is_commit() {
  git -c safe.directory='*' -C "$SCAN_PATH" rev-parse --verify --quiet --end-of-options "$1^{commit}" >/dev/null 2>&1
}

SCAN_PATH=${SCAN_PATH:-.} AGENT=${AGENT:-} BASE=${BASE:-} ENFORCE=${ENFORCE:-}
if [[ $UPLOAD != true && $UPLOAD != false ]]; then
  stop "The upload-sarif input must be true or false."
fi
# A line end in either would add outputs to this step.
if [[ $SCAN_PATH$CATEGORY == *[$'\r\n']* ]]; then
  stop "The path and category inputs must be one line each."
fi
if [[ ! -d $SCAN_PATH ]]; then
  stop "The path input names no folder. Check the repository out before this step."
fi

if [[ $(git -C "$SCAN_PATH" rev-parse --is-shallow-repository 2>/dev/null) == true ]]; then
  echo "::warning title=agy-audit::This checkout is shallow, so stale references cannot be proved. Set fetch-depth: 0 on actions/checkout."
fi

work=$(mktemp -d "$RUNNER_TEMP/agy-audit.XXXXXX")
# With an empty home, nothing of a self-hosted runner's user is read or reported.
mkdir "$work/home"
flags=(
  --scope workspace --home "$work/home" --format table --verbose
  --output "sarif=$work/results.sarif" --output "markdown=$work/summary.md" --output "github=$work/annotations.txt"
)
if [[ -n $FAIL_ON ]]; then flags+=(--fail-on "$FAIL_ON"); fi
# A push that creates a branch gives zeros for the commit before it.
if [[ -n $BASE && ! $BASE =~ ^0{40,}$ ]]; then
  # A checkout has other branches only under their remote's name.
  if ! is_commit "$BASE" && is_commit "origin/$BASE"; then BASE=origin/$BASE; fi
  flags+=(--base "$BASE")
fi
if [[ -n $ENFORCE ]]; then flags+=(--enforce "$ENFORCE"); fi
read -r -d '' -a agents <<<"${AGENT//[][,$'\r']/ }" || true # it ends at no delimiter
for agent in ${agents[@]+"${agents[@]}"}; do flags+=(--agent "$agent"); done
if [[ -n $BASELINE ]]; then flags+=(--baseline "$BASELINE"); fi
while IFS= read -r folder; do
  if [[ -n $folder ]]; then flags+=(--policy "$folder"); fi
done <<<"$POLICY"

code=0
agy-audit scan "${flags[@]}" -- "$SCAN_PATH" || code=$?
if [[ $code -gt 1 || ! -s $work/results.sarif ]]; then
  stop "The scan failed, so nothing was checked or uploaded. The log of this step says why."
fi

# The runner owns the summary file, so append to it and never replace it.
cat "$work/summary.md" >>"$GITHUB_STEP_SUMMARY"
if [[ $UPLOAD == false ]]; then
  echo "::group::Annotations"
  cat "$work/annotations.txt"
  echo "::endgroup::"
else
  # Code scanning annotates the diff itself, so only what is said of the scan as a whole is left.
  grep -aE '^::(warning|notice) title=agy-audit::' "$work/annotations.txt" || true
fi

# An upload closes the alerts that it lacks, so scans of two folders must not share a category.
folder=$(git -C "$SCAN_PATH" rev-parse --show-prefix 2>/dev/null || true)
root=$(git -C "$SCAN_PATH" rev-parse --show-toplevel 2>/dev/null || (cd -- "$SCAN_PATH" && pwd))
{
  echo "exit-code=$code"
  echo "upload=$UPLOAD"
  echo "sarif-file=$work/results.sarif"
  echo "root=$root"
  echo "category=${CATEGORY:-agy-audit${folder:+/${folder%/}}}"
} >>"$GITHUB_OUTPUT"
