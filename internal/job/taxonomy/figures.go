package taxonomy

import (
	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

// Figures are the measures of Suzuki et al. Ties fall as they do in the predictions.
type Figures struct {
	// Macc is the mean accuracy of the nodes' models, each on the rows whose true path passes through it.
	Macc float64 `json:"macc"`
	// PooledMacc counts all those decisions together.
	PooledMacc float64 `json:"macc_pooled"`
	// Qacc is, for depth 1, 2, …, the share of rows whose descent is right down to that depth.
	Qacc []float64 `json:"qacc"`
}

// Measure scores the descent of some rows. A node's choice is the way under which most probability lies.
func (t Tree) Measure(p *metric.Predictions) *Figures {
	depth := 0
	for _, path := range t {
		depth = max(depth, len(path))
	}
	f := &Figures{Qacc: make([]float64, depth)}
	firstError := make([]int, len(p.Rows)) // the depth that a row failed to reach, or 0
	var nodes, allRight, allAsked float64
	for _, fork := range t.forks() {
		var right, asked float64
		mass := make([]float64, fork.ways)
		for r, row := range p.Rows {
			if fork.wayOf[row.Label] < 0 {
				continue
			}
			asked++
			if fork.chooses(fork.wayOf[row.Label], p.Probabilities[r*p.Classes:][:p.Classes], mass, p.TiesByName) {
				right++
			} else if firstError[r] == 0 {
				firstError[r] = fork.depth + 1
			}
		}
		if asked > 0 {
			f.Macc += right / asked
			nodes++
			allRight += right
			allAsked += asked
		}
	}
	f.Macc /= nodes
	f.PooledMacc = allRight / allAsked
	for level := range f.Qacc {
		for _, failed := range firstError {
			if failed == 0 || failed > level+1 {
				f.Qacc[level]++
			}
		}
		f.Qacc[level] /= float64(len(p.Rows))
	}
	return f
}

func (f fork) chooses(way int32, probabilities, mass []float64, tiesByName bool) bool {
	clear(mass)
	for class, p := range probabilities {
		if f.wayOf[class] >= 0 {
			mass[f.wayOf[class]] += p
		}
	}
	for other, p := range mass {
		winsTie := other < int(way) || other > int(way) && !tiesByName // the ways follow the order of the classes
		if p > mass[way] || p == mass[way] && winsTie {
			return false
		}
	}
	return true
}
