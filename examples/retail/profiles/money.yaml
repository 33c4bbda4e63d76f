description: Amounts are decimal(12,2), however the feed spells them
rules:
  - name: amounts
    match: {name: ["total", "* limit"]}
    target:
      type: decimal(12,2)
      locale: en-IE
      currency_symbol: "€"
      null_values: [n/a]
      accept: [narrowing]
tests:
  - column: {name: Total, type: string}
    expect: {type: "decimal(12,2)"}
    values:
      - {in: "€1,204.50", out: "1204.50"}
      - {in: "0.005", misfit: true}
