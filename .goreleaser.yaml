version: 2
project_name: agy-audit

before:
  hooks:
    - bash .ci/completions completions

builds:
  - main: ./cmd/agy-audit
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  # The action takes the program from the top of such an archive.
  - formats: [tar.gz]
    name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    format_overrides:
      - goos: windows
        formats: [zip]
    # The manual, with the files that it links to.
    files:
      - README*
      - LICENSE*
      - completions/*
      - docs/*.{md,json}
      - docs/pictures/*.png
      - policies/*/*/doc.md
      - .github/workflows/*.yml

checksum:
  name_template: checksums.txt
