# One report for all the repositories of an organisation. It runs once the
# variable AGY_AUDIT_ORG is set; docs/github.md has the set-up.
name: Organisation memory report
on:
  schedule:
    - cron: "41 5 * * 1"
  workflow_dispatch:
permissions: {}
concurrency:
  group: organisation-memory-report
jobs:
  plan:
    name: List the repositories
    if: vars.AGY_AUDIT_ORG != ''
    runs-on: ubuntu-latest
    timeout-minutes: 15
    environment: agy-audit
    permissions:
      contents: read
    outputs:
      batches: ${{ steps.list.outputs.batches }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/actions/scan
        with:
          install-only: "true"
      - name: Split the repositories into batches
        id: list
        env:
          GH_TOKEN: ${{ secrets.ORG_READ_TOKEN || github.token }}
          ORG: ${{ vars.AGY_AUDIT_ORG }}
        run: |
          mkdir "$RUNNER_TEMP/plan"
          cp "$(command -v agy-audit)" "$RUNNER_TEMP/plan/"
          gh repo list "$ORG" --source --no-archived --limit 10000 --json nameWithOwner,isEmpty \
            --jq '.[] | select(.isEmpty | not) | .nameWithOwner' | sort >"$RUNNER_TEMP/plan/repositories"
          count=$(wc -l <"$RUNNER_TEMP/plan/repositories")
          if ((count == 0)); then
            echo "::error::The token can see no repository of this organisation."
            exit 1
          fi
          # Ten repositories to a job, and more where that would pass the 256 jobs of a matrix.
          batches=$(((count + 9) / 10))
          echo "batches=[$(seq -s, $((batches > 256 ? 256 : batches)))]" >>"$GITHUB_OUTPUT"
        shell: bash
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: plan
          path: ${{ runner.temp }}/plan
          retention-days: 1

  audit:
    name: Audit batch ${{ matrix.batch }}
    needs: plan
    runs-on: ubuntu-latest
    timeout-minutes: 60
    environment: agy-audit
    strategy:
      fail-fast: false
      matrix:
        batch: ${{ fromJSON(needs.plan.outputs.batches) }}
    steps:
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: plan
      - name: Audit each repository
        env:
          GH_TOKEN: ${{ secrets.ORG_READ_TOKEN || github.token }}
          BATCH: ${{ matrix.batch }}
          BATCHES: ${{ strategy.job-total }}
        run: |
          chmod +x agy-audit
          mkdir reports
          mapfile -t repositories < <(sed -n "$BATCH~${BATCHES}p" repositories)
          status=0
          for repository in "${repositories[@]}"; do
            if ! gh repo clone "$repository" clone -- --quiet --single-branch ||
              ! GH_TOKEN='' ./agy-audit report --scope workspace --name "$repository" \
                --output "json=reports/${repository#*/}.report.json" clone; then
              echo "::error::$repository could not be audited."
              status=1
            fi
            rm -rf clone
          done
          exit "$status"
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        if: ${{ !cancelled() }}
        with:
          name: reports-${{ matrix.batch }}
          path: reports
          include-hidden-files: true # a repository may be named .github
          retention-days: 1

  merge:
    name: Merge the reports
    needs: [plan, audit]
    if: ${{ !cancelled() && needs.plan.result == 'success' }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      actions: read # to fetch the last report
    steps:
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          merge-multiple: true
          pattern: "{plan,reports-*}"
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
      - name: Merge
        run: |
          chmod +x agy-audit
          reports=()
          while read -r repository; do
            report="./${repository#*/}.report.json"
            if [[ -f $report ]]; then
              reports+=("$report")
            else
              echo "- **Not audited:** \`$repository\`" >>"$GITHUB_STEP_SUMMARY"
            fi
          done <repositories
          ./agy-audit report --from "${reports[@]}" --format markdown \
            --archive "$RUNNER_TEMP/report" --keep 2 >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: agy-audit-report
          path: ${{ runner.temp }}/report
          if-no-files-found: error
