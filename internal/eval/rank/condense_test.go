package rank

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/learner"
)

// keyed has four columns: idle rare words, a weak number, one of 30 keys that is there mostly in one class,
// and an id of each row.
func keyed(rows int) learner.Problem {
	const words, keys = 300, 30
	random := rand.New(rand.NewPCG(3, 4))
	values, labels := make([][]float64, rows), make([]int32, rows)
	for row := range values {
		labels[row] = int32(random.IntN(2))
		values[row] = make([]float64, words+1+keys+rows)
		for range 3 {
			values[row][random.IntN(words)] = 1
		}
		values[row][words] = float64(labels[row]) + random.NormFloat64()
		if (labels[row] == 1) != (random.IntN(20) == 0) {
			values[row][words+1+random.IntN(keys)] = 1
		}
		values[row][words+1+keys+row] = 1
	}
	p, _ := problemOf(values)
	p.X.Columns = []int32{0, words, words + 1, words + 1 + keys, int32(words + 1 + keys + rows)}
	p.Labels, p.Classes = labels, 2
	return p
}

func TestACondensedColumnCountsAsAWholeAndGainsNothingByChance(t *testing.T) {
	p, groups := keyed(400), [][]int{{0}, {1}, {2}, {3}}
	if got := Descending(New(p, groups).FScores())[0]; got != 1 {
		t.Fatalf("by single features the number should come first, not column %d", got)
	}
	p.X, _ = Condense(p, nil)
	table := New(p, groups)
	scores := table.FScores()
	if !slices.Equal(Descending(scores)[:2], []int{2, 1}) || scores[0] > 4 || scores[3] > 4 {
		t.Errorf("the F values are %v", scores)
	}
	if got := lassoSets(t, table, 2)[1]; !slices.Equal(got, []int{2, 1}) {
		t.Errorf("the lasso takes %v", got)
	}
}

func TestOtherRowsAreCondensedByTheTrainingRows(t *testing.T) {
	all := keyed(400)
	var first, second []int32
	for row := range int32(200) {
		first = append(first, row)
		second = append(second, 200+row)
	}
	train, other := all.Select(first), all.Select(second)
	_, other.X = Condense(train, other.X)
	if scores := New(other, [][]int{{1}, {2}}).FScores(); scores[1] < 5*scores[0] {
		t.Errorf("the F values of the number and the keys are %v", scores)
	}
}

func TestNumbersAreNotCondensed(t *testing.T) {
	p, _ := example(50, 4, 3)
	if got, _ := Condense(p, nil); got != p.X {
		t.Error("the matrix has changed")
	}
}
