//go:build full && linux

package faults

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tandem-fs/tandem/internal/testkit/netlab"
	"github.com/tandem-fs/tandem/internal/testkit/upgrade"
)

var (
	schedules = flag.Int("schedules", 0, "how many random schedules to run instead of the fixed ones")
	firstSeed = flag.Int("seed", 1, "the seed of the first random schedule")
	labs      = flag.Int("labs", 32, "the most schedules to run at once; they mostly wait")
	period    = flag.Duration("period", 0, "begin no schedule after this long; 0 sets no limit")
)

// releaseVariable names the binary of the last release. Without it, that is built.
const releaseVariable = "NETLAB_RELEASE"

func lastRelease() string { return os.Getenv(releaseVariable) }

func TestMain(m *testing.M) {
	if !netlab.Inside() {
		dir, err := os.MkdirTemp("", "references")
		if err == nil {
			err = os.Setenv(sharedVariable, dir)
		}
		if err != nil {
			panic(err)
		}
		defer os.RemoveAll(dir)
	}
	netlab.Main(m)
}

// rollingUpgrade can only be a first round, since the cluster must begin with the last release.
const rollingUpgrade = "rolling-upgrade"

// A schedule is a job and rounds of faults. Those of one round, joined by +, are in force together.
type schedule struct {
	plan, rounds string
	deployed     bool
}

func (s schedule) faults() []string {
	return strings.FieldsFunc(s.rounds, func(r rune) bool { return r == ',' || r == '+' })
}

// fixedSchedules hold every fault.
var fixedSchedules = []schedule{
	{"paper", "rolling-upgrade,sever-leader,unplug-leader+drain-worker", false},
	{"regression", "kill-coordinators+flip-cache,freeze-leader+freeze-worker,flip-margins", false},
	{"classifiers", "wipe-replica+lose-margins,stop-store,move-everything+flip-data", true},
	{"nested-blend", "kill-leader+kill-workers,flip-log+lose-data", false},
	{"costs", "slow-disks,small-workers", false},
}

// randomSchedule draws three faults.
func randomSchedule(seed int) (s schedule) {
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	draw := func(names []string) string { return names[random.IntN(len(names))] }
	names := slices.Concat(slices.Sorted(maps.Keys(coordinatorFaults)), slices.Sorted(maps.Keys(workerFaults)))
	last, upgrades := draw(names), random.IntN(8) == 0
	if upgrades {
		last = rollingUpgrade
	}
	s.rounds = last
	for range 2 {
		name, joint := draw(names), ","
		if coordinatorFaults[last] != nil && workerFaults[name] != nil && random.IntN(2) == 0 {
			joint = "+"
		}
		s.rounds += joint + name
		last = name
	}
	s.deployed = strings.Contains(s.rounds, "stop-store")
	switch {
	case upgrades:
		s.plan = "paper"
	case strings.Contains(s.rounds, "-margins"):
		s.plan = draw(plansWithMargins)
	default:
		s.plan = draw(slices.Sorted(maps.Keys(plans)))
	}
	return s
}

// TestSchedules runs as many at once as -labs and the machine allow, whatever -parallel says.
func TestSchedules(t *testing.T) {
	t.Parallel()
	all := map[int]schedule{}
	for seed := *firstSeed; seed < *firstSeed+*schedules; seed++ {
		all[seed] = randomSchedule(seed)
	}
	if len(all) == 0 {
		for i, s := range fixedSchedules {
			all[-i] = s
		}
	}
	if lastRelease() == "" {
		source := upgrade.CheckOut(t, "../../..", upgrade.Releases[len(upgrade.Releases)-1])
		netlab.Check(t, os.Setenv(releaseVariable, upgrade.Build(t, source)))
	}
	results := newTally()
	var running errgroup.Group
	running.SetLimit(*labs)
	var inProgress atomic.Int64
	began := time.Now()
	for _, seed := range slices.Sorted(maps.Keys(all)) {
		if *period > 0 && time.Since(began) > *period && !netlab.Inside() {
			break
		}
		if len(all) > fewLabs && !netlab.Inside() {
			awaitRoom(t, &inProgress)
		}
		inProgress.Add(1)
		running.Go(func() error {
			defer inProgress.Add(-1)
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				log := ""
				defer func() { results.add(seed, all[seed], log, t.Failed()) }()
				log = netlab.Run(t, func(lab *netlab.Lab) { runSchedule(t, lab, seed, all[seed]) })
			})
			return nil
		})
	}
	netlab.Check(t, running.Wait())
	if !netlab.Inside() {
		t.Log(results)
		results.report(t)
	}
}

// fewLabs may run at once on any machine.
const fewLabs = 5

// awaitRoom holds back another lab while the machine is slow to run a short program. Starved replicas miss their
// heartbeats and hold elections, which starves them further, so too many labs would get nowhere.
func awaitRoom(t *testing.T, inProgress *atomic.Int64) {
	const pause, prompt = time.Second, 300 * time.Millisecond
	for {
		time.Sleep(pause) // for the last lab's load to show
		started := time.Now()
		netlab.Check(t, exec.Command(netlab.Binary(), "version").Run())
		if time.Since(started) < prompt || inProgress.Load() < fewLabs {
			return
		}
	}
}

// runSchedule takes the data, the victims and the steps between rounds from seed.
func runSchedule(t *testing.T, lab *netlab.Lab, seed int, s schedule) {
	const tables = 3
	t.Logf("%+v", s)
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	job, begin := recipe{plan: s.plan, table: random.Uint64N(tables)}, setup{netlab.Binary(), s.deployed}
	first := job
	if strings.HasPrefix(s.rounds, rollingUpgrade) {
		first.adopted = true
		begin.binary = lastRelease()
	}
	want := first.reference(t, lab)
	c := startCluster(t, lab, random, begin)
	c.later = func() reference { return job.reference(t, lab) }
	c.submit(want)
	for round := range strings.SplitSeq(s.rounds, ",") {
		if first.adopted && strings.Contains(round, "-data") && c.want.plan == want.plan {
			c.nextJob() // submitting the plan now would not find a job of the last release
		}
		c.awaitMidJob()
		c.logStep(round)
		c.suffer(round)
	}
	c.logStep("finishing")
	c.finish()
	c.logStep("done")
}

func (c *cluster) logStep(what string) {
	c.t.Helper()
	c.t.Logf("%s job %s, step %d: %s", time.Now().Format(time.TimeOnly), c.job, c.steps(), what)
}

func (c *cluster) suffer(round string) {
	if round == rollingUpgrade {
		c.upgradeInTurn()
		return
	}
	var repairs []func()
	for name := range strings.SplitSeq(round, "+") {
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
