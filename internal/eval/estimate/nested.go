package estimate

import (
	"context"
	"time"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/job/task"
	"github.com/tandem-fs/tandem/internal/numeric/vote"
)

// A Whole is the cost of all a run's searches, without its final models and its rivals.
type Whole struct {
	// Seconds is the time on one thread.
	Seconds float64 `json:"seconds"`
	// AtMost says that the budget ended before a search did, which is then taken to go as far as it may.
	AtMost bool `json:"at_most,omitempty"`
	// Bytes is what a worker would keep in memory, if it may.
	Bytes int64 `json:"bytes"`
}

// whole runs one lane of each of a nested search's searchers, and scales up to all lanes and trials.
// Only real scores can tell where the searches will stop, and their time grows with the square of that.
func (j Job) whole(ctx context.Context, run job.Run, budget time.Duration) (*Whole, error) {
	nested, ok := j.Spec.NewSearch(run, len(j.Spec.Trials)-1).(search.Nested)
	if !ok { // it has nothing to ask
		return &Whole{}, nil
	}
	s := j.newSampler(ctx, run, newGroupOrder(run))
	var whole Whole
	pilots, deadline := nested.Pilots(), wallTime()+budget
	for i, pilot := range pilots {
		held := s.memory.Used() - s.decoded.into
		lane, err := s.lane(pilot, (deadline-wallTime())/time.Duration(len(pilots)-i))
		if err != nil {
			return nil, err
		}
		lanes := pilot.Lanes() * float64(len(j.Spec.Trials))
		whole.Seconds += lanes * lane.Seconds
		whole.Bytes += int64(lanes * float64(max(s.memory.Used()-s.decoded.into-held, 0)))
		whole.AtMost = whole.AtMost || lane.AtMost
	}
	decoding, data := s.dataCost()
	whole.Seconds += decoding
	whole.Bytes += data
	return &whole, nil
}

// lane answers a pilot's asks while the budget lasts, and estimates the rest. It leaves Bytes alone.
func (s *sampler) lane(pilot search.Search, budget time.Duration) (lane Whole, err error) {
	deadline := wallTime() + budget
	for !pilot.Finished() {
		ask := pilot.Asks()[0]
		var seconds float64
		switch {
		case ask.Given != nil: // it is the last
			seconds, err = s.selections(ask)
			lane.Seconds += seconds
			return lane, err
		case ask.Importance:
			seconds, err = s.ranking(ask)
		case wallTime() < deadline:
			var step Step
			step, err = s.ask(ask, deadline-wallTime())
			seconds = step.Seconds
		default:
			pilot, seconds, err = s.toTheLimit(pilot, budget/4)
			lane.AtMost = true
		}
		if err != nil {
			return lane, err
		}
		lane.Seconds += seconds
		pilot = pilot.Tell(ask.ID(), search.Answer{Best: s.best})
	}
	return lane, nil
}

// ranking times an ask by importance. One model ranks all the groups, so no sample would cost less.
func (s *sampler) ranking(ask search.Ask) (seconds float64, err error) {
	if _, err := s.preload(ask.Sides[0]); err != nil {
		return 0, err
	}
	result, seconds, err := s.time(task.Task{Kind: task.Fit, Ask: &ask, Range: task.Candidates(ask)})
	s.best = result.Best
	return seconds, err
}

// selections times a few of an ask's given selections, from all over its list, and scales up to all of them.
func (s *sampler) selections(ask search.Ask) (float64, error) {
	all := len(ask.Given.Selections)
	tried := min(all, 3)
	var sum float64
	for i := range tried {
		candidate := 1 + (2*i+1)*all/(2*tried)
		one := task.Range{From: candidate, To: candidate + 1}
		_, seconds, err := s.time(task.Task{Kind: task.Fit, Ask: &ask, Range: one})
		if err != nil {
			return 0, err
		}
		sum += seconds
	}
	return sum * float64(all) / float64(tried), nil
}

// toTheLimit takes a pilot as far as its rules allow, by made-up gains. The middle one of those steps is timed for all.
func (s *sampler) toTheLimit(pilot search.Search, budget time.Duration) (_ search.Search, seconds float64, err error) {
	r := rehearsal{order: s.order, gain: (s.Spec.MinGain + vote.Unit) * int64(s.Spec.Trials[0].ValidationRows)}
	var steps []step
	for score := pilot.Outcome().Score; s.ctx.Err() == nil; {
		next := stepOf(pilot)
		if len(next) == 0 || next[0].Given != nil {
			break
		}
		if next[0].ScoresBase() || next[0].Remove != s.backward {
			pilot = r.tellAll(pilot, next, 0, nil) // so that it never floats
			continue
		}
		score += r.gain
		pilot = r.tellAll(pilot, next, score, s.favourites)
		steps = append(steps, next)
	}
	if len(steps) == 0 {
		return pilot, 0, s.ctx.Err()
	}
	middle := steps[len(steps)/2]
	for _, ask := range middle {
		own, err := s.withShortlist(ask, budget/time.Duration(len(middle)))
		if err != nil {
			return nil, 0, err
		}
		seconds += own.Seconds
	}
	return pilot, seconds * float64(len(steps)), nil
}
