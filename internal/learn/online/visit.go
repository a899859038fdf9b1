package online

import (
	"iter"
	"math"
)

// visitPlain is the twin of visitAVX2, and rounds exactly as it does.
func (t *trainer) visitPlain(rows []row) {
	for i := range rows {
		row := &rows[i]
		t.seen++
		t.score(row)
		if t.update == logistic {
			t.logisticStep(row)
			continue
		}
		rival := t.rival(int(row.label))
		switch loss := 1 - t.scores[row.label] + t.scores[rival]; {
		case t.update == confidenceWeighted:
			t.confidenceStep(row, rival, t.scores[row.label]-t.scores[rival])
		case !(loss > 0): // the other rules leave a row without a loss alone
		case t.update == passiveAggressive:
			t.marginStep(t.weights, row, rival, min(loss*row.gain, row.limit))
		case t.update == averagedHinge:
			step := row.gain / math.Sqrt(t.seen)
			t.marginStep(t.weights, row, rival, step)
			t.marginStep(t.auxiliary, row, rival, step*(1-t.seen/t.planned))
		case t.update == adaptive:
			beta := 1 / (t.variance(row, rival) + row.slack)
			t.gaussianStep(row, rival, loss*beta, beta)
		}
	}
}

// entries yields the place and the value of each of a row's entries.
func (t *trainer) entries(row *row) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		values := t.values[row.from:row.to]
		for i, place := range t.places[row.from:row.to] {
			if !yield(int(place), values[i]) {
				return
			}
		}
	}
}

func (t *trainer) score(row *row) {
	for class := 0; class < t.classes; class += 4 {
		s := (*[4]float64)(t.mask[class:])
		s0, s1, s2, s3 := s[0], s[1], s[2], s[3]
		for at, x := range t.entries(row) {
			w := t.weights[at+class : at+class+4]
			s0, s1, s2, s3 = math.FMA(w[0], x, s0), math.FMA(w[1], x, s1), math.FMA(w[2], x, s2), math.FMA(w[3], x, s3)
		}
		s = (*[4]float64)(t.scores[class:])
		s[0], s[1], s[2], s[3] = s0, s1, s2, s3
	}
}

func (t *trainer) rival(label int) int {
	rival, best := 0, math.Inf(-1)
	for class, score := range t.scores[:t.classes] {
		if score > best && class != label {
			rival, best = class, score
		}
	}
	return rival
}

// marginStep adds step·x to the weights of the row's class, and takes it from the rival's.
func (t *trainer) marginStep(weights []float64, row *row, rival int, step float64) {
	t.moved = true
	for at, x := range t.entries(row) {
		y, r := at+int(row.label), at+rival
		weights[y], weights[r] = math.FMA(step, x, weights[y]), math.FMA(-step, x, weights[r])
	}
}

// variance returns v, the variance of the margin.
func (t *trainer) variance(row *row, rival int) (v float64) {
	for at, x := range t.entries(row) {
		v = math.FMA(t.auxiliary[at+int(row.label)]+t.auxiliary[at+rival], x*x, v)
	}
	return v
}

// confidenceStep is the step of SCW-II, which is that of CW when the row has no slack.
// The paper's formulas are rearranged so that no power of v underflows and β does not cancel.
func (t *trainer) confidenceStep(row *row, rival int, margin float64) {
	v := t.variance(row, rival)
	phi2 := t.phi * t.phi
	needed := phi2 * v
	if !(margin*math.Abs(margin) < needed) {
		return
	}
	n := v + row.slack
	h := float64(phi2 * (v / n))
	half := float64(float64(margin*0.5) * h)
	root := math.Sqrt(float64(half*half) + float64(needed*(1+h)))
	alpha := min(max((root-(margin+half))*(row.gain/(n*(1+h))), 0), row.limit)
	a := float64(alpha * (v * t.phi))
	beta := alpha * (t.phi + t.phi) / (a + math.Sqrt(float64(a*a)+float64(4*v)))
	t.gaussianStep(row, rival, alpha, beta)
}

// gaussianStep moves the weights by ±α·σx, and lowers their variances by β·(σx)².
func (t *trainer) gaussianStep(row *row, rival int, alpha, beta float64) {
	t.moved = true
	for at, x := range t.entries(row) {
		y, r := at+int(row.label), at+rival
		own, other := t.auxiliary[y]*x, t.auxiliary[r]*x
		t.weights[y], t.weights[r] = math.FMA(alpha, own, t.weights[y]), math.FMA(-alpha, other, t.weights[r])
		t.auxiliary[y] = max(math.FMA(-beta, own*own, t.auxiliary[y]), minVariance)
		t.auxiliary[r] = max(math.FMA(-beta, other*other, t.auxiliary[r]), minVariance)
	}
}
