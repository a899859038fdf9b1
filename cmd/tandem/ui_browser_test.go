//go:build full && unix

package main_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/job/result"
	"github.com/tandem-fs/tandem/internal/output/jobdir"
	"github.com/tandem-fs/tandem/internal/testkit/browser"
)

// The browsers are slow to start, so all tests of the live page share them.
func TestTheLivePageInBrowsers(t *testing.T) {
	pages := browser.Both(t)
	t.Run("local", func(t *testing.T) { followLocalJobs(t, newReaders(t, pages)) })
	t.Run("cluster", func(t *testing.T) { followACluster(t, newReaders(t, pages)) })
}

// readers look at one page in every browser.
type readers struct {
	t     *testing.T
	pages []*browser.Page
	// The browsers had so many errors and requests before this test.
	errors, requests []int
}

func newReaders(t *testing.T, pages []*browser.Page) readers {
	r := readers{t: t}
	for _, page := range pages {
		r.pages = append(r.pages, page.For(t))
		page.For(t).Visit("about:blank")
		r.errors = append(r.errors, len(page.Errors()))
		r.requests = append(r.requests, len(page.Requests()))
	}
	return r
}

func (r readers) visit(url string) {
	r.t.Helper()
	for _, page := range r.pages {
		page.Visit(url)
	}
}

func (r readers) click(selector string) {
	r.t.Helper()
	for _, page := range r.pages {
		page.Click(selector)
	}
}

func (r readers) await(expression string) {
	r.t.Helper()
	for _, page := range r.pages {
		page.Await(expression)
	}
}

func (r readers) awaitText(selector string, texts ...string) {
	r.t.Helper()
	for _, text := range texts {
		r.await(fmt.Sprintf("document.querySelector(%q)?.innerText.includes(%q)", selector, text))
	}
}

func (r readers) awaitCount(selector string, count int) {
	r.t.Helper()
	r.await(fmt.Sprintf("document.querySelectorAll(%q).length == %d", selector, count))
}

// look checks that the page fits the window however it is shown, and is dark only for those who ask.
func (r readers) look(name string) {
	r.t.Helper()
	for _, page := range r.pages {
		for _, look := range browser.Looks {
			page.Show(look)
			page.Screenshot("live-" + name + "-" + look.Name)
			if browser.Eval[bool](page, `[document.documentElement, ...document.querySelectorAll(".scroll")]
				.some(box => box.scrollWidth > box.clientWidth)`) {
				r.t.Errorf("%s, %s: %s is too wide", page.Kind, look.Name, name)
			}
			const white = `getComputedStyle(document.querySelector(".card")).backgroundColor == "rgb(255, 255, 255)"`
			const darkCanvas = `getComputedStyle(document.documentElement).colorScheme.includes("dark")`
			dark := look == browser.Dark
			if browser.Eval[bool](page, white) == dark || browser.Eval[bool](page, darkCanvas) != dark {
				r.t.Errorf("%s, %s: %s has the wrong colours", page.Kind, look.Name, name)
			}
		}
		page.Printout("live-" + name)
	}
}

// readReport follows the page's link, wants some texts in the report and its style in force, and comes back.
// If the report has a figure, it opens that too.
func (r readers) readReport(texts ...string) (figures int) {
	r.t.Helper()
	for _, page := range r.pages {
		page.Await(`document.querySelector("#report")`)
		back := browser.Eval[string](page, "location.href")
		page.Visit(browser.Eval[string](page, `document.querySelector("#report").href`)) // a click would open another tab
		wantIn(r.t, page.Text(), texts...)
		if !browser.Eval[bool](page, `getComputedStyle(document.body).maxWidth != "none" && !document.scripts.length`) {
			r.t.Errorf("%s: the report has lost its style, or has a script", page.Kind)
		}
		if figure := browser.Eval[string](page, `document.querySelector("a[href$='.svg']")?.href`); figure != "" {
			page.Visit(figure)
			page.Await(`document.documentElement.localName == "svg"`)
			figures++
		}
		page.Visit(back)
	}
	return figures
}

// wantBestOf waits for the page to name the best run and its score as a folder's result does.
func (r readers) wantBestOf(folder string) {
	r.t.Helper()
	found, err := jobdir.LoadResult(folder)
	must(r.t, err)
	best, err := found.Find("")
	must(r.t, err)
	r.awaitText("#best", found.Best+",", result.FormatScore(found.Runs[best].Standing(found.Metric)))
	if searcher := found.Runs[best].Searcher(); searcher != "" {
		r.awaitText("#best", "scored by "+searcher)
	}
	if test := found.Runs[best].Test; test != nil {
		r.awaitText("#test", found.Best+",", result.FormatScore(test.Of(found.Metric)))
	}
}

// breakConnection wants a local page to pass over one failed request, and to come back after many.
func (r readers) breakConnection() {
	r.t.Helper()
	for _, page := range r.pages {
		afterOne := browser.Eval[string](page, `new Promise(resolve => {
			window.working = fetch;
			let failed = 0;
			window.fetch = async () => {
				if (++failed == 2) resolve(document.querySelector("#connection").innerText);
				throw new TypeError("no connection");
			};
		})`)
		if afterOne != "Live" {
			r.t.Errorf("%s: after one failed request, the page says %q", page.Kind, afterOne)
		}
	}
	r.awaitText("#results", "ended or was stopped")
	r.await("document.title.includes('stopped')")
	r.await("window.fetch = window.working")
	r.awaitText("#connection", "Live")
	r.awaitText("#time-left", "Time left")
}

