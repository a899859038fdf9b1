package trees

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/learn/fast/fasttest"
	"github.com/tandem-fs/tandem/internal/learn/learnertest"
	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/learner"
)

var (
	defaults = Learner{Trees: 100, Depth: 4, Bins: 64, Rate: 0.1}
	short    = Learner{Trees: 10, Depth: 3, Bins: 16, Rate: 0.3}
)

func TestConformance(t *testing.T) {
	learnertest.Run(t, defaults)
	learnertest.RunRegression(t, defaults)
}

func TestScoreGivesTheBitsOfFit(t *testing.T) {
	if err := errors.Join(fasttest.Check(t.Context(), short), fasttest.CheckRegression(t.Context(), short)); err != nil {
		t.Error(err)
	}
}

func TestScoreGivesTheBitsOfFitWithMissingValues(t *testing.T) {
	largest, smallest := Learner{Trees: 20, Depth: 12, Bins: 255, Rate: 1}, Learner{Trees: 20, Depth: 1, Bins: 1, Rate: 1}
	for i, l := range []Learner{short, largest, smallest} {
		for classes := 1; classes <= 3; classes++ {
			table := design{2001, 203, 9, classes, mixed, curved}.draw(uint64(i))
			for row := len(table.Labels); row < len(table.rows); row += 7 {
				table.rows[row][row%9] = math.NaN() // also in columns that miss nothing in training
			}
			got := table.score(t, table.scorer(t, l, upTo(9)...), nil, nil)
			if !slices.Equal(got, table.predict(t, l)) {
				t.Errorf("%+v, %d classes: Score and Fit differ", l, classes)
			}
		}
	}
}

func TestMissingValuesGoDownTheBetterSide(t *testing.T) {
	stump := Learner{Trees: 1, Depth: 1, Bins: 8, Rate: 1}
	x := learnertest.Matrix(slices.Repeat([][]float64{{-1}, {1}, {math.NaN()}}, 30)...)
	for _, want := range [][]float64{{0, 6, 0}, {0, 6, 6}, {0, 0, 6}} {
		p := learner.Problem{X: x, Classes: 1, Labels: make([]int32, 90), Targets: slices.Repeat(want, 30)}
		got, err := learnertest.Predict(t.Context(), stump, p, x)
		if err != nil || !slices.EqualFunc(got[:3], want, func(a, b float64) bool { return math.Abs(a-b) < 1e-5 }) {
			t.Errorf("low, high and missing values give %v, %v; want %v", got[:3], err, want)
		}
	}
}

func TestASmallTableLearns(t *testing.T) {
	table := design{16, 200, 1, 1, normal, func(row []float64) float64 { return 5 * row[0] }}.draw(1)
	if loss := table.loss(table.predict(t, defaults)); loss > 25.0/2 {
		t.Errorf("the squared error is %v, where the targets' variance is 25", loss)
	}
}

func TestRareClassesDoNotDiverge(t *testing.T) {
	table := design{600, 600, 4, 40, normal, func(row []float64) float64 { return row[0] }}.draw(1)
	table.Weights = slices.Repeat([]float64{1}, 600)
	for row, label := range table.Labels {
		if label%2 == 0 {
			table.Weights[row] = 0.01
		}
	}
	l := Learner{Trees: 20, Depth: 4, Bins: 64, Rate: 0.5}
	got, err := learnertest.Predict(t.Context(), l, table.Problem, table.X)
	if err != nil {
		t.Fatal(err)
	}
	for row, label := range table.Labels {
		if p := got[row*table.Classes+int(label)]; p < 1e-4 {
			t.Fatalf("training row %d gives its own class %v", row, p)
		}
	}
}

func TestBinsAreEvenAroundACommonValue(t *testing.T) {
	values := make([]float64, 1000)
	for row := range 300 {
		values[row] = float64(row-150) + 0.5
	}
	b := binner{bins: 11, trainingRows: 1000, allRows: 1000}
	f := b.bin(numeric.Sequence(nil, 1000), values)
	sizes := make([]int, f.width())
	for _, bin := range f.bins {
		sizes[bin]++
	}
	if want := []int{0, 30, 30, 30, 30, 30, 700, 30, 30, 30, 30, 30}; !slices.Equal(sizes, want) {
		t.Errorf("the bins hold %v rows, want %v", sizes, want)
	}
}

func TestFitHeedsItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	p := learnertest.Random(1, 100, 4, 2)
	features, _ := binMatrices(t.Context(), defaults.Bins, p.X, nil)
	b := newBooster(newObjective(p), 0)
	b.reset(features)
	_, binning := binMatrices(ctx, defaults.Bins, p.X, nil)
	boosting := b.boost(ctx, defaults)
	if !errors.Is(binning, context.Canceled) || !errors.Is(boosting, context.Canceled) {
		t.Errorf("binning returned %v and boosting %v", binning, boosting)
	}
}

func TestABagCostsItsNonZeros(t *testing.T) {
	allocated := func(rows int) uint64 {
		words := rows / 5
		x := &learner.Matrix{Offsets: []int32{0}, Columns: []int32{0, int32(words)}}
		p := learner.Problem{X: x, Classes: 2}
		for row := range rows {
			for word := row % (words / 5); word < words; word += words / 5 {
				x.Indices = append(x.Indices, int32(word))
				x.Values = append(x.Values, 1)
			}
			x.Offsets = append(x.Offsets, int32(len(x.Indices)))
			p.Labels = append(p.Labels, int32(row%2))
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		m, err := short.Fit(t.Context(), p)
		runtime.ReadMemStats(&after)
		if err != nil || len(m.(*model).nodes) <= short.Trees {
			t.Fatalf("the fit made no split: %v", err)
		}
		return after.TotalAlloc - before.TotalAlloc
	}
	if small, large := allocated(2000), allocated(8000); large > 5*small {
		t.Errorf("four times the rows and words take %d bytes in place of %d", large, small)
	}
}

func TestLoadRefusesTreesThatAWalkCouldLeave(t *testing.T) {
	leaves := []float64{1, 0, 0, 0, 2, 0, 0, 0}
	load := func(priors []float64, root ...float64) error {
		_, err := defaults.Load(numeric.Pack([]float64{3}, priors, append(root, leaves...)))
		return err
	}
	even := []float64{0.5, 0.5}
	if err := load(even, 0.5, 2, 2, 0); err != nil {
		t.Fatal(err)
	}
	for name, err := range map[string]error{
		"no such feature": load(even, 0.5, 3, 2, 0),
		"no such child":   load(even, 0.5, 2, 3, 0),
		"one child":       load(even, 0.5, 2, 1, 0),
		"part of a node":  load(even, 0.5),
		"one class":       load([]float64{0, 1}, 0.5, 2, 2, 0),
	} {
		if !errors.Is(err, numeric.ErrDamagedWeights) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// Column 1 tells nothing alone, and nothing that adds to column 0: only their product counts.
func TestStandInFindsAnInteraction(t *testing.T) {
	l := defaults.StandIn()
	for seed := range uint64(6) {
		product := func(row []float64) float64 { return row[0] * row[1] }
		table := design{800, 400, 30, 1 + int(seed%3), normal, product}.draw(seed)
		scorer := table.scorer(t, l, 0, 28, 29)
		var losses []float64
		for candidate := 1; candidate < 28; candidate++ {
			losses = append(losses, table.loss(table.score(t, scorer, table.terms(l, candidate), nil)))
		}
		if slices.Min(losses) != losses[0] {
			t.Errorf("seed %d: the first candidate should have the least of the losses %.3f", seed, losses)
		}
	}
}

func TestStandInRemovesACopyOrNoiseFirst(t *testing.T) {
	l := defaults.StandIn()
	var previous float64
	value := func(random *rand.Rand, column int) float64 {
		if column != 1 {
			previous = random.NormFloat64()
		}
		return previous
	}
	table := design{800, 400, 4, 2, value, func(row []float64) float64 { return 2*row[0] + row[2]/2 }}.draw(1)
	scorer := table.scorer(t, l, upTo(4)...)
	var losses []float64
	for column := range 4 {
		losses = append(losses, table.loss(table.score(t, scorer, nil, table.terms(l, column))))
	}
	if slices.Max(losses) != losses[2] {
		t.Errorf("without the copies, the weak column and the noise, the losses are %.3f", losses)
	}
}
