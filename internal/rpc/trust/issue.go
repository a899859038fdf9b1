package trust

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"time"
)

// The files that Create writes beside the authority's certificate and the roles' folders.
const (
	AuthorityKeyFile = "ca.key"
	TokensFile       = "tokens"
)

const (
	validYears = 10
	// clockSkew lets a machine whose clock is behind accept a new certificate.
	clockSkew = 24 * time.Hour
)

var hostName = regexp.MustCompile(`^(\*\.)?[\w-]+(\.[\w-]+)*$`)

// A credential is a certificate with its key.
type credential struct {
	certificate     *x509.Certificate
	key             *ecdsa.PrivateKey
	certPEM, keyPEM []byte
}

type file struct {
	name string
	text []byte
	mode fs.FileMode
}

// Create writes all that a new cluster needs into dir: an authority, a folder for each role, and one token.
// Hosts are further names and IP addresses of the coordinators, for clients other than Tandem's own.
// It writes nothing if one of its files exists.
func Create(dir string, hosts []string) error {
	files, err := newFiles(hosts)
	if err != nil {
		return err
	}
	for _, f := range files {
		if _, err := os.Lstat(filepath.Join(dir, f.name)); err == nil {
			return fmt.Errorf("%s exists, and a cluster may depend on it: name a new folder", filepath.Join(dir, f.name))
		}
	}
	for _, f := range files {
		if err := f.writeIn(dir); err != nil {
			return err
		}
	}
	return nil
}

func (f file) writeIn(dir string) error {
	path := filepath.Join(dir, f.name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, f.mode)
	if err != nil {
		return err
	}
	_, err = out.Write(f.text)
	return errors.Join(err, out.Close())
}

func newFiles(hosts []string) ([]file, error) {
	const public, secret = 0o644, 0o600
	authority, err := sign(&x509.Certificate{
		Subject: pkix.Name{CommonName: "Tandem cluster authority"}, KeyUsage: x509.KeyUsageCertSign,
		IsCA: true, BasicConstraintsValid: true, MaxPathLenZero: true,
	}, nil)
	if err != nil {
		return nil, err
	}
	files := []file{
		{AuthorityFile, authority.certPEM, public},
		{AuthorityKeyFile, authority.keyPEM, secret},
		{TokensFile, []byte(rand.Text() + "\n"), secret},
	}
	coordinator, err := coordinatorTemplate(hosts)
	if err != nil {
		return nil, err
	}
	for _, template := range []*x509.Certificate{coordinator, nodeTemplate(Worker)} {
		node, err := sign(template, authority)
		if err != nil {
			return nil, err
		}
		folder := string(roleOf(template))
		files = append(files,
			file{filepath.Join(folder, AuthorityFile), authority.certPEM, public},
			file{filepath.Join(folder, certificateFile), node.certPEM, public},
			file{filepath.Join(folder, keyFile), node.keyPEM, secret})
	}
	return files, nil
}

func nodeTemplate(role Role) *x509.Certificate {
	return &x509.Certificate{
		Subject: pkix.Name{CommonName: "Tandem " + string(role)}, DNSNames: []string{role.dnsName()},
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
	}
}

func coordinatorTemplate(hosts []string) (*x509.Certificate, error) {
	template := nodeTemplate(Coordinator)
	template.ExtKeyUsage = append(template.ExtKeyUsage, x509.ExtKeyUsageServerAuth)
	for _, host := range append([]string{"localhost", "127.0.0.1", "::1"}, hosts...) {
		switch ip := net.ParseIP(host); {
		case ip != nil:
			template.IPAddresses = append(template.IPAddresses, ip)
		case hostName.MatchString(host):
			template.DNSNames = append(template.DNSNames, host)
		default:
			return nil, fmt.Errorf("%q is no host: give a DNS name or an IP address, without scheme or port", host)
		}
	}
	return template, nil
}

// sign makes a key and its certificate. Without an issuer the certificate signs itself.
func sign(template *x509.Certificate, issuer *credential) (*credential, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	if issuer == nil {
		issuer = &credential{certificate: template, key: key}
	}
	template.NotBefore = time.Now().Add(-clockSkew)
	template.NotAfter = time.Now().AddDate(validYears, 0, 0)
	der, err := x509.CreateCertificate(rand.Reader, template, issuer.certificate, key.Public(), issuer.key)
	if err != nil {
		return nil, err
	}
	certificate, parseErr := x509.ParseCertificate(der)
	keyDER, keyErr := x509.MarshalPKCS8PrivateKey(key)
	return &credential{
		certificate: certificate, key: key,
		certPEM: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}),
		keyPEM:  pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER}),
	}, errors.Join(parseErr, keyErr)
}
