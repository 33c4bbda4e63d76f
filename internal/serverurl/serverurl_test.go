package serverurl

import (
	"net/url"
	"testing"
)

func TestPasswordsSurviveAndStayHidden(t *testing.T) {
	for typed, want := range map[string]string{
		"plain": "plain", "p@ss": "p@ss", "a/b?c#d": "a/b?c#d", "a:b": "a:b", "100%": "100%", "p%40ss": "p@ss", "a b": "a b", "x?k=v": "x?k=v",
	} {
		raw := "Postgres://me:" + typed + "@db:5432/shop?application_name=a@b"
		parsed, err := url.Parse(Normalize(raw))
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := parsed.User.Password(); got != want || parsed.Host != "db:5432" {
			t.Errorf("%s: password %q at %s, want %q", raw, got, parsed.Host, want)
		}
		if got := Redact(raw); got != "postgres://me@db:5432/shop" {
			t.Errorf("Redact(%s) = %s", raw, got)
		}
	}
	if got := Redact("postgres://db/shop?password=se@cret"); got != "postgres://db/shop" {
		t.Errorf("a password parameter shows in %s", got)
	}
}
