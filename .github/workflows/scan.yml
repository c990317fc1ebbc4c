name: Agent memory
on:
  push:
    branches: [main]
  pull_request:
permissions: {}
concurrency:
  group: agent-memory-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}
jobs:
  scan:
    name: Audit agent memory
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0 # staleness is proved from history
          persist-credentials: false
      - uses: ./.github/actions/scan
        with:
          base: ${{ github.base_ref }}
          fail-on: warning
