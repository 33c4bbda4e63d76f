package xlsx

import "testing"

var cellCases = []struct{ name, cell, want string }{
	{"shared", `<c t="s"><v>0</v></c>`, "text first"},
	{"shared and empty", `<c t="s"><v>1</v></c>`, "text "},
	{"runs without phonetics", `<c t="s"><v> 2 </v></c>`, "text 東京 "},
	{"spaces and zeros", `<c t="inlineStr"><is><t> 007 </t></is></c>`, "text  007 "},
	{"inline and empty", `<c t="inlineStr"><is><t/></is></c>`, "text "},
	{"inline with no type", `<c><is><t>a</t></is></c>`, "text a"},
	{"inline in a value", `<c t="inlineStr"><v>a</v></c>`, "text a"},
	{"entities and CDATA", `<c t="str"><v>&lt;&#13;<![CDATA[<b>]]><!-- c -->d</v></c>`, "text <\r<b>d"},
	{"escapes", `<c t="str"><v>a_x000D_b_x005F_x0041__xD83D__xde00_</v></c>`, "text a\rb_x0041_😀"},
	{"false escapes", `<c t="str"><v>_xD83D_ _x00G0_ _x41_ _x</v></c>`, "text _xD83D_ _x00G0_ _x41_ _x"},
	{"text with a date style", `<c t="str" s="1"><v>45366</v></c>`, "text 45366"},

	{"shortest digits", `<c><v>19.989999999999998</v></c>`, "number 19.99"},
	{"needed digits", `<c t="n"><v>0.30000000000000004</v></c>`, "number 0.30000000000000004"},
	{"long integer", `<c><v>-9007199254740993</v></c>`, "number -9007199254740993"},
	{"long integer with a point", `<c><v>9007199254740993.0</v></c>`, "number 9007199254740993"},
	{"sign and zeros", `<c><v>+007</v></c>`, "number 7"},
	{"bare fraction", `<c><v>-.5</v></c>`, "number -0.5"},
	{"negative zero", `<c><v>-0.0E+0</v></c>`, "number 0"},
	{"small exponent", `<c><v>1.5E-7</v></c>`, "number 0.00000015"},
	{"large exponent", `<c><v>1E+20</v></c>`, "number 100000000000000000000"},
	{"huge", `<c><v>1E+21</v></c>`, "number 1e+21"},
	{"tiny", `<c><v>1E-10</v></c>`, "number 1e-10"},

	{"date", `<c s="1"><v>45366</v></c>`, "moment 2024-03-15"},
	{"date that hides a time", `<c s="1"><v>45366.5</v></c>`, "moment 2024-03-15T12:00:00"},
	{"midnight", `<c s="2"><v>45366</v></c>`, "moment 2024-03-15T00:00:00"},
	{"17 digits", `<c s="2"><v>45366.604166666664</v></c>`, "moment 2024-03-15T14:30:00"},
	{"15 digits", `<c s="2"><v>45366.6041666667</v></c>`, "moment 2024-03-15T14:30:00"},
	{"13 digits", `<c s="2"><v>45366.60416667</v></c>`, "moment 2024-03-15T14:30:00"},
	{"drift of arithmetic", `<c s="2"><v>45366.604166666628</v></c>`, "moment 2024-03-15T14:30:00"},
	{"milliseconds", `<c s="2"><v>45366.604168055557</v></c>`, "moment 2024-03-15T14:30:00.120"},
	{"microseconds", `<c s="2"><v>45366.604168095553</v></c>`, "moment 2024-03-15T14:30:00.123456"},
	{"rounding into the next day", `<c s="1"><v>45366.99999999999</v></c>`, "moment 2024-03-16"},
	{"first day", `<c s="1"><v>1</v></c>`, "moment 1900-01-01"},
	{"before the false leap day", `<c s="1"><v>59</v></c>`, "moment 1900-02-28"},
	{"false leap day", `<c s="1"><v>60</v></c>`, "error date serial 60"},
	{"after the false leap day", `<c s="1"><v>61</v></c>`, "moment 1900-03-01"},
	{"day zero", `<c s="2"><v>0.5</v></c>`, "error date serial 0.5"},
	{"negative date", `<c s="1"><v>-1</v></c>`, "error date serial -1"},
	{"last day", `<c s="1"><v>2958465</v></c>`, "moment 9999-12-31"},
	{"past the last day", `<c s="1"><v>2958466</v></c>`, "error date serial 2958466"},
	{"time", `<c s="3"><v>0.60416666666666663</v></c>`, "moment 14:30:00"},
	{"time zero", `<c s="3"><v>0</v></c>`, "moment 00:00:00"},
	{"time of a whole day", `<c s="3"><v>1</v></c>`, "duration 24:00:00"},
	{"time that hides a date", `<c s="3"><v>45366.5</v></c>`, "moment 2024-03-15T12:00:00"},
	{"negative time", `<c s="3"><v>-0.25</v></c>`, "duration -06:00:00"},
	{"elapsed", `<c s="4"><v>1.5208333333333333</v></c>`, "duration 36:30:00"},
	{"elapsed within a day", `<c s="4"><v>0.5</v></c>`, "duration 12:00:00"},
	{"elapsed noise below zero", `<c s="4"><v>-1E-17</v></c>`, "duration 00:00:00"},
	{"elapsed too long", `<c s="4"><v>1E+300</v></c>`, "error date serial 1e+300"},

	{"ISO date", `<c t="d" s="1"><v>2024-03-15T00:00:00.000Z</v></c>`, "moment 2024-03-15"},
	{"ISO midnight", `<c t="d" s="2"><v>2024-03-15</v></c>`, "moment 2024-03-15T00:00:00"},
	{"ISO fraction", `<c t="d"><v>1850-03-15T14:30:00.1234</v></c>`, "moment 1850-03-15T14:30:00.123400"},
	{"ISO time with noise", `<c t="d" s="3"><v>14:29:59.99999999999680</v></c>`, "moment 14:30:00"},
	{"ISO duration", `<c t="d" s="4"><v>PT36H30M0.5S</v></c>`, "duration 36:30:00.500"},
	{"ISO offset", `<c t="d"><v>2024-03-15T14:30:00+02:00</v></c>`, "error 2024-03-15T14:30:00+02:00"},
	{"ISO false day", `<c t="d"><v>2023-02-29</v></c>`, "error 2023-02-29"},

	{"true", `<c t="b"><v>1</v></c>`, "bool true"},
	{"false", `<c t="b"><v>false</v></c>`, "bool false"},
	{"error", `<c t="e"><f>1/0</f><v>#DIV/0!</v></c>`, "error #DIV/0!"},
	{"formula", `<c><f>1+1</f><v>2</v></c>`, "number 2"},
	{"formula of empty text", `<c t="str"><f>""</f><v></v></c>`, "text "},
	{"formula with no result", `<c t="str"><f>A1+B1</f></c>`, "error =A1+B1"},
	{"formula with a blank result", `<c><f>A1+B1</f><v/></c>`, "error =A1+B1"},
	{"shared formula with no result", `<c><f t="shared" si="0"/></c>`, "error =(shared formula)"},
}

func TestCells(t *testing.T) {
	for _, test := range cellCases {
		t.Run(test.name, func(t *testing.T) {
			wantLines(t, mustRead(t, oneSheet("<row>"+test.cell+"</row>").pack(t)), "1: "+test.want)
		})
	}
}

func TestDatesFrom1904(t *testing.T) {
	book := oneSheet(`<row><c s="1"><v>0</v></c><c s="1"><v>60</v></c><c s="1"><v>-1</v></c></row>`)
	book[usualWorkbookPart] = workbookXML(`<workbookPr date1904="1"/><sheets><sheet name="a" r:id="a"/></sheets>`)
	wantLines(t, mustRead(t, book.pack(t)), "1: moment 1904-01-01|moment 1904-03-01|error date serial -1")
}
