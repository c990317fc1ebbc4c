# Budgets span files, and deleting a file can make a rule stale, so both hooks
# scan the whole repository on every commit.
- id: agy-audit
  name: agy-audit
  description: Audit the rules and skills that coding agents load. Builds agy-audit on first use.
  entry: agy-audit scan --scope workspace
  language: golang
  pass_filenames: false
  always_run: true
- id: agy-audit-system
  name: agy-audit
  description: Audit the rules and skills that coding agents load, with the agy-audit on PATH.
  entry: agy-audit scan --scope workspace
  language: system
  pass_filenames: false
  always_run: true
