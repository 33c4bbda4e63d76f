package mysql

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/typejig/typejig/drivers/internal/explained"
	"github.com/typejig/typejig/engine/export"
	"github.com/typejig/typejig/engine/load"
)

// link is a foreign key from or to one of some tables. A place is -1 for a table that is not among them.
type link struct {
	name                    string
	child, parent           tableKey
	childPlace, parentPlace int
	columns, references     []string
}

const linksQuery = `
SELECT constraint_name, ordinal_position, table_schema, table_name, column_name,
       referenced_table_schema, referenced_table_name, referenced_column_name
FROM information_schema.key_column_usage
WHERE referenced_table_name IS NOT NULL AND (table_schema IN %[1]s OR referenced_table_schema IN %[1]s)
ORDER BY BINARY table_schema, BINARY table_name, constraint_name, ordinal_position`

func readLinks(ctx context.Context, conn *sql.Conn, tables []tableKey) (links []link, err error) {
	var foldsNames bool
	if err := conn.QueryRowContext(ctx, "SELECT @@lower_case_table_names > 0").Scan(&foldsNames); err != nil {
		return nil, err
	}
	placeOf := func(wanted tableKey) int {
		return slices.IndexFunc(tables, func(t tableKey) bool {
			return t == wanted || (foldsNames && strings.EqualFold(t.quoted(), wanted.quoted()))
		})
	}
	var databases []any
	for _, t := range tables {
		if !slices.Contains(databases, any(t.schema)) {
			databases = append(databases, t.schema)
		}
	}
	var l link
	var place int
	var column, reference string
	into := []any{
		&l.name, &place, &l.child.schema, &l.child.name, &column, &l.parent.schema, &l.parent.name, &reference,
	}
	query := fmt.Sprintf(linksQuery, placeholders(len(databases)))
	err = eachRow(ctx, conn, query, slices.Concat(databases, databases), into, func() error {
		if place == 1 || len(links) == 0 {
			l.childPlace, l.parentPlace = placeOf(l.child), placeOf(l.parent)
			links = append(links, l)
		}
		last := &links[len(links)-1]
		last.columns, last.references = append(last.columns, column), append(last.references, reference)
		return nil
	})
	return slices.DeleteFunc(links, func(l link) bool { return l.childPlace < 0 && l.parentPlace < 0 }), err
}

func (t tableKey) quoted() string { return qualified(t.schema, t.name) }

// keysOf gives each table its database.
func keysOf(ctx context.Context, conn *sql.Conn, tables []load.TableName) (keys []tableKey, err error) {
	databases := map[string]string{}
	for _, t := range tables {
		if databases[t.Schema] == "" {
			if databases[t.Schema], err = databaseOf(ctx, conn, t.Schema); err != nil {
				return nil, err
			}
		}
		keys = append(keys, tableKey{databases[t.Schema], t.Name})
	}
	return keys, nil
}

func (d destination) Links(ctx context.Context, tables []load.TableName) (links []load.Link, err error) {
	err = d.inTransaction(ctx, func(conn *sql.Conn) error {
		if err := d.awaitConstraints(ctx, conn); err != nil {
			return err
		}
		keys, err := keysOf(ctx, conn, tables)
		if err != nil {
			return err
		}
		found, err := readLinks(ctx, conn, keys)
		for _, l := range found {
			if l.parentPlace >= 0 {
				links = append(links, load.Link{Child: l.childPlace, Parent: l.parentPlace})
			}
		}
		return err
	})
	return links, err
}

// group turns the server's foreign keys off, so that no DELETE cascades, and checks them itself before it commits.
// To drop them could not be undone.
type group struct {
	conn     *connection
	sessions []*session
	explain  func(error) error
}

func (d destination) BeginTogether(ctx context.Context, loads []export.Load) (load.Group, error) {
	g := &group{explain: d.explainer()}
	var err error
	if g.conn, err = d.connection(ctx); err != nil {
		return nil, g.explain(err)
	}
	for _, job := range loads {
		g.sessions = append(g.sessions, &session{Load: job, conn: g.conn, filling: job.Plan, inGroup: true})
	}
	if err := g.begin(ctx); err != nil {
		return nil, errors.Join(g.explain(err), g.Close(ctx))
	}
	return g, nil
}

// begin takes the locks in one order, and makes the ledgers while that ends no transaction.
func (g *group) begin(ctx context.Context) error {
	byName := func(a, b *session) int { return strings.Compare(a.Plan.QualifiedName(), b.Plan.QualifiedName()) }
	for _, s := range slices.SortedFunc(slices.Values(g.sessions), byName) {
		if err := s.takeTurn(ctx); err != nil {
			return err
		}
		if err := s.createLedger(ctx); err != nil {
			return err
		}
	}
	if _, err := g.conn.ExecContext(ctx, "SET foreign_key_checks = 0"); err != nil {
		return err
	}
	_, err := g.conn.ExecContext(ctx, "START TRANSACTION")
	return err
}

func (g *group) Session(i int) load.Session {
	return explained.Session(member{g.sessions[i]}, g.explain)
}

// member is a session whose transaction is its group's.
type member struct{ *session }

func (member) Create(context.Context) error {
	return errors.New("the table has just been dropped: load again")
}

func (m member) Clear(ctx context.Context) error { return m.run(ctx, "clear") }

func (member) Commit(context.Context) error { return nil }

func (member) Close(context.Context) error { return nil }

func (g *group) Commit(ctx context.Context) error {
	tables := make([]tableKey, len(g.sessions))
	for i, s := range g.sessions {
		tables[i] = tableKey{s.database, s.Plan.TableName()}
	}
	links, err := readLinks(ctx, g.conn.Conn, tables)
	for _, l := range links {
		if err == nil {
			err = g.check(ctx, l)
		}
	}
	if err == nil {
		_, err = g.conn.ExecContext(ctx, "COMMIT")
	}
	return g.explain(err)
}

// check reads with locks, which shows the newest rows, and keeps them as they are until the commit.
func (g *group) check(ctx context.Context, l link) error {
	var matches, conditions []string
	for i, column := range l.columns {
		matches = append(matches, "p."+quote(l.references[i])+" = c."+quote(column))
		conditions = append(conditions, "c."+quote(column)+" IS NOT NULL")
	}
	query := fmt.Sprintf("SELECT COUNT(*) FROM %s c LEFT JOIN %s p ON %s WHERE %s AND p.%s IS NULL LOCK IN SHARE MODE",
		l.child.quoted(), l.parent.quoted(), strings.Join(matches, " AND "), strings.Join(conditions, " AND "),
		quote(l.references[0]))
	var orphans int64
	if err := g.conn.QueryRowContext(ctx, query).Scan(&orphans); err != nil {
		return fmt.Errorf("check the foreign key %s of %s: %w", l.name, l.child.name, err)
	}
	if orphans > 0 {
		return fmt.Errorf("the new rows break the foreign key %s of %s: %d of its rows would have none in %s",
			l.name, l.child.name, orphans, l.parent.name)
	}
	return nil
}

func (g *group) Close(ctx context.Context) error {
	g.conn.discard(ctx)
	return nil
}
