package eval

import (
	"fmt"
	"math"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/data/dataset"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/job/task"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
	"github.com/tandem-fs/tandem/internal/numeric/vote"
)

// A judge scores a selection on each part of the validation rows.
type judge func(scores []int64, groups []int) error

// scoreCandidates returns the best moves among some candidates of an ask of one side.
func (s *session) scoreCandidates(ask search.Ask, span task.Range) ([]search.Move, error) {
	v, err := s.sideValidator(ask, 0)
	if err != nil {
		return nil, err
	}
	parts := v.parts(ask.ByCategory)
	score := v.judgeByRanks(parts)
	if !s.metric.SumsRanks() {
		score = v.judgePlainly(parts)
	}
	side, scores := ask.Sides[0], make([]int64, len(parts))
	var moves []search.Move
	for candidate := span.From; candidate < span.To; candidate++ {
		if err := score(scores, side.Groups(candidate)); err != nil {
			return nil, err
		}
		for category, rows := range parts {
			if len(rows) > 0 {
				moves = append(moves, search.Move{Groups: [2]int{side.Moved(candidate), search.Nothing}, Score: scores[category], Category: category})
			}
		}
	}
	return ask.Merge(moves), nil
}

// parts returns the positions of each category's validation rows, or of all as one part.
func (v *validator) parts(byCategory bool) [][]int32 {
	parts := make([][]int32, 1)
	if byCategory {
		parts = make([][]int32, len(v.manifest.Header.Categories))
	}
	for i, row := range v.scored {
		if !byCategory {
			parts[0] = append(parts[0], int32(i))
		} else if category := v.categoryOf(row); category >= 0 {
			parts[category] = append(parts[category], int32(i))
		}
	}
	return parts
}

func (v *validator) judgeByRanks(parts [][]int32) judge {
	voter, rivals := vote.NewVoter(make([]float32, v.size())), v.classes()-1
	return func(scores []int64, groups []int) error {
		if err := v.margins(voter.Margins, groups); err != nil {
			return err
		}
		for i, rows := range parts {
			if scores[i] = 0; len(rows) == len(v.scored) {
				voter.Reindex()
				scores[i] = v.points.Score(voter)
				continue
			}
			for _, row := range rows {
				ahead := uint32(0)
				for _, margin := range voter.Margins[int(row)*rivals:][:rivals] {
					ahead += ^math.Float32bits(margin) >> 31 // a margin is never −0
				}
				scores[i] += v.points[ahead]
			}
		}
		return nil
	}
}

func (v *validator) judgePlainly(parts [][]int32) judge {
	whole, part := v.newCard(), v.newCard()
	return func(scores []int64, groups []int) error {
		ballot, err := v.ballot(groups)
		if err != nil {
			return err
		}
		whole.Reset()
		whole.Add(v.labels, []metric.Posterior{ballot}, 0)
		for i, rows := range parts {
			part.Reset()
			part.AddFrom(whole, rows)
			scores[i] = v.metric.Points(part)
		}
		return nil
	}
}

func (s *session) newCard() *metric.Predictions { return &metric.Predictions{Classes: s.classes()} }

// storeMargins writes the margins of some candidates to the store as one block.
func (s *session) storeMargins(ask search.Ask, side int, span task.Range) (*blob.Ref, error) {
	v, err := s.sideValidator(ask, side)
	if err != nil {
		return nil, err
	}
	margins, err := v.candidates(ask.Sides[side], span)
	if err != nil {
		return nil, err
	}
	ref, err := s.blobs.Put(s.ctx, blob.Margins, dataset.EncodeMargins(fmt.Sprint(ask.SideID(side), span), margins))
	return &ref, err
}
