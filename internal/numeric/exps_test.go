package numeric

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestExpsHaveTheBitsOfExp(t *testing.T) {
	const guard = 12345
	random := rand.New(rand.NewPCG(1, 2))
	edges := []float64{0, 1e-12, -708, -745, -746, -747, -1e300, math.Inf(-1)}
	for length := range 100 {
		values := make([]float64, length)
		for i := range values {
			values[i] = []float64{-random.Float64(), -800 * random.Float64(), edges[random.IntN(len(edges))]}[random.IntN(3)]
		}
		guarded := slices.Concat([]float64{guard}, values, []float64{guard})
		Exps(guarded[1:][:length])
		for i, x := range values {
			if got, want := guarded[1+i], Exp(x); math.Float64bits(got) != math.Float64bits(want) {
				t.Fatalf("the exponential of %v is %v, want %v", x, got, want)
			}
		}
		if guarded[0] != guard || guarded[length+1] != guard {
			t.Fatalf("it wrote outside %d values", length)
		}
	}
}
