//go:build full && linux

package faults

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/tandem-fs/tandem/internal/job/task"
	"github.com/tandem-fs/tandem/internal/testkit/netlab"
)

// A fault breaks something, and returns how to undo what does not mend by itself.
type fault func(*cluster) (repair func())

var (
	coordinatorFaults = map[string]fault{
		"kill-leader":       killLeader,
		"freeze-leader":     freezeLeader,
		"unplug-leader":     unplugLeader,
		"sever-leader":      severLeader,
		"wipe-replica":      wipeReplica,
		"kill-coordinators": killCoordinators,
		"move-everything":   moveEverything,
	}
	workerFaults = map[string]fault{
		"kill-workers":  killWorkers,
		"drain-worker":  drainWorker,
		"freeze-worker": freezeWorker,
		"corrupt-cache": corruptCache,
		"stop-store":    stopStore,
	}
)

func nothing() {}

func killLeader(c *cluster) func() {
	leader := c.leader()
	leader.kill()
	c.timeFailover("killed", leader)
	return leader.start
}

func freezeLeader(c *cluster) func() {
	leader := c.leader()
	thaw := leader.freeze()
	c.timeFailover("frozen", leader)
	return func() {
		thaw()
		c.observe(leader) // it wakes believing that it leads
	}
}

func unplugLeader(c *cluster) func() {
	leader := c.leader()
	heal := leader.Unplug()
	leader.silent = true
	c.timeFailover("unplugged", leader)
	return func() {
		heal()
		leader.silent = false
	}
}

// severLeader cuts the leader off from its peers, while workers and researchers still reach it.
func severLeader(c *cluster) func() {
	leader := c.leader()
	peers := except(c.coordinators, leader)
	heal0, heal1 := leader.Sever(peers[0].Host), leader.Sever(peers[1].Host)
	c.timeFailover("severed", leader)
	c.awaitSteps(2)
	if c.observe(leader) {
		c.t.Errorf("%s answers without a majority", leader.Name)
	}
	return func() {
		heal0()
		heal1()
	}
}

// wipeReplica ends by killing another, so that no step commits unless the wiped one is whole again.
func wipeReplica(c *cluster) func() {
	wiped := c.pick(c.coordinators)
	wiped.kill()
	netlab.Check(c.t, os.RemoveAll(wiped.dir))
	wiped.start()
	c.awaitHealth()
	other := c.pick(except(c.coordinators, wiped))
	other.kill()
	c.awaitSteps(2)
	return other.start
}

func killCoordinators(c *cluster) func() {
	each(c.coordinators, func(n *node) { n.process.Signal(syscall.SIGKILL) })
	each(c.coordinators, (*node).kill)
	return func() { each(c.coordinators, (*node).start) }
}

// moveEverything changes every address. Some processes restart, as pods do; the others find their connections dead.
func moveEverything(c *cluster) func() {
	restarted := slices.DeleteFunc(c.nodes(), func(*node) bool { return c.random.IntN(2) == 0 })
	each(c.nodes(), func(n *node) { n.Move() })
	each(restarted, (*node).kill)
	each(restarted, (*node).start)
	return nothing
}

func killWorkers(c *cluster) func() {
	victims := c.workers[c.random.IntN(len(c.workers)):]
	each(victims, (*node).kill)
	return func() { each(victims, (*node).start) }
}

func drainWorker(c *cluster) func() {
	worker := c.pick(c.workers)
	c.lab.Await(worker.Name+" to have started", func() bool { return worker.process.Log() != "" })
	if code := worker.stop(syscall.SIGTERM); code != 0 {
		c.t.Errorf("SIGTERM ends %s with exit code %d", worker.Name, code)
	}
	return worker.start
}

func freezeWorker(c *cluster) func() {
	thaw := c.pick(c.workers).freeze()
	time.Sleep(task.LeaseTime + time.Second)
	return thaw
}

// corruptCache flips a bit in every cached file of a worker, which must fetch them again.
func corruptCache(c *cluster) func() {
	worker := c.pick(c.workers)
	worker.kill() // or it would go on from memory
	sound := map[string][]byte{}
	for _, file := range c.cached(worker) {
		if content := netlab.ReadFile(c.t, file); len(content) > 0 {
			sound[file] = slices.Clone(content)
			content[c.random.IntN(len(content))] ^= 1
			c.lab.WriteFile(file, content)
		}
	}
	return func() {
		worker.start()
		c.lab.Await("a damaged file to be replaced", func() bool {
			return slices.ContainsFunc(c.cached(worker), func(file string) bool {
				content, err := os.ReadFile(file)
				return err == nil && len(content) > 0 && bytes.Equal(content, sound[file])
			})
		})
	}
}

// cached lists the files of a worker's cache, which are named by their SHA-256.
func (c *cluster) cached(worker *node) []string {
	files, err := filepath.Glob(filepath.Join(worker.dir, "*", strings.Repeat("?", 64)))
	netlab.Check(c.t, err)
	return files
}

// stopStore kills MinIO for longer than the S3 client's own retries last.
func stopStore(c *cluster) func() {
	c.store.Stop()
	return func() {
		c.lab.Await("the job to wait for the store", func() bool {
			return c.observe(c.answering()) && strings.Contains(c.latest.Waiting, "store")
		})
		c.pace(pacedRate / 4) // MinIO may be slow to start, and steps that need no store go on
		c.store.Restart()
		c.pace(pacedRate)
	}
}
