description: Decimals that SQL Server cannot hold become text
rules:
  - name: wide-decimals
    match: {type: decimal, when: "precision > 38"}
    target: {type: string}
tests:
  - column: {name: big, type: "decimal(70,2)"}
    expect: {type: string}
