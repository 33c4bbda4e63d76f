package yamlfile

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAssign(t *testing.T) {
	type settings struct {
		Text  string   `yaml:"text"`
		Count int      `yaml:"a_count"`
		List  []string `yaml:"list"`
	}
	for name, c := range map[string]struct {
		assignments []string
		want        settings
	}{
		"others stay":     {[]string{"a-count=2"}, settings{Text: "before", Count: 2}},
		"as it is typed":  {[]string{"text=# a: =b "}, settings{Text: "# a: =b "}},
		"empty":           {[]string{"text="}, settings{}},
		"a lone quote":    {[]string{"text='"}, settings{Text: "'"}},
		"quotes are YAML": {[]string{`text="a\tb"`}, settings{Text: "a\tb"}},
		"repeated":        {[]string{"list=-", "list=NULL"}, settings{Text: "before", List: []string{"-", "NULL"}}},
		"in brackets":     {[]string{"list=[a, b]"}, settings{Text: "before", List: []string{"a", "b"}}},
		"the word NULL":   {[]string{"list=NULL"}, settings{Text: "before", List: []string{"NULL"}}},
		"a tilde":         {[]string{"text=~"}, settings{Text: "~"}},
	} {
		t.Run(name, func(t *testing.T) {
			got := settings{Text: "before"}
			if err := Assign("--set", c.assignments, &got); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Error(diff)
			}
			lines, err := Assigned("--set", c.assignments)
			got = settings{Text: "before"}
			if err == nil {
				err = Decode("written", []byte(lines), &got, nil)
			}
			if diff := cmp.Diff(c.want, got); err != nil || diff != "" {
				t.Errorf("as YAML, %q gives %v %s", lines, err, diff)
			}
		})
	}
}
