package job

import (
	"errors"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/job/search"
)

// The learners of a job that has a Scorer.
const (
	// ScoringLearner names the plugin that scores.
	ScoringLearner = 0
	// RatingLearner is built in, and goes by Spec.Metric. Only a job with a twin or a shortlist has it.
	RatingLearner = 1
)

// A Scorer has a job's subsets scored by the submitter's own code. Such a job has one run, and yields
// the best selection of each size: no figures and no model.
type Scorer struct {
	// Problem holds the code and its data. Only the plugin can read it.
	Problem blob.Ref           `json:"problem"`
	Rules   search.ScoredRules `json:"rules,omitzero"`
	Twin    *Twin              `json:"twin,omitempty"`
}

// A Twin says that the rating learner is the submitter's model, and the metric their score, up to small errors.
// It can then rule out most candidates.
type Twin struct {
	// Slack is how far the two may differ in a probability or a predicted number.
	Slack float64 `json:"slack"`
	// Squared says that each fold's score is minus the square of the metric.
	Squared bool `json:"squared,omitempty"`
	// LeastResidual, unless 0, says that the models part on collinear columns: those of which the others
	// leave less than this share of the standard deviation within the classes.
	LeastResidual float64 `json:"least_residual,omitempty"`
}

// ScoreName names what the searches improve. With a Scorer, that is not the metric.
func (s *Spec) ScoreName() string {
	if s.Scorer != nil {
		return "score"
	}
	return s.Metric
}

// ScoreTitle is ScoreName as a page words it.
func (s *Spec) ScoreTitle() string {
	if s.Scorer != nil {
		return s.ScoreName()
	}
	return s.Scoring().Title
}

func (s *Spec) checkScorer() error {
	if s.Scorer == nil {
		return nil
	}
	run := s.Runs[0]
	if _, floats := run.Method().State.(search.Floating); !floats || len(s.Runs) != 1 || len(run.Views) != 1 {
		return errors.New("a scorer takes one floating search of one view")
	}
	if rates := s.Scorer.Twin != nil || run.Views[0].Shortlist > 0; rates && len(s.Learners) <= RatingLearner {
		return errors.New("a twin or a shortlist needs a second learner")
	}
	return nil
}
