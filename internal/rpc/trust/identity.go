// Package trust says who is calling: coordinators and workers by certificate, researchers by token.
package trust

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// The files of an identity's folder. They are named as in a Kubernetes TLS secret.
const (
	AuthorityFile   = "ca.crt"
	certificateFile = "tls.crt"
	keyFile         = "tls.key"
)

// A Role is what a certificate lets its holder do. The empty role is that of a caller without one.
type Role string

// The roles of a cluster's nodes.
const (
	Coordinator Role = "coordinator"
	Worker      Role = "worker"
)

// dnsName is the name in a certificate that grants the role. It is never looked up.
// Clients check it instead of the address they dialled, so certificates outlive addresses.
func (r Role) dnsName() string { return string(r) + ".tandem.internal" }

func roleOf(certificate *x509.Certificate) Role {
	for _, role := range []Role{Coordinator, Worker} {
		if slices.Contains(certificate.DNSNames, role.dnsName()) {
			return role
		}
	}
	return ""
}

// PeerRole returns the role that the other end of a connection has proved. The state may be nil.
func PeerRole(state *tls.ConnectionState) Role {
	if state == nil || len(state.VerifiedChains) == 0 {
		return ""
	}
	return roleOf(state.VerifiedChains[0][0])
}

// An Identity is a node's certificate and the authority that it trusts.
type Identity struct {
	Role        Role
	certificate tls.Certificate
	authority   *x509.CertPool
}

// Load reads a folder with ca.crt, tls.crt and tls.key, and checks that they belong together and are in date.
func Load(dir string) (*Identity, error) {
	identity, err := load(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot use the certificates in %s: %w "+
			"(name the coordinator or worker folder that tandem certs writes)", dir, err)
	}
	return identity, nil
}

func load(dir string) (*Identity, error) {
	authority, err := readAuthority(filepath.Join(dir, AuthorityFile))
	if err != nil {
		return nil, err
	}
	certificate, err := tls.LoadX509KeyPair(filepath.Join(dir, certificateFile), filepath.Join(dir, keyFile))
	if err != nil {
		return nil, err
	}
	intermediates := x509.NewCertPool()
	for _, der := range certificate.Certificate[1:] {
		intermediate, err := x509.ParseCertificate(der)
		if err != nil {
			return nil, err
		}
		intermediates.AddCert(intermediate)
	}
	asClient := x509.VerifyOptions{
		Roots: authority, Intermediates: intermediates, KeyUsages: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
	}
	if _, err := certificate.Leaf.Verify(asClient); err != nil {
		return nil, err
	}
	role := roleOf(certificate.Leaf)
	if role == "" {
		return nil, fmt.Errorf("%s names neither %s nor %s", certificateFile, Coordinator.dnsName(), Worker.dnsName())
	}
	return &Identity{Role: role, certificate: certificate, authority: authority}, nil
}

// LoadAs is Load for a node that needs one role.
func LoadAs(role Role, dir string) (*Identity, error) {
	identity, err := Load(dir)
	if err == nil && identity.Role != role {
		return nil, fmt.Errorf("%s holds a %s's certificate: name the %s folder that tandem certs writes",
			dir, identity.Role, role)
	}
	return identity, err
}

func readAuthority(file string) (*x509.CertPool, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(text) {
		return nil, fmt.Errorf("%s holds no PEM certificate", file)
	}
	return pool, nil
}

// ServerConfig is for a coordinator's API. Callers need no certificate, so handlers must ask PeerRole.
func (i *Identity) ServerConfig() *tls.Config {
	return &tls.Config{
		MinVersion:   tls.VersionTLS13,
		Certificates: []tls.Certificate{i.certificate},
		ClientCAs:    i.authority,
		ClientAuth:   tls.VerifyClientCertIfGiven,
	}
}

// ReplicaConfig is for a coordinator's Raft port. The handshake fails for all but coordinators.
func (i *Identity) ReplicaConfig() *tls.Config {
	config := i.ServerConfig()
	config.ClientAuth = tls.RequireAndVerifyClientCert
	config.VerifyConnection = func(state tls.ConnectionState) error {
		if PeerRole(&state) != Coordinator {
			return fmt.Errorf("only a %s may join the replicas", Coordinator)
		}
		return nil
	}
	return config
}

// ClientConfig is for a node's calls to a coordinator, on either port and at any address.
func (i *Identity) ClientConfig() *tls.Config {
	config := expectCoordinator(i.authority)
	config.Certificates = []tls.Certificate{i.certificate}
	return config
}

// ResearcherConfig is for calls to a coordinator by one who has only the authority's certificate.
func ResearcherConfig(authorityFile string) (*tls.Config, error) {
	authority, err := readAuthority(authorityFile)
	if err != nil {
		return nil, err
	}
	return expectCoordinator(authority), nil
}

func expectCoordinator(authority *x509.CertPool) *tls.Config {
	return &tls.Config{MinVersion: tls.VersionTLS13, RootCAs: authority, ServerName: Coordinator.dnsName()}
}
