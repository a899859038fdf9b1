package search

import (
	"slices"
	"testing"
)

// flat scores by "count" no higher than without groups until a selection has so many of the real ones.
// By "smooth" each of them gains, and any other loses.
func flat(needed int, real ...int) oracle {
	return oracle{score: func(ask Ask, _ int, groups []int) int64 {
		found := 0
		for _, group := range groups {
			if slices.Contains(real, group) {
				found++
			}
		}
		if ask.Metric == "smooth" {
			return int64(100 + 10*found - len(groups))
		}
		return int64(100 + max(found-needed+1, 0))
	}}
}

func TestASmoothMetricLeadsOffAPlateau(t *testing.T) {
	for _, c := range []struct {
		name         string
		needed       int
		rules        Rules
		keep, wanted []int
	}{
		{"the paper's rule alone", 3, Rules{}, nil, []int{0}},
		{"three are needed", 3, Rules{Plateau: "smooth"}, nil, []int{2, 4, 5, 7}},
		{"there is no plateau", 1, Rules{Plateau: "smooth"}, nil, []int{2, 4, 5, 7}},
		{"it never ends", 5, Rules{Plateau: "smooth"}, nil, nil},
		{"the steps run out on it", 3, Rules{Plateau: "smooth", MaxSteps: 2}, nil, nil},
		{"the last step leaves it", 3, Rules{Plateau: "smooth", MaxGroups: 3}, nil, []int{2, 4, 5}},
		{"a group is kept", 3, Rules{Plateau: "smooth"}, []int{1}, []int{1, 2, 4, 5, 7}},
		{"only the kept group stays", 5, Rules{Plateau: "smooth"}, []int{1}, []int{1}},
		{"Pudil's rule", 3, Rules{Plateau: "smooth", Pudil: true, Patience: 2}, nil, []int{2, 4, 5, 7}},
	} {
		space := Space{Views: []View{{Groups: []int{0, 1, 2, 3, 4, 5, 6, 7}, Keep: c.keep}}, Metric: "count", Rows: 1}
		o := flat(c.needed, 2, 4, 5, 7)
		got := o.run(t, startFloating(Setup{Space: space, Rules: c.rules}), 0)
		if !slices.Equal(got.Selected[0], c.wanted) || len(got.Steps) != len(c.wanted)-len(c.keep) {
			t.Errorf("%s: selected %v in %d steps, want %v", c.name, got.Selected[0], len(got.Steps), c.wanted)
		}
		if want := o.score(Ask{Metric: "count"}, 0, c.wanted); got.Score != want {
			t.Errorf("%s: scored %d, want %d", c.name, got.Score, want)
		}
	}
}
