package fit

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/learn"
	"github.com/tandem-fs/tandem/learner"
)

func TestLinearModelsPredictTheSameInTheRowSpace(t *testing.T) {
	const features = 100
	random := rand.New(rand.NewPCG(1, 2))
	all := &learner.Matrix{Offsets: []int32{0}, Columns: []int32{0, features}}
	for range 12 {
		for feature := range int32(features) {
			all.Indices = append(all.Indices, feature)
			all.Values = append(all.Values, random.NormFloat64())
		}
		all.Offsets = append(all.Offsets, int32(len(all.Values)))
	}
	train := learner.Problem{
		X: all.Select([]int32{0, 1, 2, 0, 3, 4, 5, 6, 7}), Labels: []int32{0, 1, 2, 1, 0, 1, 2, 0, 1}, Classes: 3,
	}
	whole := Design{Train: train, Scored: all.Select([]int32{8, 9, 10, 11, 2})}
	narrow := whole.InRowSpace()
	if got := narrow.Train.X.Features(); got != 9 {
		t.Fatalf("got %d features", got)
	}
	for _, l := range append(learn.LinearRivals(job.Learner{}, false), learn.LinearRivals(job.Learner{}, true)...) {
		want, err := whole.Predict(t.Context(), l)
		if err != nil {
			t.Fatal(err)
		}
		got, err := narrow.Predict(t.Context(), l)
		if err != nil {
			t.Fatal(err)
		}
		for i := range want {
			if !(math.Abs(got[i]-want[i]) < 1e-5) {
				t.Fatalf("%v: got %v, want %v", l.Params, got, want)
			}
		}
	}
}
