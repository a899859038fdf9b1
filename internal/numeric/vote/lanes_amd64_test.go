//go:build !noasm

package vote

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/numeric"
)

func TestLaneKernelsMatchTheirTwins(t *testing.T) {
	if !numeric.AVX2 {
		t.Skip("this processor has no AVX2")
	}
	forTrials(t, 150, func(r *rand.Rand, tr trial) error {
		s, panel := NewScreen(tr.Points.Sum(tr.Ends[len(tr.Ends)-1])), NewPanel(tr.second)
		s.listUndecided(tr.first, panel)
		leads, rising := slices.Clone(s.leads), slices.Clone(s.rising)
		findLeads(s.leads, s.rising, s.rivals, tr.first.Margins, panel.margins)
		findLeadsPlain(leads, rising, s.rivals, tr.first.Margins, panel.margins)
		if !slices.Equal(leads, s.leads) || !slices.Equal(rising, s.rising) {
			return errors.New("the leads differ")
		}
		var needs leadsNeeded
		spans := Span{r.IntN(50), 54 + r.IntN(47)}.Split(nil, spansPerPass)
		for i, sp := range spans {
			needs.set(i, sp)
		}
		var want spanLosses
		addLossesPlain(&want, &needs, s.undecidedRows, 0, leads, rising, s.losses)
		s.countLosses(spans)
		if got := s.parts[0].lost; got != want {
			return fmt.Errorf("got losses %v, want %v", got, want)
		}
		return nil
	})
}
