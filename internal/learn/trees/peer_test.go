//go:build full

package trees

import (
	"math"
	"testing"

	"github.com/tandem-fs/tandem/internal/learn/learnertest"
	"github.com/tandem-fs/tandem/internal/testkit/python"
)

const peerScript = `
import json, sys
import lightgbm, numpy as np

def answer(case):
    rows, classes, settings = np.array(case["Rows"], dtype=float), case["Classes"], case["Learner"]
    training = len(case["Truth"])
    params = {
        "objective": {1: "regression", 2: "binary"}.get(classes, "multiclass"),
        "num_class": classes if classes > 2 else 1,
        "max_depth": settings["Depth"], "num_leaves": 2 ** settings["Depth"],
        "max_bin": settings["Bins"], "learning_rate": settings["Rate"], "num_threads": 1, "verbose": -1,
    }
    data = lightgbm.Dataset(rows[:training], np.array(case["Truth"]), weight=case["Weights"])
    predicted = lightgbm.train(params, data, settings["Trees"]).predict(rows[training:])
    return (np.column_stack([1 - predicted, predicted]) if classes == 2 else predicted).ravel().tolist()

json.dump([answer(case) for case in json.load(sys.stdin)], sys.stdout)
`

type peerCase struct {
	Learner Learner
	Classes int
	// Rows has nil for a missing value.
	Rows           [][]*float64
	Truth, Weights []float64
}

func askLightGBM(t *testing.T, l Learner, tables []table) [][]float64 {
	var cases []peerCase
	for _, table := range tables {
		c := peerCase{Learner: l, Classes: table.Classes, Truth: table.truth[:len(table.Labels)], Weights: table.Weights}
		for _, row := range table.rows {
			cells := make([]*float64, len(row))
			for i := range row {
				if !math.IsNaN(row[i]) {
					cells[i] = &row[i]
				}
			}
			c.Rows = append(c.Rows, cells)
		}
		cases = append(cases, c)
	}
	return python.Ask[[][]float64](t, cases, "-c", peerScript)
}

func TestIsAsAccurateAsLightGBM(t *testing.T) {
	var tables []table
	for seed, classes := range []int{1, 2, 4, 1, 2, 4} {
		table := design{2000, 3000, 8, classes, mixed, curved}.draw(uint64(seed))
		if seed >= 3 {
			table.Problem = learnertest.Weighted(table.Problem)
		}
		tables = append(tables, table)
	}
	for i, peer := range askLightGBM(t, defaults, tables) {
		table := tables[i]
		got, want := table.loss(table.predict(t, defaults)), table.loss(peer)
		t.Logf("%d classes, weighted %t: loss %.4f, LightGBM's %.4f", table.Classes, table.Weights != nil, got, want)
		if !(got < 1.02*want) {
			t.Errorf("table %d: the loss is over 2%% above LightGBM's", i)
		}
	}
}
