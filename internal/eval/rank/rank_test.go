package rank

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/learner"
)

// problemOf makes a column of each feature.
func problemOf(rows [][]float64) (p learner.Problem, groups [][]int) {
	x := &learner.Matrix{Offsets: []int32{0}, Columns: []int32{0}}
	for i := range rows[0] {
		x.Columns = append(x.Columns, int32(i+1))
		groups = append(groups, []int{i})
	}
	for _, row := range rows {
		for i, value := range row {
			if value != 0 {
				x.Indices = append(x.Indices, int32(i))
				x.Values = append(x.Values, value)
			}
		}
		x.Offsets = append(x.Offsets, int32(len(x.Values)))
	}
	return learner.Problem{X: x, Labels: make([]int32, len(rows)), Classes: 1}, groups
}

// example has correlated columns of many sizes, of which every fourth is sparse. The first eight tell less and
// less of the target. With more than one class, the target's ranges are the classes.
func example(rows, columns, classes int) (learner.Problem, [][]int) {
	random := rand.New(rand.NewPCG(uint64(rows), uint64(classes)))
	values, targets := make([][]float64, rows), make([]float64, rows)
	for row := range values {
		shared := random.NormFloat64()
		targets[row] = random.NormFloat64()
		for i := range columns {
			x := random.NormFloat64() + shared/2
			if i%4 == 3 {
				x = 3 * max(x-1, 0)
			}
			targets[row] += x * float64(max(8-i, 0)*(1-i%2*2)) / 6
			values[row] = append(values[row], x*float64(1+i))
		}
	}
	p, groups := problemOf(values)
	p.Classes = classes
	if classes == 1 {
		p.Targets = targets
	}
	for row, target := range targets {
		p.Labels[row] = int32(min(max(target/2+float64(classes)/2, 0), float64(classes-1)))
	}
	return p, groups
}

func lassoSets(t testing.TB, table *Table, most int) [][]int {
	sets, err := table.LassoSets(t.Context(), most)
	if err != nil {
		t.Fatal(err)
	}
	return sets
}

func TestTheLassoPassesOverACopyAndTheFilterDoesNot(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var rows [][]float64
	var targets []float64
	for range 300 {
		strong, weak := random.NormFloat64(), random.NormFloat64()
		rows = append(rows, []float64{7, random.NormFloat64(), weak, strong + random.NormFloat64()/2, strong})
		targets = append(targets, 1e200*(3*strong+weak))
	}
	p, groups := problemOf(rows)
	p.Targets = targets
	table := New(p, groups)
	if got := Descending(table.FScores()); !slices.Equal(got, []int{4, 3, 2, 1, 0}) {
		t.Errorf("the filter's order is %v", got)
	}
	if got := lassoSets(t, table, 9); len(got) != 5 || !slices.Equal(got[1], []int{4, 2}) || got[4][4] != 0 {
		t.Errorf("the lasso gives %v", got)
	}
	if got, _ := table.LassoOrder(t.Context(), 2); !slices.Equal(got, []int{4, 2}) {
		t.Errorf("the lasso's order is %v", got)
	}
	if got := table.Likeness(4); math.Abs(got[3]-math.Sqrt(0.8)) > 0.03 || got[0] != 0 || got[1] > 0.15 {
		t.Errorf("the likenesses are %v", got)
	}
}

func TestASetIsTheSameHoweverManyAreAskedFor(t *testing.T) {
	for _, classes := range []int{1, 2, 3} {
		table := New(example(20, 60, classes))
		whole := lassoSets(t, table, 60)
		if len(slices.Compact(slices.Sorted(slices.Values(whole[59])))) != 60 {
			t.Errorf("%d classes: %v lacks a group", classes, whole)
		}
		for _, length := range []int{0, 1, 7, 40} {
			if got := lassoSets(t, table, length); !slices.EqualFunc(got, whole[:length], slices.Equal) {
				t.Errorf("%d classes: got %v, want %v", classes, got, whole[:length])
			}
		}
	}
}

func TestAWeightOfTwoIsARowTwice(t *testing.T) {
	for _, classes := range []int{1, 3} {
		weighted, groups := example(90, 12, classes)
		twice := learner.Problem{Classes: classes}
		var rows []int32
		for row, label := range weighted.Labels {
			weighted.Weights = append(weighted.Weights, float64(1+row%2))
			for range 1 + row%2 {
				rows = append(rows, int32(row))
				twice.Labels = append(twice.Labels, label)
				if classes == 1 {
					twice.Targets = append(twice.Targets, weighted.Targets[row])
				}
			}
		}
		twice.X = weighted.X.Select(rows)
		a, b := New(weighted, groups), New(twice, groups)
		if !slices.EqualFunc(lassoSets(t, a, 8), lassoSets(t, b, 8), slices.Equal) ||
			!slices.Equal(Descending(a.FScores()), Descending(b.FScores())) {
			t.Errorf("%d classes: the orders differ", classes)
		}
	}
}

func TestAGroupGoesByItsBestFeature(t *testing.T) {
	p, singles := example(200, 12, 2)
	grouped := New(p, [][]int{{9, 10}, {0, 11}, {}})
	alone := New(p, singles).FScores()
	if got := grouped.FScores(); !slices.Equal(got, []float64{max(alone[9], alone[10]), alone[0], 0}) {
		t.Errorf("got %v of %v", got, alone)
	}
	if got := lassoSets(t, grouped, 3)[2]; !slices.Equal(got, []int{1, 0, 2}) {
		t.Errorf("the lasso gives %v", got)
	}
}

func TestRowsOfOneClassKeepTheGroupsInOrder(t *testing.T) {
	p, groups := example(30, 3, 2)
	clear(p.Labels)
	table := New(p, groups)
	if got := lassoSets(t, table, 3)[2]; !slices.Equal(got, []int{0, 1, 2}) || slices.Max(table.FScores()) != 0 {
		t.Errorf("got %v and %v", got, table.FScores())
	}
}

func BenchmarkLassoSets(b *testing.B) {
	for name, shape := range map[string][3]int{"long": {2800, 40, 3}, "wide": {80, 6000, 2}, "target": {2800, 200, 1}} {
		p, groups := example(shape[0], shape[1], shape[2])
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				lassoSets(b, New(p, groups), 32)
			}
		})
	}
}
