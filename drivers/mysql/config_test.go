package mysql

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-sql-driver/mysql"
)

func mustParseURL(t *testing.T, url string) *mysql.Config {
	t.Helper()
	config, err := parseURL(url)
	if err != nil {
		t.Fatal(err)
	}
	return config
}

func TestWhereAURLLeads(t *testing.T) {
	t.Setenv("MYSQL_PWD", "env")
	for name, c := range map[string]struct{ url, want string }{
		"in full":              {"mysql://me:pw@db:3307/shop", "me pw tcp db:3307 shop 10s"},
		"the defaults":         {"mysql://me@/shop", "me env tcp localhost:3306 shop 10s"},
		"a raw password":       {"mysql://me:p@ss/w#d@db/shop", "me p@ss/w#d tcp db:3306 shop 10s"},
		"a password parameter": {"mysql://me@db/shop?password=pw", "me pw tcp db:3306 shop 10s"},
		"IPv6":                 {"mysql://me@[::1]/shop", "me env tcp [::1]:3306 shop 10s"},
		"a socket":             {"mariadb://me@/shop?socket=/run/db.sock", "me env unix /run/db.sock shop 10s"},
		"a timeout":            {"mysql://me@db/shop?connect_timeout=5", "me env tcp db:3306 shop 5s"},
	} {
		t.Run(name, func(t *testing.T) {
			p := mustParseURL(t, c.url)
			if got := fmt.Sprintln(p.User, p.Passwd, p.Net, p.Addr, p.DBName, p.Timeout); got != c.want+"\n" {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestTLSModes(t *testing.T) {
	for parameters, want := range map[string]string{
		"":                         "optional",
		"ssl-mode=DISABLED":        "none",
		"socket=/run/db.sock":      "none",
		"ssl-mode=PREFERRED":       "optional",
		"sslmode=require":          "unverified",
		"ssl-mode=VERIFY_CA":       "signer",
		"ssl-mode=VERIFY_IDENTITY": "name db",
		"sslmode=verify-full":      "name db",
	} {
		var got string
		switch config := mustParseURL(t, "mysql://me@db/shop?"+parameters); {
		case config.TLS == nil:
			got = "none"
		case config.AllowFallbackToPlaintext:
			got = "optional"
		case !config.TLS.InsecureSkipVerify:
			got = "name " + config.TLS.ServerName
		case config.TLS.VerifyConnection != nil:
			got = "signer"
		default:
			got = "unverified"
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", parameters, got, want)
		}
	}
}

func TestAURLCannotChangeValues(t *testing.T) {
	config := mustParseURL(t, "mysql://me@db/shop?parseTime=true&multiStatements=true&allowAllFiles=true"+
		"&time_zone=SYSTEM&max_execution_time=0")
	if config.ParseTime || config.MultiStatements || config.AllowAllFiles || config.Params["time_zone"] != "'+00:00'" {
		t.Errorf("the URL has had its way: %+v", config)
	}
	if config.Params["max_execution_time"] != "0" {
		t.Error("a harmless setting was not passed on")
	}
}

func TestBadURLs(t *testing.T) {
	for name, c := range map[string]struct{ url, want string }{
		"a port":      {"mysql://me:secret@db:port/shop", "write it as mysql://"},
		"a mode":      {"mysql://me:secret@db/shop?ssl-mode=maybe", `not "maybe"`},
		"a timeout":   {"mysql://me:secret@db/shop?connect_timeout=soon", "soon"},
		"no CA file":  {"mysql://me:secret@db/shop?ssl-ca=missing.pem", "missing.pem"},
		"not a CA":    {"mysql://me:secret@db/shop?ssl-ca=config.go", "holds no certificate"},
		"no key pair": {"mysql://me:secret@db/shop?ssl-cert=missing.pem", "missing.pem"},
	} {
		_, err := parseURL(c.url)
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got the error %v, want %q and no password", name, err, c.want)
		}
	}
}
