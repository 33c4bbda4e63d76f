package mysql

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
	"strings"

	"github.com/go-sql-driver/mysql"
)

// tlsOptions are the mysql client's ssl-mode, and the paths of its ssl-ca, ssl-cert and ssl-key.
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
		settings.InsecureSkipVerify = true
		config.AllowFallbackToPlaintext = true
	case "REQUIRED", "REQUIRE", "":
		settings.InsecureSkipVerify = true
	case "VERIFY_CA":
		settings.InsecureSkipVerify = true
		settings.VerifyConnection = verifyChain(settings.RootCAs)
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
