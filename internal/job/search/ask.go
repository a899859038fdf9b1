package search

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
)

// Nothing stands in for a group on a side that a move leaves as it is.
const Nothing = -1

// Kept is how many moves an answer lists: the winner and its runners-up.
const Kept = 5

// An ID is the digest of an ask or of one of its sides. Equal IDs mean equal work.
type ID string

// An Ask is one step's question: which of these moves scores best?
// With two sides every pair of candidates is a move, and so is tried at every α.
type Ask struct {
	Split  Split  `json:"split"`
	Sides  []Side `json:"sides"`
	Metric string `json:"metric"`
	// Remove makes the moves take groups out of the bases instead of adding them.
	Remove bool `json:"remove,omitempty"`
	// OneGroup rules out the moves that change both sides.
	OneGroup bool `json:"one_group,omitempty"`
	// ByCategory, in an ask of one side, wants the one best move for each category's rows.
	ByCategory bool `json:"by_category,omitempty"`
	// Shortlist, unless 0, is how many moves the answer lists, or each category's part of it. A stand-in needs it.
	Shortlist int `json:"shortlist,omitempty"`
	// Optimistic has a row count as right if rounding could make it so. Under a metric that counts rows,
	// a close stand-in then scores no move lower than the learner would.
	Optimistic bool `json:"optimistic,omitempty"`
	// Importance, in an ask of one side, scores each move by how much its group matters to the model of the base.
	Importance bool `json:"importance,omitempty"`
	// Given, in an ask of one side, makes each move the place of a whole selection in its list.
	Given *Given `json:"given,omitempty"`
	// Evidence, in an ask of one side, scores candidates by stats.Evidence, in points, and not by the metric.
	Evidence bool `json:"evidence,omitempty"`
	// PreferLast gives a tie between moves to the later group.
	PreferLast bool `json:"prefer_last,omitempty"`
	// Slot tells apart the asks of one step, so that what is cached for one does not replace another's.
	Slot int `json:"slot,omitempty"`
}

// Given lists selections to score as they stand, with a learner for each of their views.
type Given struct {
	Learners   []int    `json:"learners"`
	Selections []Record `json:"selections"`
}

// A Side is one view's candidates. Candidate 0 is Base, and candidate i is Base with
// Moves[i-1] added or removed. Groups are indices in group order; both lists ascend.
type Side struct {
	Learner int   `json:"learner"`
	Base    []int `json:"base,omitempty"`
	Moves   []int `json:"moves,omitempty"`
	// StandIn has the learner's stand-in predict in its place.
	StandIn bool `json:"stand_in,omitempty"`
	// Blend, unless empty, makes the side's one candidate the weighted mean of some models. It then has
	// no Base or Moves, and its Learner is the first model's.
	Blend []Voter `json:"blend,omitempty"`
}

// A Move is a scored change: a group or Nothing for each side.
type Move struct {
	Groups [2]int `json:"groups"`
	Score  int64  `json:"score"`
	// Alpha is the first side's weight in hundredths: the smallest that reaches Score.
	Alpha int `json:"alpha,omitempty"`
	// Category says whose rows were scored, if the ask is by category.
	Category int `json:"category,omitempty"`
}

// An Answer lists the best moves of an ask, best first; or those of each category in turn.
type Answer struct {
	Best []Move `json:"best"`
}

// ID returns the ask's digest.
func (a Ask) ID() ID {
	text, _ := json.Marshal(a) // plain integers and strings always encode
	return digest(text)
}

// SideID returns a digest of all that the fits of one side depend on.
func (a Ask) SideID(side int) ID { return Ask{Split: a.Split, Sides: a.Sides[side : side+1]}.ID() }

func digest(text []byte) ID {
	sum := sha256.Sum256(text)
	return ID(hex.EncodeToString(sum[:16]))
}

// ScoresBase reports whether the ask has no moves and so wants its bases scored.
// In any other ask, leaving every side as it is does not count as a move.
func (a Ask) ScoresBase() bool {
	return !slices.ContainsFunc(a.Sides, func(s Side) bool { return len(s.Moves) > 0 })
}

// moveCounts returns the number of moves on each side.
func (a Ask) moveCounts() []int {
	counts := make([]int, len(a.Sides))
	for i, side := range a.Sides {
		counts[i] = len(side.Moves)
	}
	return counts
}

// Allows reports whether a candidate of each side makes a move.
func (a Ask) Allows(first, second int) bool {
	if first == 0 && second == 0 {
		return a.ScoresBase()
	}
	return !a.OneGroup || first == 0 || second == 0
}

// Offers reports whether each group of a move is one that its side may move.
func (a Ask) Offers(m Move) bool {
	for side, group := range m.Groups {
		if group == Nothing {
			continue
		}
		if side >= len(a.Sides) {
			return false
		}
		if _, listed := slices.BinarySearch(a.Sides[side].Moves, group); !listed {
			return false
		}
	}
	return a.ScoresBase() || m.Groups != [2]int{Nothing, Nothing}
}

// Compare orders moves best first: by score, then by leaving the fewest groups
// selected, then by group order on the first side and on the second.
func (a Ask) Compare(x, y Move) int {
	order := slices.Compare(x.Groups[:], y.Groups[:])
	if a.PreferLast {
		order = -order
	}
	return cmp.Or(
		cmp.Compare(x.Category, y.Category),
		cmp.Compare(y.Score, x.Score),
		cmp.Compare(a.growth(x), a.growth(y)),
		order,
	)
}

func (a Ask) growth(m Move) int {
	changed := 0
	for _, group := range m.Groups {
		if group != Nothing {
			changed++
		}
	}
	if a.Remove {
		return -changed
	}
	return changed
}

// Listed returns how many moves the answer lists at most, or each category's part of it.
func (a Ask) Listed() int {
	switch {
	case a.Shortlist > 0:
		return a.Shortlist
	case a.ByCategory:
		return 1
	}
	return Kept
}

// Admits reports whether a move would join the best so far of its category.
func (a Ask) Admits(best []Move, move Move) bool {
	if len(best) < a.Listed() {
		return true
	}
	last := best[len(best)-1]
	return move.Score >= last.Score && a.Compare(move, last) < 0
}

// Merge returns the best of both lists, as an answer has them. Order and repetition make no difference,
// so a task may run twice or answer late.
func (a Ask) Merge(best []Move, more ...Move) []Move {
	merged := slices.Concat(best, more)
	slices.SortFunc(merged, a.Compare)
	kept, listed := merged[:0], a.Listed()
	for _, move := range slices.Compact(merged) {
		if len(kept) < listed || kept[len(kept)-listed].Category != move.Category {
			kept = append(kept, move)
		}
	}
	return kept
}

// Candidates returns how many candidates the side has, its base included.
func (s Side) Candidates() int { return len(s.Moves) + 1 }

// Moved returns the group that a candidate adds or removes.
func (s Side) Moved(candidate int) int {
	if candidate == 0 {
		return Nothing
	}
	return s.Moves[candidate-1]
}

// Groups returns a candidate's groups in group order.
func (s Side) Groups(candidate int) []int {
	groups := toggle(s.Base, s.Moved(candidate))
	slices.Sort(groups)
	return groups
}

// toggle returns a copy of groups without group if it is there, else with it at the end.
func toggle(groups []int, group int) []int {
	if group == Nothing {
		return slices.Clone(groups)
	}
	if i := slices.Index(groups, group); i >= 0 {
		return slices.Concat(groups[:i], groups[i+1:])
	}
	return slices.Concat(groups, []int{group})
}
