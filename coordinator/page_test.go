package coordinator

import (
	"encoding/base64"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/rpc/api"
	"github.com/tandem-fs/tandem/internal/rpc/client"
	"github.com/tandem-fs/tandem/internal/rpc/trust"
)

func typed(user, password string) http.Header {
	return http.Header{"Authorization": {"Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))}}
}

func browse(web *http.Client, url string, header http.Header) (status int, prompt bool, body string) {
	request := must(http.NewRequest(http.MethodGet, url, nil))
	request.Header = header
	request.Host = header.Get("Host")
	response, err := web.Do(request)
	if err != nil {
		panic(err)
	}
	defer response.Body.Close()
	return response.StatusCode, response.Header.Get("WWW-Authenticate") != "", string(must(io.ReadAll(response.Body)))
}

func TestThePageIsBehindTheTokenOnEveryReplica(t *testing.T) {
	t.Parallel()
	authority, base := newAuthority(t), newConfig(t)
	base.Certs = filepath.Join(authority, "coordinator")
	base.Tokens = filepath.Join(authority, trust.TokensFile)
	replicas := newCluster(t, base, "a", "b", "c")
	replicas.start("a", "b", "c")
	token := must(trust.ReadTokens(base.Tokens))[0]
	anonymous := must(trust.ResearcherConfig(filepath.Join(authority, trust.AuthorityFile)))
	researcher := dial(t, client.Options{TLS: anonymous, Token: token, Patience: patience}, replicas.all()...)
	leaderFirst := settle(t, researcher, "a", "b", "c")
	id := prepare("data", search.SFFS).send(t, researcher, "secret-study").Job

	web := &http.Client{Transport: &http.Transport{TLSClientConfig: anonymous.Clone()}}
	worker := &http.Client{Transport: &http.Transport{TLSClientConfig: certificate(authority, trust.Worker)}}
	shows := func(replica string, header http.Header) {
		t.Helper()
		eventually(t, replica+" shows the job", func() bool {
			_, _, body := browse(web, "https://"+replicas.configs[replica].Listen+"/live/state", header)
			return strings.Contains(body, `"shown":{"job":"`+id)
		})
	}
	for _, replica := range leaderFirst {
		url := "https://" + replicas.configs[replica].Listen
		for _, path := range []string{"/", "/live/main.js", "/live/theme.css", "/live/state",
			"/live/state?token=" + token} {
			for _, header := range []http.Header{{}, typed("", ""), typed("me", token+"x")} {
				if status, prompt, body := browse(web, url+path, header); status != http.StatusUnauthorized ||
					!prompt || !strings.HasPrefix(body, "Reload") {
					t.Errorf("a stranger gets %s with status %d: %s", path, status, body)
				}
			}
			if status, _, _ := browse(worker, url+path, http.Header{}); status != http.StatusForbidden {
				t.Errorf("a worker gets %s with status %d", path, status)
			}
		}
		for _, header := range []http.Header{typed("me", token), typed(token, ""),
			{"Authorization": {"Bearer " + token}}} {
			shows(replica, header)
		}
		for _, path := range append(procedures(), "/live/.."+api.JobServiceListProcedure) {
			if admitted(web, url+path, typed("me", token)) {
				t.Errorf("a browser's remembered token calls %s", path)
			}
		}
	}
	replicas.stop[leaderFirst[0]]()
	shows(leaderFirst[1], typed("me", token))
}

func TestAnOpenCoordinatorShowsItsPageToNoOtherSite(t *testing.T) {
	t.Parallel()
	config := newConfig(t)
	start(t, config)
	must(patient(t, config).List(t.Context(), false))
	for _, c := range []struct {
		path   string
		header http.Header
		want   int
	}{
		{"/", http.Header{}, 200},
		{"/live/state", http.Header{"Host": {"localhost"}}, 200},
		{"/live/main.js", http.Header{"Origin": {"http://" + config.Listen}}, 200},
		{"/live/state", http.Header{"Origin": {"http://page.test"}}, 403},
		{"/live/state", http.Header{"Host": {"page.test"}, "Origin": {"http://page.test"}}, 403},
		{api.JobServiceListProcedure, http.Header{"Host": {"page.test:7400"}}, 403},
	} {
		if status, _, body := browse(http.DefaultClient, "http://"+config.Listen+c.path, c.header); status != c.want {
			t.Errorf("%s with %v: status %d, want %d: %s", c.path, c.header, status, c.want, body)
		}
	}
}
