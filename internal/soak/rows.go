//go:build linux

package main

import (
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
)

// A table of the source. Each commit gives all tables a new generation, from which every row can be computed.
type table struct {
	name  string
	maxID int
}

var (
	bigTable   = table{name: "t_big", maxID: 1200}
	smallTable = table{name: "t_small", maxID: 400}
	tables     = []table{bigTable, smallTable}
)

const columnNames = "id, generation, amount, seen, note"

// createTableSQL makes the key unique but not primary. A load would copy a primary key, and appends would collide.
func createTableSQL(name, timestampType string) string {
	const format = "CREATE TABLE %s (id bigint NOT NULL UNIQUE, generation int NOT NULL," +
		" amount decimal(18,4) NOT NULL, seen %s, note text)"
	return fmt.Sprintf(format, name, timestampType)
}

var notes = []string{
	"", " padded ", "NULL", `\N`, `back\slash`, "it's", `"a", b`, "tab\there", "two\r\nlines", "Zoë 雪 🧊",
}

type row struct {
	id, generation int
	amount, seen   string
	note           *string
}

// row returns a generation's row, if it has one with that id.
func (t table) row(id, generation int) (row, bool) {
	random := rand.NewPCG(uint64(generation), uint64(t.maxID)<<32+uint64(id))
	below := func(n int64) int64 { return int64(random.Uint64() % uint64(n)) }
	if id < 1 || id > t.maxID || isGap(id, generation) {
		return row{}, false
	}
	r := row{
		id:         id,
		generation: generation,
		amount:     fmt.Sprintf("%d.%04d", below(2e13)-1e13, below(1e4)),
		seen:       time.UnixMicro(below(4e15) - 1e15).UTC().Format("2006-01-02 15:04:05.000000"),
	}
	if below(8) != 0 {
		r.note = &notes[below(int64(len(notes)))]
	}
	return r, true
}

// isGap leaves out one inner id of every fifty. Keys thus come and go, but no count tells two generations apart.
func isGap(id, generation int) bool {
	const span = 50
	return id%span == 2+(7*generation+id/span)%(span-2)
}

func (t table) rows(generation int) []row {
	var rows []row
	for id := 1; id <= t.maxID; id++ {
		if r, exists := t.row(id, generation); exists {
			rows = append(rows, r)
		}
	}
	return rows
}

func (t table) contents(generation int) contents {
	var lines []string
	for _, r := range t.rows(generation) {
		lines = append(lines, r.line())
	}
	return contentsOf(lines)
}

// insert returns the statement that adds a generation's rows to the named table.
func (t table) insert(into string, generation int) string {
	var tuples []string
	for _, r := range t.rows(generation) {
		note := "NULL"
		if r.note != nil {
			note = "'" + strings.ReplaceAll(*r.note, "'", "''") + "'"
		}
		tuples = append(tuples, fmt.Sprintf("(%d,%d,%s,'%s',%s)", r.id, r.generation, r.amount, r.seen, note))
	}
	return fmt.Sprintf("INSERT INTO %s (%s) VALUES %s", into, columnNames, strings.Join(tuples, ","))
}

// line spells a row as lineSQL does.
func (r row) line() string {
	note := "NULL"
	if r.note != nil {
		note = hex.EncodeToString([]byte(*r.note))
	}
	return fmt.Sprintf("%d|%d|%s00|%s|%s", r.id, r.generation, r.amount, r.seen, note)
}

// lineSQL spells a row, given an engine's expressions for the timestamp's text and the note's hex digits.
// The amount gets two more digits, so that it reads the same after its column is widened.
func lineSQL(seen, note string) string {
	const format = "concat_ws('|', id, generation, CAST(amount AS DECIMAL(24,6)), %s, coalesce(lower(%s), 'NULL'))"
	return fmt.Sprintf(format, seen, note)
}
