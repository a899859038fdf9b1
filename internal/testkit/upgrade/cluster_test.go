//go:build full

package upgrade

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
)

const (
	// gatedThreads is so large that the reports which the gate holds leave threads for the other jobs.
	gatedThreads = 200
	// snapshotEntries is the length of log at which a release takes a snapshot, within 30 s.
	snapshotEntries = 1024
)

// firstStep never gets beyond its first task. Later steps are so quick that one task does all of each,
// so this is the job whose status shows the work in a checkpoint.
var firstStep = scenario{"first-step", "learners: pa1\nsplit: {validation_folds: 3}\nsearch: {max_steps: 3}"}

func testClusterFromLog(t *testing.T, release, present program) {
	f := submitSearches(t, release)
	f.startWorker(t)
	f.advance(t, 1.0/2)
	f.awaitCheckpoints(t)
	f.crash()
	if f.hasSnapshot(t) {
		t.Fatal("the state was meant to come from the log alone")
	}
	t.Run("restarted", func(t *testing.T) { f.expectFinish(t, present, restart) })
	t.Run("revived", func(t *testing.T) { f.expectFinish(t, present, revive) })
}

func testClusterFromSnapshot(t *testing.T, release, present program) {
	f := submitSearches(t, release)
	f.startWorker(t)
	f.advance(t, 1.0/3)
	f.awaitCheckpoints(t)
	// The log is filled by a job that no worker will take.
	kill(f.worker)
	spare := f.do(t, "submit", searches[0].write(t, 60).plan)
	for range snapshotEntries / 2 {
		f.order(t, "Cancel", spare)
		f.order(t, "Resume", spare)
	}
	f.do(t, "delete", spare)
	eventually(t, "a snapshot", func() bool { return f.hasSnapshot(t) })
	f.startWorker(t)
	f.advance(t, 2.0/3) // entries on top of the snapshot
	f.crash()
	f.expectFinish(t, present, restart)
}

// A flight is a release's cluster with a job in flight for each of the searches.
type flight struct {
	cluster
	gate   *gate
	worker *exec.Cmd
	jobs   []flyingJob
}

type flyingJob struct {
	job
	name, id string
	// asks and outcome are those of the release's undisturbed run.
	asks    int
	outcome outcome
}

func submitSearches(t *testing.T, release program) *flight {
	f := new(flight)
	for _, s := range append([]scenario{firstStep}, searches...) {
		j := s.write(t, 300)
		dir := release.finish(t, j)
		f.jobs = append(f.jobs, flyingJob{
			job: j, name: s.name, asks: statsIn(t, dir).Runs[0].Asks, outcome: release.outcomeIn(t, dir, j),
		})
	}
	f.cluster = release.startCluster(t, t.TempDir())
	f.gate = openGate(t, f.address)
	for i, j := range f.jobs {
		f.jobs[i].id = f.do(t, "submit", j.plan)
		f.gate.allow(f.jobs[i].id, 0)
	}
	return f
}

func (f *flight) startWorker(t *testing.T) {
	f.worker, _ = f.start(t, "worker", "--coordinators", f.gate.address, "--threads", strconv.Itoa(gatedThreads))
}

// advance takes every search through a share of its asks, and waits until the store's mirror says so.
func (f *flight) advance(t *testing.T, share float64) {
	t.Helper()
	targets := map[string]int{}
	for _, j := range f.jobs {
		if j.name == firstStep.name {
			continue
		}
		target := int(share * float64(j.asks))
		if target < 1 || target+1 >= j.asks {
			t.Fatalf("%s has %d asks, too few to stop among", j.name, j.asks)
		}
		f.gate.allow(j.id, target)
		targets[j.id] = target
	}
	for _, j := range f.jobs {
		eventually(t, "the steps of "+j.name, func() bool { return f.mirror(t, j.id).answers() >= targets[j.id] })
	}
}

// awaitCheckpoints waits, for ten seconds or so, until the jobs that stand within a step have saved its work.
func (f *flight) awaitCheckpoints(t *testing.T) {
	t.Helper()
	for _, j := range f.jobs {
		if j.name == marginBlocks.name || j.name == firstStep.name {
			eventually(t, "a checkpoint of "+j.name, func() bool { return len(f.mirror(t, j.id).Checkpoints) > 0 })
		}
	}
}

func (f *flight) crash() {
	kill(f.coordinator)
	kill(f.worker)
}

