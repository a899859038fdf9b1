//go:build full && unix

package main_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// replicas are three coordinators of a secured cluster.
type replicas struct {
	*cluster
	listen, raft [3]string
	nodes        [3]node
}

func newReplicas(t *testing.T) *replicas {
	c := &replicas{cluster: &cluster{t: t, dir: t.TempDir()}}
	tandem(t, "certs", "--out", c.dir).expect(t, 0)
	for i := range c.nodes {
		c.listen[i] = freeAddress(t)
		c.raft[i] = freeAddress(t)
	}
	for i := range c.nodes {
		c.launchReplica(i)
	}
	return c
}

func (c *replicas) launchReplica(i int) {
	id := "abc"[i : i+1]
	c.nodes[i] = c.launch("coordinator", "--id", id, "--listen", c.listen[i], "--raft", c.raft[i],
		"--peers", fmt.Sprintf("a=%s,b=%s,c=%s", c.raft[0], c.raft[1], c.raft[2]),
		"--dir", c.file("log-"+id), "--tokens", c.file("tokens"), "--log-level=debug")
}

func (c *replicas) leader() (i int) {
	eventually(c.t, "a leader", func() bool {
		i = slices.IndexFunc(c.nodes[:], func(n node) bool { return strings.Contains(n.get("/metrics"), "\ntandem_leader 1") })
		return i >= 0
	})
	return i
}

// fetch returns a folder with the results of a job.
func (c *replicas) fetch(id string) string {
	out := c.t.TempDir()
	c.line("watch", id, "--out", out)
	return out
}

func followACluster(t *testing.T, r readers) {
	c := newReplicas(t)
	first := c.leader()
	follower := (first + 1) % len(c.nodes)
	c.address = c.listen[follower]
	root, token := "https://"+c.address+"/", strings.TrimSpace(readFile(t, c.file("tokens")))
	for _, page := range r.pages {
		if prompts := page.SignIn(root, token); prompts != 1 {
			t.Errorf("%s asked for the token %d times", page.Kind, prompts)
		}
	}
	r.awaitText("main", "No jobs yet", "tandem submit plan.yaml --coordinators "+c.address)

	plan := writeJob(t, 600, 8, twoViews+
		"\nname: Fourteen learners\ndefaults: paper\nstrategies: [sffs, dual-sffs, all]\nsearch: {max_steps: 4}")
	writeFile(t, filepath.Dir(plan), "plan.yaml",
		strings.Replace(readFile(t, plan), "multinomial-nb", "multinomial-nb, bernoulli-nb, gaussian-nb, "+
			"pa, pa1, pa2, averaged-hinge, loglinear-sgd, cw, scw1, scw2, arow, l2r-lr-dual, l1r-l2loss-svc", 1))
	c.line("submit", plan, "--job=grid")
	r.awaitText("main", "Waiting for a worker", "0 of 42", "Time left: not known")
	c.line("submit", filepath.Join(os.Getenv("TANDEM_TESTDATA"), "cases", "cbtl.yaml"), "--job=experts")
	r.awaitText("#jobs", "cbtl")
	r.awaitText("h1", "Fourteen learners") // a newer job does not take the place of the one being read

	c.nodes[first].stop(t)
	r.awaitText("#coordinators", "unreachable")
	c.start("worker", "--coordinators", c.address, "--threads=2", "--name=<b>lab-7")
	r.awaitText("#workers", "<b>lab-7", "2 threads")
	c.nodes[follower].stop(t)
	r.awaitText("#connection", "does not answer")
	c.launchReplica(follower)
	r.awaitText("#ended", "42 of 42")
	r.awaitText("#connection", "Live")
	r.wantBestOf(c.fetch("grid"))
	r.awaitCount(".series", 42)
	for _, run := range []string{"cw/dual-sffs", "pa/sffs"} {
		r.click(fmt.Sprintf("tr[data-run=%q] button", run))
		r.awaitText(".steps h3", run)
		_, line, _ := strings.Cut(c.line("status", "grid"), "\n"+run+" ")
		r.await("document.querySelectorAll('.steps tr').length == " + strings.Fields(line)[1])
	}
	r.look("grid")

	r.click(`a[href="#experts"]`)
	r.awaitText("#best", "multinomial-nb/cbtl", "0.9051")
	r.wantBestOf(c.fetch("experts"))
	wantIn(t, c.line("status", "experts"), "0.905098", "best: multinomial-nb/cbtl")
	r.readReport("multinomial-nb/cbtl", "tandem fetch experts")

	const threeViews = `views: [{name: one, groups: ["a*"]}, {name: two, groups: ["b*1", "b*3"]}, ` +
		`{name: three, groups: ["b*5", "b*7", "b*9"]}]` + "\nstrategies: [multi-sffs, sffs]\n"
	for _, kind := range []struct{ name, long, short, reads string }{
		{
			"regression", writeRegression(t, 2000, 300, "learners: [knn]\ndefaults: paper\n"+endless),
			writeRegression(t, 300, 6, "learners: [ridge, knn]\ndefaults: table"), "Lower is better",
		},
		{
			"views", writeJob(t, 6000, 400, threeViews+endless),
			writeJob(t, 900, 10, threeViews), "It weighs",
		},
	} {
		followLongAndShort(r, c, kind.name, kind.long, kind.short, kind.reads)
	}
	c.line("delete", "views-short")
	r.awaitText("main", "No such job")

	r.checkConduct(root, token)
	for _, replica := range c.nodes {
		if strings.Contains(readFile(t, replica.log), token) {
			t.Errorf("the token is in %s", replica.log)
		}
	}
}

// followLongAndShort reads one job while it runs and once it is cancelled, and a like one that finishes.
func followLongAndShort(r readers, c *replicas, name, long, short, reads string) {
	c.line("submit", long, "--job="+name)
	r.click(fmt.Sprintf(`a[href="#%s"]`, name))
	r.awaitText("#busy", "<b>lab-7")
	r.awaitText("main", reads, "searching", "Time left")
	r.await("document.querySelector('.plot circle')")
	r.look(name + "-running")
	c.line("cancel", name)
	r.awaitText("#results", "cancelled", "tandem resume "+name+" --coordinators "+c.address, "--token-file")
	r.readReport("unfinished")

	name += "-short"
	c.line("submit", short, "--job="+name)
	r.click(fmt.Sprintf(`a[href="#%s"]`, name))
	fetch := fmt.Sprintf("tandem fetch %s --out %[1]s --coordinators %s", name, c.address)
	r.awaitText("#results", "The job has finished", fetch)
	r.awaitText("main", reads)
	r.wantBestOf(c.fetch(name))
	r.look(name)
	if r.readReport(fetch) == 0 {
		r.t.Errorf("the report of %s leads to no figure", name)
	}
}
