rules: [{match: {name: email}, target: {drop: true}}]
