package mysql

import (
	"encoding/hex"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/typejig/typejig/engine/schema"
)

const (
	quotedText = `'((?:[^'\\]|''|\\.)*)'`
	action     = `(CASCADE|SET NULL|SET DEFAULT|RESTRICT|NO ACTION)`
)

// These are as the servers print them.
var (
	anyQuotedText = regexp.MustCompile(`(?s)` + quotedText)
	oneQuotedText = regexp.MustCompile(`(?s)^(?:_utf8mb[34]|_latin1|_ascii)?` + quotedText + `$`)
	bareNumber    = regexp.MustCompile(`^-?\d+(\.\d+)?(e-?\d+)?$`)
	bitsLiteral   = regexp.MustCompile(`^b'([01]+)'$`)
	hexLiteral    = regexp.MustCompile(`^(?:0x([[:xdigit:]]*)|[xX]'([[:xdigit:]]*)')$`)
	clockCall     = regexp.MustCompile(
		`(?i)^(current_timestamp|now|curdate|curtime|utc_timestamp|utc_date|utc_time)(\(\d?\))?$`)
	trailingRules = regexp.MustCompile(`\)(?: ON DELETE ` + action + `)?(?: ON UPDATE ` + action + `)?,?$`)

	unescape = strings.NewReplacer("''", "'", `\'`, "'", `\\`, `\`, `\n`, "\n", `\r`, "\r", `\0`, "\x00", `\Z`, "\x1a")
)

func quotedTexts(sql string) (texts []string) {
	for _, match := range anyQuotedText.FindAllStringSubmatch(sql, -1) {
		texts = append(texts, unescape.Replace(match[1]))
	}
	return texts
}

// actionsIn finds those of a foreign key in what SHOW CREATE TABLE gives. Under ANSI_QUOTES that has other quotes.
func actionsIn(definition, name string) (onDelete, onUpdate string, found bool) {
	for _, quoted := range []string{quote(name), `"` + strings.ReplaceAll(name, `"`, `""`) + `"`, name} {
		_, rest, _ := strings.Cut(definition, "\n  CONSTRAINT "+quoted+" FOREIGN KEY (")
		line, _, _ := strings.Cut(rest, "\n")
		if match := trailingRules.FindStringSubmatch(line); match != nil {
			return schema.Action(match[1]), schema.Action(match[2]), true
		}
	}
	return "", "", false
}

// parseDefault reads a literal or the current time. MariaDB gives it as SQL. MySQL gives a literal as its text,
// and an expression as SQL that is escaped once more.
func (v columnValues) parseDefault(isMariaDB bool) (d schema.Default, whyNot string) {
	const isExpression = "it is an expression"
	d = schema.Default{Column: v.name, Value: v.written.String}
	isSQL := isMariaDB || strings.Contains(v.extra, "default_generated")
	if isSQL && !isMariaDB {
		d.Value = unescape.Replace(d.Value)
		if isASCII := utf8.RuneCountInString(d.Value) == len(d.Value); !isASCII {
			return d, "MySQL garbles the text of an expression beyond ASCII"
		}
	}
	isBinary := strings.HasSuffix(v.dataType, "binary") || strings.HasSuffix(v.dataType, "blob")
	clock, bits := clockCall.FindStringSubmatch(d.Value), bitsLiteral.FindStringSubmatch(d.Value)
	digits := hexLiteral.FindStringSubmatch(d.Value)
	switch {
	case clock != nil && isSQL:
		return v.clockDefault(strings.ToLower(clock[1]))
	case bits != nil && v.dataType == "bit":
		number, _ := strconv.ParseUint(bits[1], 2, 64) // a column has at most 64
		d.Value = strconv.FormatUint(number, 10)
		return d, ""
	case isBinary && !isSQL:
		return d, "MySQL shows it only up to a zero byte"
	case digits != nil && isBinary:
		d.Value = digits[1] + digits[2]
		return d, ""
	case v.dataType == "float" && mayBeRounded(d.Value):
		return d, "the server shows only six of its digits"
	case isSQL && oneQuotedText.MatchString(d.Value):
		d.Value = quotedTexts(d.Value)[0]
	case isSQL && !bareNumber.MatchString(d.Value):
		return d, isExpression
	}
	if strings.Contains(d.Value, "?") {
		return d, doubtfulText
	}
	if isBinary {
		d.Value = hex.EncodeToString([]byte(d.Value))
	}
	if v.dataType == "timestamp" { // the session is in UTC
		d.Value += "Z"
	}
	return d, ""
}

// mayBeRounded allows for a last digit that was rounded to zero.
func mayBeRounded(float string) bool {
	digits, _, _ := strings.Cut(strings.ReplaceAll(float, ".", ""), "e")
	return len(strings.Trim(digits, "-0")) >= 5
}

func (v columnValues) clockDefault(function string) (d schema.Default, whyNot string) {
	d = schema.Default{Column: v.name, Clock: schema.SessionClock}
	isUTC := strings.HasPrefix(function, "utc")
	if isUTC {
		d.Clock = schema.UTCClock
	}
	isCut := (strings.HasSuffix(function, "date") && v.dataType != "date") || (isUTC && v.dataType == "timestamp")
	if isCut {
		return d, "it is an expression"
	}
	return d, ""
}
