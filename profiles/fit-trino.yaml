description: Decimals that Trino cannot hold become text; uint64 becomes decimal(20,0); names change
match_on: effective
include: [trino-names]
rules:
  - name: wide-decimals
    match: {type: decimal, when: "precision > 38"}
    target: {type: string, accept: [key_type_change]}
  - name: unsigned
    match: {type: uint64}
    target: {type: "decimal(20,0)", accept: [key_type_change]}
tests:
  - column: {name: big, type: "decimal(70,2)"}
    expect: {type: string}
