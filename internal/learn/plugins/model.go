package plugins

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/tandem-fs/tandem/internal/learn"
	"github.com/tandem-fs/tandem/internal/learn/plugins/process"
	"github.com/tandem-fs/tandem/internal/learn/plugins/protocol"
	"github.com/tandem-fs/tandem/learner"
)

// A model lives in one of a plugin's processes, until that dies or takes on another model. Fits are
// repeatable, so the host keeps only the call that builds it, and a search never copies its weights.
type model struct {
	*remote
	shape
	id           uint64
	build        call
	building     workload
	inputs       []protocol.File
	stoppedEarly atomic.Bool
	// task is the context of later calls, whose methods take none.
	task context.Context
}

type shape struct{ classes, features int }

func (r *remote) newModel(s shape) *model {
	return &model{remote: r, shape: s, id: r.host.models.Add(1)}
}

func (m *model) open(ctx context.Context) (learner.Model, error) {
	if err := m.use(ctx, nil, workload{}, nil); err != nil {
		return nil, err
	}
	m.task = context.Background()
	if _, inJob := learn.WatchOf(ctx); inJob {
		m.task = ctx
	}
	return m, nil
}

// use makes a call, which reads the given files, to a process that holds the model.
// Without a call, it builds the model for the call that is to come.
func (m *model) use(ctx context.Context, reads []protocol.File, load workload, c call) error {
	return m.host.files.with(slices.Concat(m.inputs, reads), func() error {
		return m.pool.Do(ctx, m.id, func(p *process.Process) error {
			p.Reserved = false
			if p.State != m.id {
				p.State = 0
				if err := m.callWithTimeout(ctx, p, m.building, m.build); err != nil {
					return err
				}
				p.State = m.id
			}
			if c == nil {
				p.Reserved = true
				return nil
			}
			return m.callWithTimeout(ctx, p, load, c)
		})
	})
}

// Probabilities implements learner.Model.
func (m *model) Probabilities(dst []float64, x *learner.Matrix) error {
	if x.Features() != m.features || len(dst) != x.Rows()*m.classes {
		return fmt.Errorf("the model has %d features and %d classes, which do not fit its data", m.features, m.classes)
	}
	if x.Rows() == 0 {
		return nil
	}
	split := protocol.SplitMatrix(x)
	load := workload{"prediction", x.Rows() * m.features, m.building.trivial}
	return m.use(m.task, split.Files, load, func(ctx context.Context, plugin protocol.LearnerClient) error {
		prediction, err := plugin.Predict(ctx, split.In(m.host.files.dir))
		if err != nil {
			return err
		}
		return decodeProbabilities(dst, prediction.GetProbabilities(), m.classes)
	})
}

func decodeProbabilities(dst []float64, data []byte, classes int) error {
	if n, err := binary.Decode(data, binary.LittleEndian, dst); err != nil || n != len(data) {
		return fmt.Errorf("it returned %d bytes of probabilities, not %d", len(data), binary.Size(dst))
	}
	if classes == 1 {
		return nil // these are predicted numbers, of any size
	}
	const tolerance = 1e-3 // room for single precision
	for row := range slices.Chunk(dst, classes) {
		sum := 0.0
		for _, p := range row {
			if !(p >= 0) {
				return fmt.Errorf("it returned the probability %v", p)
			}
			sum += p
		}
		if math.Abs(sum-1) > tolerance {
			return fmt.Errorf("it returned probabilities that sum to %v", sum)
		}
	}
	return nil
}

// MarshalBinary implements learner.Model.
func (m *model) MarshalBinary() (data []byte, err error) {
	load := workload{"save", m.building.size, m.building.trivial}
	err = m.use(m.task, nil, load, func(ctx context.Context, plugin protocol.LearnerClient) error {
		saved, err := plugin.Save(ctx, &protocol.Empty{})
		data = encodeSaved(m.shape, saved.GetData())
		return err
	})
	return data, err
}

// Converged implements learner.Converger.
func (m *model) Converged() bool { return !m.stoppedEarly.Load() }
