package scatter

import (
	"context"

	"github.com/tandem-fs/tandem/internal/learn/fast"
	"github.com/tandem-fs/tandem/internal/numeric"
)

// A predictor predicts a frame's scored rows by the features in its set. Its planes are good until the next call.
type predictor struct {
	frame   fast.Frame
	trainer Trainer
	set     Set
	planes  []float64
}

func newPredictor(m Method, frame fast.Frame, rows *Rows) predictor {
	return predictor{frame: frame, trainer: m.NewTrainer(frame.Train, rows), set: Set{Rows: rows}}
}

// newSolver returns a solver of the set that starts from nothing.
func (p *predictor) newSolver(ctx context.Context, penalty float64) (Solver, error) {
	if p.frame.LeaveOneOut {
		return factorize(ctx, &p.set, penalty)
	}
	return NewSolver(ctx, &p.set, penalty)
}

func (p *predictor) predict(ctx context.Context, solver Solver) ([]float64, error) {
	if p.frame.LeaveOneOut {
		return p.trainer.(LeavesOneOut).LeaveOneOut(ctx, &p.set, solver.(Factored))
	}
	model, err := p.trainer.Train(ctx, &p.set, solver)
	if err != nil {
		return nil, err
	}
	rows := p.frame.Scored
	p.planes = numeric.Resize(p.planes, rows*p.frame.Train.Classes)
	for class, weights := range model.Weights {
		p.set.sum(p.planes[class*rows:][:rows], weights, func(f *Feature) *vector { return &f.scored })
	}
	if !model.finish(p.planes) {
		return nil, fast.ErrNotFinite
	}
	return p.planes, nil
}

func (p *predictor) priors() []float64 {
	p.planes = p.planes[:0]
	for _, prior := range p.frame.Train.Priors() {
		for range p.frame.Scored {
			p.planes = append(p.planes, prior)
		}
	}
	return p.planes
}
