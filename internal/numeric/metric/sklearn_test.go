//go:build full

package metric

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tandem-fs/tandem/internal/testkit/python"
)

func TestMetricsAgreeWithScikitLearn(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	cases := []*Predictions{randomPredictions(r, 200, 2), randomPredictions(r, 200, 4), randomNumbers(r, 200)}
	want := python.Ask[[]map[string]float64](t, cases, "testdata/reference.py")
	for i, p := range cases {
		if len(want[i]) < 3 {
			t.Fatalf("scikit-learn gives %v", want[i])
		}
		for name, value := range want[i] {
			if got := Named(name).Of(p); !(math.Abs(got-value) < 1e-7) {
				t.Errorf("%s of %d classes is %v, want %v", name, p.Classes, got, value)
			}
		}
	}
}
