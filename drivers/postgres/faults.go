package postgres

import (
	"errors"
	"fmt"
	"io"
	"net"
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/typejig/typejig/engine/export"
)

// The server's codes that change what we do.
const (
	lockNotAvailable      = "55P03"
	insufficientPrivilege = "42501"
	queryCanceled         = "57014"
	idleTimeout           = "25P03"
	transactionTimeout    = "25P04"
)

// transientCodes are a lost connection, a shutdown or restart, too many connections, and a conflict with recovery.
var transientCodes = regexp.MustCompile(`^(08...|57P0[1235]|53300|40001|40P01)$`)

// codeOf returns the SQLSTATE of an error that the server sent, and otherwise nothing.
func codeOf(err error) string {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.Code
	}
	return ""
}

// classify marks the errors after which a read may be tried again.
func classify(err error) error {
	_, lost := errors.AsType[*net.OpError](err)
	if code := codeOf(err); code != "" {
		lost = transientCodes.MatchString(code)
	}
	for _, ending := range []error{io.EOF, io.ErrUnexpectedEOF, pgconn.ErrConnClosed, export.ErrSilent} {
		lost = lost || errors.Is(err, ending)
	}
	if lost {
		return export.TransientError{Err: err}
	}
	return err
}

// withAdvice adds what to do to an error that a setting of the server has caused.
func withAdvice(err error) error {
	setting := ""
	switch codeOf(err) {
	case queryCanceled:
		if strings.Contains(err.Error(), "user request") {
			return err
		}
		setting = "statement_timeout"
	case transactionTimeout:
		setting = "transaction_timeout"
	case idleTimeout:
		setting = "idle_in_transaction_session_timeout"
	case lockNotAvailable:
		setting = "lock_timeout"
	default:
		return err
	}
	return fmt.Errorf("%w; add %s=0 to the URL's parameters or raise it for this role, "+
		"or export a table in short queries with mode: chunked", err, setting)
}

// configFault leaves out the URL that pgx quotes, which may hold the password.
func configFault(err error) string {
	message := err.Error()
	message = message[strings.LastIndex(message, "`: ")+1:]
	if strings.Contains(message, "://") {
		return "write it as postgres://user:password@host:5432/database"
	}
	return strings.TrimPrefix(message, ": ")
}

// connectFault picks the cause from pgx's list of attempts.
func connectFault(err error) string {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.Message
	}
	attempts := strings.Split(err.Error(), "\n")
	last := attempts[len(attempts)-1]
	if _, cause, found := strings.Cut(last, "`: "); found {
		last = cause
	}
	return strings.TrimSpace(last) + "; check the host, the port and that the server is running"
}
