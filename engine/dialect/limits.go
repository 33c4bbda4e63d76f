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
			p.fail("target_name", "", fmt.Sprintf("the columns %q and %q would have one name", other, c.FileName), "rename one")
		}
		taken[kept] = c.FileName
	}
}

func (p *Plan) checkLimits() {
	limits := p.Dialect.limits
	if most := valueOf(limits.Columns); most > 0 && len(p.Columns) > most {
		p.fail("target_limit", "", fmt.Sprintf("the table has %d columns, and the limit is %d", len(p.Columns), most),
			"drop columns, or split the table between exports")
	}
	rowBytes, pageBytes, keyBytes := 0, 0, 0
	for _, c := range p.table.Columns {
		rowBytes, pageBytes = rowBytes+c.rowBytes, pageBytes+cmp.Or(c.pageBytes, c.rowBytes)
		if c.PrimaryKey {
			keyBytes += c.rowBytes
		}
	}
	if most := valueOf(limits.RowBytes); most > 0 && rowBytes > most {
		p.fail("target_limit", "", fmt.Sprintf("a row may take %d bytes, and the limit is %d", rowBytes, most),
			"shorten the widest columns, or remove their length with length: 0 so that they are stored outside the row")
	}
	if most := valueOf(limits.PageBytes); most > 0 && pageBytes > most {
		p.fail("target_limit", "", fmt.Sprintf("a row may take %d bytes of its page, and the limit is %d", pageBytes, most),
			"remove the length of short text columns with length: 0, or drop columns")
	}
	if most := valueOf(limits.KeyBytes); most > 0 && keyBytes > most {
		p.fail("target_limit", "", fmt.Sprintf("the primary key may take %d bytes, and the limit is %d", keyBytes, most),
			"give its columns a shorter length")
	}
}
