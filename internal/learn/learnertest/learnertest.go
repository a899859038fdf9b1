// Package learnertest is the conformance suite for learner.Learner.
package learnertest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"sync"
	"testing"

	"github.com/tandem-fs/tandem/learner"
)

// A check is one requirement. Its run returns nil if the learner meets it.
type check struct {
	name string
	run  func(context.Context, learner.Learner) error
}

// contractChecks has a check for each case.
func contractChecks(cases []Case) (checks []check) {
	for _, c := range cases {
		checks = append(checks, check{c.Name, func(ctx context.Context, l learner.Learner) error {
			return keepsContract(ctx, l, c.Problem)
		}})
	}
	return checks
}

// A generator makes random problems of one kind, as Random does.
type generator func(seed uint64, rows, features, classes int) learner.Problem

// checks lists those that hold for classes and numbers alike.
func (random generator) checks() []check {
	return []check{
		{"rows are independent", random.scoresRowsAlone},
		{"concurrent fits", random.fitsConcurrently},
		{"overflow", random.survivesOverflow},
		{"damaged model", random.refusesDamage},
	}
}

func suite() []check {
	own := []check{{"learns", learns}, {"follows weights", followsWeights}}
	return slices.Concat(contractChecks(Cases()), own, generator(Random).checks())
}

// without returns the suite less some checks. A misspelt name must not pass for an exception.
func without(checks []check, except []string) (kept []check, err error) {
	var names []string
	for _, c := range checks {
		names = append(names, c.name)
		if !slices.Contains(except, c.name) {
			kept = append(kept, c)
		}
	}
	for _, name := range except {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("there is no check %q: name any of %q", name, names)
		}
	}
	return kept, nil
}

// Run runs every check as a subtest, except those named.
func Run(t *testing.T, l learner.Learner, except ...string) {
	t.Helper()
	runChecks(t, l, suite(), except)
}

func runChecks(t *testing.T, l learner.Learner, checks []check, except []string) {
	t.Helper()
	checks, err := without(checks, except)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range checks {
		t.Run(c.name, func(t *testing.T) {
			if err := c.run(t.Context(), l); err != nil {
				t.Error(err)
			}
		})
	}
}

// Predict trains on the problem and returns the probabilities of the rows of x.
func Predict(ctx context.Context, l learner.Learner, p learner.Problem, x *learner.Matrix) ([]float64, error) {
	m, err := l.Fit(ctx, p)
	if err != nil {
		return nil, err
	}
	defer learner.Recycle(m)
	return probabilities(m, x, p.Classes)
}

func probabilities(m learner.Model, x *learner.Matrix, classes int) ([]float64, error) {
	// NaN shows up whatever the model leaves unwritten.
	dst := slices.Repeat([]float64{math.NaN()}, x.Rows()*classes)
	return dst, m.Probabilities(dst, x)
}

func clone(p learner.Problem) learner.Problem {
	p.X = &learner.Matrix{
		Offsets: slices.Clone(p.X.Offsets), Indices: slices.Clone(p.X.Indices),
		Values: slices.Clone(p.X.Values), Columns: slices.Clone(p.X.Columns),
	}
	p.Labels = slices.Clone(p.Labels)
	p.Targets = slices.Clone(p.Targets)
	p.Weights = slices.Clone(p.Weights)
	return p
}

// keepsContract checks all that must hold for any problem.
func keepsContract(ctx context.Context, l learner.Learner, p learner.Problem) error {
	scratch := clone(p)
	m, err := l.Fit(ctx, scratch)
	if err != nil {
		return err
	}
	defer learner.Recycle(m)
	if !reflect.DeepEqual(scratch, p) {
		return errors.New("the fit changed its problem")
	}
	want, err := Predict(ctx, l, p, p.X)
	if err != nil {
		return err
	}
	if err := checkPredictions(want, p); err != nil {
		return err
	}
	clear(scratch.X.Values)
	clear(scratch.Labels)
	clear(scratch.Targets)
	clear(scratch.Weights)
	if err := checkProbabilities(m, p, want, "two fits differ, or a model keeps its problem's slices"); err != nil {
		return err
	}
	data, err := m.MarshalBinary()
	if err != nil {
		return err
	}
	loaded, err := l.Load(data)
	if err != nil {
		return err
	}
	defer learner.Recycle(loaded)
	return checkProbabilities(loaded, p, want, "saving and loading changed the model")
}

func checkProbabilities(m learner.Model, p learner.Problem, want []float64, failure string) error {
	got, err := probabilities(m, p.X, p.Classes)
	if err == nil && !slices.Equal(got, want) {
		return errors.New(failure)
	}
	return err
}

