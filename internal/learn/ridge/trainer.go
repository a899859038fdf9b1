package ridge

import (
	"context"
	"slices"

	"github.com/tandem-fs/tandem/internal/learn/fast"
	"github.com/tandem-fs/tandem/internal/learn/scatter"
	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/dense"
	"github.com/tandem-fs/tandem/learner"
)

const (
	// minSlack keeps finite the prediction of a row that no other row says anything about.
	minSlack = 1e-12
	// Without leverages, one row in so many is held out, by giving it next to no weight.
	holdOutOneIn = 5
	heldOutShare = 0x1p-60
)

// An output is one quantity to regress: the target, or a class's indicator less that of a reference class.
// A softmax sees only such differences, so the reference class needs no regression.
type output struct {
	class  int
	values []float64
	// centred is weighed as well.
	centred []float64
	mean    float64
}

// A trainer implements scatter.Trainer and scatter.LeavesOneOut.
type trainer struct {
	problem      learner.Problem
	penalty      float64
	classWeights []float64
	outputs      []output

	model      scatter.Model
	calibrator calibrator
	// planes holds predictions of held-out rows.
	planes, slack    []float64
	meanSquaredError float64
}

func newTrainer(p learner.Problem, rows *scatter.Rows, penalty float64) *trainer {
	t := &trainer{problem: p, penalty: penalty}
	if p.Targets != nil {
		t.model.Regression = true
		t.classWeights = rows.Totals
		t.addOutput(rows, 0, p.Targets)
		return t
	}
	t.classWeights = p.ClassCounts()
	reference := slices.Index(t.classWeights, slices.Max(t.classWeights))
	for class, weight := range t.classWeights {
		if class == reference || weight == 0 {
			continue
		}
		codes := make([]float64, p.Classes)
		codes[class], codes[reference] = 1, -1
		values := make([]float64, len(p.Labels))
		for row, label := range p.Labels {
			values[row] = codes[label]
		}
		t.addOutput(rows, class, values)
	}
	t.calibrator.setRows(p.Labels, p.Weights, t.classWeights)
	return t
}

func (t *trainer) addOutput(rows *scatter.Rows, class int, values []float64) {
	centred := make([]float64, len(values))
	dense.Affine(centred, 1, values, -values[0])
	rows.Weigh(centred)
	mean := values[0] + rows.Center(centred)[0]
	t.outputs = append(t.outputs, output{class, values, centred, mean})
}

func (t *trainer) Train(ctx context.Context, s *scatter.Set, solver scatter.Solver) (*scatter.Model, error) {
	if t.model.Regression {
		return &t.model, t.regress(ctx, s, solver, false)
	}
	inverseTemperature, err := t.classify(ctx, s, solver)
	if err != nil {
		return nil, err
	}
	for _, o := range t.outputs {
		dense.Affine(t.model.Weights[o.class], inverseTemperature, t.model.Weights[o.class], 0)
		t.model.Intercepts[o.class] *= inverseTemperature
	}
	return &t.model, nil
}

// classify fits the model and returns its inverse temperature.
func (t *trainer) classify(ctx context.Context, s *scatter.Set, solver scatter.Solver) (float64, error) {
	if factored, ok := solver.(scatter.Factored); ok {
		if err := t.regressLeavingOut(ctx, s, factored); err != nil {
			return 0, err
		}
		return t.inverseTemperature(), nil
	}
	if err := t.regress(ctx, s, solver, false); err != nil {
		return 0, err
	}
	return t.calibrateOnHoldOut(ctx, s)
}

// regress fits the model. If asked, it leaves each output's residuals, weighed, in its plane.
func (t *trainer) regress(ctx context.Context, s *scatter.Set, solver scatter.Solver, withResiduals bool) error {
	t.model.Reset(t.classWeights, len(s.Features))
	if withResiduals {
		t.planes = numeric.Zeros(t.planes, s.Count*t.problem.Classes)
	}
	for _, o := range t.outputs {
		var residuals []float64
		if withResiduals {
			residuals = t.plane(o)
		}
		weights := t.model.Weights[o.class]
		if err := solver.Regress(ctx, weights, residuals, o.centred); err != nil {
			return err
		}
		intercept := o.mean
		for j, f := range s.Features {
			intercept -= float64(weights[j] * f.Means[0])
		}
		t.model.Intercepts[o.class] = intercept
	}
	return nil
}

func (t *trainer) plane(o output) []float64 { return t.planes[o.class*len(o.values):][:len(o.values)] }

// regressLeavingOut fits the model, and leaves in the planes each row's prediction by a model of the others.
func (t *trainer) regressLeavingOut(ctx context.Context, s *scatter.Set, solver scatter.Factored) error {
	if err := t.regress(ctx, s, solver, true); err != nil {
		return err
	}
	t.slack = numeric.Resize(t.slack, s.Count)
	if err := solver.Slack(ctx, t.slack); err != nil {
		return err
	}
	for row, slack := range t.slack {
		if slack < minSlack {
			t.slack[row] = minSlack
		}
	}
	for _, o := range t.outputs {
		dense.Divide(t.plane(o), t.plane(o), t.slack)
	}
	t.errorsToPredictions(s)
	return nil
}

// errorsToPredictions turns the weighed errors in the planes into predictions.
func (t *trainer) errorsToPredictions(s *scatter.Set) {
	t.meanSquaredError = 0
	for _, o := range t.outputs {
		plane := t.plane(o)
		t.meanSquaredError += dense.Dot(plane, plane) / s.Total / float64(len(t.outputs))
		s.Unweigh(plane)
		numeric.Sum(plane, []numeric.Scaled{{X: o.values, Weight: 1}, {X: plane, Weight: -1}})
	}
}

// inverseTemperature calibrates the planes. Its guess is right for two even classes that are normally distributed.
func (t *trainer) inverseTemperature() float64 {
	return t.calibrator.inverseTemperature(t.planes, 2/t.meanSquaredError)
}

// calibrateOnHoldOut returns the inverse temperature of a second model, on rows that it has not seen.
func (t *trainer) calibrateOnHoldOut(ctx context.Context, s *scatter.Set) (float64, error) {
	p := t.problem
	p.Weights = make([]float64, s.Count)
	heldOut := make([]float64, s.Count)
	random := numeric.Random(p.Seed)
	for row := range p.Weights {
		p.Weights[row] = t.problem.Weight(row)
		if random.Below(holdOutOneIn) == 0 {
			heldOut[row] = p.Weights[row]
			p.Weights[row] *= heldOutShare
		}
	}
	rest := s.Reweighed(p.Weights)
	solver, err := scatter.NewSolver(ctx, rest, t.penalty)
	if err != nil {
		return 0, err
	}
	second := newTrainer(p, rest.Rows, t.penalty)
	if err := second.regress(ctx, rest, solver, true); err != nil {
		return 0, err
	}
	second.errorsToPredictions(rest)
	second.calibrator.setRows(p.Labels, heldOut, t.classWeights)
	return second.inverseTemperature(), nil
}

func (t *trainer) LeaveOneOut(ctx context.Context, s *scatter.Set, solver scatter.Factored) ([]float64, error) {
	if err := t.regressLeavingOut(ctx, s, solver); err != nil || t.model.Regression {
		return t.planes, err
	}
	dense.Affine(t.planes, t.inverseTemperature(), t.planes, 0)
	if !numeric.Softmax(t.planes, t.calibrator.mask) {
		return nil, fast.ErrNotFinite
	}
	return t.planes, nil
}
