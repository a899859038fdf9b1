package numeric

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestLogsHaveTheBitsOfLog(t *testing.T) {
	const least, guard = 1e-300, 12345
	random := rand.New(rand.NewPCG(1, 2))
	edges := []float64{0, -1, 1, 0.5, math.Sqrt2 / 2, math.Nextafter(math.Sqrt2/2, 0), math.MaxFloat64, 5e-324}
	for length := range 200 {
		values := make([]float64, length)
		for i := range values {
			values[i] = []float64{
				random.Float64(), math.Ldexp(random.Float64(), random.IntN(2000)-1000), edges[random.IntN(len(edges))],
			}[random.IntN(3)]
		}
		guarded := slices.Concat([]float64{guard}, values, []float64{guard})
		Logs(guarded[1:][:length], least)
		for i, x := range values {
			if got, want := guarded[1+i], Log(max(x, least)); math.Float64bits(got) != math.Float64bits(want) {
				t.Fatalf("the logarithm of %v is %v, want %v", x, got, want)
			}
		}
		if guarded[0] != guard || guarded[length+1] != guard {
			t.Fatalf("it wrote outside %d values", length)
		}
	}
}
