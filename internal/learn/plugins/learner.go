package plugins

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/tandem-fs/tandem/internal/learn/plugins/process"
	"github.com/tandem-fs/tandem/internal/learn/plugins/protocol"
	"github.com/tandem-fs/tandem/learner"
)

const checkTimeout = 2 * time.Minute

// A remote is a learner that a plugin serves.
type remote struct {
	host    *Host
	pool    *process.Pool
	params  string
	timeout time.Duration // 0 if the plan gives none
}

// Learner returns a plugin's learner. The plugin checks the parameters the first time that it meets them.
func (h *Host) Learner(name string, params map[string]any) (learner.Learner, error) {
	pool, err := h.pool(name)
	if err != nil {
		return nil, err
	}
	own := map[string]any{}
	maps.Copy(own, params)
	delete(own, timeoutParam)
	text, err := json.Marshal(own)
	if err != nil {
		return nil, fmt.Errorf("the parameters of plugin %s must be what JSON can hold: %w", name, err)
	}
	r := &remote{host: h, pool: pool, params: string(text)}
	r.timeout, err = parseTimeout(params[timeoutParam])
	if err != nil {
		return nil, err
	}
	key := [2]string{name, r.params}
	if _, passed := h.checked.Load(key); !passed {
		if err := r.check(); err != nil {
			return nil, err
		}
		h.checked.Store(key, true)
	}
	return r, nil
}

func (r *remote) check() error {
	return r.pool.Do(context.Background(), 0, func(p *process.Process) error {
		ctx, cancel := context.WithTimeout(context.Background(), checkTimeout)
		defer cancel()
		_, err := protocol.NewLearnerClient(p.Conn).Check(ctx, &protocol.CheckRequest{Params: r.params})
		return err
	})
}

// A call is one request to a plugin.
type call func(context.Context, protocol.LearnerClient) error

// callWithTimeout makes a call, and ends it if it hangs.
func (r *remote) callWithTimeout(ctx context.Context, p *process.Process, load workload, c call) error {
	return timed(ctx, r.timeout, load, func(ctx context.Context) error { return c(ctx, protocol.NewLearnerClient(p.Conn)) })
}

// Fit implements learner.Learner.
func (r *remote) Fit(ctx context.Context, problem learner.Problem) (learner.Model, error) {
	x := protocol.SplitMatrix(problem.X)
	labels := protocol.LabelFile(problem)
	request := &protocol.FitRequest{
		Params: r.params, X: x.In(r.host.files.dir), Labels: r.host.files.path(labels.Name),
		Classes: uint32(problem.Classes), Seed: problem.Seed,
	}
	m := r.newModel(shape{problem.Classes, problem.X.Features()})
	m.inputs = append(x.Files, labels)
	m.building = workload{"fit", problem.X.Rows() * m.features, nothingToLearn(problem)}
	isRegression := problem.Targets != nil
	m.build = func(ctx context.Context, plugin protocol.LearnerClient) error {
		response, err := plugin.Fit(ctx, request)
		m.stoppedEarly.Store(response.GetStoppedEarly())
		if err == nil && isRegression && !response.GetRegression() {
			return status.Error(codes.InvalidArgument, "it does not predict numbers: choose another learner")
		}
		return err
	}
	return m.open(ctx)
}

// Load implements learner.Learner.
func (r *remote) Load(data []byte) (learner.Model, error) {
	shape, weights, err := decodeSaved(data)
	if err != nil {
		return nil, err
	}
	request := &protocol.LoadRequest{Params: r.params, Data: weights, Classes: uint32(shape.classes)}
	m := r.newModel(shape)
	m.building = workload{kind: "load"}
	m.build = func(ctx context.Context, plugin protocol.LearnerClient) error {
		_, err := plugin.Load(ctx, request)
		return err
	}
	return m.open(context.Background())
}