func checkPredictions(all []float64, p learner.Problem) error {
	if p.Targets != nil {
		return CheckFinite(all)
	}
	counts := p.ClassCounts()
	for row := range slices.Chunk(all, p.Classes) {
		sum := 0.0
		for class, probability := range row {
			if !(probability >= 0) || counts[class] == 0 && probability != 0 {
				return fmt.Errorf("class %d, whose rows weigh %v, has probability %v", class, counts[class], probability)
			}
			sum += probability
		}
		if math.Abs(sum-1) > 1e-6 {
			return fmt.Errorf("the probabilities %v sum to %v", row, sum)
		}
	}
	return nil
}

func learns(ctx context.Context, l learner.Learner) error {
	for _, classes := range []int{2, 5, 11} {
		unseen := Random(2, 100, 4*classes, classes)
		got, err := Predict(ctx, l, Random(1, 150*classes, 4*classes, classes), unseen.X)
		if err != nil {
			return err
		}
		right := 0
		for row, label := range unseen.Labels {
			if p := got[row*classes : (row+1)*classes]; slices.Index(p, slices.Max(p)) == int(label) {
				right++
			}
		}
		if right < 70 {
			return fmt.Errorf("only %d of 100 easy rows in %d classes are right", right, classes)
		}
	}
	return nil
}

// followsWeights gives two classes the same rows, so that weights alone can decide.
func followsWeights(ctx context.Context, l learner.Learner) error {
	const rows = 200
	x := Matrix(slices.Repeat([][]float64{{1, 0}, {1, 0}, {0, 1}, {0, 1}}, rows/4)...)
	for heavy := range 2 {
		p := learner.Problem{X: x, Labels: slices.Repeat([]int32{0, 1}, rows/2), Classes: 2}
		p.Weights = slices.Repeat([]float64{0.001, 1, 0.001}[1-heavy:3-heavy], rows/2)
		got, err := Predict(ctx, l, p, x)
		if err != nil {
			return err
		}
		if !(got[heavy] > got[1-heavy]) {
			return fmt.Errorf("class %d weighs 1000 times as much, but the probabilities are %v", heavy, got[:2])
		}
	}
	return nil
}

func (random generator) scoresRowsAlone(ctx context.Context, l learner.Learner) error {
	p := random(1, 40, 9, 3)
	many := random(2, 600, 9, 3).X
	all, err := Predict(ctx, l, p, many)
	if err != nil {
		return err
	}
	indices, values := many.Row(many.Rows() - 1)
	last := &learner.Matrix{
		Offsets: []int32{0, int32(len(indices))}, Indices: indices, Values: values, Columns: many.Columns,
	}
	alone, err := Predict(ctx, l, p, last)
	near := func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }
	if err == nil && !slices.EqualFunc(alone, all[len(all)-p.Classes:], near) {
		return errors.New("a row's probabilities depend on the rows scored with it")
	}
	return err
}

func (random generator) fitsConcurrently(ctx context.Context, l learner.Learner) error {
	errs := make([]error, 4)
	var group sync.WaitGroup
	for i := range errs {
		p := random(uint64(i), 30+10*i, 20-3*i, 2+2*i)
		want, err := Predict(ctx, l, p, p.X)
		errs[i] = err
		if err != nil {
			continue
		}
		group.Go(func() {
			for range 3 {
				got, err := Predict(ctx, l, p, p.X)
				if err == nil && !slices.Equal(got, want) {
					err = errors.New("a fit changes when others run beside it")
				}
				errs[i] = errors.Join(errs[i], err)
			}
		})
	}
	group.Wait()
	return errors.Join(errs...)
}

// survivesOverflow lets a fit fail on values whose squares overflow, but not spoil the next.
func (random generator) survivesOverflow(ctx context.Context, l learner.Learner) error {
	for _, classes := range []int{2, 6, 9} {
		p := random(1, 30, 12, classes)
		want, err := Predict(ctx, l, p, p.X)
		if err != nil {
			return err
		}
		huge := Scaled(p, 1e308)
		_, _ = Predict(ctx, l, huge, huge.X)
		if got, err := Predict(ctx, l, p, p.X); err != nil || !slices.Equal(got, want) {
			return errors.Join(errors.New("a fit on values near the largest float64 changed the next fit"), err)
		}
	}
	return nil
}

func (random generator) refusesDamage(ctx context.Context, l learner.Learner) error {
	m, err := l.Fit(ctx, random(1, 12, 4, 2))
	if err != nil {
		return err
	}
	defer learner.Recycle(m)
	data, err := m.MarshalBinary()
	if err != nil {
		return err
	}
	if _, err := l.Load(data[:len(data)/2]); err == nil {
		return errors.New("half of a model's bytes loaded without an error")
	}
	return nil
}
