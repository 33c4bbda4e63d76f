description: Control characters in names become _, system names get a _, and long names are cut
match_on: effective
include: [valid-names]
target_table: "{{ .TargetTable | shortenBytes 127 }}"
rules:
  - name: system-columns
    match: {when: 'lower(name) in ["tableoid", "xmin", "xmax", "cmin", "cmax", "ctid", "oid"]'}
    target: {rename: '{{ .Name }}_', distinct: true}
  - name: names
    match: {when: 'name matches `[\x00-\x1f]` || name_bytes > 127'}
    target: {rename: '{{ regexReplaceAll `[\x00-\x1f]` .Name "_" | shortenBytes 127 }}', distinct: true}
tests:
  - column: {name: OID, type: int32}
    expect: {rename: OID_}
