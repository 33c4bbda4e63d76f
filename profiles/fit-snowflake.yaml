description: Decimals that Snowflake cannot hold become text; uint64 becomes decimal(20,0); long names change
match_on: effective
include: [snowflake-names]
rules:
  - name: wide-decimals
    match: {type: decimal, when: "precision > 38 || scale > 37"}
    target: {type: string, accept: [key_type_change]}
  - name: unsigned
    match: {type: uint64}
    target: {type: "decimal(20,0)", accept: [key_type_change]}
tests:
  - column: {name: big, type: "decimal(70,2)"}
    expect: {type: string}
  - column: {name: rate, type: "decimal(40,15)"}
    override: {type: "decimal(38,15)"}
    expect: {type: "decimal(38,15)"}
