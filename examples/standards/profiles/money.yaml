description: Money is a decimal with cents
rules:
  - name: amounts
    match: {name: ["*total*", "*price*"]}
    target: {type: "decimal(18,2)", decimal_symbol: ".", tags: [finance], accept: [narrowing]}
require:
  - name: no-float-money
    match: {name: ["*total*", "*price*", "*amount*"]}
    assert: type == "decimal" && scale >= 2
    message: money is a decimal
tests:
  - column: {name: Order Total, type: float64}
    expect: {type: "decimal(18,2)", tags: [finance], breaks: []}
  - column: {name: amount, type: float64}
    expect: {breaks: [no-float-money]}
  - column: {name: amount, type: int32}
    override: {waive: [no-float-money], reason: it counts items}
    expect: {breaks: []}
