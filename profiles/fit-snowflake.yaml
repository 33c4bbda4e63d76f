description: Decimals that Snowflake cannot hold become text; uint64 becomes decimal(20,0)
rules:
  - name: wide-decimals
    match: {type: decimal, when: "precision > 38 || scale > 37"}
    target: {type: string}
  - name: unsigned
    match: {type: uint64}
    target: {type: "decimal(20,0)", accept: [key_type_change]}
tests:
  - column: {name: big, type: "decimal(70,2)"}
    expect: {type: string}
