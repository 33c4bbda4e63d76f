package serverurl

import (
	"net/url"
	"testing"
)

func TestPasswordsSurviveAndStayHidden(t *testing.T) {
	for typed, want := range map[string]string{
		"plain": "plain", "p@ss": "p@ss", "a/b?c#d": "a/b?c#d", "a:b": "a:b", "100%": "100%",
		"p%40ss": "p@ss", "a b": "a b", "x?k=v": "x?k=v",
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

func TestHide(t *testing.T) {
	secrets := FindSecrets([]string{
		`--target=postgres://me:p w"/x@db/shop`,
		"URL=mysql://root@db/?password=a b&tls=true",
	})
	for name, c := range map[string]struct{ text, want string }{
		"as given": {
			text: `no export postgres://me:p w"/x@db/shop`,
			want: "no export postgres://me:***@db/shop",
		},
		"in quotes": {
			text: `"postgres://me:p w\"/x@db/shop"`,
			want: `"postgres://me:***@db/shop"`,
		},
		"a parameter": {
			text: "mysql://root@db/?password=a b&tls=true",
			want: "mysql://root@db/?password=***&tls=true",
		},
		"from a file": {
			text: "no table mariadb://u:s3@cret@h/d here",
			want: "no table mariadb://u:***@h/d here",
		},
		"as a path": {
			text: "open postgres:/u:s3cret@h/d: no",
			want: "open postgres:/u:***@h/d: no",
		},
		"our own example": {
			text: "postgres://user:password@host",
			want: "postgres://user:password@host",
		},
		"a variable": {
			text: "postgres://me:${PASSWORD}@host",
			want: "postgres://me:${PASSWORD}@host",
		},
		"no password": {
			text: "postgres://me@host:5432/db me@x.org",
			want: "postgres://me@host:5432/db me@x.org",
		},
		"a script's location": {
			text: "'https://key:token@store/raw'",
			want: "'https://key:token@store/raw'",
		},
	} {
		if got := secrets.Hide(c.text); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestRedactObject(t *testing.T) {
	for name, c := range map[string]struct{ url, want string }{
		"parameters":       {"s3://b/k.csv?endpoint=http://me:secret@h", "s3://b/k.csv"},
		"a glob's ?":       {"s3://b/day?/k.csv?region=x", "s3://b/day?/k.csv"},
		"an @ in the key":  {"s3://b/a:b@c.csv", "s3://b/a:b@c.csv"},
		"a password":       {"s3://me:secret@b/k.csv", "s3://me@b/k.csv"},
		"a path is a path": {"what?a=1.csv", "what?a=1.csv"},
	} {
		if got := RedactObject(c.url); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
