description: Decimals that BigQuery cannot hold become text; uint64 becomes decimal(20,0); forbidden names change
include: [bigquery-names]
rules:
  - name: wide-decimals
    match: {type: decimal, when: "scale > 38 || precision - scale > 38"}
    target: {type: string}
  - name: unsigned
    match: {type: uint64}
    target: {type: "decimal(20,0)", accept: [key_type_change]}
tests:
  - column: {name: big, type: "decimal(70,2)"}
    expect: {type: string}
