description: UUIDs, times and decimals that Databricks cannot hold become text; names that Delta forbids change
match_on: effective
include: [databricks-names]
rules:
  - name: wide-decimals
    match: {type: decimal, when: "precision > 38"}
    target: {type: string, accept: [key_type_change]}
  - name: uuid
    match: {type: uuid}
    target: {type: string(36), accept: [key_type_change]}
  - name: time
    match: {type: time}
    target: {type: string(15), accept: [key_type_change]}
tests:
  - column: {name: Unit Cost, type: uuid}
    expect: {rename: Unit_Cost, type: string(36)}
