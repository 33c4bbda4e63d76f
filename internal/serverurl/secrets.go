package serverurl

import (
	"encoding/json"
	"html"
	"net/url"
	"path"
	"regexp"
	"strconv"
	"strings"
)

const hidden = "***"

var (
	anyURL = regexp.MustCompile(`(?s)[A-Za-z][A-Za-z0-9+]+://.*`)
	// databaseURL has only the schemes that we connect to: a password in another URL, such as the location in
	// a load script, may be meant to be printed. A path has lost one of the slashes.
	databaseURL       = `(?i)\b(?:postgres(?:ql)?|mysql|mariadb)(?:\+\w+)?://?`
	startsAsDatabase  = regexp.MustCompile(`^` + databaseURL)
	passwordInURL     = regexp.MustCompile(`(` + databaseURL + `[^\s:/@"']*:)([^\s"']+)@`)
	passwordParameter = regexp.MustCompile(`(?i)password=([^&]+)`)
	parameterInURL    = regexp.MustCompile(`(` + databaseURL + `[^\s"']*?password=)[^\s&"']+`)
	// connectionSecret finds a password in libpq's keywords, in ODBC's and in the MySQL driver's own form.
	connectionSecret = regexp.MustCompile(`(?i)([\s;](?:password|pwd)=)(?:'[^']*'|[^\s;]+)|(:)\S+(@(?:tcp|unix)\()`)
)

// HoldsPassword reports whether text has a connection string with a password in it.
func HoldsPassword(text string) bool {
	return connectionSecret.MatchString(text) || len(secretsIn(anyURL.FindString(text))) > 0
}

// Secrets are the passwords that no output may show.
type Secrets struct{ known *strings.Replacer }

// FindSecrets takes the passwords of the database URLs within some texts, such as a command's arguments. It also
// knows them as messages spell them, and as each of the further spellings does.
func FindSecrets(texts []string, spellings ...func(string) string) *Secrets {
	spellings = append(spellings,
		strings.Clone, quoted, jsonQuoted, html.EscapeString, path.Clean, strings.ToLower, url.PathEscape)
	var pairs []string
	for _, text := range texts {
		secrets := secretsIn(anyURL.FindString(text))
		for _, match := range connectionSecret.FindAllStringSubmatch(text, -1) {
			secrets[match[0]] = match[1] + match[2] + hidden + match[3]
		}
		for secret, shown := range secrets {
			for _, spell := range spellings {
				pairs = append(pairs, spell(secret), shown)
			}
		}
	}
	return &Secrets{known: strings.NewReplacer(pairs...)}
}

// secretsIn returns a URL's passwords, each with enough of its context that a short one hides no other word,
// and what to show in their place.
func secretsIn(raw string) map[string]string {
	secrets := map[string]string{}
	if !startsAsDatabase.MatchString(raw) {
		return secrets
	}
	credentials, _, _ := split(raw)
	if user, password, _ := strings.Cut(credentials, ":"); password != "" {
		secrets[credentials+"@"] = user + ":" + hidden + "@"
	}
	// A flag that takes a list is cut at each comma, and its pieces are quoted one by one.
	if pieces := strings.Split(credentials, ","); len(pieces) > 1 {
		user, _, _ := strings.Cut(credentials, ":")
		secrets["//"+pieces[0]+`"`] = "//" + user + ":" + hidden + `"`
		secrets[`"`+pieces[len(pieces)-1]+"@"] = `"` + hidden + "@"
		for _, piece := range pieces[1 : len(pieces)-1] {
			secrets[`"`+piece+`"`] = `"` + hidden + `"`
		}
	}
	for _, parameter := range passwordParameter.FindAllString(raw, -1) {
		secrets[parameter] = "password=" + hidden
	}
	return secrets
}

func quoted(text string) string {
	withQuotes := strconv.Quote(text)
	return withQuotes[1 : len(withQuotes)-1]
}

func jsonQuoted(text string) string {
	withQuotes, _ := json.Marshal(text) // a string always has a JSON form
	return string(withQuotes[1 : len(withQuotes)-1])
}

// Hide returns text without the known passwords, and without that of any other database URL.
func (s *Secrets) Hide(text string) string {
	text = s.known.Replace(text)
	if !strings.Contains(text, ":/") {
		return text
	}
	text = passwordInURL.ReplaceAllStringFunc(text, func(match string) string {
		if strings.HasSuffix(match, "//user:password@") || strings.HasSuffix(match, "}@") {
			return match // an example in our own advice, or a ${VARIABLE}
		}
		return passwordInURL.ReplaceAllString(match, "${1}"+hidden+"@")
	})
	return parameterInURL.ReplaceAllString(text, "${1}"+hidden)
}
