//go:build full

package eval_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/job/result"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

const noiseSeeds = 200

// chance is what any model scores on three equally likely classes that its features know nothing of.
var chance = map[string]float64{metric.MRR: (1 + 1.0/2 + 1.0/3) / 3, metric.Accuracy: 1.0 / 3, metric.BalancedAccuracy: 1.0 / 3, metric.ROCAUC: 0.5}

// noise returns a table of random labels and six random features. The rows of a unit have one label and
// nearly the same features. With a signal, the first feature leans that far towards the label.
func noise(seed, units, unitRows int, signal float64) string {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	var csv strings.Builder
	csv.WriteString("y,unit,a1,a2,a3,b1,b2,b3\n")
	for unit := range units {
		label := random.IntN(3)
		var centre [6]float64
		for i := range centre {
			centre[i] = random.NormFloat64()
		}
		centre[0] += signal * float64(label)
		for range unitRows {
			fmt.Fprintf(&csv, "%d,%d", label, unit)
			for _, x := range centre {
				fmt.Fprintf(&csv, ",%.4f", x+random.NormFloat64()/4)
			}
			csv.WriteString("\n")
		}
	}
	return csv.String()
}

func runOnNoise(t *testing.T, dir, csv, split string, seed int) *result.Result {
	exclude := ", exclude: unit"
	if strings.Contains(split, "by:") {
		exclude = ""
	}
	text := fmt.Sprintf(`data: {path: noise.csv, label: y%s}
split: %s
seed: %d
views: [{name: a, groups: "a*"}, {name: b, groups: "b*"}]
learners: gaussian-nb
strategies: [sffs, dual-sffs, all]`, exclude, split, seed)
	for name, content := range map[string]string{"noise.csv": csv, "plan.yaml": text} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return newDriver(t, filepath.Join(dir, "plan.yaml")).result()
}

// claims reports whether any test of a job, between runs or against a baseline, has found a difference.
func claims(r *result.Result) bool {
	found := func(gain *result.Gain) bool { return gain != nil && gain.Verdict != result.Unclear }
	return slices.ContainsFunc(r.Comparisons, func(c result.Comparison) bool { return found(&c.Gain) }) ||
		slices.ContainsFunc(r.Runs, func(run result.Run) bool { return found(run.OverBaseline) || found(run.OverAllGroups) })
}

func TestNoiseLooksLikeChance(t *testing.T) {
	for _, c := range []struct {
		split           string
		units, unitRows int
	}{
		{"{}", 500, 1},
		{"{by: unit}", 150, 4},
		{"{test_folds: 3}", 200, 1},
		{"{repeats: 4}", 200, 1},
	} {
		t.Run(c.split, func(t *testing.T) {
			t.Parallel()
			dir, covered, claimed, warned := t.TempDir(), map[string]int{}, 0, 0
			var validation, test float64
			for seed := range noiseSeeds {
				r := runOnNoise(t, dir, noise(seed, c.units, c.unitRows, 0), c.split, seed)
				index, err := r.Find("")
				if err != nil {
					t.Fatal(err)
				}
				best := r.Runs[index]
				for name, value := range chance {
					if interval := best.Test.Intervals[name]; interval.Low <= value && value <= interval.High {
						covered[name]++
					}
				}
				if claims(r) {
					claimed++
				}
				warned += len(r.Warnings)
				validation, test = validation+best.Validation.Of(metric.MRR)/noiseSeeds, test+best.Test.Of(metric.MRR)/noiseSeeds
			}
			t.Logf("of %d seeds, chance is covered in %v and %d claim a difference; MRR is %.3f on validation and %.3f on test", noiseSeeds, covered, claimed, validation, test)
			if percent := 100 * float64(covered[metric.MRR]) / noiseSeeds; percent < 91 || percent > 99 {
				t.Errorf("the interval covers chance in %g%%", percent)
			}
			if 100*claimed > 9*noiseSeeds || warned > 0 {
				t.Errorf("%d jobs claim a difference, and there are %d warnings", claimed, warned)
			}
		})
	}
}

func TestASignalIsFound(t *testing.T) {
	for _, split := range []string{"{}", "{test_folds: 3}", "{repeats: 4}"} {
		for _, run := range runOnNoise(t, t.TempDir(), noise(0, 500, 1, 1.5), split, 0).Runs {
			if run.OverBaseline.Verdict != result.Better || run.Test.Intervals[metric.MRR].Low <= chance[metric.MRR] {
				t.Errorf("%s, %s: %+v and %+v", split, run.Name, run.OverBaseline, run.Test.Intervals)
			}
			if split == "{repeats: 4}" && run.Test.Units >= run.Test.Rows {
				t.Errorf("%d test rows of repeats count as %d units", run.Test.Rows, run.Test.Units)
			}
			if len(run.Trials) > 0 && run.Strategy != "all" && run.Stability.Groups[0] != (result.Frequency{Group: "a1", Trials: len(run.Trials), Share: 1}) {
				t.Errorf("%s, %s: %+v", split, run.Name, run.Stability)
			}
		}
	}
}
