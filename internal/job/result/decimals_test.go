package result

import (
	"strings"
	"testing"
)

func TestAColumnsScoresAreWordedAlike(t *testing.T) {
	for want, scores := range map[string][]float64{
		"0.0126 0.0013 -0.0001 0.0000 0.0020": {0.0126, 0.0013, -8.66e-5, -1e-7, 0.002},
		"3.00e-06 2.00e-05 0.5000":            {3e-6, 2e-5, 0.5},
		"99.50 120.00 3.00e+12":               {99.5, 120, 3e12},
	} {
		var words []string
		for _, x := range scores {
			words = append(words, ColumnFormat(scores)(x))
		}
		if got := strings.Join(words, " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
