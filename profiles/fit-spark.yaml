description: UUIDs, times and decimals that Spark cannot hold become text
rules:
  - name: wide-decimals
    match: {type: decimal, when: "precision > 38"}
    target: {type: string}
  - name: uuid
    match: {type: uuid}
    target: {type: string(36), accept: [key_type_change]}
  - name: time
    match: {type: time}
    target: {type: string(15)}
tests:
  - column: {name: big, type: "decimal(70,2)"}
    expect: {type: string}
