description: Names of more than the 128 characters that SQL Server takes are cut, and end in a hash
match_on: effective
include: [valid-names]
target_table: "{{ .TargetTable | shorten 128 }}"
rules:
  - name: long-names
    match: {when: 'len(name) > 128'}
    target: {rename: '{{ .Name | shorten 128 }}', distinct: true}
tests:
  - column: {name: Unit Cost, type: int32}
    expect: {rename: Unit Cost}
