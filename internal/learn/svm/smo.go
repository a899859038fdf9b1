package svm

import (
	"context"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric"
)

// leastCurvature stands in for that of two rows which the kernel cannot tell apart.
const leastCurvature = 1e-12

// A solver minimises ½·Σ α_i·α_j·y_i·y_j·k_ij − Σ α_i with 0 ≤ α_i ≤ C_i and Σ y_i·α_i = 0 by
// sequential minimal optimisation, with the second-order choice of Fan, Chen and Lin (2005).
// It works on β = y·α, so that the labels show only in the bounds.
type solver struct {
	row       func(i int) ([]float32, error)
	diagonal  []float64
	tolerance float64

	beta, low, high []float64
	// residual is y_t − Σ β_s·k_st.
	residual []float64
	// noRise and noFall are +∞ where β is at that bound and otherwise 0, which spares the scans a branch.
	noRise, noFall []float64
}

// solve reports whether no pair of rows is left that breaks optimality by the tolerance.
func (s *solver) solve(ctx context.Context, y, cost []float64, steps int) (converged bool, err error) {
	s.residual = slices.Clone(y)
	for _, vector := range []*[]float64{&s.beta, &s.low, &s.high, &s.noRise, &s.noFall} {
		*vector = make([]float64, len(y))
	}
	for t := range y {
		s.low[t], s.high[t] = min(y[t]*cost[t], 0), max(y[t]*cost[t], 0)
		s.set(t, 0)
	}
	i := slices.Index(y, 1)
	for range steps {
		if err := ctx.Err(); err != nil {
			return false, err
		}
		if i < 0 {
			return true, nil
		}
		rowI, err := s.row(i)
		if err != nil {
			return false, err
		}
		j, gap := s.partner(i, rowI)
		if gap < s.tolerance || j < 0 {
			return true, nil
		}
		rowJ, err := s.row(j)
		if err != nil {
			return false, err
		}
		i = s.descend(s.move(i, j, rowI[j]), rowI, rowJ)
	}
	return false, nil
}

func (s *solver) set(t int, beta float64) {
	s.beta[t] = beta
	s.noRise[t], s.noFall[t] = 0, 0
	if beta >= s.high[t] {
		s.noRise[t] = math.Inf(1)
	}
	if beta <= s.low[t] {
		s.noFall[t] = math.Inf(1)
	}
}

// partner returns the row whose fall gains most as i rises, and the widest gap in residuals.
func (s *solver) partner(i int, rowI []float32) (j int, gap float64) {
	residual, noFall, diagonal := s.residual[:len(rowI)], s.noFall[:len(rowI)], s.diagonal[:len(rowI)]
	top, own := residual[i], diagonal[i]
	best := 0.0
	j = -1
	for t, k := range rowI {
		slope := top - residual[t] - noFall[t]
		if slope <= 0 {
			continue
		}
		if slope > gap {
			gap = slope
		}
		curvature := own + diagonal[t] - float64(k+k)
		if curvature <= 0 {
			curvature = leastCurvature
		}
		if gain := slope * slope; gain > best*curvature {
			j, best = t, gain/curvature
		}
	}
	return j, gap
}

// move raises β_i and lowers β_j by the best amount within their bounds, and returns it.
func (s *solver) move(i, j int, k float32) float64 {
	curvature := s.diagonal[i] + s.diagonal[j] - float64(k+k)
	if curvature <= 0 {
		curvature = leastCurvature
	}
	rise, fall := s.high[i]-s.beta[i], s.beta[j]-s.low[j]
	step := min((s.residual[i]-s.residual[j])/curvature, rise, fall)
	s.set(i, s.beta[i]+step)
	s.set(j, s.beta[j]-step)
	if step == rise {
		s.set(i, s.high[i])
	}
	if step == fall {
		s.set(j, s.low[j])
	}
	return step
}

// lanes holds, for each place in a group of four rows, the largest residual and where its first group starts.
type lanes struct {
	tops   [4]float64
	starts [4]int
}

// descend updates the residuals, and returns the row with the largest one that can rise, or −1.
func (s *solver) descend(step float64, rowI, rowJ []float32) int {
	residual, noRise, rowJ := s.residual[:len(rowI)], s.noRise[:len(rowI)], rowJ[:len(rowI)]
	next, top := -1, math.Inf(-1)
	done := 0
	if numeric.AVX2 {
		best := lanes{tops: [4]float64{top, top, top, top}}
		done = len(rowI) &^ 3
		descendAVX2(residual[:done], noRise, rowI, rowJ, step, &best)
		for lane, r := range best.tops {
			if t := best.starts[lane] + lane; r > top || r == top && t < next {
				next, top = t, r
			}
		}
	}
	for t := done; t < len(rowI); t++ {
		r := residual[t] - float64(step*(float64(rowI[t])-float64(rowJ[t])))
		residual[t] = r
		if r-noRise[t] > top {
			next, top = t, r
		}
	}
	return next
}

// intercept is the mean residual of the rows between their bounds, or else the middle of what the others allow.
func (s *solver) intercept() float64 {
	var sum, between float64
	floor, ceiling := math.Inf(-1), math.Inf(1)
	for t, r := range s.residual {
		if s.noRise[t]+s.noFall[t] == 0 {
			sum += r
			between++
		}
		floor, ceiling = max(floor, r-s.noRise[t]), min(ceiling, r+s.noFall[t])
	}
	if between > 0 {
		return sum / between
	}
	return float64((floor + ceiling) / 2)
}
