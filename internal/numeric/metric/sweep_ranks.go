package metric

import (
	"cmp"
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/vote"
)

// A RankScoring is a metric that reads margins, as package vote takes it.
type RankScoring struct {
	vote.Scoring
	// order lists the rows as the parts have them. It is nil if they stay as they are.
	order []int32
}

// RankScoring serves a metric that reads margins, on one thread. One that has OfRecalls gets a part for each class.
func (m Metric) RankScoring(labels []int32, classes int) RankScoring {
	if m.SumsRanks() {
		return RankScoring{Scoring: m.RankPoints(classes).Sum(len(labels))}
	}
	s := RankScoring{order: numeric.Sequence(nil, len(labels))}
	slices.SortStableFunc(s.order, func(x, y int32) int { return cmp.Compare(labels[x], labels[y]) })
	counts := make([]classCounts, classes)
	for _, label := range labels {
		counts[label].rows++
	}
	end := 0
	for _, c := range counts {
		end += int(c.rows)
		s.Ends = append(s.Ends, end)
	}
	s.Points = Named(Accuracy).RankPoints(classes)
	s.Total = func(earned []int64) int64 {
		for class, points := range earned {
			counts[class].right = int32(points / vote.Unit)
		}
		return m.earned(m.OfRecalls(counts, m.Positive)) * int64(len(labels))
	}
	return s
}

// Voter returns a candidate's margins, which it may keep, in the order of the parts.
func (s RankScoring) Voter(margins []float32) vote.Voter {
	if s.order == nil {
		return vote.NewVoter(margins)
	}
	rivals := len(s.Points) - 1
	ordered := make([]float32, 0, len(margins))
	for _, row := range s.order {
		ordered = append(ordered, margins[int(row)*rivals:][:rivals]...)
	}
	return vote.NewVoter(ordered)
}
