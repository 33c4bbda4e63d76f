//go:build linux

package main

import (
	"context"
	"fmt"
	"slices"
	"time"
)

const (
	viewName = "v_big"
	// changeLimit ends a change that typejig keeps waiting, as in a deadlock that the server cannot see.
	changeLimit = 20 * time.Second
)

var (
	bigQuery   = "SELECT " + columnNames + " FROM " + bigTable.name
	createView = "CREATE VIEW " + viewName + " AS " + bigQuery
	dropView   = "DROP VIEW IF EXISTS " + viewName
)

// source is the database that is exported, and the record of its states.
type source struct {
	*server
	// history has the committed generations, in order.
	history []int
	// issued is the last generation given to a change, which may never have committed it.
	issued int
}

// A change is what one client does to the source.
type change struct {
	name       string
	statements []string
	// generation is the one that it commits, or zero if it leaves the rows as they are.
	generation int
}

func transaction(statements []string, hold string) []string {
	return slices.Concat([]string{"BEGIN"}, statements, []string{hold, "COMMIT"})
}

func (s *source) nextGeneration() int {
	s.issued++
	return s.issued
}

// now is the present state's place in the history.
func (s *source) now() int { return len(s.history) - 1 }

func (s *source) create() error {
	c := change{name: "new tables", generation: s.nextGeneration(), statements: []string{dropView}}
	for _, t := range tables {
		c.statements = append(c.statements,
			"DROP TABLE IF EXISTS "+t.name, s.createTable(t.name), t.insert(t.name, c.generation))
	}
	c.statements = append(c.statements, createView)
	return s.apply(c)
}

// update, like the other writes, keeps its transaction open for the time of hold.
func (s *source) update(hold time.Duration) change {
	generation := s.nextGeneration()
	var statements []string
	for _, t := range tables {
		statements = append(statements,
			t.insert(t.name, generation)+s.upsertClause(),
			fmt.Sprintf("DELETE FROM %s WHERE generation <> %d", t.name, generation))
	}
	return change{name: "an update", generation: generation, statements: transaction(statements, s.sleep(hold))}
}

func (s *source) refill(hold time.Duration) change {
	generation := s.nextGeneration()
	var statements []string
	for _, t := range tables {
		statements = append(statements, "DELETE FROM "+t.name, t.insert(t.name, generation))
	}
	statements = transaction(statements, s.sleep(hold))
	return change{name: "DELETE and INSERT", generation: generation, statements: statements}
}

func (s *source) rolledBack(hold time.Duration) change {
	statements := s.refill(hold).statements
	statements[len(statements)-1] = "ROLLBACK"
	return change{name: "a write that is rolled back", statements: statements}
}

// A layoutChange is an action of ALTER TABLE. The others prepare for it, and restore the usual layout.
type layoutChange struct{ prepare, action, restore string }

func (s *source) layoutChanges() []layoutChange {
	const add, drop = "ADD COLUMN extra int DEFAULT 7", "DROP COLUMN extra"
	keyAsText := layoutChange{action: s.retype("id", "varchar(20)"), restore: s.retype("id", "bigint")}
	return []layoutChange{
		{action: add, restore: drop},
		{prepare: add, action: drop},
		{action: s.retype("amount", "decimal(22,6)"), restore: s.retype("amount", "decimal(18,4)")},
		keyAsText,
		keyAsText, // twice as often, since it reorders the chunks
	}
}

// apply starts over when the server picks it as a deadlock's victim.
func (s *source) apply(c change) error {
	err := s.execute(c.statements)
	for s.isDeadlock(err) {
		err = s.execute(c.statements)
	}
	if err != nil {
		return fmt.Errorf("expected the source to take %s within %s: %w", c.name, changeLimit, err)
	}
	if c.generation != 0 {
		s.history = append(s.history, c.generation)
	}
	return nil
}

func (s *source) execute(statements []string) error {
	ctx, cancel := context.WithTimeout(context.Background(), changeLimit)
	defer cancel()
	session, err := s.sourceDB.Conn(ctx)
	if err != nil {
		return err
	}
	defer session.Close()
	for _, statement := range statements {
		if _, err := session.ExecContext(ctx, statement); err != nil {
			_, _ = session.ExecContext(ctx, "ROLLBACK")
			return err
		}
	}
	return nil
}

func (r *round) change(c change) error {
	if c.generation == 0 {
		r.note("the source gets %s", c.name)
	} else {
		r.note("the source gets generation %d, by %s", c.generation, c.name)
	}
	return r.source.apply(c)
}

// write makes every earlier export stale.
func (r *round) write() error { return r.change(r.source.update(0)) }

// alter does nothing for an empty action.
func (r *round) alter(action string, hold time.Duration) error {
	if action == "" {
		return nil
	}
	return r.change(change{name: action, statements: r.server.alter(action, r.server.sleep(hold))})
}
