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
	leastShare = 300 * time.Millisecond
	// leastShareAmongMany applies while a job has many asks open, which take its data to many workers anyway.
	leastShareAmongMany = leastShare / 3
	// A new job has one worker, and twice as many after each doublingTime, until it has all at slowStartTime.
	// Its first tasks fill caches, and so make its steps seem far longer than they are.
	doublingTime  = time.Second
	slowStartTime = 4 * doublingTime
)

// A pace adds up the times of a job's tasks.
type pace struct{ took, work time.Duration }

func (p *pace) observe(report task.Report) {
	p.took += report.Took
	p.work += report.Work()
}

// slowdown returns how many times longer tasks take than their work, as they do where workers share processors.
// A second attempt at a task would then be no faster.
func (p *pace) slowdown() float64 {
	const most = 100
	return min(float64(p.took+1)/float64(p.work+1), most)
}

// A capacity is what the tasks of a job are cut for.
type capacity struct {
	threads int
	// contenders counts the runs or asks that compete for the threads.
	contenders int
	// shortest is the least work that is worth a task.
	shortest time.Duration
	// spread says that the threads belong to several workers.
	spread bool
}

func (s *Scheduler) capacityFor(j *activeJob) capacity {
	c := capacity{threads: s.threadsFor(j), contenders: len(j.ready), spread: len(s.workers) > 1}
	c.shortest = max(shortTask, time.Duration(c.threads)*shortTaskPerThread)
	if c.spread {
		share := leastShare
		if j.asks >= manyContenders {
			share = leastShareAmongMany
		}
		c.shortest = max(c.shortest, share/time.Duration(s.threadsPerWorker()))
	} else {
		// Any thread may take any ask whole. Among several workers, each would then cache the columns of all asks.
		c.contenders = max(c.contenders, j.asks)
	}
	return c
}

// threadsFor returns how many threads a job may have by now.
func (s *Scheduler) threadsFor(j *activeJob) int {
	if j.worked >= slowStartTime || len(s.workers) == 0 {
		return max(s.threads, 1)
	}
	return max(min(s.threadsPerWorker()<<(j.worked/doublingTime), s.threads), 1)
}

func (s *Scheduler) inSlowStart(j *activeJob) bool { return s.threadsFor(j) < s.threads }

func (s *Scheduler) threadsPerWorker() int { return max(ceilDiv(s.threads, len(s.workers)), 1) }
