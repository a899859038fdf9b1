//go:build full

package eval_test

import (
	"flag"
	"fmt"
	"maps"
	"math"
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
defaults: paper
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

func TestNoiseLooksLikeChance(t *testing.T) {
	for _, c := range []struct {
		split           string
		units, unitRows int
		widest          float64
	}{
		{"{}", 500, 1, 1.2},
		{"{by: unit}", 150, 4, 1.2},
		{"{test_folds: 3}", 200, 1, 1.2 * math.Sqrt2},
		{"{repeats: 4}", 200, 1, 1.2 * math.Sqrt2},
	} {
		t.Run(c.split, func(t *testing.T) {
			t.Parallel()
			dir, covered, claimed, warned := t.TempDir(), map[string]int{}, 0, 0
			var validation, test, squares, width float64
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
				interval, score := best.Test.Intervals[metric.MRR], best.Test.Of(metric.MRR)
				width += (interval.High - interval.Low) / noiseSeeds
				squares += score * score / noiseSeeds
				validation, test = validation+best.Validation.Of(metric.MRR)/noiseSeeds, test+best.Test.Of(metric.MRR)/noiseSeeds
			}
			t.Attr("split", c.split)
			t.Attr("rows", fmt.Sprint(c.units*c.unitRows))
			t.Attr("jobs", fmt.Sprint(noiseSeeds))
			t.Attr("claims", fmt.Sprint(claimed))
			t.Attr("chance", fmt.Sprintf("%.3f", chance[metric.MRR]))
			t.Attr("validation", fmt.Sprintf("%.3f", validation))
			t.Attr("test", fmt.Sprintf("%.3f", test))
			for name := range chance {
				t.Attr("covered-"+name, fmt.Sprint(covered[name]))
			}
			if percent := 100 * float64(covered[metric.MRR]) / noiseSeeds; percent < 91 {
				t.Errorf("the interval covers chance in %g%%", percent)
			}
			// A count near 100% cannot tell a wide interval from a very wide one, so the width is held to the
			// spread of the figure itself. So many seeds give that to 5%, and pooled trials allow for twice its variance.
			ratio := width / (2 * 1.96 * math.Sqrt(squares-test*test))
			t.Attr("width", fmt.Sprintf("%.2f", ratio))
			if ratio > c.widest {
				t.Errorf("the interval is %.2f times as wide as that spread needs", ratio)
			}
			if 100*claimed > 5*noiseSeeds || warned > 0 {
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

var everyMetric = flag.Bool("every-metric", false, "give every metric all the seeds of noise, and not just its share")

// repeatedRows has several rows of each of 60 patients, which differ by so much.
func repeatedRows(r *rand.Rand, signal, differ float64, named bool) (rows []row) {
	for patient, centre := range balancedRows(r, 60, signal) {
		for range 4 {
			fields := maps.Clone(centre)
			for column := range 6 {
				name := fmt.Sprint("x", column)
				fields[name] = centre[name].(float64) + differ*r.NormFloat64()
			}
			if named {
				fields["patient_id"] = fmt.Sprint("p", patient)
			}
			rows = append(rows, fields)
		}
	}
	return rows
}

// designs are ways to split that have made noise look like a finding. The last two leave it all to the defaults.
var designs = []struct {
	name, split string
	rows        func(r *rand.Rand, signal float64) []row
}{
	{"default", "{}", func(r *rand.Rand, signal float64) []row { return balancedRows(r, 300, signal) }},
	{"leave-one-out", "{test_folds: 40}", func(r *rand.Rand, signal float64) []row { return balancedRows(r, 40, signal) }},
	{"by site", "{test_folds: 8, by: site}", siteRows},
	{"repeated units", "{}", func(r *rand.Rand, signal float64) []row { return repeatedRows(r, signal, 0.1, true) }},
	{"copied rows", "{}", func(r *rand.Rand, signal float64) []row { return repeatedRows(r, signal, 0, false) }},
}

func TestEveryDesignClaimsASignalAndNotNoise(t *testing.T) {
	const signalSeeds = 30
	var metrics []string
	for _, m := range metric.For(metric.Classes) {
		metrics = append(metrics, m.Name)
	}
	for _, design := range designs {
		t.Run(design.name, func(t *testing.T) {
			t.Parallel()
			// count runs seeded jobs, which take some metrics in turn, and counts those for which something holds.
			count := func(seeds int, signal float64, metrics []string, holds func(*result.Result) bool) (jobs int) {
				for seed := range seeds {
					plan := fmt.Sprintf("split: %s\nseed: %d\nmetric: %s\nlearners: gaussian-nb\nstrategies: [sffs, all]",
						design.split, seed, metrics[seed%len(metrics)])
					rows := design.rows(rand.New(rand.NewPCG(uint64(seed), 1)), signal)
					if holds(newDriver(t, writeJob(t, rows, plan)).result()) {
						jobs++
					}
				}
				return jobs
			}
			found := func(r *result.Result) bool { return r.Runs[0].OverChance.Verdict == result.Better }
			studies := [][]string{metrics}
			if *everyMetric {
				studies = slices.Collect(slices.Chunk(metrics, 1))
			}
			t.Attr("rows", fmt.Sprint(len(design.rows(rand.New(rand.NewPCG(0, 1)), 0))))
			t.Attr("noise-jobs", fmt.Sprint(noiseSeeds))
			t.Attr("signal-jobs", fmt.Sprint(signalSeeds))
			for _, study := range studies {
				noise, signal := count(noiseSeeds, 0, study, claims), count(signalSeeds, 3, study, found)
				t.Attr("metrics", strings.Join(study, " "))
				t.Attr("claims", fmt.Sprint(noise))
				t.Attr("signals", fmt.Sprint(signal))
				if 100*noise > 5*noiseSeeds || 10*signal < 8*signalSeeds {
					t.Errorf("%v: %d claims on noise are too many, or %d signals too few", study, noise, signal)
				}
			}
		})
	}
}

func TestRivalsClaimNothingOnNoise(t *testing.T) {
	t.Parallel()
	const seeds = 100
	dir, claimed := t.TempDir(), 0
	for seed := range seeds {
		r := runOnNoise(t, dir, noise(seed, 90, 1, 0), "{}\nrivals: true\nmetric: log-loss", seed)
		if claims(r) {
			claimed++
		}
	}
	t.Logf("%d of %d jobs claim a difference", claimed, seeds)
	if 100*claimed > 5*seeds {
		t.Error("that is too many")
	}
}
