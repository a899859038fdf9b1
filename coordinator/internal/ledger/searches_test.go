package ledger_test

import (
	"bytes"
	"reflect"
	"testing"
	"time"

	"github.com/tandem-fs/tandem/coordinator/internal/ledger"
	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/testkit/jobtest"
)

// searchesOfFormat2 has a job for each kind of search that format 1 lacked, named by that kind.
func searchesOfFormat2() ledger.Ledger {
	withBudget := func(s *job.Spec) {
		s.Prices = search.Prices{{Own: 1}, {Own: 2}, {Own: 1}, {Own: 2}}
		s.MaxCost = 4
	}
	onPlateau := func(s *job.Spec) {
		s.Metric = "accuracy"
		s.ToTheLetter = false
	}
	nested := func(s *job.Spec) {
		s.Pudil = true
		s.Patience = 3
		s.Rivals = true
		s.Trials[0].Folds = 3
		s.Runs[0].Nesting = &search.Nesting{Searchers: []search.Searcher{{}}}
	}
	answers := map[string]int{
		"budgeted": 3, "plateau": 1, "guided": 2, "multi": 3, "nested": 8, "summary": 1000, "scored": 2,
	}
	changes := map[string]func(*job.Spec){
		"budgeted": withBudget,
		"plateau":  onPlateau,
		"guided": func(s *job.Spec) {
			withBudget(s)
			onPlateau(s)
		},
		"multi": func(s *job.Spec) {
			s.Runs[0].Strategy = search.MultiSFFS
			s.Runs[0].Views = []job.View{
				{Name: "a", View: search.View{Groups: []int{0, 1}}},
				{Name: "b", View: search.View{Groups: []int{2}}},
				{Name: "c", View: search.View{Groups: []int{3}}},
			}
		},
		"nested":  nested,
		"summary": nested, // which is what remains of a nested search
		"scored": func(s *job.Spec) {
			s.Pudil = true
			s.Patience = 3
			s.Scorer = &job.Scorer{Problem: blob.NewRef(blob.Data, nil), Rules: search.ScoredRules{RemoveLast: true}}
		},
	}
	l := ledger.Ledger{}
	for kind, change := range changes {
		spec := jobtest.Spec(2, search.SFFS).WithNumerics(2)
		change(spec)
		l[kind] = ledger.NewJob(kind, spec, time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC))
		l[kind].Runs[0].RunState = advance(l[kind].Runs[0].RunState, answers[kind])
	}
	return l
}

func TestTheSearchesOfFormat2KeepEveryKeyAndGoOn(t *testing.T) {
	want := must(searchesOfFormat2().Encode())
	for format := 2; format <= ledger.Format; format++ {
		l := must(ledger.Decode(fixture(t, "searches", format, want)))
		if got := must(l.Encode()); !bytes.Equal(got, want) {
			t.Errorf("format %d comes back as\n%s\nwant\n%s", format, got, want)
		}
		for kind, j := range l {
			if !bytes.Contains(must(j.Encode()), []byte(`"kind":"`+kind+`"`)) {
				t.Errorf("job %s has no search of its kind", kind)
			}
			if finished := j.Runs[0].Search.Finished(); finished != (kind == "summary") {
				t.Errorf("job %s has finished: %v", kind, finished)
			}
			const plenty = 1000
			got, fresh := advance(j.Runs[0].RunState, plenty).Search, advance(j.Spec.Start()[0], plenty).Search
			if !got.Finished() || !reflect.DeepEqual(got.Outcome(), fresh.Outcome()) {
				t.Errorf("%s goes on to %+v, want %+v", kind, got.Outcome(), fresh.Outcome())
			}
		}
	}
}
