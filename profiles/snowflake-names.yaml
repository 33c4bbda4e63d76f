description: Names of more than the 255 characters that Snowflake takes are cut, and end in a hash
match_on: effective
include: [valid-names]
target_table: "{{ .TargetTable | shorten 255 }}"
rules:
  - name: long-names
    match: {when: 'len(name) > 255'}
    target: {rename: '{{ .Name | shorten 255 }}', distinct: true}
tests:
  - column: {name: Unit Cost, type: int32}
    expect: {rename: Unit Cost}
