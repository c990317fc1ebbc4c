version: "2"
run:
  allow-serial-runners: true
linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - gosec
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - sqlclosecheck
    - thelper
    - unconvert
    - unparam
    - usetesting
  settings:
    gocognit:
      min-complexity: 25
    gosec:
      # Opening the paths that a user names is the whole job.
      excludes: [G304, G703]
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      # Data flows one way: the three layers meet only in facts and finding.
      rules:
        scanner:
          list-mode: lax
          files: ["**/scanner/**"]
          deny:
            - {pkg: agy-audit/policies, desc: the scanner judges nothing}
            - {pkg: agy-audit/report, desc: the scanner renders nothing}
        policies:
          list-mode: lax
          files: ["**/policies/**"]
          allow: [agy-audit/scanner/facts]
          deny:
            - {pkg: agy-audit/scanner, desc: policies see facts only}
            - {pkg: agy-audit/report, desc: policies render nothing}
        report:
          list-mode: lax
          files: ["**/report/**"]
          allow: [agy-audit/scanner/facts, agy-audit/policies/finding]
          deny:
            - {pkg: agy-audit/scanner, desc: report sees facts only}
            - {pkg: agy-audit/policies, desc: report sees findings only}
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [agy-audit]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
