package coordinator

import (
	"container/heap"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/tandem-fs/tandem/coordinator/internal/ledger"
	"github.com/tandem-fs/tandem/coordinator/internal/schedule"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/task"
	"github.com/tandem-fs/tandem/internal/rpc/api"
)

const (
	// latency is the time that a simulated message takes, each way.
	latency = 500 * time.Microsecond
	// pingEvery is how long a worker's connection is silent before it pings. A simulated one pings even if it is not.
	pingEvery = time.Second
)

// A simulation runs the leader's own scheduler, queue of idle threads and ledger on a made-up clock, for more
// workers than a machine can connect. The workers, the network and the disk are made up.
//
// Each call first takes perCall of one of the leader's cores. It then waits for the scheduler's lock, and holds
// that and the core for as long as the scheduler's code really runs.
type simulation struct {
	workers, cores        int
	fit, perCall, perPing time.Duration
	// clock times the scheduler's code.
	clock func() time.Duration

	period
	now    time.Time
	events events

	scheduler *schedule.Scheduler
	idle      idleThreads
	waiting   []*simulatedWorker
	log       ledger.Ledger
	coreFree  []time.Time
	lockFree  time.Time

	useful, leaderTime time.Duration
	calls              int
}

type simulatedWorker struct {
	idleThread
	holding
}

// A load is what a simulation finds. Busy is the share of the workers' time that gave results which were needed.
type load struct{ busy, callsPerSecond, leaderCores float64 }

func (s *simulation) run(spec *job.Spec, warmUp, window time.Duration) load {
	s.now = time.Unix(1e9, 0)
	s.period = period{s.now.Add(warmUp), s.now.Add(warmUp + window)}
	s.scheduler = schedule.New(1, nil, s.now)
	s.idle = idleThreads{}
	s.log = ledger.Ledger{}
	s.coreFree = make([]time.Time, s.cores)
	s.scheduler.Submit("job", spec, s.now)
	s.every(schedule.TickEvery, s.tick)
	s.every(commitPause, s.commit)
	for i := range s.workers {
		w := new(simulatedWorker)
		w.idleThread = idleThread{schedule.Worker{ID: fmt.Sprint(i), Threads: 1}, make(chan task.Lease, 1)}
		s.at(s.now.Add(task.RenewEvery*time.Duration(i)/time.Duration(s.workers)), func() {
			s.lease(w, nil)
			s.every(task.RenewEvery, func() { s.renew(w) })
			s.every(pingEvery, s.ping)
		})
	}
	// A task counts when it is reported, so the last ones of the period must have time to end.
	for end := s.to.Add(s.fit + task.RenewEvery); s.now.Before(end); {
		next := heap.Pop(&s.events).(event)
		s.now = next.at
		next.happen()
	}
	return load{
		busy:           s.useful.Seconds() / window.Seconds() / float64(s.workers),
		callsPerSecond: float64(s.calls) / window.Seconds(),
		leaderCores:    s.leaderTime.Seconds() / window.Seconds(),
	}
}

// onLeader has the leader spend some time and then change its scheduler. It returns when that is done.
func (s *simulation) onLeader(cost time.Duration, change func(now time.Time)) (done time.Time) {
	core := s.nextCore()
	began := latest(s.now, s.coreFree[core])
	locked := latest(began.Add(cost), s.lockFree)
	before := s.clock()
	change(locked)
	took := s.clock() - before
	done = locked.Add(took)
	s.coreFree[core] = done
	s.lockFree = done
	s.leaderTime += s.overlap(began, cost+took)
	s.deliver(done.Add(latency))
	return done
}

func (s *simulation) call(change func(now time.Time)) {
	done := s.onLeader(s.perCall, func(now time.Time) {
		change(now)
		s.idle.serve(s.scheduler, now, false)
	})
	if s.holds(done) {
		s.calls++
	}
}

func (s *simulation) lease(w *simulatedWorker, last *task.Report) {
	s.waiting = append(s.waiting, w)
	s.call(func(now time.Time) { s.idle.enter(s.scheduler, &w.idleThread, last, now) })
}

