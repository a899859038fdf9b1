//go:build full && linux

package faults

import (
	"bytes"
	"context"
	"encoding/json"
	"path/filepath"
	"reflect"
	"strings"
	"time"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/testkit/netlab"
)

// A history is what the cluster has told the test about its job.
type history struct {
	job    string
	latest job.Status
	calls  int
}

// steps counts the committed steps of all runs.
func (h *history) steps() (n int) {
	for _, run := range h.latest.Runs {
		n += run.Answers
	}
	return n
}

// observe asks one replica for the job's status. If it answers, it must hold all that any replica has shown.
func (c *cluster) observe(n *node) bool {
	ctx, cancel := context.WithTimeout(c.t.Context(), callLimit)
	defer cancel()
	status, err := n.client.Watch(ctx, c.job, 0)
	if err != nil {
		return false
	}
	for i, before := range c.latest.Runs {
		now := status.Runs[i]
		taken, takenBefore := now.Search.Outcome().Steps, before.Search.Outcome().Steps
		if now.Search.Outcome().Choice != nil { // withheld rows may choose fewer steps, or another searcher's
			takenBefore = nil
		}
		switch {
		case now.Failure != "":
			c.t.Fatalf("run %d failed: %s", i, now.Failure)
		case now.Answers < before.Answers || len(taken) < len(takenBefore) || before.Ended() && !now.Ended():
			c.t.Fatalf("%s shows run %d at step %d, after step %d was committed", n.Name, i, now.Answers, before.Answers)
		case len(takenBefore) > 0 && !reflect.DeepEqual(taken[:len(takenBefore)], takenBefore):
			c.t.Fatalf("%s shows other moves for run %d than were committed", n.Name, i)
		}
	}
	c.latest = status
	return true
}

// awaitSteps waits until n more steps are committed, and fails unless the job is then still at work.
// Every fault stands between two such waits, which proves that it struck a job in progress.
func (c *cluster) awaitSteps(n int) {
	c.t.Helper()
	c.lab.Await("the job's status", func() bool { return c.observe(c.answering()) })
	goal := c.steps() + n
	c.lab.Await("more steps", func() bool {
		return c.observe(c.answering()) && (c.steps() >= goal || c.latest.State != job.Running)
	})
	if c.steps() < goal {
		c.t.Fatalf("the job ran out of steps at %d, too soon for its faults", c.steps())
	}
}

// A commit is a leader's log line for a step.
type commit struct {
	Msg, Job, Run string
	Step          int
	Time          time.Time `json:"ts"`
}

func (c *cluster) commits(nodes []*node) (commits []commit) {
	for _, n := range nodes {
		for _, life := range n.lives {
			for line := range strings.Lines(life.Log()) {
				var entry commit
				if json.Unmarshal([]byte(line), &entry) == nil && entry.Msg == "step committed" && entry.Job == c.job {
					commits = append(commits, entry)
				}
			}
		}
	}
	return commits
}

// timeFailover waits for the successor of a leader that has just been lost to commit a step.
func (c *cluster) timeFailover(how string, old *node) {
	lost := time.Now()
	var first time.Time
	c.lab.Await("a new leader's first step", func() bool {
		for _, entry := range c.commits(except(c.coordinators, old)) {
			if entry.Time.After(lost) && (first.IsZero() || entry.Time.Before(first)) {
				first = entry.Time
			}
		}
		return !first.IsZero()
	})
	c.t.Logf("leader %s, work resumed after %.2f s", how, first.Sub(lost).Seconds())
}

// finish lets the job run to its end and holds it to the reference.
func (c *cluster) finish(ref reference) {
	c.pace(fullRate)
	for c.latest.State == job.Running {
		before := c.steps()
		c.lab.Await("a step or the job's end", func() bool {
			time.Sleep(time.Second / 2)
			return c.observe(c.answering()) && (c.steps() > before || c.latest.State != job.Running)
		})
	}
	out := filepath.Join(c.t.TempDir(), "out")
	c.tandem("fetch", c.job, "--out", out)
	if got := netlab.ReadFile(c.t, filepath.Join(out, "result.json")); !bytes.Equal(got, ref.result) {
		c.t.Errorf("the cluster's result is\n%s\nand the local one is\n%s", got, ref.result)
	}
	for i, run := range c.latest.Runs {
		if run.Answers != ref.answers[i] {
			c.t.Errorf("run %d took %d steps, and %d on one machine", i, run.Answers, ref.answers[i])
		}
	}
	seen := map[commit]bool{}
	for _, entry := range c.commits(c.coordinators) {
		entry.Time = time.Time{}
		if seen[entry] {
			c.t.Errorf("step %d of %s was committed twice", entry.Step, entry.Run)
		}
		seen[entry] = true
	}
	if len(seen) == 0 {
		c.t.Error("no leader logged a step")
	}
}
