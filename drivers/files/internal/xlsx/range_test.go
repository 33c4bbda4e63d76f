package xlsx

import "testing"

func TestRanges(t *testing.T) {
	packed := oneSheet(`<row><c><v>1</v></c><c><v>2</v></c></row>` +
		`<row><c><v>3</v></c><c r="C2"><v>4</v></c></row><row><c r="B3"><v>5</v></c></row>`).pack(t)
	tests := map[string][]string{
		"":          {"1: number 1|number 2", "2: number 3|empty|number 4", "3: empty|number 5"},
		"B2:C2":     {"2: empty|number 4"},
		"$b$2:$c$2": {"2: empty|number 4"},
		"B2":        {"2: empty|number 4", "3: number 5"},
		"A2:B":      {"2: number 3", "3: empty|number 5"},
		"B:B":       {"1: number 2", "3: number 5"},
		"$3:$100":   {"3: empty|number 5"},
		"D1":        nil,
	}
	for text, want := range tests {
		t.Run(text, func(t *testing.T) {
			within, err := ParseRange(text)
			must(t, err)
			got, err := readLines(t, packed, within)
			must(t, err)
			wantLines(t, got, want...)
		})
	}
}

func TestBadRanges(t *testing.T) {
	for _, text := range []string{
		"B", "3", ":", "B2:", ":F", "B:3", "B0", "2B", "XFE1", "A1:B2:C3", "Data!A1", "F2:B9", "B9:F2",
		"A99999999999999999999",
	} {
		t.Run(text, func(t *testing.T) {
			_, err := ParseRange(text)
			wantError(t, err, "B2:F100")
		})
	}
}
