package estimate_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/data/dataset"
	"github.com/tandem-fs/tandem/internal/eval/estimate"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/job/task"
	"github.com/tandem-fs/tandem/internal/numeric/vote"
	"github.com/tandem-fs/tandem/internal/sys/cache"
)

// A runner is a function that runs tasks, and has no data to load.
type runner func(context.Context, task.Task) error

func (runner) Preload(context.Context, *job.Spec, blob.Store, *cache.Cache, []int) error { return nil }

func (r runner) Run(ctx context.Context, _ *job.Spec, _ blob.Store, _ *cache.Cache, k task.Task) (task.Result, error) {
	return task.Result{}, r(ctx, k)
}

// pricedJob has views of 40 groups. On its clock a fit takes a second for each of its groups, and a pair a millisecond.
func pricedJob(t *testing.T, strategy string, views, trials int) estimate.Job {
	t.Helper()
	run := job.Run{Name: strategy, Strategy: strategy, Views: make([]job.View, views)}
	for group := range 40 * views {
		run.Views[group/40].Groups = append(run.Views[group/40].Groups, group)
	}
	var now time.Duration
	return estimate.Job{
		Spec: &job.Spec{
			Classes: 2, Metric: "mrr", Runs: []job.Run{run}, Learners: []job.Learner{{Refits: true}},
			Trials: slices.Repeat([]job.Trial{{Folds: 1, ValidationRows: 10}}, trials),
		},
		Manifest: new(dataset.Manifest),
		Clock:    func() time.Duration { return now },
		Runner: runner(func(_ context.Context, k task.Task) error {
			if k.Kind == task.Finish || k.Ask.Split.Kind != search.Validation {
				t.Fatal("test rows are scored")
			}
			if k.Kind == task.Pair {
				now += time.Duration(k.Ask.Sides[0].Candidates()*k.Ask.Sides[1].Candidates()) * time.Millisecond
			}
			for candidate := k.Range.From; k.Kind == task.Fit && candidate < k.Range.To; candidate++ {
				now += time.Duration(len(k.Ask.Sides[0].Groups(candidate))) * time.Second
			}
			return nil
		}),
	}
}

func TestStepsCostWhatTheirTasksDo(t *testing.T) {
	for _, c := range []struct {
		strategy      string
		views, trials int
		want          []float64
	}{
		{search.SFFS, 1, 1, []float64{40, 400}},
		{search.SFFS, 1, 3, []float64{120, 1200}},
		{search.DualSFFS, 2, 1, []float64{80 + 41*41e-3, 800 + 32*32e-3}},
		{search.SBFS, 1, 1, []float64{40 * 39}},
		{search.CbTL, 1, 1, []float64{40, 400}},
		{search.All, 1, 1, []float64{40}},
	} {
		runs, err := pricedJob(t, c.strategy, c.views, c.trials).Runs(t.Context(), time.Hour)
		if err != nil || !slices.EqualFunc(runs[0].Steps, c.want, func(s estimate.Step, want float64) bool { return math.Abs(s.Seconds-want) < 1e-6 }) {
			t.Errorf("got %+v and %v, want the seconds %v", runs, err, c.want)
		}
	}
}

func TestAShortlistCostsItsRankingAndItsFits(t *testing.T) {
	j := pricedJob(t, search.SFFS, 1, 1)
	j.Spec.Runs[0].Views[0].Shortlist = 4
	runs, err := j.Runs(t.Context(), time.Hour)
	if err != nil || len(runs[0].Steps) != 2 {
		t.Fatalf("got %+v and %v", runs, err)
	}
	first, later := runs[0].Steps[0], runs[0].Steps[1]
	if first.Candidates != 40 || math.Abs(first.Seconds-(40+4)) > 1e-6 || later.Number != 10 || later.Candidates != 31 {
		t.Errorf("got the steps %+v", runs[0].Steps)
	}
}

func TestTheLaterStepIsOneThatTheSearchCanReach(t *testing.T) {
	for _, c := range []struct {
		strategy string
		views    int
		rules    search.Rules
		keep     []int
		want     []int // each step's number and candidates
	}{
		{search.SFFS, 1, search.Rules{MaxSteps: 1}, nil, []int{1, 40}},
		{search.SFFS, 1, search.Rules{MaxSteps: 3, MinGain: 1000}, nil, []int{1, 40, 3, 38}},
		{search.SFFS, 1, search.Rules{Pudil: true, Patience: search.Endless}, nil, []int{1, 40, 10, 31}},
		{search.SFFS, 1, search.Rules{MaxGroups: 6}, []int{3, 5}, []int{1, 38, 4, 35}},
		{search.DualSFFS, 2, search.Rules{MaxGroups: 6}, nil, []int{1, 80, 3, 76}},
		{search.CbTL, 1, search.Rules{MaxSteps: 2}, nil, []int{1, 40, 2, 39}},
		{search.SBFS, 1, search.Rules{}, []int{3}, []int{1, 39}},
	} {
		j := pricedJob(t, c.strategy, c.views, 1)
		j.Spec.Rules = c.rules
		j.Spec.Runs[0].Views[0].Keep = c.keep
		j.Spec.Trials[0].Sources = []int{0, 1}
		j.Spec.Trials[0].CategoryRows = []int{5, 5}
		runs, err := j.Runs(t.Context(), time.Hour)
		if err != nil {
			t.Fatal(err)
		}
		var got []int
		for _, step := range runs[0].Steps {
			got = append(got, step.Number, step.Candidates)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s under %+v: got %v, want %v", c.strategy, c.rules, got, c.want)
		}
	}
}

