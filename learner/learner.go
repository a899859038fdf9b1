// Package learner is what a classifier must provide to take part in a search. Package
// learner/plugin serves one to Tandem, and learner/conformance checks it.
package learner

import "context"

// A Learner trains models. It holds settings only, and is used from many goroutines at once.
type Learner interface {
	// Fit trains a model. Its result must be a function of the problem alone, to the last
	// bit and on every processor. It must not change the problem or keep its slices.
	Fit(ctx context.Context, problem Problem) (Model, error)
	// Load restores a model from the bytes of its MarshalBinary.
	Load(data []byte) (Model, error)
}

// A Problem is a set of labelled rows, with at least one row and one feature.
type Problem struct {
	X *Matrix
	// Labels holds each row's class, below Classes. A class may have no row.
	Labels  []int32
	Classes int
	// Targets holds each row's number if the problem is one of regression, and is otherwise nil.
	// Classes is then 1 and every label 0, and a model writes one prediction a row in place of probabilities.
	Targets []float64
	// Weights holds each row's weight, above 0, or is nil if every row weighs 1.
	Weights []float64
	// Units is equal in rows that belong together, such as those of one patient or one period of time, and
	// negative in a row that stands alone. It is nil if all do. A learner that holds out rows to tune itself
	// should keep each unit whole. A plugin gets no Units.
	Units []int32
	// Seed is the only source of randomness that a fit may use.
	Seed uint64
}

// A Model is a trained classifier.
type Model interface {
	// Probabilities writes each row's class probabilities to dst, row after row.
	// A class that had no training row gets 0. The columns of x are those of the problem.
	Probabilities(dst []float64, x *Matrix) error
	// MarshalBinary returns what the learner's Load reads.
	MarshalBinary() ([]byte, error)
}

// A Recycler is a Model whose memory can serve a later fit.
type Recycler interface {
	// Recycle is called at most once, when nothing will use the model again.
	Recycle()
}

// A Converger is a Model whose training may run out of passes.
type Converger interface {
	// Converged reports whether training reached its tolerance.
	Converged() bool
}

// Recycle gives up a model, if it is a Recycler.
func Recycle(m Model) {
	if r, ok := m.(Recycler); ok {
		r.Recycle()
	}
}

// Converged reports whether a model's training reached its tolerance, which it did unless it is a Converger.
func Converged(m Model) bool {
	c, ok := m.(Converger)
	return !ok || c.Converged()
}

// Weight returns the weight of a row.
func (p Problem) Weight(row int) float64 {
	if p.Weights == nil {
		return 1
	}
	return p.Weights[row]
}

// Select returns a new problem of some rows.
func (p Problem) Select(rows []int32) Problem {
	p.X = p.X.Select(rows)
	p.Labels = pick(p.Labels, rows)
	p.Targets = pick(p.Targets, rows)
	p.Weights = pick(p.Weights, rows)
	p.Units = pick(p.Units, rows)
	return p
}

// pick returns some of the values, or nil if they are nil.
func pick[T any](values []T, rows []int32) []T {
	if values == nil {
		return nil
	}
	picked := make([]T, len(rows))
	for i, row := range rows {
		picked[i] = values[row]
	}
	return picked
}

// ClassCounts returns the weight of the rows in each class.
func (p Problem) ClassCounts() []float64 {
	counts := make([]float64, p.Classes)
	for row, label := range p.Labels {
		counts[label] += p.Weight(row)
	}
	return counts
}

// Priors returns what to predict without features: each class's share of the weight, or the mean of the targets.
func (p Problem) Priors() []float64 {
	if p.Targets != nil {
		return []float64{p.meanTarget()}
	}
	priors := p.ClassCounts()
	total := 0.0
	for _, count := range priors {
		total += count
	}
	for class := range priors {
		priors[class] /= total
	}
	return priors
}

func (p Problem) meanTarget() float64 {
	var sum, weight float64
	for row, target := range p.Targets {
		sum += float64(p.Weight(row) * target)
		weight += p.Weight(row)
	}
	return sum / weight
}
