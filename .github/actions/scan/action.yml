name: agy-audit
description: Audit the rules, skills and proposals that coding agents load from this repository.
inputs:
  path:
    description: Folder to scan, relative to the workspace.
    default: .
  fail-on:
    description: "Lowest severity that fails the step: error, warning, note or never. By default the config's, or else error."
    default: ""
  agent:
    description: The agents that the team uses, separated by commas or lines. By default the config's, or else those that are found.
    default: ""
  base:
    description: Branch, tag or commit to compare with. Only what has broken since the merge base fails the step. Needs fetch-depth 0.
    default: ""
  enforce:
    description: A config, relative to the workspace, whose policies the repository cannot loosen.
    default: ""
  baseline:
    description: Baseline file, relative to the workspace. Its findings do not fail the step.
    default: ""
  policy:
    description: Folders of custom Rego policies, relative to the workspace, one on each line.
    default: ""
  upload-sarif:
    description: "Send the results to code scanning in place of annotations. Needs security-events: write."
    default: "false"
  category:
    description: Code scanning category. By default each path has its own.
    default: ""
  binary:
    description: An agy-audit executable or release archive to use. By default, the one on PATH or else a cached build.
    default: ""
  install-only:
    description: Put agy-audit on PATH for later steps, and scan nothing.
    default: "false"
outputs:
  sarif-file:
    description: Path of the SARIF report.
    value: ${{ steps.scan.outputs.sarif-file }}
  exit-code:
    description: 0 if nothing reached fail-on, 1 if something did. Empty if the scan failed.
    value: ${{ steps.scan.outputs.exit-code }}
runs:
  using: composite
  steps:
    - name: Find agy-audit
      id: find
      shell: bash
      env:
        BINARY: ${{ inputs.binary }}
      run: bash "$GITHUB_ACTION_PATH/find.sh"

    - name: Restore the build
      id: cache
      if: steps.find.outputs.found != 'true'
      uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.find.outputs.bin }}
        key: ${{ steps.find.outputs.cache-key }}
    - name: Set up Go
      if: steps.find.outputs.found != 'true' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
      with:
        go-version-file: ${{ github.action_path }}/../../../go.mod
        cache: false # its key cannot hash files outside the workspace
    - name: Build
      id: build
      if: steps.find.outputs.found != 'true' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        BIN: ${{ steps.find.outputs.bin }}
      run: bash "$GITHUB_ACTION_PATH/build.sh" "$BIN"
    # Saved at once: a cache that waits for the end of the job is lost when findings fail it.
    - name: Save the build
      if: steps.build.outcome == 'success'
      uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.find.outputs.bin }}
        key: ${{ steps.find.outputs.cache-key }}

    - name: Scan
      id: scan
      if: inputs.install-only != 'true'
      shell: bash
      env:
        SCAN_PATH: ${{ inputs.path }}
        FAIL_ON: ${{ inputs.fail-on }}
        BASE: ${{ inputs.base }}
        ENFORCE: ${{ inputs.enforce }}
        AGENT: ${{ inputs.agent }}
        BASELINE: ${{ inputs.baseline }}
        POLICY: ${{ inputs.policy }}
        UPLOAD: ${{ inputs.upload-sarif }}
        CATEGORY: ${{ inputs.category }}
      run: bash "$GITHUB_ACTION_PATH/scan.sh"
    - name: Upload to code scanning
      if: steps.scan.outputs.upload == 'true'
      uses: github/codeql-action/upload-sarif@5595ccaf912efad79be6eef63a5619ff05969be3 # v4.37.6
      with:
        sarif_file: ${{ steps.scan.outputs.sarif-file }}
        checkout_path: ${{ steps.scan.outputs.root }}
        category: ${{ steps.scan.outputs.category }}
    - name: Fail on findings
      if: steps.scan.outputs.exit-code == '1'
      shell: bash
      run: |
        echo "agy-audit has findings that fail this check. The job summary lists them."
        exit 1
