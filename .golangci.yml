version: "2"

run:
  tests: true
  allow-serial-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - durationcheck
    - errorlint
    - lll
    - misspell
    - nilnesserr
    - revive
    - rowserrcheck
    - unconvert
  settings:
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    lll:
      line-length: 120
      tab-width: 4
    revive:
      rules:
        - name: exported
          arguments: [disableStutteringCheck]
        - name: package-comments
  exclusions:
    rules:
      - linters: [staticcheck]
        text: "SA1019.*It serves typejig's own packages"
      - linters: [errcheck]
        source: '^\s*defer .*\.Close\('

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
