package mysql

import (
	"context"
	"fmt"
)

// ledger records which exports each table of its database holds.
const ledger = "_typejig_loads"

func (s *session) hasLedger(ctx context.Context) (bool, error) {
	columns, err := existingColumns(ctx, s.conn.Conn, s.database, ledger)
	return len(columns) > 0, err
}

// createLedger creates only what is missing, because even IF NOT EXISTS takes the right to create.
func (s *session) createLedger(ctx context.Context) error {
	exists, err := s.hasLedger(ctx)
	if err == nil && !exists {
		err = s.exec(ctx, "CREATE TABLE IF NOT EXISTS "+s.qualified(ledger)+` (
			table_name varbinary(256), export_id varbinary(64), loaded_at datetime DEFAULT CURRENT_TIMESTAMP,
			PRIMARY KEY (table_name, export_id)) ENGINE = InnoDB`)
	}
	if err != nil {
		return fmt.Errorf("create the ledger %s: %w", s.qualified(ledger), err)
	}
	return nil
}

func (s *session) readLedger(ctx context.Context) (ids []string, err error) {
	if exists, err := s.hasLedger(ctx); !exists {
		return nil, err
	}
	var id string
	query := "SELECT export_id FROM " + s.qualified(ledger) + " WHERE table_name = ?"
	err = eachRow(ctx, s.conn.Conn, query, []any{s.Plan.TableName()}, []any{&id}, func() error {
		ids = append(ids, id)
		return nil
	})
	return ids, err
}

// Record deletes by the whole key. A range would lock the gaps around it, and loads of two tables would deadlock.
func (s *session) Record(ctx context.Context, replaced []string) error {
	table, name := s.Plan.TableName(), s.qualified(ledger)
	for _, id := range replaced {
		if id == s.Manifest.ID {
			continue
		}
		if err := s.exec(ctx, "DELETE FROM "+name+" WHERE table_name = ? AND export_id = ?", table, id); err != nil {
			return err
		}
	}
	return s.exec(ctx, "REPLACE INTO "+name+" (table_name, export_id) VALUES (?, ?)", table, s.Manifest.ID)
}
