package eval_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

func TestTheBaselineOfASplitByTimeKnowsNoLaterRow(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	var rows []row
	for day := range 120 { // the second class has a quarter of the first 40 days, and all the rest
		label := 1
		if day < 40 && day%4 != 0 {
			label = 0
		}
		fields := measured(r, label, 1)
		fields["day"] = day
		rows = append(rows, fields)
	}
	plan := "split: {time: day, test_folds: 2, validation_folds: 2}\nlearners: gaussian-nb"
	baseline := newDriver(t, writeJob(t, rows, plan)).result().Baseline
	// The second period is guessed from the first, and so wrongly. Pooled frequencies would get every row right.
	for part, got := range map[string]float64{
		"validation": baseline.Validation.Of(metric.Accuracy), "test": baseline.Test.Of(metric.Accuracy),
	} {
		if math.Abs(got-0.5) > 1e-9 {
			t.Errorf("the baseline's %s accuracy is %v, want 0.5", part, got)
		}
	}
}
