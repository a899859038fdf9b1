package taxonomy_test

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/job/taxonomy"
	"github.com/tandem-fs/tandem/internal/learn/bayes"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
	"github.com/tandem-fs/tandem/learner"
)

// The class LOC lies on an inner node, and NUM offers no choice.
var (
	classes = []string{"LOC", "LOC:city", "LOC:lake", "NUM:date"}
	tree    = taxonomy.Split(classes, ":").Tree(classes)
)

func near(a, b float64) bool { return math.Abs(a-b) < 1e-7 }

func TestProbabilitiesMultiplyAlongPaths(t *testing.T) {
	// One feature, set in the rows 0 and 1. No row is a lake.
	x := &learner.Matrix{Offsets: []int32{0, 1, 2, 2, 2}, Indices: []int32{0, 0}, Values: []float64{1, 1}, Columns: []int32{0, 1}}
	l := tree.Learner(bayes.Bernoulli(1))
	fitted, err := l.Fit(t.Context(), learner.Problem{X: x, Labels: []int32{1, 1, 0, 3}, Classes: 4})
	if err != nil {
		t.Fatal(err)
	}
	data, err := fitted.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	loaded, err := l.Load(data)
	if err != nil {
		t.Fatal(err)
	}
	place := (3.0 / 4 * 3 / 5) / (3.0/4*3/5 + 1.0/4*1/3)
	city := (2.0 / 3 * 3 / 4) / (2.0/3*3/4 + 1.0/3*1/3)
	for _, m := range []learner.Model{fitted, loaded} {
		got := make([]float64, 16)
		if err := m.Probabilities(got, x); err != nil || !slices.EqualFunc(got[:4], []float64{place * (1 - city), place * city, 0, 1 - place}, near) {
			t.Errorf("got %v, %v", got[:4], err)
		}
	}
	if _, err := l.Load([]byte(`[{"shares": [1]}, {}]`)); err == nil {
		t.Error("a model of another tree was loaded")
	}
}

func TestFiguresFollowTheDescent(t *testing.T) {
	labels := []int32{1, 2, 3, 0}
	card := &metric.Predictions{Classes: 4}
	card.Add(metric.Truth{Labels: labels}, []metric.Posterior{metric.NewPosterior([]float64{
		0.1, 0.3, 0.2, 0.4, // right by descent, though the date is likeliest
		0.0, 0.1, 0.2, 0.7, // wrong at the root and right below it
		0.1, 0.1, 0.1, 0.7, // right
		0.2, 0.6, 0.1, 0.1, // fails to stop
	}, labels, 4)}, 0)
	got := tree.Measure(card)
	if !near(got.Macc, (3.0/4+2.0/3)/2) || !near(got.PooledMacc, 5.0/7) || !slices.Equal(got.Qacc, []float64{0.75, 0.5}) {
		t.Errorf("got %+v", got)
	}
}

func TestPruningFoldsRareTypesAndThenOnlyChildren(t *testing.T) {
	labels := []string{"a.x.1", "a.x.2", "a.y", "b.x", "b.y", "b.z", "c"}
	kept, folded := taxonomy.Split(labels, ".").Prune(labels, []int{10, 12, 3, 10, 10, 9, 2}, 10)
	if want := []string{"a.x.1", "a.x.2", "a", "b.x", "b.y", "b", taxonomy.Root}; !slices.Equal(folded, want) {
		t.Errorf("got %v, want %v", folded, want)
	}
	if want := (taxonomy.Parents{"a": "", "a.x.1": "a", "a.x.2": "a", "b": "", "b.x": "b", "b.y": "b"}); !reflect.DeepEqual(kept, want) {
		t.Errorf("kept %v, want %v", kept, want)
	}
	if tree := kept.Tree(folded); tree.Check(len(labels)) != nil || len(tree[6]) != 0 {
		t.Errorf("the tree is %v", tree)
	}
}
