package schedule

import (
	"time"

	"github.com/tandem-fs/tandem/internal/job/task"
)

// A worker that joins a job must load its data, and one that joins a step must prepare the step's selection and,
// under Dual SFFS, candidates that others prepare too. This file keeps work on as few workers as can speed it up.
// The threads of one worker share all that, so none of it holds back a lone worker.

const (
	// leastShare is the least work for which a stage is spread to one more worker.
	leastShare = 200 * time.Millisecond
	// doublingTime is how often a new job's workers double. Its first tasks fill caches, and so make
	// its steps seem far longer than they are.
	doublingTime = 500 * time.Millisecond
	// mostDoublings is more than any cluster needs.
	mostDoublings = 20
)

// A slowStart measures the time by which a new job's workers double. It runs slower while the workers wait for
// their processors, since more of them would then be no faster.
type slowStart struct {
	age time.Duration
	// took and work add up the job's tasks.
	took, work time.Duration
}

func (s *slowStart) observe(report task.Report) {
	s.took += report.Took
	s.work += report.Work()
}

func (s *slowStart) advance(elapsed time.Duration) {
	const slowest = 0.1
	s.age += time.Duration(float64(elapsed) * max(float64(s.work+1)/float64(s.took+1), slowest))
}

// A capacity is what the tasks of a job are cut for.
type capacity struct {
	threads int
	// shortest is the least time that is worth a task.
	shortest time.Duration
}

func (s *Scheduler) capacityFor(j *activeJob) capacity {
	threads := s.threadsFor(j)
	shortest := time.Duration(threads) * shortTaskPerThread
	if len(s.workers) > 1 {
		shortest = max(shortest, leastShare/time.Duration(s.threadsPerWorker()))
	}
	return capacity{threads, shortest}
}

// threadsFor returns how many threads a job may have by now.
func (s *Scheduler) threadsFor(j *activeJob) int {
	workers := 1 << min(j.start.age/doublingTime, mostDoublings)
	if workers >= len(s.workers) {
		return max(s.threads, 1)
	}
	return workers * s.threadsPerWorker()
}

func (s *Scheduler) inSlowStart(j *activeJob) bool { return s.threadsFor(j) < s.threads }

func (s *Scheduler) threadsPerWorker() int { return max(ceilDiv(s.threads, len(s.workers)), 1) }
