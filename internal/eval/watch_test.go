package eval_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tandem-fs/tandem/internal/eval"
	"github.com/tandem-fs/tandem/internal/job/task"
	"github.com/tandem-fs/tandem/internal/learn"
	"github.com/tandem-fs/tandem/learner"
)

// A witness is a plugin that keeps the watch of each fit.
type witness struct {
	inner   learner.Learner
	watches []learn.Watch
}

func (w *witness) Learner(string, map[string]any) (learner.Learner, error) { return w, nil }

func (w *witness) Load(data []byte) (learner.Model, error) { return w.inner.Load(data) }

func (w *witness) Fit(ctx context.Context, p learner.Problem) (learner.Model, error) {
	watch, _ := learn.WatchOf(ctx)
	w.watches = append(w.watches, watch)
	return w.inner.Fit(ctx, p)
}

func TestEveryFitOfAPluginIsWatched(t *testing.T) {
	plan := "learners: multinomial-nb\nsearch: {max_steps: 1, time_budget: 1m}"
	d := newDriver(t, writeJob(t, randomRows(rand.New(rand.NewPCG(3, 13)), 2), plan))
	outcome := d.search(0).Search.Outcome()
	d.spec.Learners[0].Plugin = "witness"
	inner, err := plainLearners{}.Learner("multinomial-nb", nil)
	if err != nil {
		t.Fatal(err)
	}
	plugin := &witness{inner: inner}
	var warning string
	runner := eval.Runner{Plugins: plugin, Warn: func(message string) { warning = message }}
	_, err = runner.Run(t.Context(), d.spec, d.blobs, d.memory, task.Task{Kind: task.Finish, Outcome: &outcome})
	if err != nil {
		t.Fatal(err)
	}

	var stages []learn.Stage
	for i, watch := range plugin.watches {
		if watch.Budget != time.Minute || watch.Pace != plugin.watches[0].Pace {
			t.Errorf("fit %d has the budget %s, or a pace of its own", i, watch.Budget)
		}
		stages = append(stages, watch.Stage)
	}
	if want := []learn.Stage{learn.Finishing, learn.Comparing}; !slices.Equal(slices.Compact(stages), want) {
		t.Fatalf("the stages are %v, want %v", stages, want)
	}
	plugin.watches[0].Warn(errors.New("slow"))
	if group := d.spec.Groups[outcome.Selected[0][0]].Name; !strings.HasSuffix(warning, " on ["+group+"]: slow") {
		t.Errorf("the warning %q does not name %s", warning, group)
	}
}
