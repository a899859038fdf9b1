package eval

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/result"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/learn/bayes"
	"github.com/tandem-fs/tandem/internal/sys/cache"
)

const (
	// mostWeights bounds features × classes in a model of all groups. A search may get by on far less memory.
	mostWeights = 1 << 24
	// termsAtOnce is how many columns' terms a sum over all columns keeps in memory.
	termsAtOnce = 16
)

// An allGroupsKey names the cards that the runs of one learner share.
type allGroupsKey struct{ spec, views string }

// allGroups scores a run's learner without selection. It returns nil if that model cannot be
// trained, or is the run's own, whose cards then serve the other runs.
func (s *session) allGroups(run job.Run, own result.Predictions) (*result.Predictions, error) {
	whole := unselected(run)
	key := allGroupsKey{s.specKey(), fmt.Sprint(whole.Views)}
	if !run.Method().Selects && s.memory.Loading(key) {
		return nil, nil
	}
	cards, err := cache.Get(s.memory, key, func() (*result.Predictions, int64, error) {
		const rowBytes = 16
		size := int64((len(own.Validation.Rows) + len(own.Test.Rows)) * (rowBytes + 8*s.classes()))
		if err := s.checkWidth(whole); err != nil {
			return nil, 0, s.needless(err)
		} else if !run.Method().Selects {
			return &own, size, nil
		}
		cards, err := s.scoreWhole(whole)
		if err != nil {
			return nil, 0, s.needless(err)
		}
		return cards, size, nil
	})
	if !run.Method().Selects {
		return nil, err
	}
	return cards, err
}

// unselected returns the views that a run would have without selection: one of all its groups,
// unless each has a learner of its own.
func unselected(run job.Run) job.Run {
	var views []job.View
	for _, view := range run.Views {
		if len(views) == 0 || views[0].Learner != view.Learner {
			views = append(views, job.View{View: search.View{Learner: view.Learner}})
		}
		last := &views[len(views)-1]
		last.Groups = slices.Compact(slices.Sorted(slices.Values(slices.Concat(last.Groups, view.Groups))))
	}
	return job.Run{Views: views}
}

// scoreWhole classifies both splits by every group of a run's views. Two views vote by their best α on validation rows.
func (s *session) scoreWhole(whole job.Run) (*result.Predictions, error) {
	var validation poll
	tests := make([]poll, len(s.spec.Trials))
	for trial := range tests {
		c := committee{session: s, run: whole, trial: trial}
		for _, view := range whole.Views {
			c.found.Selected = append(c.found.Selected, view.Groups)
		}
		var err error
		if len(whole.Views) == 2 || trial == len(tests)-1 {
			if validation, err = c.poll(c.validationFrames(), s.predictWide); err != nil {
				return nil, err
			}
		}
		if len(whole.Views) == 2 {
			points := s.byAlpha(validation)
			validation.alpha = slices.Index(points[:], slices.Max(points[:]))
		}
		c.found.Alpha = validation.alpha
		if tests[trial], err = c.poll(c.testFrames(), s.predictWide); err != nil {
			return nil, err
		}
	}
	return &result.Predictions{Validation: s.cardOf(validation), Test: s.cardOf(tests...)}, nil
}

// checkWidth refuses a model of more than mostWeights. Bayes is summed column by column, and has no such limit.
func (s *session) checkWidth(whole job.Run) error {
	for _, view := range whole.Views {
		if s.spec.Learners[view.Learner].Refits {
			continue
		}
		weights := 0
		for _, index := range s.columnsOf(view.Groups) {
			column, err := s.column(index)
			if err != nil {
				return err
			}
			if weights += max(len(column.Keys), 1) * s.classes(); weights > mostWeights {
				return errors.New("a model of all groups would be too large")
			}
		}
	}
	return nil
}

// predictWide is the predictor for more columns than the cache need hold.
func (s *session) predictWide(frames []search.Frame, learner int, groups []int) ([]float64, error) {
	if len(frames) == 0 {
		return nil, nil
	}
	v, err := s.newValidator(frames, learner, nil)
	if err != nil {
		return nil, err
	}
	for i, fold := range v.folds {
		if a, additive := fold.(*adder); additive {
			v.folds[i] = totaller{a, !frames[i].Score.HasPart(search.TestPart)}
		}
	}
	return v.probabilities(groups)
}

// A totaller is an adder that merges the terms as it goes.
type totaller struct {
	*adder
	// searched says that the search has left the frame's terms in the cache. Others would only crowd it.
	searched bool
}

func (t totaller) probabilities(dst []float64, columns []int) error {
	var terms []*bayes.Term
	for _, column := range columns {
		term, err := t.termOf(column)
		if err != nil {
			return err
		}
		if terms = append(terms, term); len(terms) == termsAtOnce {
			terms = append(terms[:0], bayes.Merge(terms))
		}
	}
	const all = -1 // stands for one column that holds them all
	t.base[all] = bayes.Merge(terms)
	return t.adder.probabilities(dst, []int{all})
}

func (t totaller) termOf(column int) (*bayes.Term, error) {
	if err := t.ctx.Err(); err != nil {
		return nil, err
	} else if t.searched {
		return t.load(column)
	}
	if err := t.encode(&t.scratch, t.frame, column); err != nil {
		return nil, err
	}
	return t.learner.NewTerm(t.frame.with(&t.scratch.train), &t.scratch.score), nil
}
