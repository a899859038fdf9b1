package eval_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/eval"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/result"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/job/task"
	"github.com/tandem-fs/tandem/internal/learn"
	"github.com/tandem-fs/tandem/internal/output/jobdir"
	"github.com/tandem-fs/tandem/internal/prepare"
	"github.com/tandem-fs/tandem/internal/sys/cache"
	"github.com/tandem-fs/tandem/internal/text/features"
	"github.com/tandem-fs/tandem/learner"
	"github.com/tandem-fs/tandem/plan"
)

// A driver runs a job's tasks one after another, each of at most width units.
type driver struct {
	testing.TB
	spec   *job.Spec
	blobs  *blob.Memory
	memory *cache.Cache
	width  int
	counts job.Counts
	// plain, unless nil, is the spec that tasks run under in place of spec.
	plain *job.Spec
}

// plainLearners serves the built-in learners as plugins that offer nothing but Fit and Load.
type plainLearners struct{}

func (plainLearners) Learner(typ string, params map[string]any) (learner.Learner, error) {
	l, err := learn.New(job.Learner{Type: typ, Params: params})
	return struct{ learner.Learner }{l}, err
}

// trainPlainly has every later task fit its models from nothing.
func (d *driver) trainPlainly() {
	spec := *d.spec
	spec.Learners = slices.Clone(spec.Learners)
	for i, l := range spec.Learners {
		spec.Learners[i].Plugin = l.Type
	}
	d.plain = &spec
}

func newDriver(tb testing.TB, planPath string) *driver {
	tb.Helper()
	p, err := plan.Load(planPath)
	if err != nil {
		tb.Fatal(err)
	}
	d := &driver{TB: tb, blobs: new(blob.Memory), memory: cache.New(4 << 30), width: 1 << 30}
	if d.spec, _, err = prepare.Job(tb.Context(), p, d.blobs, features.Options{Threads: 1}); err != nil {
		tb.Fatal(err)
	}
	return d
}

func (d *driver) run(t task.Task) task.Result {
	r, err := eval.Runner{Plugins: plainLearners{}}.Run(d.Context(), cmp.Or(d.plain, d.spec), d.blobs, d.memory, t)
	if err != nil {
		d.Fatal(err)
	}
	d.counts = d.counts.Plus(r.Counts)
	return r
}

func (d *driver) cut(whole task.Range) (parts []task.Range) {
	for from := whole.From; from < whole.To; from += d.width {
		parts = append(parts, task.Range{From: from, To: min(from+d.width, whole.To)})
	}
	return parts
}

func (d *driver) answer(ask search.Ask) search.Answer {
	t, whole := task.Task{Kind: task.Fit, Ask: &ask}, task.Candidates(ask)
	if len(ask.Sides) == 2 {
		t.Kind, whole = task.Pair, task.Range{To: task.NewGrid(ask).Cells()}
		for i, side := range ask.Sides {
			if d.spec.Refits(side) {
				continue
			}
			for _, part := range d.cut(task.Range{To: side.Candidates()}) {
				block := d.run(task.Task{Kind: task.Fit, Ask: &ask, Side: i, Range: part}).Block
				t.Blocks[i] = append(t.Blocks[i], task.Block{Range: part, Ref: *block})
			}
		}
	}
	for _, t.Range = range d.cut(whole) {
		t.Best = ask.Merge(t.Best, d.run(t).Best...)
	}
	return search.Answer{Best: t.Best}
}

func (d *driver) finish(run int) job.RunState { return d.finishAt(run, d.search(run)) }

func (d *driver) search(run int) job.RunState {
	state := d.spec.Start()[run]
	for asks := state.Asks(); len(asks) > 0; asks = state.Asks() {
		state = state.Tell(asks[0].ID(), d.answer(asks[0]))
	}
	return state
}

func (d *driver) finishAt(run int, state job.RunState) job.RunState {
	state.Output = d.run(task.Task{Kind: task.Finish, Run: run, Outcome: new(state.Search.Outcome())}).Output
	return state
}

func (d *driver) states() (states []job.RunState) {
	for run := range d.spec.Runs {
		states = append(states, d.finish(run))
	}
	return states
}

func (d *driver) result() *result.Result {
	r, _ := d.detailed()
	return r
}

// detailed runs the job once for its result and its details.
func (d *driver) detailed() (*result.Result, *result.Details) {
	r, details, err := jobdir.Assemble(d.Context(), d.spec, d.states(), d.blobs)
	if err != nil {
		d.Fatal(err)
	}
	return r, details
}

func (d *driver) everything() []byte {
	r, details := d.detailed()
	return marshal(d, []any{r, details})
}
