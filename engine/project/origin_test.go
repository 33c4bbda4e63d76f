package project

import "testing"

// A manifest of the first release has no origin, so its export is selected by its name.
func TestWhichNamesAnEntryMayHaveGiven(t *testing.T) {
	for name, c := range map[string]struct {
		entry  entry
		export string
		want   bool
	}{
		"every table":                {entry: entry{}, export: "users", want: true},
		"a schema's tables":          {entry: entry{Table: []string{"sales.*"}}, export: "users", want: true},
		"that schema":                {entry: entry{Table: []string{"sales.*"}}, export: "sales.users", want: true},
		"another schema":             {entry: entry{Table: []string{"sales.*"}}, export: "audit.users"},
		"another table":              {entry: entry{Table: []string{"sales.o*"}}, export: "users"},
		"a quoted name":              {entry: entry{Table: []string{`"Sales"."Users"`}}, export: "Users", want: true},
		"a regular expression":       {entry: entry{Table: []string{`/^sales\./`}}, export: "users", want: true},
		"excluded":                   {entry: entry{Exclude: []string{"staff"}}, export: "staff"},
		"excluded with its schema":   {entry: entry{Exclude: []string{"public.staff"}}, export: "staff"},
		"another schema is excluded": {entry: entry{Exclude: []string{"audit.*"}}, export: "users", want: true},
	} {
		if got := c.entry.mayHaveNamed(c.export); got != c.want {
			t.Errorf("%s: got %t for %s", name, got, c.export)
		}
	}
}

func TestWhichLocationsAreADrivers(t *testing.T) {
	server := Address{Schemes: []string{"postgres"}}
	file := Address{Schemes: []string{"sqlite"}, Extensions: []string{".sqlite"}}
	for _, c := range []struct {
		address        Address
		location, want string
	}{
		{address: server, location: "POSTGRES://db/x", want: "POSTGRES://db/x"},
		{address: server, location: "postgres:x"},
		{address: file, location: "data/Shop.SQLITE", want: "data/Shop.SQLITE"},
		{address: file, location: "sqlite:app.db", want: "app.db"},
		{address: file, location: "sqlite:///var/app.db", want: "/var/app.db"},
		{address: file, location: "s3://lake/x.sqlite"},
		{address: file, location: "app.db"},
	} {
		if got, ok := c.address.match(c.location); ok != (c.want != "") || (ok && got != c.want) {
			t.Errorf("%s: got %q and %t, want %q", c.location, got, ok, c.want)
		}
	}
}
