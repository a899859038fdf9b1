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

// Series that each wander slowly by themselves seem related to anyone who takes their days for independent.
func TestSlowNoiseOverTimeIsSeldomAClaim(t *testing.T) {
	const seeds = 40
	claimed := 0
	for seed := range uint64(seeds) {
		r := rand.New(rand.NewPCG(seed, 2))
		var rows []row
		var levels [4]float64
		for day := range 1000 {
			for i := range levels {
				levels[i] = 0.9*levels[i] + r.NormFloat64()
			}
			rows = append(rows, row{"day": day, "y": levels[0], "a": levels[1], "b": levels[2], "c": levels[3]})
		}
		found := newDriver(t, writeJob(t, rows, "data: {path: rows.jsonl, target: y}\nsplit: {time: day}")).result()
		if units := found.Runs[0].Test.Units; units != 14 {
			t.Fatalf("200 test days count as %d units", units)
		}
		if claims(found) {
			claimed++
		}
	}
	if claimed > seeds/10 {
		t.Errorf("%d of %d jobs make a claim", claimed, seeds)
	}
}
