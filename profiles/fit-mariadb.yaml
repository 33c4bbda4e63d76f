description: Decimals that MariaDB cannot hold become text; long text leaves the row; forbidden and long names change
include: [mysql-names, short-names]
rules:
  - name: wide-decimals
    match: {type: decimal, when: "precision > 65 || scale > 38"}
    target: {type: string}
  - name: long-text
    match: {type: [string, binary], length_above: 255, when: "!primary_key"}
    target: {length: 0}
tests:
  - column: {name: big, type: "decimal(70,2)"}
    expect: {type: string}