func (s *simulation) renew(w *simulatedWorker) {
	if w.needsRenewal(s.now) {
		s.call(func(now time.Time) {
			s.scheduler.Heartbeat(w.worker, now)
			s.scheduler.Renew(w.tickets, now)
		})
	}
}

func (s *simulation) ping() {
	core := s.nextCore()
	began := latest(s.now, s.coreFree[core])
	s.coreFree[core] = began.Add(s.perPing)
	s.leaderTime += s.overlap(began, s.perPing)
}

func (s *simulation) nextCore() int {
	return slices.Index(s.coreFree, slices.MinFunc(s.coreFree, time.Time.Compare))
}

func (s *simulation) tick() {
	s.onLeader(0, func(now time.Time) {
		s.scheduler.Tick(now)
		s.idle.serve(s.scheduler, now, true)
	})
}

func (s *simulation) commit() {
	s.onLeader(0, func(time.Time) {
		for _, entry := range must(ledger.EncodeEntries(s.scheduler.Drain().Commands, api.MaxMessageBytes)) {
			for _, c := range must(ledger.DecodeEntry(entry)) {
				s.log.Apply(c)
			}
		}
	})
}

// deliver starts the tasks that waiting workers have been granted.
func (s *simulation) deliver(arrival time.Time) {
	unserved := 0
	for _, queue := range s.idle {
		unserved += queue.Len()
	}
	for i := len(s.waiting) - 1; len(s.waiting) > unserved; i-- {
		if w := s.waiting[i]; len(w.lease) > 0 {
			s.waiting = slices.Delete(s.waiting, i, i+1)
			s.start(w, <-w.lease, arrival)
		}
	}
}

func (s *simulation) start(w *simulatedWorker, lease task.Lease, began time.Time) {
	w.holding = holding{[]task.Ticket{lease.Ticket}, began}
	report := madeUpReport(lease, s.fit)
	s.at(began.Add(report.Took+latency), func() {
		if unwanted := s.scheduler.Renew(w.tickets, s.now); unwanted == nil {
			s.useful += s.overlap(began, report.Took)
		}
		w.holding = holding{}
		s.lease(w, report)
	})
}

func (s *simulation) at(t time.Time, happen func()) { heap.Push(&s.events, event{t, happen}) }

func (s *simulation) every(d time.Duration, happen func()) {
	s.at(s.now.Add(d), func() {
		happen()
		s.every(d, happen)
	})
}

func latest(a, b time.Time) time.Time { return slices.MaxFunc([]time.Time{a, b}, time.Time.Compare) }

type event struct {
	at     time.Time
	happen func()
}

// events is a heap with the earliest first.
type events []event

func (e *events) Len() int           { return len(*e) }
func (e *events) Less(i, j int) bool { return (*e)[i].at.Before((*e)[j].at) }
func (e *events) Swap(i, j int)      { (*e)[i], (*e)[j] = (*e)[j], (*e)[i] }
func (e *events) Push(added any)     { *e = append(*e, added.(event)) }

func (e *events) Pop() any {
	last := (*e)[len(*e)-1]
	*e = (*e)[:len(*e)-1]
	return last
}

func TestWorkersAreBusyUnlessTheLeaderIsTooSlow(t *testing.T) {
	busy := func(perCall time.Duration) float64 {
		s := simulation{
			workers: 64, cores: 1, fit: 100 * time.Millisecond, perCall: perCall,
			clock: func() time.Duration { return 0 },
		}
		return s.run(wideSpec(200), 5*time.Second, 5*time.Second).busy
	}
	// Tasks of half a second make 128 calls a second, of which the slow leader answers 50.
	if fast, slow := busy(time.Millisecond), busy(20*time.Millisecond); fast < 0.95 || slow > 0.5 {
		t.Errorf("workers are %.2f busy under a fast leader, and %.2f under a slow one", fast, slow)
	}
}
