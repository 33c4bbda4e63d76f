package mysql

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/typejig/typejig/internal/serverurl"
)

const connectTimeout = 10 * time.Second

// sessionSettings keep the server's configuration from changing or cutting a result.
var sessionSettings = map[string]string{
	"time_zone":         "'+00:00'",
	"sql_select_limit":  "18446744073709551615",
	"sql_mode":          "REGEXP_REPLACE(@@sql_mode, 'PAD_CHAR_TO_FULL_LENGTH|NO_BACKSLASH_ESCAPES|NO_ZERO_(IN_)?DATE|TRADITIONAL|EMPTY_STRING_IS_NULL', '')",
	"net_write_timeout": "3600", // the writer may hold the reader up
}

// overruled are the driver's parameters that would change values.
var overruled = strings.Fields("parseTime tinyInt1IsBool loc charset collation interpolateParams multiStatements columnsWithAlias allowAllFiles")

// parseURL reads the Go driver's own parameters, and the mysql client's for TLS and sockets.
func parseURL(raw string) (*mysql.Config, error) {
	u, err := url.Parse(serverurl.Normalize(raw))
	if err != nil {
		return nil, errors.New("write it as mysql://user:password@host:3306/database")
	}
	query := u.Query()
	take := func(names ...string) (value string) {
		for _, name := range names {
			value = cmp.Or(value, query.Get(name))
			query.Del(name)
		}
		return value
	}
	take(overruled...)
	socket, password, seconds := take("socket", "unix_socket"), take("password"), take("connect_timeout", "connect-timeout")
	security := tlsOptions{take("ssl-mode", "sslmode", "ssl_mode"), take("ssl-ca", "ssl_ca"), take("ssl-cert", "ssl_cert"), take("ssl-key", "ssl_key")}
	if seconds != "" {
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
	config.User, config.Passwd, config.DBName = u.User.Username(), cmp.Or(given, password, os.Getenv("MYSQL_PWD")), strings.TrimPrefix(u.Path, "/")
	config.Timeout, config.Logger = cmp.Or(config.Timeout, connectTimeout), &mysql.NopLogger{}
	options := []mysql.Option{mysql.TinyInt1IsBool(false), mysql.Charset("utf8mb4", "")}
	for name, value := range sessionSettings {
		options = append(options, mysql.AddParam(name, value))
	}
	return config, errors.Join(config.Apply(options...), security.apply(config, u.Hostname()))
}

type tlsOptions struct{ mode, ca, cert, key string }

func (o tlsOptions) apply(config *mysql.Config, host string) (err error) {
	if o == (tlsOptions{}) {
		return nil
	}
	settings := &tls.Config{ServerName: host}
	if err := o.loadFiles(settings); err != nil {
		return err
	}
	mode := strings.ToUpper(strings.ReplaceAll(o.mode, "-", "_"))
	if mode == "" && o.ca != "" {
		mode = "VERIFY_CA"
	}
	switch mode {
	case "DISABLED", "DISABLE":
		settings = nil
	case "PREFERRED", "PREFER":
		settings.InsecureSkipVerify, config.AllowFallbackToPlaintext = true, true
	case "REQUIRED", "REQUIRE", "":
		settings.InsecureSkipVerify = true
	case "VERIFY_CA":
		settings.InsecureSkipVerify, settings.VerifyConnection = true, verifyChain(settings.RootCAs)
	case "VERIFY_IDENTITY", "VERIFY_FULL":
	default:
		return fmt.Errorf("ssl-mode is DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY, not %q", o.mode)
	}
	config.TLS = settings
	return nil
}

func (o tlsOptions) loadFiles(settings *tls.Config) error {
	if o.ca != "" {
		pem, err := os.ReadFile(o.ca)
		if err != nil {
			return err
		}
		settings.RootCAs = x509.NewCertPool()
		if !settings.RootCAs.AppendCertsFromPEM(pem) {
			return fmt.Errorf("%s holds no certificate", o.ca)
		}
	}
	if o.cert == "" {
		return nil
	}
	certificate, err := tls.LoadX509KeyPair(o.cert, cmp.Or(o.key, o.cert))
	settings.Certificates = []tls.Certificate{certificate}
	return err
}

// verifyChain checks who signed the server's certificate, but not the name on it.
func verifyChain(roots *x509.CertPool) func(tls.ConnectionState) error {
	return func(state tls.ConnectionState) error {
		options := x509.VerifyOptions{Roots: roots, Intermediates: x509.NewCertPool()}
		for _, certificate := range state.PeerCertificates[1:] {
			options.Intermediates.AddCert(certificate)
		}
		_, err := state.PeerCertificates[0].Verify(options)
		return err
	}
}
