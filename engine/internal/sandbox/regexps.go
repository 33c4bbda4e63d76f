package sandbox

import (
	"regexp"
	"strings"
	"text/template"

	"github.com/typejig/typejig/internal/pattern"
)

// meteredRegexp is a regular expression that a rendering has paid to compile.
type meteredRegexp struct {
	*regexp.Regexp
	// byteWork is the most work that a search does for a byte of text.
	byteWork int
	// readsAhead is set if a search may read on to the end of the text past its match.
	readsAhead bool
}

// Two common shapes cost far less than the worst case that others are charged for.
var (
	// firstCharacters, as in (?s)^.{1,1000}, is large, but a search is in one of its states at a time.
	firstCharacters = regexp.MustCompile(`^(\(\?s\))?\^\.\{[\d,]+\}$`)
	// characterRun, as in [^a-z]+, stops reading where its match ends.
	characterRun = regexp.MustCompile(`^(\[[^\]]+\]|\\?.)\+$`)
)

// regexpFuncs stand in for sprig's, which compile at each call and cannot be stopped.
func (m *meter) regexpFuncs() template.FuncMap {
	return template.FuncMap{
		"regexMatch": func(expression, text string) bool {
			re, err := m.prepareSearch(expression, text)
			return err == nil && re.MatchString(text)
		},
		"regexFind": func(expression, text string) (string, error) {
			re, err := m.prepareSearch(expression, text)
			if err != nil {
				return "", err
			}
			return re.FindString(text), nil
		},
		"regexReplaceAll": m.replaceAll,
		"regexReplaceAllLiteral": func(expression, text, replacement string) (string, error) {
			return m.replaceAll(expression, text, strings.ReplaceAll(replacement, "$", "$$"))
		},
	}
}

// prepareSearch pays for one search of text.
func (m *meter) prepareSearch(expression, text string) (re *meteredRegexp, err error) {
	if re = m.regexps[expression]; re == nil {
		if re, err = m.compile(expression); err != nil {
			return nil, err
		}
	}
	m.spend(re.byteWork * len(text))
	return re, nil
}

func (m *meter) compile(expression string) (*meteredRegexp, error) {
	const instructionWork = 32
	size := pattern.RegexpSize(expression)
	if size > pattern.MaxSize {
		panic(errTooMuchWork)
	}
	m.spend(size * instructionWork)
	compiled, err := regexp.Compile(expression)
	if err != nil {
		return nil, err
	}
	re := &meteredRegexp{Regexp: compiled, byteWork: 1}
	re.readsAhead = strings.ContainsAny(expression, "*+{") && !characterRun.MatchString(expression)
	if !firstCharacters.MatchString(expression) {
		re.byteWork += pattern.RegexpStates(expression)
	}
	if m.regexps == nil {
		m.regexps = map[string]*meteredRegexp{}
	}
	m.regexps[expression] = re
	return re, nil
}

func (m *meter) replaceAll(expression, text, replacement string) (string, error) {
	re, err := m.prepareSearch(expression, text)
	if err != nil {
		return "", err
	}
	reach := min(len(text), len(expression))
	if re.readsAhead {
		reach = len(text)
	}
	// Each match starts a new search, so a dry run pays for them one at a time.
	size := len(text)
	references := strings.Count(replacement, "$")
	re.ReplaceAllStringFunc(text, func(match string) string {
		size += len(replacement) + references*len(match)
		checkValueSize(size)
		m.spend(nodeWork + re.byteWork*reach)
		return ""
	})
	return re.ReplaceAllString(text, replacement), nil
}
