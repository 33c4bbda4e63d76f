types: [{when: type == "int64", target_type: HUGEINT}]
