package dialect

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/typejig/typejig/engine/schema"
)

func (p *Plan) fail(code, column, message, fix string) {
	p.Findings = append(p.Findings, schema.Finding{
		Severity: schema.Error, Code: code, Target: p.Dialect.Name, Column: column, Message: message, Fix: fix,
	})
}

func (p *Plan) checkColumnName(c *column) {
	if refusal := p.table.names.column.refusal(c.Name); refusal != "" {
		c.Status = Fail
		c.addNote(refusal + ": set rename")
	} else if names := p.table.names; names.doubtful != nil && names.doubtful.MatchString(c.Name) {
		c.Status, c.risky = c.Status.Worst(Warn), true
		c.addNote(names.doubt)
	}
}

func (p *Plan) checkNames() {
	names := p.table.names
	if refusal := names.table.refusal(p.table.Name); refusal != "" {
		p.fail("target_name", "", refusal, "set target_table")
	}
	taken := make(map[string]string, len(p.table.Columns))
	for _, c := range p.table.Columns {
		kept := strings.ToLower(names.column.cut(c.Name))
		if other, clash := taken[kept]; clash {
			message := fmt.Sprintf("the columns %q and %q would have one name", other, c.FileName)
			p.fail("target_name", "", message, "rename one")
		}
		taken[kept] = c.FileName
	}
}

func (p *Plan) checkLimits() {
	var rowBytes, pageBytes, keyBytes int
	for _, c := range p.table.Columns {
		rowBytes += c.rowBytes
		pageBytes += cmp.Or(c.pageBytes, c.rowBytes)
		if c.PrimaryKey {
			keyBytes += c.rowBytes
		}
	}
	limits := p.Dialect.limits
	p.checkLimit("columns", limits.Columns, len(p.Columns), "the table has %d columns",
		"drop columns, or split the table between exports")
	p.checkLimit("row_bytes", limits.RowBytes, rowBytes, "a row may take %d bytes",
		"shorten the widest columns, or remove their length with length: 0 so that they are stored outside the row")
	p.checkLimit("page_bytes", limits.PageBytes, pageBytes, "a row may take %d bytes of its page",
		"remove the length of short text columns with length: 0, or drop columns")
	p.checkLimit("key_bytes", limits.KeyBytes, keyBytes, "the primary key may take %d bytes",
		"give its columns a shorter length")
}

// checkLimit fails the plan if the template has a limit and size is above it. The format describes the size.
func (p *Plan) checkLimit(name string, limit *int, size int, format, fix string) {
	if most := valueOf(limit); most > 0 && size > most {
		p.Exceeded = append(p.Exceeded, name)
		p.fail("target_limit", "", fmt.Sprintf(format+", and the limit is %d", size, most), fix)
	}
}