func (f *flight) hasSnapshot(t *testing.T) bool {
	t.Helper()
	// A snapshot that is being written has a name that ends in .tmp.
	found, err := filepath.Glob(filepath.Join(f.dir, "log", "snapshots", "*[0-9]", "state.bin"))
	must(t, err)
	return len(found) > 0
}

// A mirror is the store's copy of a job, as the release writes it.
type mirror struct {
	Revision    int
	Runs        []struct{ Answers int }
	Checkpoints map[string]json.RawMessage
}

func (m mirror) answers() int {
	if len(m.Runs) == 0 {
		return 0
	}
	return m.Runs[0].Answers
}

// mirror returns the latest copy of a job, if there is one yet.
func (f *flight) mirror(t *testing.T, id string) (latest mirror) {
	t.Helper()
	copies, err := filepath.Glob(filepath.Join(f.dir, "store", "jobs", id, "mirror", "[0-9]*"))
	must(t, err)
	for _, path := range copies {
		text, _ := os.ReadFile(path) // a later copy may have taken its place
		var stored struct{ Body mirror }
		if json.Unmarshal(text, &stored) == nil && stored.Body.Revision >= latest.Revision {
			latest = stored.Body
		}
	}
	return latest
}

// A takeover starts a program on a copy of the crashed cluster's state, and returns the ids that the jobs have there.
type takeover func(*testing.T, program, *flight) (cluster, []string)

func restart(t *testing.T, p program, f *flight) (cluster, []string) {
	var ids []string
	for _, j := range f.jobs {
		ids = append(ids, j.id)
	}
	return p.startCluster(t, copyOf(t, f.dir)), ids
}

// revive has only the store to go by.
func revive(t *testing.T, p program, f *flight) (cluster, []string) {
	dir := copyOf(t, f.dir)
	must(t, os.RemoveAll(filepath.Join(dir, "log")))
	c := p.startCluster(t, dir)
	var ids []string
	for _, j := range f.jobs {
		ids = append(ids, c.do(t, "resume", j.id))
	}
	return c, ids
}

// A standing is where `tandem status` says that a job is.
type standing struct {
	Name, State string
	Runs        []struct {
		Steps, Experts int
		Selected       []string
		Alpha          float64
		// Progress shows a checkpoint's work.
		Progress struct{ Done int }
	}
}

func (c cluster) standing(t *testing.T, id string) standing {
	t.Helper()
	return decode[standing](t, c.do(t, "status", id, "--json"))
}

func (p program) numerics(t *testing.T) int {
	t.Helper()
	return decode[struct{ Numerics int }](t, p.run(t, "version", "--json").stdout).Numerics
}

// expectFinish has the present build take over, and do the work that is left and no more.
func (f *flight) expectFinish(t *testing.T, present program, takeOver takeover) {
	before, idsBefore := takeOver(t, f.program, f)
	after, ids := takeOver(t, present, f)
	adopted := f.numerics(t) != present.numerics(t)
	for i, j := range f.jobs {
		want := before.standing(t, idsBefore[i])
		if want.State != "running" {
			t.Fatalf("%s was meant to be in flight, and is %s", j.name, want.State)
		}
		if j.name == firstStep.name && want.Runs[0].Progress.Done == 0 {
			t.Fatalf("%s was meant to show the work in its checkpoint", j.name)
		}
		if adopted {
			want.Runs[0].Progress.Done = 0 // the steps stay, and a checkpoint's scores go
		}
		expectEqual(t, "the status before any work", after.standing(t, ids[i]), want)
	}
	kill(before.coordinator)

	after.start(t, "worker", "--coordinators", after.address, "--threads", "2")
	left := 0
	for i, j := range f.jobs {
		eventually(t, "the end of "+j.name, func() bool { return after.standing(t, ids[i]).State != "running" })
		dir := t.TempDir()
		after.do(t, "fetch", ids[i], "--out", dir)
		expectEqual(t, "the outcome of "+j.name, present.outcomeIn(t, dir, j.job), j.outcome)
		left += j.asks - f.mirror(t, j.id).answers()
	}
	// A status shows little of the searches inside test folds and CbTL. This count covers them.
	if answered := after.answersCommitted(t); answered > left {
		t.Errorf("%d asks were left, but %d were answered: committed steps were taken again", left, answered)
	}
}
