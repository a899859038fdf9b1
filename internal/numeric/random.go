package numeric

// A Random is the SplitMix64 generator (Steele, Lea and Flood 2014), and its value is the seed.
// It shuffles rows in the learners' inner loops; all other code uses a Stream.
// Results depend on its sequence, so it is spelled out here.
type Random uint64

// goldenGamma is SplitMix64's step: 2⁶⁴ divided by the golden ratio.
const goldenGamma = 0x9e3779b97f4a7c15

// Mix returns what SplitMix64 draws from a state. As a hash it spreads each bit over all 64 and,
// unlike hash/maphash, it is the same in every process.
func Mix(state uint64) uint64 {
	z := state + goldenGamma
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

func (r *Random) next() uint64 {
	drawn := Mix(uint64(*r))
	*r += goldenGamma
	return drawn
}

// Below returns a number from 0 up to n, for n below 2³².
func (r *Random) Below(n int) int { return int((r.next() >> 32) * uint64(n) >> 32) }

// Shuffle puts the elements in a fresh random order. One draw seeds Knuth's congruential
// generator, whose high bits are good enough for this at half the cost.
func (r *Random) Shuffle(order []int32) {
	state := r.next()
	for i := len(order) - 1; i > 0; i-- {
		state = state*6364136223846793005 + 1442695040888963407
		j := (state >> 32) * uint64(i+1) >> 32
		order[i], order[j] = order[j], order[i]
	}
}
