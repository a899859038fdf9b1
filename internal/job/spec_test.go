package job_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/testkit/jobtest"
)

func TestOnlyNumericsAndWarningsLeaveTheWorkTheSame(t *testing.T) {
	spec := jobtest.Spec(1, search.SFFS)
	other := spec.WithNumerics(spec.Numerics + 1)
	other.Warnings = []string{"few rows"}
	same := spec.SameWork(other)
	other.Seed++
	if !same || spec.SameWork(other) {
		t.Errorf("the same work: %v, and with another seed %v", same, spec.SameWork(other))
	}
}

func TestParseSpecRefusesWhatWouldIndexOutOfRange(t *testing.T) {
	for want, spoil := range map[string]func(*job.Spec){
		"format 2":       func(s *job.Spec) { s.Format = 2 },
		`metric "luck"`:  func(s *job.Spec) { s.Metric = "luck" },
		"positive class": func(s *job.Spec) { s.Positive = new(2) },
		"folds":          func(s *job.Spec) { s.Trials[0].Folds = 0 },
		"taxonomy":       func(s *job.Spec) { s.Learners[0].Tree = [][]int{{0}} },
		"takes 1 views":  func(s *job.Spec) { s.Runs[0].Strategy = search.DualSFFS },
		"a learner":      func(s *job.Spec) { s.Runs[0].Views[0].Learner = 1 },
		"list groups":    func(s *job.Spec) { s.Groups = s.Groups[:1] },
		"keep groups":    func(s *job.Spec) { s.Runs[0].Views[0].Keep = []int{9} },
	} {
		spec := jobtest.Spec(2, search.SFFS)
		spoil(spec)
		text, _ := json.Marshal(spec)
		if _, err := job.ParseSpec(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestASpecOfAnotherShapeIsRefusedByItsFormat(t *testing.T) {
	if _, err := job.ParseSpec([]byte(`{"format": 2, "runs": 7}`)); err == nil ||
		!strings.Contains(err.Error(), "format 2") {
		t.Errorf("got %v", err)
	}
}

func TestStopEndsOnlyASearchThatIsUnderWay(t *testing.T) {
	spec := jobtest.Spec(3, search.SFFS)
	state := spec.Start()[0]
	ask := state.Asks()[0]
	state = state.Tell(ask.ID(), jobtest.Answer(ask))
	stopped := state.Stop()
	if !stopped.Stopped || len(stopped.Asks()) > 0 ||
		!reflect.DeepEqual(stopped.Brief().Search.Outcome(), state.Search.Outcome()) {
		t.Errorf("got %+v", stopped)
	}
	if jobtest.Solve(spec)[0].Stop().Stopped {
		t.Error("a finished run was marked as stopped")
	}
}
