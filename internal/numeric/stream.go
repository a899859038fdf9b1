package numeric

import (
	"math/bits"
	"math/rand/v2"
)

// A Stream is the generator for any new random choice. Only the learners' inner loops use the cheaper Random.
// It draws from PCG's raw output alone. That is fixed by its definition, while the methods of
// rand.Rand are not, so no release of Go can change a result.
type Stream struct{ source *rand.PCG }

// NewStream starts the sequence that a seed and a number of the caller's choosing identify.
func NewStream(seed, number uint64) Stream {
	// Drawing the state keeps neighbouring seeds and numbers from starting alike.
	first := rand.NewPCG(seed, number)
	return Stream{rand.NewPCG(first.Uint64(), first.Uint64())}
}

// Uint64 draws 64 bits.
func (s Stream) Uint64() uint64 { return s.source.Uint64() }

// Below draws from 0 to n-1, with a bias of at most n/2⁶⁴.
func (s Stream) Below(n int) int {
	high, _ := bits.Mul64(s.Uint64(), uint64(n))
	return int(high)
}

// Permutation shuffles 0 to n-1 by the Fisher–Yates method.
func (s Stream) Permutation(n int) []int {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	for i := n - 1; i > 0; i-- {
		j := s.Below(i + 1)
		order[i], order[j] = order[j], order[i]
	}
	return order
}
