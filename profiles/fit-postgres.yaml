description: Names that PostgreSQL would cut, or keeps for itself, change
match_on: effective
include: [valid-names]
target_table: "{{ .TargetTable | shortenBytes 63 }}"
rules:
  - name: long-names
    match: {when: name_bytes > 63}
    target: {rename: "{{ .Name | shortenBytes 63 }}", distinct: true}
  - name: system-columns
    match: {when: 'name in ["tableoid", "xmin", "xmax", "cmin", "cmax", "ctid"]'}
    target: {rename: "{{ .Name }}_", distinct: true}
tests:
  - column: {name: xmin, type: float64}
    expect: {rename: xmin_}
