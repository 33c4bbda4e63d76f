package testenv

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

const pgBouncerConfig = `[databases]
* = host=%s port=%s user=%s password=%s
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %d
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 3
server_round_robin = 1
`

// PgBouncer returns a PostgreSQL database as it is reached through a pool in transaction mode.
func PgBouncer(t testing.TB, db *Database) *Database {
	t.Helper()
	program, server := lookup(t, "TYPEJIG_TEST_PGBOUNCER", "pgbouncer"), db.Address(t)
	probe, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := probe.Addr().(*net.TCPAddr)
	_ = probe.Close()
	config := fmt.Sprintf(pgBouncerConfig,
		server["HOST"], server["PORT"], server["USER"], server["PASSWORD"], address.Port)
	if os.Geteuid() == 0 {
		config += "user = nobody\n"
	}
	path := filepath.Join(t.TempDir(), "pgbouncer.ini")
	if err := os.WriteFile(path, []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	process := exec.CommandContext(t.Context(), program, path)
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = process.Wait() })
	for range 200 {
		u := &url.URL{Scheme: "postgres", User: url.User("any"), Host: address.String(), Path: "/" + db.Name}
		if s, err := connectPostgres(t.Context(), u); err == nil {
			t.Cleanup(func() { _ = s.Close() })
			return &Database{URL: u.String(), Name: db.Name, session: s}
		}
		time.Sleep(50 * time.Millisecond)
	}
	t.Fatal("PgBouncer did not start")
	return nil
}
