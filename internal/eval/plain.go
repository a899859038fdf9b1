package eval

import (
	"fmt"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/data/dataset"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/job/task"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

// storeProbabilities is storeMargins for a metric that reads probabilities.
func (s *session) storeProbabilities(ask search.Ask, side int, span task.Range) (*blob.Ref, error) {
	v, err := s.sideValidator(ask, side)
	if err != nil {
		return nil, err
	}
	block := make([][]float64, span.Len())
	for i := range block {
		if block[i], err = v.probabilities(ask.Sides[side].Groups(span.From + i)); err != nil {
			return nil, err
		}
	}
	ref, err := s.blobs.Put(s.ctx, blob.Margins, dataset.EncodeProbabilities(fmt.Sprint(ask.SideID(side), span), block))
	return &ref, err
}

// sweepPlainly is sweepCells for a metric that reads probabilities. No bound holds for those, so every α is scored.
func (s *session) sweepPlainly(t task.Task) ([]search.Move, error) {
	ask, best, scratch := *t.Ask, t.Best, s.newCard()
	for i := t.Range.From; i < t.Range.To; i++ {
		cell := task.NewGrid(ask).Cell(i)
		first, labels, err := s.ballots(t, 0, cell[0])
		if err != nil {
			return nil, err
		}
		second, _, err := s.ballots(t, 1, cell[1])
		if err != nil {
			return nil, err
		}
		for pair := range len(first) * len(second) {
			a, b := pair/len(second), pair%len(second)
			if err := s.ctx.Err(); err != nil {
				return nil, err
			} else if !ask.Allows(cell[0].From+a, cell[1].From+b) {
				continue
			}
			move := search.Move{Groups: [2]int{ask.Sides[0].Moved(cell[0].From + a), ask.Sides[1].Moved(cell[1].From + b)}}
			move.Score, move.Alpha = s.metric.Sweep(scratch, labels, first[a], second[b])
			best, s.counts = ask.Merge(best, move), s.counts.Plus(job.Counts{Pairs: 1, ExactSweeps: 1})
		}
	}
	return best, nil
}

// ballots refits or fetches some candidates of one side. It also returns the labels of their rows.
func (s *session) ballots(t task.Task, side int, span task.Range) ([]metric.Posterior, []int32, error) {
	v, err := s.sideValidator(*t.Ask, side)
	if err != nil {
		return nil, nil, err
	}
	stored, err := s.fetchProbabilities(t.Blocks[side], span)
	if err != nil {
		return nil, nil, err
	}
	ballots := make([]metric.Posterior, span.Len())
	for i, probabilities := range stored {
		if len(probabilities) == len(v.labels)*s.classes() {
			ballots[i] = metric.NewPosterior(probabilities, v.labels, s.classes())
		} else if ballots[i], err = v.ballot(t.Ask.Sides[side].Groups(span.From + i)); err != nil {
			return nil, nil, err
		}
	}
	return ballots, v.labels, nil
}

// fetchProbabilities returns what the blocks hold of each candidate in a range, and nil for the others.
func (s *session) fetchProbabilities(blocks []task.Block, span task.Range) ([][]float64, error) {
	stored := make([][]float64, span.Len())
	for _, block := range blocks {
		if block.To <= span.From || block.From >= span.To {
			continue
		}
		data, err := s.blobs.Get(s.ctx, block.Ref)
		if err != nil {
			return nil, err
		}
		_, candidates, err := dataset.DecodeProbabilities(data)
		if err != nil {
			return nil, err
		}
		for i, probabilities := range candidates {
			if span.Contains(block.From + i) {
				stored[block.From+i-span.From] = probabilities
			}
		}
	}
	return stored, nil
}
