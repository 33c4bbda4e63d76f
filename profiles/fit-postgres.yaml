description: Names that PostgreSQL would cut, or keeps for itself, change
include: [short-names]
rules:
  - name: system-columns
    match: {when: 'name in ["tableoid", "xmin", "xmax", "cmin", "cmax", "ctid"]'}
    target: {rename: "{{ .Name }}_"}
tests:
  - column: {name: xmin, type: float64}
    expect: {rename: xmin_}
