//go:build !noasm

package outrank

import (
	"math/rand/v2"
	"testing"

	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/vote"
)

func TestKernelsMatchTheirTwins(t *testing.T) {
	if !numeric.AVX2 {
		t.Skip("this processor has no AVX2")
	}
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 4))
		tiles, shared := 1+r.IntN(300), r.IntN(2) == 0
		var rows [2][Lanes]float32
		var rivals [2][]float32
		for view := range rivals {
			style := styles[r.IntN(len(styles))]
			for lane := range Lanes {
				rows[view][lane] = float32(style(r))
			}
			for range quad * tiles {
				rivals[view] = append(rivals[view], float32(style(r)))
			}
		}
		leads, plainLeads := make([]tile, tiles+1), make([]tile, tiles)
		findLeads(leads[:tiles], &rows, rivals[0], rivals[1], shared)
		findLeadsPlain(plainLeads, &rows, rivals[0], rivals[1], shared)
		if leads[tiles] != (tile{}) {
			t.Fatalf("seed %d: it wrote past the end", seed)
		}
		c := NewCounter()
		for _, span := range (vote.Span{First: 1, Last: 99}).Split(nil, 13) {
			c.Start(span.Split(nil, Batch))
			var got, want Counts
			countLeads(&got, leads[:tiles], &c.needs[seed%2])
			countLeadsPlain(&want, plainLeads, &c.needs[seed%2])
			if got != want {
				t.Fatalf("seed %d: got %v, want %v", seed, got, want)
			}
		}
	}
}
