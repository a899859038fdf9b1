package live

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"net/url"
	"slices"
	"time"

	"connectrpc.com/connect"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/output/jobdir"
	"github.com/tandem-fs/tandem/internal/rpc/api"
	"github.com/tandem-fs/tandem/internal/rpc/client"
	"github.com/tandem-fs/tandem/internal/sys/cache"
)

const (
	readTimeout = 8 * time.Second
	// keptSpecs is how many jobs can be watched without fetching a plan at every look.
	keptSpecs = 8
)

// A state is all that the page shows at one moment.
type state struct {
	// Local is set for tandem run, which has one job and no replicas to speak of.
	Local *localState `json:"local,omitempty"`
	// Flags are those by which a command reaches the cluster, each after a space.
	Flags string        `json:"flags,omitempty"`
	Jobs  []job.Summary `json:"jobs"`
	api.Cluster
	Shown *pageJob `json:"shown,omitempty"`
}

// A readFunc returns the state with a job shown in full. For the empty id, it chooses one.
type readFunc func(ctx context.Context, id string) (state, error)

func (read readFunc) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := detach(r, readTimeout)
	defer cancel()
	s, err := read(ctx, r.URL.Query().Get("job"))
	if err != nil {
		unavailable(w, err)
		return
	}
	if s.Local == nil {
		s.Flags = clusterFlags(r)
		if s.Shown != nil {
			s.Shown.Fetch = onCluster(s.Shown.Job, s.Flags).Fetch
		}
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(s) // it fails only if the browser has gone
}

// clusterFlags name the coordinator as the reader's browser did. Its own address may mean nothing to a reader
// behind a tunnel or a load balancer.
func clusterFlags(r *http.Request) string {
	host := url.URL{Host: r.Host}
	usualPort := "80"
	if r.TLS != nil {
		usualPort = "443"
	}
	return " --coordinators " + jobdir.ShellWord(net.JoinHostPort(host.Hostname(), cmp.Or(host.Port(), usualPort)))
}

// detach returns a context that ends with a request. Under the request's own, a call that is forwarded
// to a dying leader would abort the answer.
func detach(r *http.Request, timeout time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	context.AfterFunc(r.Context(), cancel)
	return ctx, cancel
}

func unavailable(w http.ResponseWriter, err error) {
	if failure, ok := errors.AsType[*connect.Error](err); ok {
		err = errors.New(failure.Message())
	}
	http.Error(w, err.Error(), http.StatusServiceUnavailable)
}

// A reader gathers the state by the calls that any researcher may make.
type reader struct {
	client *client.Client
	specs  *cache.Cache
	judge  *Judge
}

func newReader(c *client.Client) *reader {
	return &reader{c, cache.New(keptSpecs), newJudge(mostReportBytes)}
}

func (r *reader) read(ctx context.Context, id string) (s state, err error) {
	s.Cluster, err = r.client.GetCluster(ctx)
	if err != nil {
		return s, err
	}
	s.Jobs, err = r.client.List(ctx, false)
	if err != nil {
		return s, err
	}
	slices.Reverse(s.Jobs)
	id = choose(s.Jobs, id)
	if id == "" {
		return s, nil
	}
	spec, status, err := r.look(ctx, id)
	if err != nil {
		return s, err
	}
	s.Shown = newPageJob(r.judge.Overview(ctx, id, spec, status, r.client.Blobs(id)), spec, status)
	return s, nil
}

func (r *reader) look(ctx context.Context, id string) (*job.Spec, job.Status, error) {
	spec, err := cache.Get(r.specs, id, func() (*job.Spec, int64, error) {
		spec, err := r.client.Describe(ctx, id)
		return spec, 1, err
	})
	if err != nil {
		return nil, job.Status{}, err
	}
	status, err := r.client.Watch(ctx, id, 0)
	return spec, status, err
}

// choose returns the wanted job if it exists. If none is wanted, it returns the first that runs, or else the first.
func choose(jobs []job.Summary, wanted string) string {
	i := slices.IndexFunc(jobs,
		func(j job.Summary) bool { return j.ID == wanted || wanted == "" && j.State == job.Running })
	if len(jobs) == 0 || i < 0 && wanted != "" {
		return ""
	}
	return jobs[max(i, 0)].ID
}
