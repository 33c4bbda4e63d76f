package convert

import (
	"fmt"
	"strings"
	"testing"

	"github.com/typejig/typejig/engine/schema"
)

// The key and the text are those of test case 2 in RFC 4231.
const (
	rfcText = "what do ya want for nothing?"
	rfcHash = "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843"
)

var rfcKey = Key("Jefe")

func TestRewrittenText(t *testing.T) {
	via := func(spelling string) *schema.Type { return new(typeOf(spelling)) }
	checkConversions(t, schema.TypedForm, []conversion{
		{
			"case after trim and null_values", "string", "string",
			settings{Trim: true, NullValues: []string{"NA"}, Case: schema.UpperCase},
			results{" straße é ": "STRAßE É", " NA": null, "na": "NA", "": "", null: null, "\xff": misfit},
		},
		{
			"case of a value that is cut", "string", "string(2)",
			settings{Case: schema.LowerCase, OnMisfit: schema.Nearest}, results{"ÄBC": "äb"},
		},
		{
			"words for a bool", "bool", "string(1)", settings{Via: via("bool"), TrueText: "Y", FalseText: "N"},
			results{"true": "Y", "false": "N", null: null},
		},
		{
			"words for a number that is a bool", "int8", "string",
			settings{Via: via("bool"), TrueText: "Y", FalseText: "N"},
			results{"1": "Y", "0": "N", "2": misfit},
		},
		{
			"the text of what was parsed", "string", "string", settings{Via: via("decimal(50,2)"), Locale: "de"},
			results{"1.234,5": "1234.50", "x": misfit},
		},
		{
			"cover", "string", "string", settings{Redact: schema.Cover, KeepLast: 4},
			results{"é12345é": "***345é", "1234": "****", "é": "*", "": "", null: null},
		},
		{"cover all", "string", "string", settings{Redact: schema.Cover}, results{"añb": "***"}},
		{
			"cover a number", "int64", "string", settings{Via: via("int64"), Redact: schema.Cover, KeepLast: 2},
			results{"-12345": "****45"},
		},
		{
			"hash", "string", "string(64)", settings{Redact: schema.Hash, Trim: true, Case: schema.LowerCase},
			results{rfcText: rfcHash, " " + strings.ToUpper(rfcText): rfcHash, null: null},
		},
		{
			"hash under another key", "string", "string(64)",
			settings{Redact: schema.Hash, KeyFingerprint: Key("other").Fingerprint()}, results{"a": "redact_key"},
		},
		{
			"a rejected value", "date", "string", settings{Via: via("date"), Redact: schema.Cover},
			results{"0000-00-00": misfit},
		},
	})
}

func TestNothingIsHashedWithoutAKey(t *testing.T) {
	if _, err := New(mapping("string", "string(64)", settings{Redact: schema.Hash})); err == nil {
		t.Error("got a converter")
	}
}

func TestAKeyIsNotPrinted(t *testing.T) {
	if got := fmt.Sprintf("%v %[1]s %[1]x %+v", rfcKey, struct{ Key Key }{rfcKey}); got != "*** *** *** {Key:***}" {
		t.Errorf("got %s", got)
	}
}
