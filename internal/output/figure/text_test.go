package figure

import (
	"slices"
	"strings"
	"testing"
)

func TestANameBreaksBetweenItsWords(t *testing.T) {
	for name, want := range map[string][]string{
		"YearsSinceLastPromotion":    {"YearsSinceLast", "Promotion"},
		"years_since_last_promotion": {"years_since_last_", "promotion"},
	} {
		if got := wrap(name, widthOf(name)-1, 2); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestACrowdedAxisKeepsTheLabelOfZero(t *testing.T) {
	svg := string(Bars{Names: []string{strings.Repeat("w", 20), "b"}, Amounts: []float64{0.039, -0.0004}}.SVG())
	if !strings.Contains(svg, ">0.00<") || strings.Contains(svg, ">0.01<") {
		t.Errorf("want every other label, from 0:\n%s", svg)
	}
}
