package crowd

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// byTable is the paper's rule written another way: it recounts every prefix, and looks up
// whole leads. A drawn item gets no label.
func byTable(votes []string) (label string, judges int, status Status) {
	for t := 2; t <= min(len(votes), 14); t++ {
		count := func(label string) int {
			return len(slices.DeleteFunc(slices.Clone(votes[:t]), func(vote string) bool { return vote != label }))
		}
		needed := 3
		if t <= 4 {
			needed = 2
		}
		for _, label := range votes[:t] {
			isClose := func(rival string) bool { return rival != label && count(label)-count(rival) < needed }
			if !slices.ContainsFunc(votes[:t], isClose) {
				return label, t, Decided
			}
		}
	}
	if len(votes) >= 14 {
		return "", 14, Drawn
	}
	return "", len(votes), Open
}

func agreeWithTable(t *testing.T, item Item) Verdict {
	t.Helper()
	got := Paper.Judge(item)
	label, judges, status := byTable(item.Votes)
	if status == Drawn && slices.Contains(item.Votes[:14], got.Label) {
		label = got.Label
	}
	if got != (Verdict{item.ID, label, judges, status, item.Category}) {
		t.Fatalf("%v: got %+v, want %q after %d, %s", item.Votes, got, label, judges, status)
	}
	return got
}

func TestRuleAgreesWithItsTwin(t *testing.T) {
	random, seen := rand.New(rand.NewPCG(1, 2)), map[Status]bool{}
	for i := range 3000 {
		votes, labels := make([]string, 1+random.IntN(18)), 2+random.IntN(6)
		for v := range votes {
			votes[v] = fmt.Sprint(random.IntN(labels))
		}
		seen[agreeWithTable(t, Item{ID: fmt.Sprint(i), Votes: votes}).Status] = true
	}
	if len(seen) != 3 {
		t.Errorf("only %v came up", seen)
	}
}

// share returns how often a rule says what is wanted of the same votes on many items.
func share(rule Rule, votes string, wanted func(Verdict) bool) (share float64) {
	const items = 5000
	for i := range items {
		if wanted(rule.Judge(Item{ID: fmt.Sprint(i), Votes: strings.Split(votes, "")})) {
			share += 1.0 / items
		}
	}
	return share
}

func TestChanceIsInProportion(t *testing.T) {
	randomized := Paper
	randomized.Randomized = true
	for name, c := range map[string]struct{ got, want float64 }{
		"a draw": {
			share(Paper, "abcabcabababdeaaaa", func(v Verdict) bool { return v.Label == "a" }), 5.0 / 14,
		},
		"a lead of 1 of three": {share(randomized, "aba", func(v Verdict) bool { return v.Status == Decided }),
			2 - (1.5*math.Sqrt(3) - 0.75)},
	} {
		if math.Abs(c.got-c.want) > 0.02 {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
	other := Paper
	other.Seed++
	const tied = "ababababababab"
	same := func(v Verdict) bool { return v == Paper.Judge(Item{ID: v.Item, Votes: strings.Split(tied, "")}) }
	if again, reseeded := share(Paper, tied, same), share(other, tied, same); again < 0.9999 || reseeded > 0.6 {
		t.Errorf("draws agree in %v with the same seed and in %v with another", again, reseeded)
	}
}

func TestSummary(t *testing.T) {
	summaries := Summarize([]Verdict{
		{"1", "a", 2, Decided, "x"}, {"2", "a", 4, Decided, "x"}, {"3", "b", 14, Drawn, "x"}, {"4", "c", 2, Decided, "x"},
		{"5", "", 3, Open, "x"}, {"6", "", 1, Open, "w"},
	}, map[string]string{"b": "rest", "c": "rest"})
	var got []string
	for _, s := range summaries {
		got = append(got, fmt.Sprintf("%s %d %d %v %v %.6g %.6g", s.Category, s.Items, s.Open, s.Judges,
			s.Drawn, s.Labels.Entropy, s.Merged.Entropy))
	}
	if want := []string{"w 1 1 0 0 0 0", "x 5 1 5.5 0.25 1.5 1", " 6 2 5.5 0.25 1.5 1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	shares := fmt.Sprint(summaries[1].Labels.Shares, summaries[1].Merged.Shares)
	if shares != "map[a:0.5 b:0.25 c:0.25] map[a:0.5 rest:0.5]" {
		t.Error(shares)
	}
}
