//go:build full && linux

package faults

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tandem-fs/tandem/internal/testkit/netlab"
)

var (
	schedules = flag.Int("schedules", 0, "how many random schedules to run besides the fixed ones")
	firstSeed = flag.Int("seed", 1, "the seed of the first random schedule")
)

func TestMain(m *testing.M) { netlab.Main(m) }

// A schedule is rounds of faults. Those of one round, joined by +, are in force together.
// The fixed ones hold every fault.
var fixedSchedules = []string{
	"kill-leader+kill-workers,sever-leader,unplug-leader",
	"kill-coordinators+corrupt-cache,freeze-leader+freeze-worker",
	"wipe-replica+drain-worker,stop-store,move-everything",
	"kill-leader+kill-workers,kill-coordinators",
}

// randomSchedule draws three faults.
func randomSchedule(seed int) string {
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	names := slices.Concat(slices.Sorted(maps.Keys(coordinatorFaults)), slices.Sorted(maps.Keys(workerFaults)))
	var schedule, last string
	for range 3 {
		name := names[random.IntN(len(names))]
		joint := ","
		if coordinatorFaults[last] != nil && workerFaults[name] != nil && random.IntN(2) == 0 {
			joint = "+"
		}
		schedule += joint + name
		last = name
	}
	return schedule[1:]
}

func TestSchedules(t *testing.T) {
	all := map[int]string{}
	for i, schedule := range fixedSchedules {
		all[-i] = schedule
	}
	for seed := *firstSeed; seed < *firstSeed+*schedules; seed++ {
		all[seed] = randomSchedule(seed)
	}
	logs := make(chan string, len(all))
	t.Cleanup(func() {
		close(logs)
		summarize(t, logs)
	})
	for _, seed := range slices.Sorted(maps.Keys(all)) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			logs <- netlab.Run(t, func(lab *netlab.Lab) { runSchedule(t, lab, seed, all[seed]) })
		})
	}
}

var failoverLine = regexp.MustCompile(`leader (\w+), work resumed after ([\d.]+) s`)

// summarize reports the failovers. It sets no limit, since their time depends on the machine's load.
func summarize(t *testing.T, logs <-chan string) {
	failovers := map[string][]float64{}
	for log := range logs {
		for _, match := range failoverLine.FindAllStringSubmatch(log, -1) {
			seconds, err := strconv.ParseFloat(match[2], 64)
			netlab.Check(t, err)
			failovers[match[1]] = append(failovers[match[1]], seconds)
		}
	}
	for _, how := range slices.Sorted(maps.Keys(failovers)) {
		times := slices.Sorted(slices.Values(failovers[how]))
		t.Logf("leader %s %d times: median %.2f s, longest %.2f s", how, len(times), times[len(times)/2], slices.Max(times))
	}
}

// slowFaults let work go on for long, so each calls for a longer job.
var slowFaults = regexp.MustCompile("freeze-worker|stop-store|wipe-replica")

// runSchedule takes the kind of job, the data, the victims and the steps between rounds from seed.
func runSchedule(t *testing.T, lab *netlab.Lab, seed int, schedule string) {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	plans := []string{planText, regressionText, viewsText + withBudget, defaultsText, viewsText + withoutBudget}
	plan := plans[max(seed, -seed)%len(plans)]
	ref := newReference(t, lab, random, plan, 6+len(slowFaults.FindAllString(schedule, -1)))
	c := startCluster(t, lab, random)
	c.submit(ref)
	for round := range strings.SplitSeq(schedule, ",") {
		c.awaitSteps(1 + random.IntN(5))
		t.Logf("%s step %d: %s", time.Now().Format(time.TimeOnly), c.steps(), round)
		c.suffer(strings.Split(round, "+"))
	}
	c.awaitSteps(2)
	t.Logf("%s step %d: finishing", time.Now().Format(time.TimeOnly), c.steps())
	c.finish(ref)
	t.Logf("%s step %d: done", time.Now().Format(time.TimeOnly), c.steps())
}

func (c *cluster) submit(ref reference) {
	c.job = c.tandem("submit", ref.plan)
	for _, worker := range c.workers {
		c.lab.Await(worker.Name+" to fetch the data", func() bool { return len(c.cached(worker)) > 0 })
	}
}

func (c *cluster) suffer(names []string) {
	var repairs []func()
	for _, name := range names {
		strike := coordinatorFaults[name]
		if strike == nil {
			strike = workerFaults[name]
		}
		repairs = append(repairs, strike(c))
	}
	time.Sleep(time.Duration(c.random.IntN(1500)) * time.Millisecond)
	for _, repair := range repairs {
		repair()
	}
	c.awaitHealth()
}
