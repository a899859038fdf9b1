package eval

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tandem-fs/tandem/internal/job/result"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/job/task"
	"github.com/tandem-fs/tandem/internal/learn"
	"github.com/tandem-fs/tandem/internal/learn/bayes"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

// A fitter classifies one frame's scored rows by a model of some columns.
type fitter interface {
	margins(dst []float32, columns []int) error
	probabilities(dst []float64, columns []int) error
}

// A validator classifies all validation rows by a selection, fold after fold.
type validator struct {
	*session
	learner int
	frames  []*frame
	folds   []fitter
	// scored lists the rows of all folds, and labels their classes.
	scored, labels []int32
}

// newValidator prepares for selections that are close to base.
func (s *session) newValidator(frames []search.Frame, learner int, base []int) (*validator, error) {
	given := s.spec.Learners[learner]
	l, err := learn.Build(given, s.plugins)
	if err != nil {
		return nil, err
	}
	v := &validator{session: s, learner: learner}
	for _, of := range frames {
		f := s.frame(of, given)
		var fold fitter
		if additive, ok := l.(bayes.Learner); ok && given.Refits && len(f.train) > 0 {
			if fold, err = s.newAdder(f, additive, s.columnsOf(base)); err != nil {
				return nil, err
			}
		} else {
			t := s.newTrainer(f, l, s.columnsOf(base))
			t.stored, fold = s.gramsOf(learner, of), t
		}
		v.frames, v.folds = append(v.frames, f), append(v.folds, fold)
		v.scored, v.labels = append(v.scored, f.score...), append(v.labels, f.labels...)
	}
	return v, nil
}

func (s *session) sideValidator(ask search.Ask, side int) (*validator, error) {
	return s.newValidator(ask.Split.Frames(), ask.Sides[side].Learner, ask.Sides[side].Base)
}

// size returns the number of margins of a selection.
func (v *validator) size() int { return len(v.scored) * (v.classes() - 1) }

func (v *validator) margins(dst []float32, groups []int) error {
	return eachFold(v, dst, groups, fitter.margins)
}

func (v *validator) probabilities(groups []int) ([]float64, error) {
	dst := make([]float64, len(v.scored)*v.classes())
	return dst, eachFold(v, dst, groups, fitter.probabilities)
}

func (v *validator) ballot(groups []int) (metric.Posterior, error) {
	probabilities, err := v.probabilities(groups)
	return metric.NewPosterior(probabilities, v.labels, v.classes()), err
}

// eachFold lets every fold fill its rows' part of dst.
func eachFold[T any](v *validator, dst []T, groups []int, fill func(fitter, []T, []int) error) error {
	columns, perRow := v.columnsOf(groups), len(dst)/len(v.scored)
	for i, fold := range v.folds {
		if err := v.ctx.Err(); err != nil {
			return err
		}
		size := len(v.frames[i].score) * perRow
		if err := fill(fold, dst[:size], columns); err != nil {
			return v.blame(err, v.learner, groups)
		}
		dst = dst[size:]
		v.counts.Fits++
	}
	return nil
}

// candidates returns the margins of a range of a side's candidates.
func (v *validator) candidates(side search.Side, span task.Range) ([][]float32, error) {
	margins := slices.Collect(slices.Chunk(make([]float32, span.Len()*v.size()), v.size()))
	for i, dst := range margins {
		if err := v.margins(dst, side.Groups(span.From+i)); err != nil {
			return nil, err
		}
	}
	return margins, nil
}

// blame names the learner and the groups that an error arose on.
func (s *session) blame(err error, learner int, groups []int) error {
	const most = 20
	names := result.Names(s.spec, groups)
	if len(names) > most {
		names = append(names[:most], fmt.Sprintf("and %d more", len(names)-most))
	}
	return fmt.Errorf("%s on [%s]: %w", s.spec.Learners[learner].Name, strings.Join(names, ", "), err)
}