func TestASlowTaskIsCutOffAndAFailureIsReported(t *testing.T) {
	j, broken := pricedJob(t, search.SFFS, 1, 1), errors.New("broken")
	j.Runner = runner(func(ctx context.Context, _ task.Task) error {
		<-ctx.Done()
		return ctx.Err()
	})
	if runs, err := j.Runs(t.Context(), time.Millisecond); err != nil || len(runs[0].Steps) > 0 {
		t.Errorf("got %+v and %v, want a run without steps", runs, err)
	}
	j.Runner = runner(func(context.Context, task.Task) error { return broken })
	if _, err := j.Runs(t.Context(), time.Hour); !errors.Is(err, broken) {
		t.Errorf("got %v, want the task's error", err)
	}
}

// nestedJob has one searcher with a pool of 20, three folds and two trials. Its first so many groups help.
// On its clock a fit takes a second for each fold that it trains on, whatever its groups.
func nestedJob(t *testing.T, helpful int) estimate.Job {
	j := pricedJob(t, search.SFFS, 1, 2)
	j.Spec.Runs[0].Nesting = &search.Nesting{Pool: 20}
	j.Spec.Rules = search.Rules{Pudil: true, Patience: 1, MaxGroups: 15}
	j.Spec.Trials = slices.Repeat([]job.Trial{{Folds: 3, ValidationRows: 30}}, 2)
	scorer := &scoringRunner{helpful: helpful}
	j.Runner = scorer
	j.Clock = func() time.Duration { return scorer.now }
	return j
}

type scoringRunner struct {
	runner
	helpful int
	now     time.Duration
}

func (r *scoringRunner) Run(_ context.Context, _ *job.Spec, _ blob.Store, _ *cache.Cache, k task.Task) (task.Result, error) {
	ask := *k.Ask
	var best []search.Move
	for candidate := k.Range.From; candidate < k.Range.To; candidate++ {
		move := search.Move{Groups: [2]int{ask.Sides[0].Moved(candidate), search.Nothing}}
		for _, group := range ask.Sides[0].Groups(candidate) {
			if group < r.helpful && !ask.Importance {
				move.Score += vote.Unit
			}
		}
		best = ask.Merge(best, move)
	}
	fits := k.Range.Len() * ask.Split.FrameCount()
	if ask.Importance {
		fits = 1
	}
	folds := ask.Split.Folds - 1 - min(ask.Split.Without, 1)
	r.now += time.Duration(fits*folds) * time.Second
	return task.Result{Best: best}, nil
}

func TestANestedSearchCostsAboutWhatItsTasksDo(t *testing.T) {
	for _, helpful := range []int{1, 6, 40} {
		j := nestedJob(t, helpful)
		for trial := range j.Spec.Trials {
			for s := j.Spec.NewSearch(j.Spec.Runs[0], trial); !s.Finished(); {
				ask := s.Asks()[0]
				result, _ := j.Runner.Run(t.Context(), nil, nil, nil, task.Task{Ask: &ask, Range: task.Candidates(ask)})
				s = s.Tell(ask.ID(), search.Answer{Best: result.Best})
			}
		}
		want := j.Clock().Seconds()
		runs, err := j.Runs(t.Context(), time.Hour)
		if err != nil {
			t.Fatal(err)
		}
		// The estimate allows for floating, which never pays here.
		if got := runs[0].Whole; got.AtMost || got.Seconds < want || got.Seconds > 1.6*want {
			t.Errorf("with %d groups that help: got %+v, want about %v seconds", helpful, got, want)
		}
	}
}

func TestANestedSearchThatOutlastsTheBudgetIsTakenToItsLimit(t *testing.T) {
	longest, err := nestedJob(t, 40).Runs(t.Context(), time.Hour)
	if err != nil {
		t.Fatal(err)
	}
	j, want := nestedJob(t, 1), longest[0].Whole.Seconds
	got, err := estimate.WholeOf(j, t.Context(), j.Spec.Runs[0], 0)
	if err != nil || !got.AtMost || math.Abs(got.Seconds-want) > want/10 {
		t.Errorf("got %+v and %v, want up to about %v seconds", got, err, want)
	}
}
