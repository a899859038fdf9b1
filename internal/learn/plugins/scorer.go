package plugins

import (
	"context"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/tandem-fs/tandem/internal/learn"
	"github.com/tandem-fs/tandem/internal/learn/plugins/process"
	"github.com/tandem-fs/tandem/internal/learn/plugins/protocol"
)

// Score implements learn.Scorers.
func (h *Host) Score(
	ctx context.Context, name string, params map[string]any, problem learn.Problem, groups []int,
) (float64, error) {
	timeout, err := parseTimeout(params[timeoutParam])
	if err != nil {
		return 0, err
	}
	pool, err := h.pool(name)
	if err != nil {
		return 0, err
	}
	file := protocol.ProblemFile(problem.Digest, problem.Data)
	request := &protocol.ScoreRequest{Problem: h.files.path(file.Name)}
	for _, group := range groups {
		request.Groups = append(request.Groups, uint32(group))
	}
	var response *protocol.ScoreResponse
	ask := func(p *process.Process) error {
		return timed(ctx, timeout, workload{kind: "score", size: len(groups)}, func(ctx context.Context) (err error) {
			response, err = protocol.NewScorerClient(p.Conn).Score(ctx, request)
			if status.Code(err) == codes.Unimplemented {
				return status.Error(codes.InvalidArgument, "it scores no subsets: install this release's Python package")
			}
			return err
		})
	}
	err = h.files.with([]protocol.File{file}, func() error { return pool.Do(ctx, 0, ask) })
	return response.GetScore(), err
}
