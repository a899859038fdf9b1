package eval

import (
	"slices"

	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
	"github.com/tandem-fs/tandem/internal/numeric/vote"
)

// A retracing polls the selections that a search has passed through, in order.
type retracing struct {
	committee
	frames     []search.Frame
	selections [][][]int
	// last is the poll after the last step, and now that of the latest call.
	last, now poll
}

func (c committee) retrace(frames []search.Frame, last poll) *retracing {
	selections := c.found.Selections()
	now := last
	now.ballots = slices.Clone(last.ballots)
	return &retracing{c, frames, selections, last, now}
}

// after returns the poll after a step, good until the next call. It fits only the views that have changed.
func (r *retracing) after(step int) (poll, error) {
	if step >= len(r.selections)-1 {
		return r.last, nil
	}
	for side, groups := range r.selections[step] {
		if step > 0 && r.found.Steps[step].Groups[side] == search.Nothing {
			continue
		}
		if slices.Equal(groups, r.selections[len(r.selections)-1][side]) {
			r.now.ballots[side] = r.last.ballots[side]
			continue
		}
		probabilities, err := r.predict(r.frames, r.run.Views[side].Learner, groups)
		if err != nil {
			return poll{}, err
		}
		r.now.ballots[side] = metric.NewPosterior(probabilities, r.now.labels, r.classes())
	}
	r.now.alpha = r.found.Steps[step].Alpha
	return r.now, nil
}

// testBySteps scores the pooled test rows after each step of the last search.
func (e *ending) testBySteps(steps int) ([]float64, error) {
	var trials []*retracing
	for i, c := range e.committees {
		trials = append(trials, c.retrace(c.testFrames(), e.tests[i]))
	}
	scores, card := make([]float64, steps), e.newCard()
	for step := range scores {
		card.Reset()
		for _, r := range trials {
			p, err := r.last, error(nil)
			if step < steps-1 {
				if p, err = r.after(step); err != nil {
					return nil, e.needless(err)
				}
			}
			card.Add(p.labels, p.ballots, p.alpha)
		}
		scores[step] = e.metric.Of(card)
	}
	return scores, nil
}

// byAlpha returns the points of some polls of two views, pooled, at every α.
func (s *session) byAlpha(polls ...poll) (points [vote.Steps + 1]int64) {
	if !s.metric.SumsRanks() {
		card := s.newCard()
		for alpha := range points {
			card.Reset()
			for _, p := range polls {
				card.Add(p.labels, p.ballots, alpha)
			}
			points[alpha] = s.metric.Points(card)
		}
		return points
	}
	for _, p := range polls {
		for alpha, own := range s.points.Curve(p.ballots[0].Voter(), p.ballots[1].Voter()) {
			points[alpha] += own
		}
	}
	return points
}
