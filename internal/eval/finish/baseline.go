package finish

import (
	"github.com/tandem-fs/tandem/internal/eval/fit"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/result"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

// baseline predicts from no feature: the class frequencies of the training rows, or their mean target.
//
// Where folds are pooled, all get the same frequencies: those of all the rows that the last trial does not test.
// A fold's own would be worse than a blind guess, since what it holds out makes those very classes rarer.
func baseline(data *fit.Data, e evaluation) result.Predictions {
	last := e.last()
	if data.Spec.Split.Time != "" {
		return baselineByTime(data, e)
	}
	frequencies := func(split search.Split, pooled bool) []float64 {
		if pooled {
			split.Kind = search.Refit
		}
		return data.Frame(split.Frames()[0], job.Learner{}).Problem.Priors()
	}
	both := result.Predictions{
		Validation: &metric.Predictions{Classes: data.Classes(), TiesByName: true},
		Test:       &metric.Predictions{Classes: data.Classes(), TiesByName: true},
	}
	validation := data.Spec.Validation(last.trial)
	both.Validation.AddConstant(last.validation.truth, frequencies(validation, validation.Folds > 1))
	priors := frequencies(data.Spec.Test(last.trial), len(e.trials) > 1)
	for _, test := range e.tests() {
		both.Test.AddConstant(test.truth, priors)
	}
	return both
}

// baselineByTime gives each frame the frequencies of its own training rows, since pooled ones would know the future.
func baselineByTime(data *fit.Data, e evaluation) result.Predictions {
	guess := func(splits ...search.Split) *metric.Predictions {
		p := &metric.Predictions{Classes: data.Classes(), TiesByName: true}
		for _, split := range splits {
			for _, frame := range split.Frames() {
				p.AddConstant(data.TruthOf(frame), data.Frame(frame, job.Learner{}).Problem.Priors())
			}
		}
		return p
	}
	var tests []search.Split
	for _, t := range e.trials {
		tests = append(tests, data.Spec.Test(t.trial))
	}
	return result.Predictions{Validation: guess(data.Spec.Validation(e.last().trial)), Test: guess(tests...)}
}
