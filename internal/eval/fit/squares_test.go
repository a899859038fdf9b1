package fit

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
	"github.com/tandem-fs/tandem/internal/prepare"
	"github.com/tandem-fs/tandem/internal/sys/cache"
	text "github.com/tandem-fs/tandem/internal/text/features"
	"github.com/tandem-fs/tandem/plan"
)

// awkwardCells returns a row of numbers of several kinds, and last a category.
func awkwardCells(random *rand.Rand) (target float64, cells []any) {
	a, b := random.NormFloat64(), random.NormFloat64()
	sometimes := func(share float64, value, otherwise any) any {
		if random.Float64() < share {
			return value
		}
		return otherwise
	}
	return 500 + a - 2*b + random.NormFloat64(), []any{
		a, 1e6 + b, sometimes(0.8, b+random.NormFloat64(), ""), sometimes(0.7, 3+a*a, ""), sometimes(0.2, 1+b*b, 0),
		sometimes(0.5, 1, 0), a - 3*b, random.NormFloat64() / 1000, sometimes(0.5, "red", "blue"),
	}
}

// regressionData prepares a table of random rows for ridge. Each column is a group.
func regressionData(t testing.TB, rows int, cells func(*rand.Rand) (float64, []any), keys string) *Data {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	var csv strings.Builder
	for row := range rows {
		target, own := cells(random)
		if row == 0 {
			for i := range own {
				fmt.Fprintf(&csv, "x%d,", i)
			}
			csv.WriteString("y\n")
		}
		for _, cell := range own {
			fmt.Fprint(&csv, cell, ",")
		}
		fmt.Fprintln(&csv, target)
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "table.csv"), []byte(csv.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	p, err := plan.Parse(filepath.Join(dir, "plan.yaml"), []byte("defaults: paper\ndata: {path: table.csv, target: y}\n"+keys))
	if err != nil {
		t.Fatal(err)
	}
	blobs := new(blob.Memory)
	spec, _, err := prepare.Job(t.Context(), p, blobs, text.Options{Threads: 1})
	if err != nil {
		t.Fatal(err)
	}
	data, err := Open(t.Context(), spec, blobs, cache.New(1<<30))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func rankerOf(t testing.TB, data *Data, base []int) *SquaresRanker {
	t.Helper()
	ask := search.Ask{Split: data.Spec.Validation(0), Sides: []search.Side{{Base: base, StandIn: true}}}
	ranker, err := (&Fitter{Data: data}).SquaresSide(t.Context(), ask, 0)
	if err != nil {
		t.Fatal(err)
	}
	return ranker
}

func fittedSquares(t *testing.T, data *Data, groups []int) metric.Squares {
	t.Helper()
	split := data.Spec.Validation(0)
	predictions, err := (&Fitter{Data: data}).Predict(t.Context(), split, 0, groups)
	if err != nil {
		t.Fatal(err)
	}
	_, truth := data.Scored(split)
	squares := metric.SquaresOf(truth.Targets)
	for i, target := range truth.Targets {
		squares.Errors += (predictions[i] - target) * (predictions[i] - target)
	}
	return squares
}

const fiveFolds = "split: {validation_folds: 5, test: 0.2}\n"

func TestSquaresAreThoseOfAFitWhateverCameBefore(t *testing.T) {
	const category = 8
	for _, keys := range []string{
		fiveFolds + "learners: [{type: ridge, penalty: 20}]",
		fiveFolds + "learners: [{type: ridge, scale: none}]",
		"learners: [{type: ridge, scale: maxabs}]",
		"split: {validation_folds: 3, validation_repeats: 2, test: 0.2}\nlearners: [ridge]",
	} {
		data := regressionData(t, 650, awkwardCells, keys)
		uncached := *data
		uncached.Memory = cache.New(0)
		for _, base := range [][]int{nil, {3}, {1, 3}, {0, 1, 2, 3}, {0, 2, 4}, {0, 1, 2, 3, 4, 5, 6}} {
			ranker, anew := rankerOf(t, data, base), rankerOf(t, &uncached, base)
			for _, group := range []int{search.Nothing, 0, 1, 2, 3, 4, 5, 6, 7, category} {
				got, ok, err := ranker.Squares(t.Context(), group)
				if err != nil || ok != (group != category && !slices.Contains(base, group)) {
					t.Fatalf("%s: %d beside %v is served: %v, %v", keys, group, base, ok, err)
				}
				if !ok {
					continue
				}
				side := search.Side{Base: base, Moves: []int{group}}
				want := fittedSquares(t, data, side.Groups(1))
				if got.Rows != want.Rows || got.Total != want.Total || !(math.Abs(got.Errors/want.Errors-1) < 1e-8) {
					t.Errorf("%s: %d beside %v gives %v, want %v", keys, group, base, got, want)
				}
				if again, _, _ := anew.Squares(t.Context(), group); again != got {
					t.Errorf("%s: %d beside %v gives %v, and %v with no cache", keys, group, base, got, again)
				}
			}
		}
		if rankerOf(t, data, []int{category}) != nil {
			t.Errorf("%s: a base of categories has a ranker", keys)
		}
	}
}

func TestSquaresDeclineWhatTheyWouldGetWrong(t *testing.T) {
	for _, keys := range []string{
		fiveFolds + "learners: [{type: ridge, scale: minmax}]",
		"split: {leave_one_out: true, test: 0.2}\nlearners: [ridge]",
	} {
		if rankerOf(t, regressionData(t, 50, awkwardCells, keys), nil) != nil {
			t.Errorf("%s has a ranker", keys)
		}
	}
	data := regressionData(t, 50, awkwardCells, fiveFolds+"learners: [{type: ridge, penalty: 1.0e-12}]")
	if _, ok, err := rankerOf(t, data, []int{0, 1}).Squares(t.Context(), 6); ok || err != nil {
		t.Errorf("a collinear column with next to no penalty is served: %v, %v", ok, err)
	}
}

// BenchmarkSquares times a candidate in twelve forward steps on 500 columns, in five folds of 2,000 rows.
// Each pass starts with only the table in memory.
func BenchmarkSquares(b *testing.B) {
	const columns, steps = 500, 12
	data := regressionData(b, 2500, func(random *rand.Rand) (target float64, cells []any) {
		for range columns {
			cells = append(cells, float32(random.NormFloat64()))
		}
		return random.NormFloat64(), cells
	}, fiveFolds+"learners: [ridge]")
	candidates := 0
	for b.Loop() {
		b.StopTimer()
		data.Memory = cache.New(1 << 30)
		for column := range columns {
			if _, err := data.Column(b.Context(), column); err != nil {
				b.Fatal(err)
			}
		}
		b.StartTimer()
		var base []int
		for step := range steps {
			ranker := rankerOf(b, data, base)
			for group := step; group < columns; group++ {
				if _, ok, err := ranker.Squares(b.Context(), group); !ok {
					b.Fatal(group, err)
				}
				candidates++
			}
			base = append(base, step)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(candidates), "ns/candidate")
}
