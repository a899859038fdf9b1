package search

import (
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/vote"
)

// wholeWeight is the weight of all views together, in the units of Vote.Parts.
const wholeWeight = 1_000_000

// A Vote says how three or more views decide a row. One of them, the lead, votes against the blend of the others
// as the first of two views does against the second. That is the very form in which an ask has scored it,
// so the saved model rounds as the search did.
type Vote struct {
	Lead int `json:"lead"`
	// Alpha is the lead's weight in hundredths.
	Alpha int `json:"alpha"`
	// Parts has an entry for each view, in proportion to which the others share the rest. The lead's is 0,
	// and so are all if Alpha is 100.
	Parts []int `json:"parts"`
}

// A Voter is one of the models of a blend.
type Voter struct {
	Learner int   `json:"learner"`
	Groups  []int `json:"groups"`
	// Part is above 0. The blend's weights are in proportion to the parts.
	Part int `json:"part"`
}

// EvenVote returns a vote in which the views that have groups weigh about the same. If none has, the first decides.
func EvenVote(selected [][]int) *Vote {
	v := &Vote{Parts: make([]int, len(selected))}
	voters := 0
	for view, groups := range slices.Backward(selected) {
		if len(groups) > 0 {
			v.Lead = view
			v.Parts[view] = 1
			voters++
		}
	}
	v.Parts[v.Lead] = 0
	v.Alpha = max(vote.Steps/max(voters, 1), 1)
	return v
}

// Weights returns each view's share of the vote, to six decimals.
func (v *Vote) Weights() []float64 {
	weights := make([]float64, len(v.Parts))
	for view, share := range v.shares() {
		weights[view] = float64(share) / wholeWeight
	}
	return weights
}

// shares divides wholeWeight among the views. One that has a say gets at least 1.
func (v *Vote) shares() []int {
	shares := make([]int, len(v.Parts))
	shares[v.Lead] = v.Alpha * (wholeWeight / vote.Steps)
	rest, parts := wholeWeight-shares[v.Lead], 0
	for _, part := range v.Parts {
		parts += part
	}
	// Each takes its share of what is left, so that what one loses by rounding goes to the next.
	for view, part := range v.Parts {
		if part > 0 {
			shares[view] = max(int(int64(rest)*int64(part)/int64(parts)), 1)
			rest -= shares[view]
			parts -= part
		}
	}
	return shares
}

// With returns the vote in which one view has a weight of alpha hundredths, and the others keep their proportions.
// If none of them has any weight, the view gets it all.
func (v *Vote) With(view, alpha int) *Vote {
	parts := v.Parts
	if view != v.Lead {
		parts = v.shares()
		parts[view] = 0
	}
	if alpha == vote.Steps || slices.Max(parts) == 0 {
		return &Vote{Lead: view, Alpha: vote.Steps, Parts: make([]int, len(parts))}
	}
	return &Vote{Lead: view, Alpha: alpha, Parts: parts}
}

// Rest returns what the lead votes against, given each view's predictions: the blend of the others or,
// if they have no weight, itself.
func (v *Vote) Rest(predictions [][]float64) []float64 {
	if v.Alpha == vote.Steps {
		return predictions[v.Lead]
	}
	return numeric.Blend(predictions, v.Parts)
}

// Fits reports whether a stored vote can be one of so many views.
func (v *Vote) Fits(views int) bool {
	if len(v.Parts) != views || v.Lead < 0 || v.Lead >= views || v.Alpha < 0 || v.Alpha > vote.Steps {
		return false
	}
	most := slices.Max(v.Parts)
	return slices.Min(v.Parts) >= 0 && most <= wholeWeight && (most == 0) == (v.Alpha == vote.Steps)
}

// Weights returns each view's share of the vote among three or more, or else nil. All are 0 if nothing is selected.
func (o Outcome) Weights() []float64 {
	switch {
	case o.Vote == nil:
		return nil
	case o.size() == 0:
		return make([]float64, len(o.Selected))
	}
	return o.Vote.Weights()
}
