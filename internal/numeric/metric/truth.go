package metric

import "slices"

// Truth is what is known of some scored rows.
type Truth struct {
	Labels []int32
	// Targets holds the numbers to predict in regression, where the labels are all 0.
	Targets []float64
	// Strata gives each row's Row.Stratum. Nil puts all in one.
	Strata []int32
}

// AddFold appends the rows that one model scores. Fold is a number above 0 that no other model has.
//
// Each fold is a stratum, unless its rows are all of one class or number, as under leave-one-out. They cannot then be set
// against each other, and all such folds share stratum 0. That errs against the model: a fold's own class is the
// rarer in its training rows.
func (t *Truth) AddFold(labels []int32, targets []float64, fold int32) {
	if !varies(labels) && !varies(targets) {
		fold = 0
	}
	t.Labels = append(t.Labels, labels...)
	t.Targets = append(t.Targets, targets...)
	t.Strata = append(t.Strata, slices.Repeat([]int32{fold}, len(labels))...)
}

func varies[T comparable](values []T) bool {
	return slices.ContainsFunc(values, func(value T) bool { return value != values[0] })
}

func (t Truth) stratum(row int) int32 {
	if t.Strata == nil {
		return 0
	}
	return t.Strata[row]
}

// ByStratum lists the rows of each stratum, in the order in which the strata first occur.
func (p *Predictions) ByStratum() (strata [][]int32) {
	places := map[int32]int{}
	place := 0
	for r, row := range p.Rows {
		if r == 0 || row.Stratum != p.Rows[r-1].Stratum { // a fold's rows lie together
			var seen bool
			place, seen = places[row.Stratum]
			if !seen {
				place = len(strata)
				places[row.Stratum] = place
				strata = append(strata, nil)
			}
		}
		strata[place] = append(strata[place], int32(r))
	}
	return strata
}
