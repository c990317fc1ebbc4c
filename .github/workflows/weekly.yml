name: Weekly memory report
on:
  schedule:
    - cron: "23 5 * * 1"
  workflow_dispatch:
permissions: {}
concurrency:
  group: weekly-memory-report
jobs:
  report:
    name: Write the cleanup report
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
      actions: read # to fetch the last report
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0 # staleness is proved from history
          persist-credentials: false
      - uses: ./.github/actions/scan
        with:
          install-only: "true"
      - name: Fetch the last report
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          for run in $(gh run list --workflow "$GITHUB_WORKFLOW" --branch "$GITHUB_REF_NAME" --status completed \
            --limit 5 --json databaseId,event --jq '.[] | select(.event != "pull_request") | .databaseId'); do
            if gh run download "$run" --name agy-audit-report --dir "$RUNNER_TEMP/report"; then exit; fi
          done
          echo "There is no earlier report to compare with."
      - name: Report
        run: |
          agy-audit report --scope workspace --name "$GITHUB_REPOSITORY" --format markdown \
            --archive "$RUNNER_TEMP/report" --keep 2 >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: agy-audit-report
          path: ${{ runner.temp }}/report
          if-no-files-found: error
