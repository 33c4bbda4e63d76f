description: Decimals and nesting that BigQuery cannot hold become text or JSON; uint64 becomes decimal(20,0); names change
match_on: effective
include: [bigquery-names]
rules:
  - name: wide-decimals
    match: {type: decimal, when: "scale > 38 || precision - scale > 38"}
    target: {type: string, accept: [key_type_change]}
  - name: unsigned
    match: {type: uint64}
    target: {type: "decimal(20,0)", accept: [key_type_change]}
  - name: nesting
    match: {type: [list, struct], when: 'element == "list" || depth >= 15'}
    target: {type: json, accept: [key_type_change]}
tests:
  - column: {name: big, type: "decimal(70,2)"}
    expect: {type: string}
  - column: {name: grid, type: list<list<int32>>}
    expect: {type: json}
