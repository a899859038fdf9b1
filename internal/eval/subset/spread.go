package subset

import (
	"context"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/eval/fit"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/numeric/dense"
)

// findCollinear reports, for each of some candidates, whether its columns are collinear among the training rows of
// any fold. A model without a penalty is not unique on those, so a twin says nothing of it.
func findCollinear(ctx context.Context, data *fit.Data, ask search.Ask, first, count int) ([]bool, error) {
	found := make([]bool, count)
	twin, side := data.Spec.Scorer.Twin, ask.Sides[0]
	if twin == nil || twin.LeastResidual == 0 {
		return found, nil
	}
	for _, frame := range ask.Split.Frames() {
		s := newSpread(data, frame.Train, twin.LeastResidual)
		basis, collinear, err := s.extend(ctx, nil, data.ColumnsOf(side.Base))
		if err != nil || collinear {
			return slices.Repeat([]bool{true}, count), err
		}
		for i := range found {
			if found[i] || ask.Remove || side.Moved(first+i) == search.Nothing {
				continue
			}
			_, found[i], err = s.extend(ctx, basis, data.Spec.Groups[side.Moved(first+i)].Columns)
			if err != nil {
				return nil, err
			}
		}
	}
	return found, nil
}

// A spread finds the columns that are collinear in some rows by Gram–Schmidt, after taking out each class's mean.
type spread struct {
	data *fit.Data
	// least is job.Twin.LeastResidual.
	least  float64
	rows   []int
	labels []int32
	// counts has the rows of each class.
	counts []float64
}

func newSpread(data *fit.Data, rows search.Rows, least float64) *spread {
	s := &spread{data: data, least: least, counts: make([]float64, data.Classes())}
	for row, part := range data.Rows.Partitions[rows.Partition] {
		if rows.HasPart(int(part)) {
			label := data.Rows.Labels[row]
			s.rows = append(s.rows, row)
			s.labels = append(s.labels, label)
			s.counts[label]++
		}
	}
	return s
}

// extend returns an orthonormal basis with some more columns, unless one of them is collinear.
func (s *spread) extend(ctx context.Context, basis [][]float64, columns []int) (_ [][]float64, collinear bool, _ error) {
	if room := len(s.rows) - len(s.counts) - 1; len(basis)+len(columns) > room {
		return nil, true, nil
	}
	basis = slices.Clip(basis)
	for _, index := range columns {
		column, err := s.data.Column(ctx, index)
		if err != nil {
			return nil, false, err
		}
		values, residual := column.Dense(), make([]float64, len(s.rows))
		for i, row := range s.rows {
			residual[i] = values[row]
		}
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
	means := make([]float64, len(s.counts))
	for row, label := range s.labels {
		means[label] += values[row]
	}
	for class, count := range s.counts {
		means[class] /= count
	}
	for row, label := range s.labels {
		values[row] -= means[label]
	}
}

func norm(values []float64) float64 { return math.Sqrt(dense.Dot(values, values)) }
