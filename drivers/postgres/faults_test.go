package postgres

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/typejig/typejig/engine/export"
)

func TestWhichFaultsMayPass(t *testing.T) {
	canceled := &pgconn.PgError{Code: "57014", Message: "canceling statement due to user request"}
	state := func(code string) error { return &pgconn.PgError{Code: code} }
	for name, c := range map[string]struct {
		err       error
		transient bool
		advice    string
	}{
		"connection_failure":     {err: state("08006"), transient: true},
		"admin_shutdown":         {err: state("57P01"), transient: true},
		"cannot_connect_now":     {err: state("57P03"), transient: true},
		"too_many_connections":   {err: state("53300"), transient: true},
		"serialization_failure":  {err: state("40001"), transient: true},
		"deadlock_detected":      {err: state("40P01"), transient: true},
		"a cut connection":       {err: io.ErrUnexpectedEOF, transient: true},
		"a network fault":        {err: &net.OpError{Op: "read", Err: errors.New("reset")}, transient: true},
		"silence":                {err: export.ErrSilent, transient: true},
		"database_dropped":       {err: state("57P04")},
		"invalid_password":       {err: state("28P01")},
		"undefined_table":        {err: state("42P01")},
		"an interrupt":           {err: context.Canceled},
		"a cancel request":       {err: canceled},
		"a statement timeout":    {err: state("57014"), advice: "statement_timeout=0"},
		"lock_not_available":     {err: state("55P03"), advice: "lock_timeout=0"},
		"an idle transaction":    {err: state("25P03"), advice: "idle_in_transaction_session_timeout=0"},
		"a too long transaction": {err: state("25P04"), advice: "transaction_timeout=0"},
	} {
		t.Run(name, func(t *testing.T) {
			err := classify(withAdvice(fmt.Errorf("read: %w", c.err)))
			if _, transient := errors.AsType[export.TransientError](err); transient != c.transient {
				t.Errorf("transient is %t", transient)
			}
			_, advice, _ := strings.Cut(err.Error(), "; add ")
			if !errors.Is(err, c.err) || (advice == "") != (c.advice == "") || !strings.HasPrefix(advice, c.advice) {
				t.Errorf("got %q, want its cause and the advice %q", err, c.advice)
			}
		})
	}
}
