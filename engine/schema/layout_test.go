package schema

import (
	"slices"
	"testing"
)

func TestUnchangedTakesTheWorseFidelity(t *testing.T) {
	for _, c := range []struct {
		spelling     string
		source, want Fidelity
	}{
		{"int8", "", Exact},
		{"enum", Exact, Compatible},
		{"interval", Exact, Compatible},
		{"json", Exact, LogicalString},
		{"json", Lossy, Lossy},
		{"string", Unsupported, Unsupported},
		{"list<enum>", Exact, Compatible},
		{"struct<a: json, b: enum>", Exact, LogicalString},
	} {
		t.Run(c.spelling+" "+string(c.source), func(t *testing.T) {
			got := Unchanged(Column{Type: mustType(t, c.spelling), Fidelity: c.source}).Fidelity
			if got != c.want || !got.Valid() {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestUnchangedMapsEveryMember(t *testing.T) {
	contacts := Unchanged(Column{
		Name: "contacts", Type: mustType(t, "list<struct<extra: json>>"), Form: JSONForm,
		Keys: []Key{{Path: "[].extra.email", Name: "email"}, {Path: "[].extras.phone", Name: "phone"}},
	})
	element := contacts.Members[0]
	field := element.Members[0]
	if path := MemberPath(MemberPath(contacts.Name, element.Name), field.Name); path != "contacts[].extra" {
		t.Errorf("the field's path is %s", path)
	}
	if !field.Nullable || field.Source.Form != JSONForm {
		t.Errorf("a field is nullable and has its parent's form, but got %+v", field)
	}
	if want := []Key{{Path: ".email", Name: "email"}}; !slices.Equal(field.Source.Keys, want) {
		t.Errorf("the field has the keys %v, want %v", field.Source.Keys, want)
	}
}

func TestMisfitPoliciesThatAlter(t *testing.T) {
	for policy, want := range map[MisfitPolicy]bool{"": false, Fail: false, SetNull: true, Nearest: true} {
		if policy.Alters() != want {
			t.Errorf("%q alters: got %t", policy, !want)
		}
	}
}

func TestSettingsAreSortedYAML(t *testing.T) {
	settings := Conversion{Trim: true, Mask: "d.M.yyyy", Locale: "de", NullValues: []string{"-", "n/a"}}
	got := settings.Settings(func(key string) bool { return key != "locale" })
	if want := []string{`mask: "d.M.yyyy"`, `null_values: ["-","n/a"]`, "trim: true"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
