package svm

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/learn/learnertest"
	"github.com/tandem-fs/tandem/internal/text/annotation"
	"github.com/tandem-fs/tandem/internal/text/hdag"
	"github.com/tandem-fs/tandem/learner"
)

// orderProblem has texts whose class is whether "dog" comes before "man", which no bag can tell.
func orderProblem(seed uint64, rows int) learner.Problem {
	random, layer := rand.New(rand.NewPCG(seed, 0)), learner.Layer{Text: "text"}
	p := learner.Problem{X: &learner.Matrix{Offsets: make([]int32, rows+1), Columns: []int32{0, 1}}, Classes: 2}
	for row := range rows {
		pair := []string{"dog", "man", "dog"}[row%2:]
		sentence := fmt.Sprintf("w%d %s w%d %s", random.IntN(50), pair[0], random.IntN(50), pair[1])
		text := hdag.NewText(annotation.Plain(sentence), hdag.Order, nil)
		p.Labels, layer.Rows = append(p.Labels, int32(row%2)), append(layer.Rows, hdag.EncodeLayer(text.Graph, text.Layers[hdag.Words]))
	}
	p.X.Layers = []learner.Layer{layer}
	return p
}

var graphLearner = Learner{Kernel: Graphs{Decay: 0.5, Size: 2}, C: 10, Tolerance: 1e-3, MaxPasses: 1000}

func saved(t *testing.T, memory int64, p learner.Problem) []byte {
	t.Helper()
	m, err := graphLearner.WithMemory(memory).Fit(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	data, err := m.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestSavedModelTellsWordOrder(t *testing.T) {
	m, err := graphLearner.Load(saved(t, 1<<20, orderProblem(1, 300)))
	if err != nil {
		t.Fatal(err)
	}
	unseen, probabilities := orderProblem(2, 50), make([]float64, 100)
	if err := m.Probabilities(probabilities, unseen.X); err != nil {
		t.Fatal(err)
	}
	for row, label := range unseen.Labels {
		if p := probabilities[2*row+int(label)]; !(p > 0.5) {
			t.Errorf("row %d's class has probability %v", row, p)
		}
	}
}

// counted counts the rows that its space computes.
type counted struct {
	space
	rows int
}

func (c *counted) own(dst []float64, i int) { c.rows++; c.space.own(dst, i) }

func TestMemoryBoundsTheRowsKeptAndChangesNoModel(t *testing.T) {
	const rows = 200
	p := orderProblem(1, rows)
	for kept, want := range map[int64]int{rows: rows, rows - 1: 2 * rows} {
		gram, _ := NewGram(graphLearner.Kernel, p.X)
		spy := &counted{space: gram.space}
		gram.space = spy
		row := gram.cached(resources{memory: gram.Bytes() + 4*rows*kept}, p.X)
		for i := range 2 * rows {
			_, _ = row(i % rows)
		}
		if spy.rows != want {
			t.Errorf("with room for %d rows, %d were computed, want %d", kept, spy.rows, want)
		}
	}
	if !bytes.Equal(saved(t, 1000, p), saved(t, 1<<20, p)) {
		t.Error("the model depends on the memory")
	}
}

// At the optimum a row without weight is outside the margin, one at its bound inside, and the others on it.
func TestMachinesAreOptimal(t *testing.T) {
	p := learnertest.Weighted(learnertest.Random(1, 150, 8, 4))
	for degree := 1; degree <= 2; degree++ {
		const c, slack = 0.5, 1e-4
		l := Learner{Kernel: Polynomial{Degree: degree}, C: c, Tolerance: 1e-6, MaxPasses: 1000}
		fitted, err := l.Fit(t.Context(), p)
		if err != nil {
			t.Fatal(err)
		}
		m := fitted.(*model)
		decisions, _ := m.decide(p.X)
		for class, machine := range m.Machines {
			balance := 0.0
			for row, label := range p.Labels {
				y, weight := -1.0, 0.0
				if int(label) == class {
					y = 1
				}
				indices, values := p.X.Row(row)
				for s, at := range machine.Rows {
					if features, support := m.Support.Row(int(at)); slices.Equal(indices, features) && slices.Equal(values, support) {
						weight = machine.Weights[s]
					}
				}
				if len(values) == 0 { // empty rows cannot be told apart
					continue
				}
				margin, alpha := y*decisions.Values[row*p.Classes+class], y*weight
				if alpha < 0 || alpha > c*p.Weight(row) || alpha > 0 && margin > 1+slack || alpha < c*p.Weight(row) && margin < 1-slack {
					t.Errorf("degree %d, class %d, row %d: α is %v at margin %v", degree, class, row, alpha, margin)
				}
			}
			for _, weight := range machine.Weights {
				balance += weight
			}
			if math.Abs(balance) > 1e-9 {
				t.Errorf("degree %d, class %d: the weights sum to %v", degree, class, balance)
			}
		}
	}
}
