description: Lists and structs that may be NULL become JSON, because ClickHouse's Array and Tuple cannot be
rules:
  - name: nullable-nesting
    match: {type: [list, struct], when: nullable}
    target: {type: json}
tests:
  - column: {name: tags, type: list<string>}
    expect: {type: json}
