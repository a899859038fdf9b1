package live

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/rpc/api"
	"github.com/tandem-fs/tandem/internal/testkit/jobtest"
)

func TestACurveLeadsToItsRunsSelectionAndScore(t *testing.T) {
	spec := jobtest.Spec(5, search.SFFS, search.DualSFFS)
	status := job.Status{State: job.Running, Progress: make([]job.Progress, len(spec.Runs))}
	for _, solved := range jobtest.Solve(spec) {
		status.Runs = append(status.Runs, job.RunStatus{RunState: job.RunState{Search: solved.Brief().Search}})
	}
	for _, run := range newPageJob(NewJudge().Overview(t.Context(), "id", spec, status, nil), spec, status).Runs {
		var selected []string
		for _, step := range run.Curve {
			if step.Remove {
				selected = slices.DeleteFunc(selected, func(group string) bool { return slices.Contains(step.Groups, group) })
			} else {
				selected = append(selected, step.Groups...)
			}
		}
		slices.Sort(selected)
		slices.Sort(run.Selected)
		if !slices.Equal(selected, run.Selected) || run.Curve[run.Steps-1].Score != *run.Score {
			t.Errorf("%s has %v at %v, and the curve %v", run.Name, run.Selected, *run.Score, run.Curve)
		}
	}
}

func TestThePageOpensOnTheLatestJobThatRuns(t *testing.T) {
	jobs := []job.Summary{{ID: "new", State: job.Done}, {ID: "busy", State: job.Running}, {ID: "old", State: job.Running}}
	got := []string{choose(jobs, ""), choose(jobs[:1], ""), choose(nil, ""), choose(jobs, "old"), choose(jobs, "deleted")}
	if want := []string{"busy", "new", "", "old", ""}; !slices.Equal(got, want) {
		t.Errorf("chose %q, want %q", got, want)
	}
}

func TestCommandsNameTheCoordinatorAsTheReaderDid(t *testing.T) {
	read := func(_ context.Context, id string) (state, error) {
		return state{Shown: &pageJob{Overview: Overview{Job: id}}}, nil
	}
	open := func(_ context.Context, id, _, flags string) (io.Reader, error) {
		return strings.NewReader(onCluster(id, flags).Fetch), nil
	}
	for origin, address := range map[string]string{
		"http://localhost:8123": "localhost:8123", "https://lab.test": "lab.test:443", "http://lab.test": "lab.test:80",
		"http://[::1]:7400": "'[::1]:7400'", "http://a;b:1": "'a;b:1'",
	} {
		for _, route := range []string{"/live/state?job=j", "/live/jobs/j/report.html"} {
			answer := httptest.NewRecorder()
			newRoutes(read, open).ServeHTTP(answer, httptest.NewRequestWithContext(t.Context(), "GET", origin+route, nil))
			if want := "tandem fetch j --out j --coordinators " + address; !strings.Contains(answer.Body.String(), want) {
				t.Errorf("%s%s lacks %q: %s", origin, route, want, answer.Body)
			}
		}
	}
}

func TestARunServesOnlyItsPageAndOnlyToItself(t *testing.T) {
	local := listen(t)
	for _, c := range []struct {
		method, path, host, origin string
		want                       int
	}{
		{"GET", "", "", "", 200},
		{"GET", "live/state", "localhost:8080", "", 200},
		{"GET", "live/state", "[::1]", "", 200},
		{"GET", "live/state", "page.test", "", 403},
		{"GET", "live/state", "localhost.page.test", "", 403},
		{"GET", "live/state", "", "http://127.0.0.1:1", 403},
		{"GET", "live/state", "", "null", 403},
		{"GET", "live/..%2flive.go", "", "", 404},
		{"GET", "metrics", "", "", 404},
		{"POST", "live/state", "", "", 405},
		{"POST", api.JobServiceDeleteProcedure[1:], "", "", 404},
	} {
		request, _ := http.NewRequestWithContext(t.Context(), c.method, local.URL+c.path, nil)
		request.Host = c.host
		request.Header.Set("Origin", c.origin)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		response.Body.Close()
		strict := strings.HasPrefix(response.Header.Get("Content-Security-Policy"), "default-src 'none'")
		if response.StatusCode != c.want || c.want == 200 && !strict {
			t.Errorf("%+v: status %d with %v and %s", c, response.StatusCode, response.Header, body)
		}
	}
}

func TestARunsPageNeedsItsToken(t *testing.T) {
	local := listen(t, "report.html")
	local.Deliver()
	root, token := path.Split(strings.TrimSuffix(local.URL, "/"))
	for suffix, want := range map[string]int{
		"": 403, "live/state": 403, "live/main.js": 403, token[1:] + "/": 403, token + "x/live/state": 403,
		"live/jobs/local/report.html": 403, "live/presence": 403, token + "/live/jobs/local/report.html": 200,
		token: 200, token + "/": 200, token + "/live/state": 200,
	} {
		request, _ := http.NewRequestWithContext(t.Context(), "GET", root+suffix, nil)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		response.Body.Close()
		leaks := strings.Contains(string(body), token) || response.Header.Get("Referrer-Policy") != "no-referrer"
		if response.StatusCode != want || leaks {
			t.Errorf("/%s: status %d with %v and %s", suffix, response.StatusCode, response.Header, body)
		}
	}
}
