package subset

import (
	"context"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/eval/fit"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/numeric/dense"
)

// A spread finds collinear columns by Gram–Schmidt, after taking out each class's mean. A model without a penalty
// is not unique on those, so a twin says nothing of it.
type spread struct {
	data *fit.Data
	// least is job.Twin.LeastResidual, and 0 if collinear columns do no harm.
	least float64
	// room is how many columns the fewest training rows can tell apart.
	room      int
	basis     [][]float64
	collinear bool // the base itself
}

func newSpread(ctx context.Context, data *fit.Data, base []int) (*spread, error) {
	s := &spread{data: data, room: data.Spec.Trials[0].TrainRows - data.Classes() - 1}
	if twin := data.Spec.Scorer.Twin; twin != nil {
		s.least = twin.LeastResidual
	}
	if s.least == 0 {
		return s, nil
	}
	var err error
	s.basis, s.collinear, err = s.extend(ctx, data.ColumnsOf(base))
	return s, err
}

// isCollinear reports whether the base is, with a group added that may be search.Nothing.
func (s *spread) isCollinear(ctx context.Context, group int) (bool, error) {
	if s.least == 0 || s.collinear || group == search.Nothing {
		return s.collinear, nil
	}
	_, collinear, err := s.extend(ctx, s.data.Spec.Groups[group].Columns)
	return collinear, err
}

// extend returns the orthonormal basis with some more columns, unless one of them is collinear.
func (s *spread) extend(ctx context.Context, columns []int) (basis [][]float64, collinear bool, err error) {
	if len(s.basis)+len(columns) > s.room {
		return nil, true, nil
	}
	basis = slices.Clip(s.basis)
	for _, index := range columns {
		column, err := s.data.Column(ctx, index)
		if err != nil {
			return nil, false, err
		}
		residual := slices.Clone(column.Dense())
		size := norm(residual)
		s.centre(residual)
		deviation := norm(residual)
		for _, vector := range basis {
			dense.AddScaled(residual, -dense.Dot(residual, vector), vector)
		}
		const noise = 1e-9 // what is left of a constant, as a share of its size
		left := norm(residual)
		if left <= max(s.least*deviation, noise*size) {
			return nil, true, nil
		}
		for row := range residual {
			residual[row] /= left
		}
		basis = append(basis, residual)
	}
	return basis, false, nil
}

func (s *spread) centre(values []float64) {
	labels := s.data.Rows.Labels
	means, counts := make([]float64, s.data.Classes()), make([]float64, s.data.Classes())
	for row, label := range labels {
		means[label] += values[row]
		counts[label]++
	}
	for class, count := range counts {
		means[class] /= count
	}
	for row, label := range labels {
		values[row] -= means[label]
	}
}

func norm(values []float64) float64 { return math.Sqrt(dense.Dot(values, values)) }
