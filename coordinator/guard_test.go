package coordinator

import (
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/rpc/api"
	"github.com/tandem-fs/tandem/internal/rpc/client"
	"github.com/tandem-fs/tandem/internal/rpc/trust"
)

func newAuthority(t testing.TB) (dir string) {
	dir = t.TempDir()
	check(t, trust.Create(dir, nil))
	return dir
}

func certificate(authority string, role trust.Role) *tls.Config {
	return must(trust.Load(filepath.Join(authority, string(role)))).ClientConfig()
}

// procedures lists every call of the protocol, so that a new one is tested too.
func procedures() (paths []string) {
	services := api.File_tandem_proto.Services()
	for i := range services.Len() {
		for m := range services.Get(i).Methods().Len() {
			paths = append(paths, fmt.Sprintf("/%s/%s",
				services.Get(i).FullName(), services.Get(i).Methods().Get(m).Name()))
		}
	}
	return paths
}

// admitted makes an empty call, and reports whether it got past the guard.
func admitted(web *http.Client, url string, header http.Header) bool {
	request := must(http.NewRequest(http.MethodPost, url, strings.NewReader("{}")))
	request.Header = header
	request.Header.Set("Content-Type", "application/json")
	response, err := web.Do(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode != http.StatusUnauthorized && response.StatusCode != http.StatusForbidden
}

// greeted reports whether a Raft port says anything to a caller.
func greeted(address string, secure *tls.Config) bool {
	conn := must(net.Dial("tcp", address))
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(patience))
	if secure != nil {
		conn = tls.Client(conn, secure)
	}
	_, _ = io.WriteString(conn, "GET / HTTP/1.1\r\n\r\n")
	said, _ := io.ReadAll(conn)
	return strings.Contains(string(said), "peers")
}

func TestEachCallerGetsOnlyWhatItsRoleAllows(t *testing.T) {
	t.Parallel()
	authority, base := newAuthority(t), newConfig(t)
	core, logs := observer.New(zap.DebugLevel)
	base.Certs = filepath.Join(authority, "coordinator")
	base.Tokens = filepath.Join(authority, trust.TokensFile)
	base.Logger = zap.New(core)
	replicas := newCluster(t, base, "a", "b", "c")
	replicas.start("a", "b", "c")
	token := must(trust.ReadTokens(base.Tokens))[0]
	anonymous := must(trust.ResearcherConfig(filepath.Join(authority, trust.AuthorityFile)))
	researcher := dial(t, client.Options{TLS: anonymous, Token: token, Patience: patience}, replicas.all()...)
	leaderFirst := settle(t, researcher, "a", "b", "c")

	stranger := certificate(newAuthority(t), trust.Coordinator)
	stranger.RootCAs = anonymous.RootCAs
	for name, caller := range map[string]struct {
		tls   *tls.Config
		token string
		may   []string
	}{
		"nobody":            {tls: anonymous},
		"a wrong token":     {tls: anonymous, token: token + "x"},
		"another cluster":   {tls: stranger},
		"a researcher":      {anonymous, token, []string{"JobService/", "/GetCluster"}},
		"a worker":          {certificate(authority, trust.Worker), "", []string{"WorkService/"}},
		"a replica's owner": {certificate(authority, trust.Coordinator), "", []string{"JobService/", "ClusterService/"}},
	} {
		web := &http.Client{Transport: &http.Transport{TLSClientConfig: caller.tls.Clone()}}
		for _, id := range leaderFirst[:2] {
			config := replicas.configs[id]
			for _, path := range procedures() {
				want := slices.ContainsFunc(caller.may, func(part string) bool { return strings.Contains(path, part) })
				if got := admitted(web, "https://"+config.Listen+path,
					http.Header{"Authorization": {"Bearer " + caller.token}}); got != want {
					t.Errorf("%s calls %s on %s: admitted is %v", name, path, id, got)
				}
			}
			if got := greeted(config.Raft, caller.tls); got != (name == "a replica's owner") {
				t.Errorf("%s calls the Raft port of %s: greeted is %v", name, id, got)
			}
		}
		web.CloseIdleConnections()
	}

	follower := replicas.configs[leaderFirst[1]]
	if greeted(follower.Raft, nil) {
		t.Error("the Raft port speaks without TLS")
	}
	id := prepare("data", search.SFFS).send(t, researcher, "secret-study").Job
	finish(t, researcher, dial(t, client.Options{TLS: certificate(authority, trust.Worker)}, follower), base.Store, id)
	web := &http.Client{Transport: &http.Transport{TLSClientConfig: anonymous.Clone()}}
	for _, config := range replicas.all() {
		for path, want := range map[string]int{"/healthz": 200, "/readyz": 200, "/metrics": 200, "/": 401,
			"/debug/pprof/": 401} {
			eventually(t, fmt.Sprint(path, " answers ", want, " and names no job"), func() bool {
				status, body := get(web, "https://"+config.Listen+path)
				return status == want && !strings.Contains(body, id)
			})
		}
	}
	if text := fmt.Sprint(logs.All()); strings.Contains(text, token) {
		t.Error("the token is in the log")
	}
	outsider := dial(t, client.Options{TLS: certificate(newAuthority(t), trust.Worker)}, follower)
	_, err := outsider.Lease(t.Context(), testWorker, nil)
	checkRefusal(t, err, "no coordinator of this cluster")
}

func TestAnOpenCoordinatorTakesNoCallFromAWebPage(t *testing.T) {
	t.Parallel()
	config := newConfig(t)
	start(t, config)
	must(patient(t, config).List(t.Context(), false))
	url := "http://" + config.Listen + api.JobServiceListProcedure
	if !admitted(http.DefaultClient, url, http.Header{}) ||
		admitted(http.DefaultClient, url, http.Header{"Origin": {"http://page.test"}}) {
		t.Error("only the call without an origin should be admitted")
	}
}
