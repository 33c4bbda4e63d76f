description: Decimals that DuckDB cannot hold, and keys that it cannot index, become text
match_on: effective
include: [valid-names]
rules:
  - name: wide-decimals
    match: {type: decimal, when: "precision > 38"}
    target: {type: string, accept: [key_type_change]}
  - name: keys
    match: {type: [list, struct, interval], when: primary_key}
    target: {type: string, accept: [key_type_change]}
tests:
  - column: {name: big, type: "decimal(70,2)"}
    expect: {type: string}
  - column: {name: term, type: interval, primary_key: true}
    expect: {type: string}
