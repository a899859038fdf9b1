package trust

import (
	"crypto/tls"
	"errors"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// A cluster is a folder that Create has filled.
type cluster string

func newCluster(t *testing.T, hosts ...string) cluster {
	t.Helper()
	dir := t.TempDir()
	must(t, Create(dir, hosts))
	return cluster(dir)
}

func (c cluster) file(names ...string) string {
	return filepath.Join(string(c), filepath.Join(names...))
}

func (c cluster) node(t *testing.T, role Role) *Identity {
	t.Helper()
	identity, err := LoadAs(role, c.file(string(role)))
	must(t, err)
	return identity
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// handshake returns the role that the server sees.
func handshake(t *testing.T, server, client *tls.Config) (Role, error) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	dialled, err := net.Dial("tcp", listener.Addr().String())
	must(t, err)
	defer dialled.Close()
	accepted, err := listener.Accept()
	must(t, err)
	defer accepted.Close()

	clientErr := make(chan error, 1)
	go func() { clientErr <- tls.Client(dialled, client).Handshake() }()
	conn := tls.Server(accepted, server)
	err = errors.Join(conn.Handshake(), <-clientErr)
	return PeerRole(new(conn.ConnectionState())), err
}

func TestWhoMayConnectAsWhat(t *testing.T) {
	ours, theirs := newCluster(t, "tandem.example.org"), newCluster(t)
	coordinator, worker := ours.node(t, Coordinator), ours.node(t, Worker)
	researcher, err := ResearcherConfig(ours.file(AuthorityFile))
	must(t, err)
	byHost, stranger := researcher.Clone(), researcher.Clone()
	byHost.ServerName = "tandem.example.org"
	stranger.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
		return &theirs.node(t, Coordinator).certificate, nil
	}
	const refused = "refused"
	for name, c := range map[string]struct {
		server, client *tls.Config
		want           Role
	}{
		"coordinator on the API":     {coordinator.ServerConfig(), coordinator.ClientConfig(), Coordinator},
		"worker on the API":          {coordinator.ServerConfig(), worker.ClientConfig(), Worker},
		"researcher on the API":      {coordinator.ServerConfig(), researcher, ""},
		"researcher by host name":    {coordinator.ServerConfig(), byHost, ""},
		"stranger on the API":        {coordinator.ServerConfig(), stranger, refused},
		"coordinator on Raft":        {coordinator.ReplicaConfig(), coordinator.ClientConfig(), Coordinator},
		"worker on Raft":             {coordinator.ReplicaConfig(), worker.ClientConfig(), refused},
		"researcher on Raft":         {coordinator.ReplicaConfig(), researcher, refused},
		"stranger on Raft":           {coordinator.ReplicaConfig(), stranger, refused},
		"a worker as the server":     {worker.ServerConfig(), researcher, refused},
		"another cluster as servers": {theirs.node(t, Coordinator).ServerConfig(), worker.ClientConfig(), refused},
	} {
		got, err := handshake(t, c.server, c.client)
		if err != nil {
			got = refused
		}
		if got != c.want {
			t.Errorf("%s: got %q (%v), want %q", name, got, err, c.want)
		}
	}
}

func TestCreateHidesSecretsAndNeverOverwrites(t *testing.T) {
	c := newCluster(t)
	for _, name := range []string{AuthorityKeyFile, TokensFile, "coordinator/tls.key", "worker/tls.key"} {
		info, err := os.Stat(c.file(name))
		must(t, err)
		if info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
			t.Errorf("%s has mode %v", name, info.Mode())
		}
	}
	must(t, os.Remove(c.file(AuthorityFile)))
	if err := Create(string(c), nil); err == nil || !strings.Contains(err.Error(), "ca.key exists") {
		t.Errorf("a second Create = %v", err)
	}
	if _, err := os.Stat(c.file(AuthorityFile)); err == nil {
		t.Error("a refused Create wrote a file")
	}
	if err := Create(t.TempDir(), []string{"host:7400"}); err == nil ||
		!strings.Contains(err.Error(), "without scheme or port") {
		t.Errorf("Create with a port = %v", err)
	}
}

func TestLoadRefusesFoldersThatCannotWork(t *testing.T) {
	c := newCluster(t)
	must(t, os.Rename(newCluster(t).file(AuthorityFile), c.file("worker", AuthorityFile)))
	for folder, want := range map[string]string{"": "tls.crt", "coordinator": "holds a coordinator's certificate",
		"worker": "unknown authority"} {
		if _, err := LoadAs(Worker, c.file(folder)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("LoadAs(%q) = %v, want %q", folder, err, want)
		}
	}
}

func TestTokenFiles(t *testing.T) {
	file := filepath.Join(t.TempDir(), "tokens")
	load := func(text string) (Tokens, error) {
		must(t, os.WriteFile(file, []byte(text), 0o600))
		return LoadTokens(file)
	}
	tokens, err := load("\ufeff# the lab\r\nfirst-0123456789abc # expires in May\r\n\r\n  c2Vjb25kIHRva2VuIQ==")
	must(t, err)
	for token, want := range map[string]bool{"first-0123456789abc": true, "c2Vjb25kIHRva2VuIQ==": true,
		"first-0123456789ab": false, "": false} {
		if tokens.Admits(token) != want {
			t.Errorf("Admits(%q) = %t", token, !want)
		}
	}
	for text, want := range map[string]string{"# none\n": "holds no token", "\nhunter2\n": "tokens:2: ",
		"hunter2 0123456789abcdef": "one word"} {
		if _, err := load(text); err == nil || !strings.Contains(err.Error(), want) ||
			strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: %v, want %q", text, err, want)
		}
	}
}

func TestEachRoundOfARotationGetsOnWithTheNext(t *testing.T) {
	old, next := newCluster(t), newCluster(t)
	round := func(holder cluster, trusted ...cluster) *Identity {
		var authorities []byte
		for _, c := range trusted {
			text, err := os.ReadFile(c.file(AuthorityFile))
			must(t, err)
			authorities = append(authorities, text...)
		}
		must(t, os.WriteFile(holder.file(string(Coordinator), AuthorityFile), authorities, 0o600))
		return holder.node(t, Coordinator)
	}
	rounds := []*Identity{round(old, old), round(old, old, next), round(next, old, next), round(next, next)}
	for i, after := range rounds[1:] {
		_, calling := handshake(t, rounds[i].ReplicaConfig(), after.ClientConfig())
		_, called := handshake(t, after.ReplicaConfig(), rounds[i].ClientConfig())
		if err := errors.Join(calling, called); err != nil {
			t.Errorf("in round %d: %v", i+1, err)
		}
	}
	if _, err := handshake(t, rounds[3].ReplicaConfig(), rounds[1].ClientConfig()); err == nil {
		t.Error("the old certificate is still admitted")
	}
}
