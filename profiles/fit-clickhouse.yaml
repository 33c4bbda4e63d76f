description: Lists and structs that may be NULL become JSON, because ClickHouse's Array and Tuple cannot be
match_on: effective
include: [valid-names]
rules:
  - name: nullable-nesting
    match: {type: [list, struct], when: nullable}
    target: {type: json}
tests:
  - column: {name: tags, type: list<string>}
    expect: {type: json}
