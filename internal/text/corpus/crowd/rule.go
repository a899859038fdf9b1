// Package crowd turns judges' votes into labels, asking no more judges than an item needs.
package crowd

import (
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
)

// A Rule is the stopping rule of Abraham, Alonso, Kandylas, Patel, Shelford and Slivkins,
// "How Many Workers to Ask?" (SIGIR 2016). After t ≥ 2 votes, it takes the top label if that
// leads the next by C·√t − ε·t or more.
type Rule struct {
	C, Epsilon float64
	// MaxJudges is the vote at which an open item's label is drawn in proportion to its votes.
	MaxJudges int
	// Randomized rounds the threshold up with the probability of its fraction, and else down.
	Randomized bool
	Seed       uint64
}

// Paper is the rule as it was used for temporal anchors.
var Paper = Rule{C: 1.5, Epsilon: 0.25, MaxJudges: 14, Seed: 1}

// Status says how an item came by its label.
type Status string

// An Open item has no label yet, and needs another judge.
const (
	Decided Status = "decided"
	Drawn   Status = "drawn"
	Open    Status = "open"
)

// An Item is a thing to label, with its votes in order of arrival.
type Item struct {
	ID, Category string
	Votes        []string
}

// A Verdict is the rule's answer for one item.
type Verdict struct {
	Item  string `json:"item"`
	Label string `json:"label"`
	// Judges counts the votes that were used.
	Judges   int    `json:"judges"`
	Status   Status `json:"status"`
	Category string `json:"category,omitempty"`
}

// Judge applies the rule. The random draws depend on the seed and the id alone, so that neither other
// items nor later votes change a label.
func (r Rule) Judge(item Item) Verdict {
	random := rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Append(nil, r.Seed, " ", item.ID))))
	verdict := Verdict{Item: item.ID, Category: item.Category, Status: Open}
	counts := map[string]int{}
	top, second := "", 0 // the leading label, and the votes of the next
	for i, vote := range item.Votes {
		counts[vote]++
		switch {
		case vote == top: // the lead only grows
		case counts[vote] > counts[top]:
			second = counts[top]
			top = vote
		default:
			second = max(second, counts[vote])
		}
		verdict.Judges = i + 1
		if verdict.Judges >= 2 && float64(counts[top]-second) >= r.threshold(verdict.Judges, random) {
			verdict.Label, verdict.Status = top, Decided
			break
		}
		if verdict.Judges == r.MaxJudges {
			verdict.Label = item.Votes[random.IntN(r.MaxJudges)]
			verdict.Status = Drawn
			break
		}
	}
	return verdict
}

// threshold is at least 1, since a tie has no top label.
func (r Rule) threshold(votes int, random *rand.Rand) float64 {
	t := float64(votes)
	lead := float64(r.C*math.Sqrt(t)) - float64(r.Epsilon*t)
	if r.Randomized {
		lead = math.Floor(lead + float64(random.Float64()))
	}
	return max(lead, 1)
}
