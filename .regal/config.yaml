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
    # OPA runs such a rule again for each key looked up, which makes an index quadratic.
    prefer-set-or-object-rule:
      level: ignore
  imports:
    # Go supplies the parameters as data.
    unresolved-reference:
      level: error
      except-paths: [data.agy.params]
    # Regal takes agy.lib for the own package of agy.lib.<name>.
    pointless-import:
      level: error
      ignore:
        files: [policies/lib/]
