name: Newest agents
on:
  schedule:
    - cron: "41 4 * * 2"
  workflow_dispatch:
permissions: {}
concurrency:
  group: newest-agents
jobs:
  conformance:
    name: Compare context with the newest agents
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
        with:
          go-version-file: go.mod
          cache: false # the job runs programs that nobody here has read
      - name: Let a user make a network namespace
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/record-agents --newest
      - name: Compare
        run: |
          git diff internal/conformance/testdata/answers
          go test ./internal/conformance -run TestContextAgreesWithTheAgents
      - if: always()
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: answers
          path: internal/conformance/testdata/answers
