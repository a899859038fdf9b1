package metric

import "slices"

// Truth is what is known of some scored rows.
type Truth struct {
	Labels []int32
	// Strata gives each row's Row.Stratum. Nil puts all in one.
	Strata []int32
}

// AddFold appends the rows that one model scores. Fold is a number above 0 that no other model has.
//
// Each fold is a stratum, unless its rows are all of one class, as under leave-one-out. They cannot then be set
// against each other, and all such folds share stratum 0. That errs against the model: a fold's own class is the
// rarer in its training rows.
func (t *Truth) AddFold(labels []int32, fold int32) {
	if !slices.ContainsFunc(labels, func(label int32) bool { return label != labels[0] }) {
		fold = 0
	}
	t.Labels = append(t.Labels, labels...)
	t.Strata = append(t.Strata, slices.Repeat([]int32{fold}, len(labels))...)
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
