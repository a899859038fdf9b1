package eval_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/eval/fit"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

// pairPlan has a first view that fills more than one cell of the grid.
const pairPlan = `
views: [{name: a, groups: ["a.*"]}, {name: b, groups: ["b.0[0-6]"]}]
strategies: [dual-sffs]
`

func TestPairsGiveTheFiveBestOfThePlainLoop(t *testing.T) {
	for i, name := range metric.Names() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := rand.New(rand.NewPCG(uint64(i), 2))
			rows := randomRows(r, 34)
			data := "data: {path: rows.jsonl, label: label, weight: weight}\nlearners: [multinomial-nb]"
			switch {
			case metric.Named(name).Target == metric.Numbers:
				for _, fields := range rows {
					fields["y"] = float64(fields["label"].(string)[1]) + r.NormFloat64()
				}
				data = "data: {path: rows.jsonl, target: y, weight: weight}\nlearners: [ridge]"
			case name == "f1":
				data = "data: {path: rows.jsonl, label: label, positive: c1}\nlearners: [multinomial-nb]"
			case i%3 == 2:
				for j, fields := range rows {
					fields["label"] = fmt.Sprint(fields["label"], []string{"/x", "/y"}[j%7%2])
				}
				data = "data: {path: rows.jsonl, label: label, taxonomy: {separator: /}}\nlearners: [multinomial-nb]"
			}
			split := []string{"{column: split}", "{validation_folds: 2, test: 0.5}"}[i%2]
			d := newDriver(t, writeJob(t, rows, data+pairPlan+"split: "+split+"\nmetric: "+name))
			d.width = 1
			state := d.spec.Start()[0]
			for range 3 {
				ask := state.Asks()[0]
				got := d.answer(ask)
				if want := d.plainAnswer(ask); !slices.Equal(got.Best, want) {
					t.Fatalf("got %v, want %v", got.Best, want)
				}
				state = state.Tell(ask.ID(), got)
			}
		})
	}
}

// plainAnswer scores every pair of an ask at every α.
func (d *driver) plainAnswer(ask search.Ask) []search.Move {
	data, err := fit.Open(d.Context(), d.spec, d.blobs, d.memory)
	if err != nil {
		d.Fatal(err)
	}
	_, truth := data.Scored(ask.Split)
	var posteriors [2][]metric.Posterior
	for i, side := range ask.Sides {
		predictor, err := (&fit.Fitter{Data: data}).Side(d.Context(), ask, i)
		if err != nil {
			d.Fatal(err)
		}
		for candidate := range side.Candidates() {
			predictions := make([]float64, predictor.ProbabilityCount())
			if err := predictor.Probabilities(d.Context(), predictions, side.Groups(candidate)); err != nil {
				d.Fatal(err)
			}
			posteriors[i] = append(posteriors[i], metric.NewPosterior(predictions, truth.Labels, data.Classes()))
		}
	}
	m, scratch := d.spec.MetricNamed(ask.Metric), &metric.Predictions{Classes: data.Classes()}
	var moves []search.Move
	for i, a := range posteriors[0] {
		for j, b := range posteriors[1] {
			if ask.Allows(i, j) {
				move := search.Move{Groups: [2]int{ask.Sides[0].Moved(i), ask.Sides[1].Moved(j)}}
				move.Score, move.Alpha = m.Sweep(scratch, truth, a, b)
				moves = append(moves, move)
			}
		}
	}
	return ask.Merge(moves)
}
