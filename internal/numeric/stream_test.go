package numeric

import (
	"fmt"
	"testing"
)

// Splits depend on this sequence, so a change here changes every user's results.
func TestAStreamNeverChanges(t *testing.T) {
	s := NewStream(1, 2)
	const want = "12026621163275239635 81 [1 0 2 5 4 3]"
	if got := fmt.Sprint(s.Uint64(), s.Below(1000), s.Permutation(6)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestPermutationIsUniform(t *testing.T) {
	s, counts := NewStream(0, 0), map[[4]int]int{}
	for range 24_000 {
		counts[[4]int(s.Permutation(4))]++
	}
	for order, count := range counts {
		if count < 880 || count > 1120 {
			t.Errorf("%v came %d times, want about 1000", order, count)
		}
	}
}

// The values are the first two of the reference implementation, from the seed 0.
func TestMixIsSplitMix64(t *testing.T) {
	r := Random(0)
	if first, second := r.next(), r.next(); first != 0xe220a8397b1dcdaf || second != 0x6e789e6aa1b965f4 {
		t.Errorf("got %x and %x", first, second)
	}
}
