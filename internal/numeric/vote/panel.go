package vote

// Lanes is how many candidates a Screen bounds at once: one per byte of a vector register.
const Lanes = 32

// A Panel holds up to Lanes voters side by side, so that one load fetches a rival's margin in all of them.
type Panel struct {
	voters  int
	margins [][Lanes]float32
	// some and all mark the rivals that are ahead for some voter, and for every one.
	some, all []uint64
}

// NewPanel lays out 1 to Lanes voters. Spare lanes repeat the last, which changes no mark.
func NewPanel(voters []Voter) *Panel {
	first := voters[0]
	p := &Panel{
		voters:  len(voters),
		margins: make([][Lanes]float32, len(first.Margins)),
		some:    make([]uint64, len(first.ahead)),
		all:     append([]uint64(nil), first.ahead...),
	}
	for _, voter := range voters {
		for word, set := range voter.ahead {
			p.some[word] |= set
			p.all[word] &= set
		}
	}
	const tile = 128 // rivals at a time, to stay in the first-level cache
	for from := 0; from < len(p.margins); from += tile {
		dst := p.margins[from:min(from+tile, len(p.margins))]
		source := func(lane int) []float32 { return voters[min(lane, len(voters)-1)].Margins[from:][:len(dst)] }
		for lane := 0; lane < Lanes; lane += 4 {
			m0, m1, m2, m3 := source(lane), source(lane+1), source(lane+2), source(lane+3)
			for i := range dst {
				four := (*[4]float32)(dst[i][lane:])
				four[0], four[1], four[2], four[3] = m0[i], m1[i], m2[i], m3[i]
			}
		}
	}
	return p
}

// Bytes returns the panel's size in memory.
func (p *Panel) Bytes() int64 { return int64(len(p.margins)*Lanes*4 + len(p.some)*16) }
