// Package snow is the Sparse Network of Winnows (Carlson, Cumby, Rosen and Roth 1999).
package snow

import (
	"context"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/learn/linear"
	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/learner"
)

// A Learner has one unit per class, which sums the weights of a row's positive features. A
// feature is linked to a unit by the first row of that class that has it. A unit that is wrong
// about Threshold multiplies the row's weights by Promotion or Demotion, raised to the row's
// share of the heaviest row's weight.
type Learner struct {
	Promotion, Demotion, Threshold float64
	Epochs                         int
}

// Fit implements learner.Learner.
func (l Learner) Fit(ctx context.Context, p learner.Problem) (learner.Model, error) {
	x := indicators(p.X)
	m := linear.New(p)
	m.Link = linear.Sigmoids
	for class := range p.Classes {
		m.Intercepts()[class] = -l.Threshold
	}
	// A row of mean length whose features are all new then sums to three times the threshold.
	initial := 3 * l.Threshold * float64(x.Rows()) / float64(max(len(x.Values), 1))
	order := numeric.Sequence(nil, x.Rows())
	scores := make([]float64, m.Stride)
	random := numeric.Random(p.Seed)
	maxWeight := 1.0
	if p.Weights != nil {
		maxWeight = slices.Max(p.Weights)
	}
	for range l.Epochs {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		random.Shuffle(order)
		for _, row := range order {
			active, _ := x.Row(int(row))
			label := int(p.Labels[row])
			share := p.Weight(int(row)) / maxWeight
			for _, feature := range active {
				if weights := m.Feature(int(feature)); weights[label] == 0 {
					weights[label] = initial
				}
			}
			m.Scores(scores, x, int(row))
			for class, score := range scores[:p.Classes] {
				if class == label && score < 0 {
					multiply(m, active, class, power(l.Promotion, share))
				} else if class != label && score >= 0 {
					multiply(m, active, class, power(l.Demotion, share))
				}
			}
		}
	}
	return model{m}, nil
}

func multiply(m *linear.Model, features []int32, class int, factor float64) {
	for _, feature := range features {
		m.Feature(int(feature))[class] *= factor
	}
}

// power returns base^exponent with the same bits on every processor. numeric.Exp takes only x ≤ 0.
func power(base, exponent float64) float64 {
	if exponent == 1 {
		return base
	}
	below1 := numeric.Exp(-math.Abs(exponent * numeric.Log(base)))
	if base > 1 {
		return 1 / below1
	}
	return below1
}

// indicators returns a matrix with 1 for each positive value.
func indicators(x *learner.Matrix) *learner.Matrix {
	ones := &learner.Matrix{Offsets: []int32{0}, Columns: x.Columns}
	for row := range x.Rows() {
		indices, values := x.Row(row)
		for i, value := range values {
			if value > 0 {
				ones.Indices = append(ones.Indices, indices[i])
				ones.Values = append(ones.Values, 1)
			}
		}
		ones.Offsets = append(ones.Offsets, int32(len(ones.Values)))
	}
	return ones
}

type model struct{ learner.Model }

// Probabilities implements learner.Model.
func (m model) Probabilities(dst []float64, x *learner.Matrix) error {
	return m.Model.Probabilities(dst, indicators(x))
}

// Load implements learner.Learner.
func (Learner) Load(data []byte) (learner.Model, error) {
	m, err := linear.Loader{}.Load(data)
	return model{m}, err
}
