package schedule

import (
	"time"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/job/task"
)

const (
	// longTask bounds the work that a lost worker takes with it, and a newcomer's wait for a thread.
	longTask = 500 * time.Millisecond
	// shortTaskPerThread makes the shortest task grow with the cluster, which holds
	// the leader to some ten thousand tasks a second.
	shortTaskPerThread = 100 * time.Microsecond
	// finestCut is how many tasks one thread's share of a stage may be cut into to end evenly.
	finestCut = 16
	// manyRuns is how many runs with tasks to give keep the threads busy while one of them ends a step.
	manyRuns = 8
	// maxBlockBytes bounds the block of one Fit task, unless a single candidate needs more.
	maxBlockBytes = 32 << 20
	// Arrow writes less than this around the values of a block, and of each candidate in it.
	blockFraming     = 4 << 10
	candidateFraming = 256
)

// A costKey tells apart the units of one run that cost differently.
type costKey struct {
	task.Stage
	remove, ranks bool
}

func keyOf(b *task.Board, stage task.Stage) costKey {
	ask := b.Ask()
	if ask == nil {
		return costKey{Stage: stage}
	}
	return costKey{stage, ask.Remove, ask.Shortlist > 0}
}

// A cost is the time a unit takes, with each task weighing twice the one before.
type cost struct{ time, units float64 }

func (c cost) with(took time.Duration, units int) cost {
	return cost{c.time/2 + float64(max(took, 1)), c.units/2 + float64(units)}
}

func (c cost) known() bool { return c.units > 0 }

// of returns the time that some units take, or 0 if nothing has been measured.
func (c cost) of(units int) time.Duration {
	if !c.known() {
		return 0
	}
	return time.Duration(c.time / c.units * float64(units))
}

func (c cost) unitsIn(d time.Duration) int { return int(float64(d) * c.units / c.time) }

// taskSize returns how many units the next task of a stage gets. Each takes about half of a
// thread's share of what is open, so tasks shrink towards the end and the threads finish together.
// Among many runs none needs to end evenly, so each is cut only for its part of the threads.
func taskSize(backlog task.Backlog, c cost, threads, runs int) int {
	if !c.known() {
		return 1
	}
	even := max(ceilDiv(backlog.Open, 2*threads-1), ceilDiv(backlog.Total, threads*finestCut))
	if runs >= manyRuns {
		even = ceilDiv(backlog.Total, ceilDiv(threads, runs))
	}
	shortest := c.unitsIn(time.Duration(threads) * shortTaskPerThread)
	return max(1, min(max(even, shortest), c.unitsIn(longTask)))
}

// blockLimit returns how many candidates of an ask fit in one block.
func blockLimit(spec *job.Spec, ask *search.Ask) int {
	values := spec.BlockRowBytes() * spec.Trials[ask.Split.Partition].ValidationRows
	return max(1, (maxBlockBytes-blockFraming)/(values+candidateFraming))
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
