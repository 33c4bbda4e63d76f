package postgres

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/typejig/typejig/engine/vector"
)

// copyRows runs a COPY FROM STDIN on the export's rows, and returns how many the server has taken.
func (s *session) copyRows(ctx context.Context, statement string) (int64, error) {
	encoder := newRowEncoder(s.Table, s.Plan)
	from, to := io.Pipe()
	read := make(chan error, 1)
	go func() {
		err := s.Stream(ctx, func(batch []*vector.Vector) error {
			_, err := to.Write(encoder.encode(batch))
			return err
		})
		read <- err
		to.CloseWithError(err)
	}()
	tag, err := s.tx.Conn().PgConn().CopyFrom(ctx, from, statement)
	_ = from.Close()
	if readErr := <-read; readErr != nil && !errors.Is(readErr, io.ErrClosedPipe) {
		return 0, readErr
	}
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		err = fmt.Errorf("%w: %s", err, strings.TrimSpace(refusal.Detail+" "+refusal.Where))
		if strings.HasPrefix(refusal.Code, "22") { // a data exception
			err = fmt.Errorf("%w; typejig check --data --target postgres finds the rows of such values", err)
		}
	}
	return tag.RowsAffected(), err
}
