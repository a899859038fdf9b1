package eval

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/result"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/learn/model"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

// An ending is a run whose searches are over, and how their committees voted.
type ending struct {
	// committee is that of the last trial, which yields the selection.
	committee
	validation poll
	// committees and tests have an entry for every trial.
	committees []committee
	tests      []poll
	trials     []result.Trial
	saved      *model.Saved
}

// finish stores a run's figures and its saved model.
func (s *session) finish(run job.Run, outcome search.Outcome) (*job.Output, error) {
	e, err := s.end(run, outcome)
	if err != nil {
		return nil, err
	}
	// The job waits for this task alone, so the wait for the store overlaps the figures.
	var output job.Output
	var storing errgroup.Group
	storing.Go(func() (err error) {
		output.Model, err = s.putJSON(e.saved)
		return err
	})
	figures, err := e.figures()
	if err == nil {
		output.Figures, err = s.putJSON(figures)
	}
	return &output, cmp.Or(err, storing.Wait())
}

func (e *ending) figures() (*result.Stored, error) {
	findings, err := e.describe()
	if err != nil {
		return nil, err
	}
	evidence := result.Evidence{
		Run:      result.Predictions{Validation: e.cardOf(e.validation), Test: e.cardOf(e.tests...)},
		Baseline: e.baseline(), Units: e.unitsOf(e.tests),
	}
	if evidence.AllGroups, err = e.allGroups(e.run, evidence.Run); err != nil {
		return nil, err
	}
	stored := result.NewStored(e.spec, findings, evidence)
	stored.Data = e.describeData()
	stored.Details, err = e.details(evidence.Run)
	return &stored, err
}

func (s *session) end(run job.Run, outcome search.Outcome) (*ending, error) {
	e := &ending{committee: committee{s, run, len(outcome.Trials), outcome}}
	for trial, found := range outcome.Trials {
		if err := e.tryOut(committee{s, run, trial, found}); err != nil {
			return nil, err
		}
	}
	saved, test, err := e.save()
	if err != nil {
		return nil, err
	}
	e.saved, e.committees, e.tests = saved, append(e.committees, e.committee), append(e.tests, test)
	e.validation, err = e.poll(e.validationFrames(), s.predict)
	return e, err
}

// tryOut adds the search of a test fold or repeat.
func (e *ending) tryOut(c committee) error {
	validation, err := c.poll(c.validationFrames(), c.predict)
	if err != nil {
		return err
	}
	test, err := c.poll(c.testFrames(), c.predict)
	if err != nil {
		return err
	}
	e.committees, e.tests = append(e.committees, c), append(e.tests, test)
	e.trials = append(e.trials, result.Trial{
		Selected: result.Names(c.spec, slices.Concat(c.found.Selected...)), Alpha: result.Alpha(c.run, c.found.Alpha),
		Score: c.metric.Of(c.cardOf(validation)), Test: *result.NewFigures(c.cardOf(test), c.spec),
	})
	return nil
}

// baseline ranks the classes by their frequency in training.
func (s *session) baseline() result.Predictions {
	cards := result.Predictions{Validation: s.newCard(), Test: s.newCard()}
	add := func(card *metric.Predictions, of search.Frame) {
		f := s.frame(of, job.Learner{})
		card.AddBaseline(f.labels, f.problem.Priors())
	}
	for _, fold := range s.spec.ValidationFrames(len(s.spec.Trials) - 1) {
		add(cards.Validation, fold)
	}
	for trial := range s.spec.Trials {
		add(cards.Test, s.spec.TestFrame(trial))
	}
	return cards
}

func rowsOf(polls []poll) (rows []int32) {
	for _, p := range polls {
		rows = append(rows, p.rows...)
	}
	return rows
}

// unitsOf numbers the polls' rows so that those which split.by keeps together, and no others, are equal.
func (s *session) unitsOf(polls []poll) []int32 {
	units := rowsOf(polls)
	if s.rows.Units == nil {
		return units
	}
	for i, row := range units {
		if units[i] = s.rows.Units[row]; units[i] < 0 {
			units[i] = ^row
		}
	}
	return units
}

// needless passes over the failure of a model that a run can do without, unless trying again may mend it.
func (s *session) needless(err error) error {
	if errors.Is(err, blob.ErrUnavailable) || errors.Is(err, context.Canceled) {
		return err
	}
	return s.ctx.Err()
}

func (s *session) countMissing(groups []int) (map[string]int, error) {
	missing := map[string]int{}
	for _, index := range s.columnsOf(groups) {
		column, err := s.column(index)
		if err != nil {
			return nil, err
		}
		for _, x := range column.Dense() {
			if math.IsNaN(x) {
				missing[column.Name]++
			}
		}
	}
	return missing, nil
}

func (s *session) putJSON(value any) (blob.Ref, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return blob.Ref{}, err
	}
	return s.blobs.Put(s.ctx, blob.Outputs, text)
}