// checkConduct allows no error but a failed load of the state, which the tests bring about.
func (r readers) checkConduct(root string, secrets ...string) {
	r.t.Helper()
	expected := regexp.MustCompile(`^Failed to load resource.*/(live/state|live/presence|favicon.ico)`)
	for i, page := range r.pages {
		for _, failure := range page.Errors()[r.errors[i]:] {
			if !expected.MatchString(failure) {
				r.t.Errorf("%s's console has: %s", page.Kind, failure)
			}
		}
		for _, url := range page.Requests()[r.requests[i]:] {
			if !strings.HasPrefix(url, root) ||
				slices.ContainsFunc(secrets, func(secret string) bool { return strings.Contains(url, secret) }) {
				r.t.Errorf("%s asked for %s", page.Kind, url)
			}
		}
	}
}

// endless outlasts any test on a table of some hundred columns.
const endless = "search: {patience: 400}"

func followLocalJobs(t *testing.T, r readers) {
	names := []string{"<script>alert(1)</script>", "=1+1", "a_b%", "<img src=x onerror=alert(1)>"}
	plan := writeJob(t, 3000, 400, fmt.Sprintf("name: %q\nsearch: {patience: 400, keep: ['<*', '=*', 'a_b*']}", names[0]))
	dir, address := filepath.Dir(plan), freeAddress(t)
	writeFile(t, dir, "table.csv", strings.Replace(readFile(t, dir, "table.csv"), "a0,b1,a2,b3", strings.Join(names, ","), 1))
	writeFile(t, dir, "plan.yaml", strings.Replace(readFile(t, plan), "multinomial-nb", "pa", 1))
	stderr := filepath.Join(t.TempDir(), "stderr")
	run := func(plan, out string) *exec.Cmd {
		cmd := command(t, "run", plan, "--out", out, "--threads=1", "--ui="+address)
		said, err := os.Create(stderr)
		must(t, err)
		defer said.Close()
		cmd.Stderr = said
		must(t, cmd.Start())
		t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has killed it
		var printed []string
		eventually(t, "the page's address", func() bool {
			printed = regexp.MustCompile(`live page: (\S+)\n`).FindStringSubmatch(readFile(t, stderr))
			return printed != nil
		})
		r.visit(printed[1])
		return cmd
	}

	out := t.TempDir()
	cmd := run(plan, out)
	r.await("document.querySelectorAll('.plot circle').length > 1")
	r.awaitText("#time-left", "Time left: about")
	r.awaitText("body", append(names, "Live", "pa/sffs", "searching", "Higher is better")...)
	r.awaitCount("body script, body img, aside", 0)
	r.look("local-running")
	r.readReport(append(names, "unfinished")...)
	r.awaitText("#connection", "Live")
	r.breakConnection()
	must(t, cmd.Process.Kill())
	r.awaitText("#results", "ended or was stopped", "tandem resume "+out)

	out = t.TempDir()
	cmd = run(writeFile(t, dir, "short.yaml",
		strings.Replace(readFile(t, plan), "patience:", "time_budget: 4s, patience:", 1)), out)
	r.awaitText("#results", "The job has finished", "Open the report", out)
	r.awaitText("main", "1 of 1", "stopped by the time budget")
	r.wantBestOf(out)
	r.click("#results summary")
	r.awaitText("#results", "models/1-pa.sffs.json")
	r.look("local-done")
	if r.readReport(names...) == 0 {
		t.Error("the report leads to no figure")
	}
	r.awaitText("#results", "Open the report")
	eventually(t, "word that the command stays", func() bool { return strings.Contains(readFile(t, stderr), "Ctrl-C ends it") })
	tandem(t, "resume", out).expect(t, 0) // the folder is free meanwhile
	must(t, cmd.Process.Signal(os.Interrupt))
	must(t, cmd.Wait())
	r.awaitText("#results", filepath.Join(out, "report.html"))
	r.awaitCount("#results a", 0)
	r.look("local-gone")
	r.checkConduct("http://" + address + "/")
}

// writeRegression returns the plan of a job that predicts a price from the first few of some columns.
func writeRegression(t *testing.T, rows, columns int, planLines string) string {
	random := rand.New(rand.NewPCG(3, 4))
	text := []byte("price")
	for column := range columns {
		text = fmt.Appendf(text, ",x%d", column)
	}
	for range rows {
		var cells []byte
		price := 5000 * random.NormFloat64()
		for column := range columns {
			value := random.NormFloat64()
			price += 20000 * value / float64(1+column*column)
			cells = fmt.Appendf(cells, ",%.3f", value)
		}
		text = fmt.Appendf(text, "\n%.0f%s", price, cells)
	}
	dir := t.TempDir()
	writeFile(t, dir, "table.csv", string(text)+"\n")
	return writeFile(t, dir, "plan.yaml", "data: {path: table.csv, target: price}\nmetric: rmse\n"+planLines+"\n")
}
