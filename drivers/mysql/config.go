package mysql

import (
	"cmp"
	"errors"
	"net"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/typejig/typejig/internal/serverurl"
)

const connectTimeout = 10 * time.Second

// unwantedModes matches the SQL modes that change values, or how the server reads our literals.
const unwantedModes = "PAD_CHAR_TO_FULL_LENGTH|NO_BACKSLASH_ESCAPES|NO_ZERO_(IN_)?DATE|TRADITIONAL|EMPTY_STRING_IS_NULL"

// sessionSettings keep the server's configuration from changing or cutting a result.
var sessionSettings = map[string]string{
	"time_zone":         "'+00:00'",
	"sql_select_limit":  "18446744073709551615",
	"sql_mode":          "REGEXP_REPLACE(@@sql_mode, '" + unwantedModes + "', '')",
	"net_write_timeout": "3600", // the writer may hold the reader up
}

// overruled are the driver's parameters that would change values.
var overruled = []string{
	"parseTime", "tinyInt1IsBool", "loc", "charset", "collation",
	"interpolateParams", "multiStatements", "columnsWithAlias", "allowAllFiles",
}

// parseURL reads the Go driver's own parameters, and the mysql client's for TLS and sockets.
func parseURL(raw string) (*mysql.Config, error) {
	u, err := url.Parse(serverurl.Normalize(raw))
	if err != nil {
		return nil, errors.New("write it as mysql://user:password@host:3306/database")
	}
	query := u.Query()
	// take removes a parameter, under each of its names, from those that the driver gets.
	take := func(names ...string) (value string) {
		for _, name := range names {
			value = cmp.Or(value, query.Get(name))
			query.Del(name)
		}
		return value
	}
	take(overruled...)
	socket := take("socket", "unix_socket")
	password := take("password")
	security := tlsOptions{
		mode: take("ssl-mode", "sslmode", "ssl_mode"),
		ca:   take("ssl-ca", "ssl_ca"),
		cert: take("ssl-cert", "ssl_cert"),
		key:  take("ssl-key", "ssl_key"),
	}
	if seconds := take("connect_timeout", "connect-timeout"); seconds != "" {
		query.Set("timeout", seconds+"s")
	}
	if security == (tlsOptions{}) && socket == "" && !query.Has("tls") {
		query.Set("tls", "preferred")
	}
	if !query.Has("maxAllowedPacket") {
		query.Set("maxAllowedPacket", "0") // as much as the server allows
	}
	address := "tcp(" + net.JoinHostPort(cmp.Or(u.Hostname(), "localhost"), cmp.Or(u.Port(), "3306")) + ")"
	config, err := mysql.ParseDSN(address + "/?" + query.Encode())
	if err != nil {
		return nil, err
	}
	if socket != "" {
		config.Net, config.Addr = "unix", socket
	}
	given, _ := u.User.Password()
	config.User = u.User.Username()
	config.Passwd = cmp.Or(given, password, os.Getenv("MYSQL_PWD"))
	config.DBName = strings.TrimPrefix(u.Path, "/")
	config.Timeout = cmp.Or(config.Timeout, connectTimeout)
	config.Logger = &mysql.NopLogger{}
	options := []mysql.Option{mysql.TinyInt1IsBool(false), mysql.Charset("utf8mb4", "")}
	for name, value := range sessionSettings {
		options = append(options, mysql.AddParam(name, value))
	}
	return config, errors.Join(config.Apply(options...), security.apply(config, u.Hostname()))
}
