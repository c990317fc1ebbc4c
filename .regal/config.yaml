features:
  remote:
    check-version: false
rules:
  idiomatic:
    # A policy lives in <family>/<id>/, and its package is agy.policies["<id>"].
    directory-package-mismatch:
      level: ignore
    # Go chooses the policies to query.
    no-defined-entrypoint:
      level: ignore
