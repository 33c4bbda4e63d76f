package files

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/typejig/typejig/engine/project"
	"github.com/typejig/typejig/internal/drivertest"
)

// published returns a request to read some content by the table that other content has.
func published(t *testing.T, read, then, now string) project.FileRequest {
	f, input, _, err := described(t.Context(), request(t, read, then))
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	r := request(t, read, now)
	r.Published, r.WillRead = &input.Layout.Source, true
	return r
}

func TestPublishedJSONIsCheckedAsItIsRead(t *testing.T) {
	const then = `{"id":1,"who":{"name":"Ann","tags":["a"]}}`
	const columns = "id int64, who struct<name: string, tags: list<string>>\n"
	surprise := project.ErrNotAsPublished.Error()
	for name, c := range map[string]struct{ now, read, want string }{
		"as published":          {`{"who": {"tags":[],"name":"Bo"},"id":2}`, "", columns + "2|"},
		"keys in turn":          {"{\"id\":2}\n{\"who\":null}", "", columns + "2|NULL\nNULL|NULL"},
		"a new key":             {then + "\n" + `{"id":2,"new":1}`, "", surprise},
		"a new field":           {`{"id":2,"who":{"age":3}}`, "", surprise},
		"new nesting":           {`{"id":2,"who":{"name":{"first":"Bo"}}}`, "", surprise},
		"new nesting in a list": {`{"id":2,"who":{"tags":[[]]}}`, "", surprise},
		"a key that has gone":   {`{"id":2}`, "", surprise},
		"no rows":               {"\n", "format: json", surprise},
		"a repeated key":        {`{"id":2,"who":null,"id":3}`, "", surprise},
		"a broken row":          {then + "\n{\"id\":", "", surprise},
		"junk after a row":      {then + " junk", "", surprise},
		"bad rows set aside": {
			"{\"id\":2,\"who\":null}\n{\"id\":3} junk\n{\"id\":4}", "on_bad_row: quarantine",
			columns + "2|NULL\n4|NULL",
		},
		"a key of a bad row": {"{\"id\":2}\n{\"who\":null,", "on_bad_row: quarantine", surprise},
		"flattened": {
			`{"id":2,"who":{"name":"Bo","tags":null}}`, "flatten: true",
			"id int64, who_name string, who_tags list<string>\n2|Bo|NULL",
		},
		"no longer an object": {then + "\n" + `{"who":7}`, "flatten: true", surprise},
		"a repeated field":    {`{"id":2,"who":{"name":"a","tags":[],"name":"b"}}`, "flatten: true", surprise},
	} {
		t.Run(name, func(t *testing.T) {
			if got := result(t.Context(), published(t, c.read, then, c.now)); !strings.Contains(got, c.want) {
				t.Errorf("got  %q\nwant %q", got, c.want)
			}
		})
	}
}

// A file that grows after it is described would be refused, had describing it read it to its end.
func TestAPublishedFileIsReadOnce(t *testing.T) {
	for name, c := range map[string]struct {
		head, row  string
		isReadOnce bool
	}{
		"CSV":                        {"id,name\n", "1,Ann\n", true},
		"JSON":                       {"", "{\"id\":1,\"tags\":[{\"a\":1}]}\n", true},
		"JSON whose keys may be any": {"", "{\"id\":1,\"any\":[1,{\"a\":1}]}\n", false},
	} {
		t.Run(name, func(t *testing.T) {
			const count = 600_000
			content := c.head + strings.Repeat(c.row, count)
			f, input, _, err := described(t.Context(), published(t, "", c.head+c.row, content))
			if err != nil {
				t.Fatal(err)
			}
			defer f.Close()
			if err := os.WriteFile("a", []byte(content+c.row), 0o666); err != nil {
				t.Fatal(err)
			}
			rows, err := drivertest.Exported(t.Context(), input)
			isReadOnce := len(rows) == count+1
			if isReadOnce != c.isReadOnce || errors.Is(err, project.ErrNotAsPublished) {
				t.Errorf("got %d rows and %v", len(rows), err)
			}
		})
	}
}
