description: UUIDs, times and decimals that Redshift cannot hold become text; uint64 becomes decimal(20,0); names change
match_on: effective
include: [redshift-names]
rules:
  - name: wide-decimals
    match: {type: decimal, when: "precision > 38 || scale > 37"}
    target: {type: string, accept: [key_type_change]}
  - name: unsigned
    match: {type: uint64}
    target: {type: "decimal(20,0)", accept: [key_type_change]}
  - name: uuid
    match: {type: uuid}
    target: {type: string(36), accept: [key_type_change]}
  - name: time
    match: {type: time}
    target: {type: string(15), accept: [key_type_change]}
tests:
  - column: {name: big, type: "decimal(70,2)"}
    expect: {type: string}
  - column: {name: ids, type: list<uuid>}
    expect: {type: list<string(36)>}
