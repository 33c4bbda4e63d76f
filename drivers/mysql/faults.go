package mysql

import (
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net"
	"slices"

	"github.com/go-sql-driver/mysql"

	"github.com/typejig/typejig/engine/export"
)

// The server's error numbers that change what we do.
const (
	databaseDenied   = 1044
	syntaxError      = 1064
	tableDenied      = 1142
	columnDenied     = 1143
	packetTooLarge   = 1153
	notSupported     = 1235
	statementTimeout = 1969 // MariaDB's
	executionTimeout = 3024 // MySQL's
)

// transientCodes are too many connections, a shutdown, a lock timeout, a deadlock, a table that was rebuilt after
// the snapshot, and a killed connection.
var transientCodes = []uint16{1040, 1053, 1205, 1213, 1412, 1927, 4031}

// codeOf returns the number of an error that the server sent, and otherwise 0.
func codeOf(err error) uint16 {
	if refusal, ok := errors.AsType[*mysql.MySQLError](err); ok {
		return refusal.Number
	}
	return 0
}

func isDenied(err error) bool {
	return slices.Contains([]uint16{databaseDenied, tableDenied, columnDenied}, codeOf(err))
}

// classify marks the errors after which a read may be tried again.
func classify(err error) error {
	_, lost := errors.AsType[*net.OpError](err)
	if code := codeOf(err); code != 0 {
		lost = slices.Contains(transientCodes, code)
	}
	for _, ending := range []error{mysql.ErrInvalidConn, driver.ErrBadConn, sql.ErrConnDone, export.ErrSilent} {
		lost = lost || errors.Is(err, ending)
	}
	if lost {
		return export.TransientError{Err: err}
	}
	return err
}

// withAdvice adds what to do to an error that a setting of the server has caused.
func withAdvice(err error) error {
	const timeoutAdvice = "%w; add %s=0 to the URL's parameters, or export a table in short queries with mode: chunked"
	switch code := codeOf(err); {
	case code == executionTimeout:
		return fmt.Errorf(timeoutAdvice, err, "max_execution_time")
	case code == statementTimeout:
		return fmt.Errorf(timeoutAdvice, err, "max_statement_time")
	case code == packetTooLarge || errors.Is(err, mysql.ErrPktTooLarge):
		return errors.New("a row is larger than the server's max_allowed_packet: raise that setting")
	}
	return err
}
