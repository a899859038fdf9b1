package trees

import (
	"math"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/learn/learnertest"
)

// plain is boosting as the formulas have it: real numbers, and every split tried on the rows themselves.
type plain struct {
	Learner
	table
	features []*feature
	g, h     []float64
}

func (p *plain) sums(rows []int) (g, h float64, training int) {
	for _, row := range rows {
		if row < len(p.Labels) {
			g += p.g[row]
			h += p.h[row]
			training++
		}
	}
	return g, h, training
}

// sides splits rows by one feature.
func (p *plain) sides(rows []int, f *feature, cut float64, missingLeft bool) (left, right []int) {
	for _, row := range rows {
		if x := p.rows[row][f.index]; x <= cut || math.IsNaN(x) && missingLeft {
			left = append(left, row)
		} else {
			right = append(right, row)
		}
	}
	return left, right
}

func (p *plain) grow(scores []float64, rows []int, depth int) {
	g, h, training := p.sums(rows)
	leaf := leafRows(len(p.Labels))
	least := max((float64(leaf)-0.5)*h/float64(training), leafHessian)
	best := g * g / h
	var bestLeft, bestRight []int
	for _, f := range p.features {
		if depth == 0 || training < 2*leaf {
			break
		}
		for _, cut := range append(slices.Clone(f.cuts), math.Inf(1)) {
			for _, missingLeft := range []bool{true, false} {
				left, right := p.sides(rows, f, cut, missingLeft)
				gl, hl, _ := p.sums(left)
				gr, hr, _ := p.sums(right)
				if gain := gl*gl/hl + gr*gr/hr; min(hl, hr) >= least && gain > best {
					best, bestLeft, bestRight = gain, left, right
				}
			}
		}
	}
	if bestLeft == nil {
		for _, row := range rows {
			scores[row] -= p.Rate * g / h
		}
		return
	}
	p.grow(scores, bestLeft, depth-1)
	p.grow(scores, bestRight, depth-1)
}

// predictions turns one row's scores into its target or probabilities.
func (p *plain) predictions(scores [][]float64, row int) []float64 {
	predicted := p.Priors()
	if p.Classes == 1 {
		return []float64{predicted[0] + scores[0][row]}
	}
	total := 0.0
	for class := range predicted {
		predicted[class] *= math.Exp(scores[class][row])
		total += predicted[class]
	}
	for class := range predicted {
		predicted[class] /= total
	}
	return predicted
}

// fit returns the predictions for the training rows, row after row.
func (p *plain) fit() (all []float64) {
	n := len(p.Labels)
	p.g, p.h = make([]float64, n), make([]float64, n)
	var scores [][]float64
	for range p.Classes {
		scores = append(scores, make([]float64, n))
	}
	for round := 0; ; round++ {
		all = nil
		for row := range n {
			all = append(all, p.predictions(scores, row)...)
		}
		if round == p.Trees {
			return all
		}
		for class := range p.Classes {
			if p.Classes == 2 && class == 0 {
				continue
			}
			for row := range n {
				g, h := p.derivatives(row, class, all[row*p.Classes+class])
				p.g[row], p.h[row] = p.Weight(row)*g, p.Weight(row)*h
			}
			p.grow(scores[class], upTo(n), p.Depth)
		}
	}
}

func (p *plain) derivatives(row, class int, predicted float64) (g, h float64) {
	if p.Classes == 1 {
		return predicted - p.Targets[row], 1
	}
	g, h = predicted, predicted*(1-predicted)
	if int(p.Labels[row]) == class {
		g--
	}
	if p.Classes > 2 {
		h *= float64(p.Classes) / float64(p.Classes-1)
	}
	return g, h
}

func TestFitMatchesItsPlainTwin(t *testing.T) {
	l := Learner{Trees: 4, Depth: 3, Bins: 8, Rate: 0.3}
	for seed := range uint64(6) {
		table := design{301, 0, 7 + int(seed), 1 + int(seed%3), mixed, curved}.draw(seed)
		if table.Classes > 1 || seed == 0 { // without weights, classes give many splits the very same gain
			table.Problem = learnertest.Weighted(table.Problem)
		}
		features, err := binMatrices(t.Context(), l.Bins, table.X, nil)
		if err != nil {
			t.Fatal(err)
		}
		want := (&plain{Learner: l, table: table, features: features}).fit()
		got, err := learnertest.Predict(t.Context(), l, table.Problem, table.X)
		if err != nil {
			t.Fatal(err)
		}
		for i := range want {
			if !(math.Abs(got[i]-want[i]) < 1e-5) {
				t.Fatalf("seed %d: prediction %d is %v, want %v", seed, i, got[i], want[i])
			}
		}
	}
}
