package fit

import (
	"context"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/learn"
	"github.com/tandem-fs/tandem/internal/learn/fast"
	"github.com/tandem-fs/tandem/internal/prepare"
	"github.com/tandem-fs/tandem/internal/sys/cache"
	text "github.com/tandem-fs/tandem/internal/text/features"
	"github.com/tandem-fs/tandem/learner"
	"github.com/tandem-fs/tandem/plan"
)

// A counted learner counts the calls of its stages.
type counted struct {
	fast.Learner
	columns, bases int
}

func (c *counted) Column(frame fast.Frame, column fast.Column) fast.Term {
	c.columns++
	return c.Learner.Column(frame, column)
}

func (c *counted) Base(ctx context.Context, frame fast.Frame, terms []fast.Term) (fast.Base, error) {
	c.bases++
	return c.Learner.Base(ctx, frame, terms)
}

type host struct{ served learner.Learner }

func (h host) Learner(string, map[string]any) (learner.Learner, error) { return h.served, nil }

func TestTasksShareTermsAndBases(t *testing.T) {
	p, err := plan.Load("../../../examples/digits/plan.yaml")
	if err != nil {
		t.Fatal(err)
	}
	blobs := new(blob.Memory)
	spec, _, err := prepare.Job(t.Context(), p, blobs, text.Options{Threads: 1})
	if err != nil {
		t.Fatal(err)
	}
	data, err := Open(t.Context(), spec, blobs, cache.New(1<<30))
	if err != nil {
		t.Fatal(err)
	}
	inner, err := learn.New(job.Learner{Type: "bernoulli-nb"})
	if err != nil {
		t.Fatal(err)
	}
	l := &counted{Learner: inner.(fast.Learner)}
	spec.Learners[0] = job.Learner{Plugin: "counted"}

	split := spec.Validation(len(spec.Trials) - 1)
	sides := []search.Side{{Base: []int{1}, Moves: []int{0, 2, 3}}, {Base: []int{1, 2}, Moves: []int{0, 3}}}
	for _, side := range sides {
		for candidate := range side.Candidates() { // each in a task of its own
			f := &Fitter{Data: data, Plugins: host{l}}
			predictor, err := f.Side(t.Context(), search.Ask{Split: split, Sides: []search.Side{side}}, 0)
			if err == nil {
				err = predictor.Margins(t.Context(), make([]float32, predictor.MarginCount()), side.Groups(candidate))
			}
			if err != nil {
				t.Fatal(err)
			}
		}
	}
	columns := len(data.ColumnsOf([]int{0, 1, 2, 3}))
	if got, want := []int{l.columns, l.bases}, []int{columns * split.Folds, len(sides) * split.Folds}; !slices.Equal(got, want) {
		t.Errorf("made %v terms and bases, want %v", got, want)
	}
}
