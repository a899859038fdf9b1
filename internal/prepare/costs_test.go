package prepare

import (
	"strings"
	"testing"
)

func pricedPlan(rest string) (csv, text string) {
	rows := strings.Repeat("1,2,3,4,5,x\n2,1,4,3,7,y\n", 20)
	return "a,b,c,d,e,label\n" + rows, `
data: {path: t.csv, label: label}
split: {independent: true}
groups: [{name: low, columns: [a, b]}, {name: wide, columns: [a, b, c, d]}]
` + rest
}

func TestASharedColumnIsPaidForOnce(t *testing.T) {
	// The groups are low, wide and e.
	for costs, want := range map[string][4]float64{
		`{a: 1, b: 2, c: 4, e: 8}`:    {3, 7, 7, 15},
		`{low: 10, wide: 12}`:         {10, 12, 16, 16},
		`{"*": 1, e: 0.1}`:            {1, 1, 1.5, 1.6},
		`{"?": 0.1, wide: 2, low: 0}`: {0, 2, 2, 2.1},
	} {
		csv, text := pricedPlan("costs: " + costs)
		spec, _ := mustResolve(t, planOver(t, csv, text))
		var got [4]float64
		for i, groups := range [][]int{{0}, {1}, {0, 1}, {2, 1, 0}} {
			got[i] = spec.Prices.Cost(groups)
		}
		if got != want {
			t.Errorf("%s: low, wide, both and all cost %v, want %v", costs, got, want)
		}
	}
}

func TestCostsThatCannotHoldAreRefused(t *testing.T) {
	for rest, want := range map[string]string{
		`costs: {wid: 1}`:                                          `line 5: "wid" matches no group or column: did you mean "wide"?`,
		`costs: {low: 1, wide: 2, c: 500}`:                         `no effect, since the column "c" is in the group "wide"`,
		`costs: {"[we]*": 1, wide: 2, e: 3}`:                       "other patterns give a cost to all that it matches",
		`costs: {e: 1, label: 2}`:                                  "no run uses what it names",
		`costs: {"[ab]": 1, "[bc]": 2}`:                            `give "b" different costs`,
		"costs: {\"*\": 3}\nsearch: {max_cost: 2}":                 "line 6: search.max_cost is 2 and the cheapest group costs 3",
		"costs: {\"*\": 3}\nsearch: {max_cost: 5, keep: [low, e]}": "the groups of search.keep cost 6",
	} {
		csv, text := pricedPlan(rest)
		if got := refusal(t, planOver(t, csv, text)); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
