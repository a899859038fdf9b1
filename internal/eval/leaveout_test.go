package eval_test

import (
	"math"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/eval/fit"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/sys/cache"
)

// Its twin gives one row at a time no weight, which keeps that row out of training and changes nothing else.
func TestLeavingOneOutEqualsAFitForEachRow(t *testing.T) {
	for _, data := range []string{ofClasses, ofNumbers} {
		plan := "learners: [ridge]\nstrategies: [sffs]\nsplit: {leave_one_out: true, test: 0}"
		d := newDriver(t, writeJob(t, tiedRows(1)[:30], data+tiedViews+plan))
		predict := func(split search.Split, groups []int, standIn bool, unweighted int) []float64 {
			data, err := fit.Open(t.Context(), d.spec, d.blobs, cache.New(1<<30))
			if err != nil {
				t.Fatal(err)
			}
			data.Rows.Weights = slices.Repeat([]float64{1}, len(data.Rows.Labels))
			if unweighted >= 0 {
				data.Rows.Weights[unweighted] = 0
			}
			ask := search.Ask{Split: split, Sides: []search.Side{{Base: groups[:len(groups)/2], StandIn: standIn}}}
			p, err := (&fit.Fitter{Data: data}).Side(t.Context(), ask, 0)
			if err != nil {
				t.Fatal(err)
			}
			values := make([]float64, p.ProbabilityCount())
			if err := p.Probabilities(t.Context(), values, groups); err != nil {
				t.Fatal(err)
			}
			return values
		}
		whole := d.spec.Validation(0)
		for _, split := range []search.Split{whole, whole.TrainingOn([]int{1})} {
			for _, groups := range [][]int{nil, {0, 1, 4}} {
				got, classes := predict(split, groups, false, -1), d.spec.Classes
				for i, rough := range predict(split, groups, true, -1) {
					if math.Abs(rough-got[i]) > 1e-9 {
						t.Fatalf("%v on %v: the stand-in gives %v for %v", split, groups, rough, got[i])
					}
				}
				for row := 0; row < 30 && classes == 1; row++ { // probabilities are calibrated on all rows at once
					if want := predict(split, groups, false, row)[row]; math.Abs(got[row]-want) > 1e-9 {
						t.Fatalf("%v on %v: row %d gets %v, want %v", split, groups, row, got[row], want)
					}
				}
			}
		}
	}
}
