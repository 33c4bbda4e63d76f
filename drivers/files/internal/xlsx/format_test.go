package xlsx

import "testing"

func TestParseFormat(t *testing.T) {
	tests := []struct {
		name  string
		want  format
		codes []string
	}{
		{"numbers", plainFormat, []string{
			``, `General`, `Standard`, `G/標準`, `@`, `;;;`, `0.00E+00`, `0.0E-0`, `# ?/?`, `0%`, `[Red]0.00`,
			`0 "days"`, `0\d`, `"yyyy"General`, `"a;[h]"0`, `0_m`, `[$-409]0`, `[$USD] 0`, `0.00 EUR`, `*d0`,
			`"Yes";"Yes";"No"`, `[Magenta]General`, `_(* #,##0_);_(* \(#,##0\);_(* "-"_);_(@_)`,
		}},
		{"dates", dateFormat, []string{
			`yyyy-mm-dd`, `DD.MM.YYYY`, `m`, `mmm`, `d`, `[$-409]d\-mmm\-yy;@`, `[Red]m/d`, `[$-411]ggge"年"`,
			`[$-x-sysdate]dddd, mmmm dd, yyyy`, `yyyy "hours"`, `[=0]"";yyyy-mm-dd`, `aaa`, `yyyy\hmm`,
		}},
		{"dates with times", dateTimeFormat, []string{
			`yyyy-mm-dd hh:mm`, `m/d/yy h AM/PM`, `yyyy-mm-ddThh:mm:ss.000Z`, `mmm h:mm`, `d hh:mm:ss.0`,
		}},
		{"times", timeFormat, []string{
			`h:mm`, `mm:ss.000`, `h:mm A/P`, `[$-F400]h:mm:ss\ AM/PM`, `上午/下午h"时"mm"分"`, `h "day"`, `ss\.00`,
		}},
		{"elapsed", elapsedFormat, []string{`[h]:mm`, `[HH]:MM:SS`, `[mm]:ss`, `[m]`, `[s].00`, `[Red][h]:mm;-[h]:mm`}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			for _, code := range test.codes {
				if got := parseFormat(code); got != test.want {
					t.Errorf("%s is format %d, want %d", code, got, test.want)
				}
			}
		})
	}
}

func TestFormatOfStyle(t *testing.T) {
	tests := []struct{ name, codes, id, value, want string }{
		{"East Asian date", "", "31", "45366", "moment 2024-03-15"},
		{"East Asian time", "", "33", "0.5", "moment 12:00:00"},
		{"date by its locale", "", "55", "45366", "moment 2024-03-15"},
		{"time by its locale", "", "55", "0.5", "moment 12:00:00"},
		{"percentage", "", "9", "0.125", "number 0.125"},
		{"own code", `<numFmt numFmtId="164" formatCode="yyyy"/>`, "164", "45366", "moment 2024-03-15"},
		{"own code for a built-in id", `<numFmt numFmtId="55" formatCode="0.0"/>`, "55", "45366", "number 45366"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			styles := `<numFmts>` + test.codes + `</numFmts><cellXfs><xf numFmtId="` + test.id + `"/></cellXfs>`
			book := oneSheet(`<row><c><v>`+test.value+`</v></c></row>`).with(usualStylesPart, stylesXML(styles))
			wantLines(t, mustRead(t, book.pack(t)), "1: "+test.want)
		})
	}
}
