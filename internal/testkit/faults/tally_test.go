//go:build full && linux

package faults

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

var (
	failoverLine = regexp.MustCompile(`leader ([\w ]+), work resumed after ([\d.]+) s`)
	noteLine     = regexp.MustCompile(`note: (.+)`)
)

// note has the tally count something that came of a fault.
func (c *cluster) note(what string) {
	c.t.Helper()
	c.t.Log("note:", what)
}

// A tally sums up schedules.
type tally struct {
	mu sync.Mutex
	// runs and failures count the schedules by their faults, job and store.
	runs, failures map[string]int
	notes          map[string]int
	failovers      map[string][]float64
	total          int
	failedSeeds    []int
}

func newTally() *tally {
	return &tally{
		runs: map[string]int{}, failures: map[string]int{}, notes: map[string]int{}, failovers: map[string][]float64{},
	}
}

func (t *tally) add(seed int, s schedule, log string, failed bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.total++
	kinds := []string{"job " + s.plan, "on a folder"}
	if s.deployed {
		kinds[1] = "on MinIO, with TLS"
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(s.faults()))) {
		kinds = append(kinds, "fault "+name)
	}
	for _, kind := range kinds {
		t.runs[kind]++
		if failed {
			t.failures[kind]++
		}
	}
	if failed {
		t.failedSeeds = append(t.failedSeeds, seed)
	}
	for _, match := range noteLine.FindAllStringSubmatch(log, -1) {
		t.notes[match[1]]++
	}
	for _, match := range failoverLine.FindAllStringSubmatch(log, -1) {
		seconds, _ := strconv.ParseFloat(match[2], 64) // the pattern admits only numbers
		t.failovers[match[1]] = append(t.failovers[match[1]], seconds)
	}
}

// String sets no limit on the failovers, since their time depends on the machine's load.
func (t *tally) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "tally: %d schedules, %d failed %v\n", t.total, len(t.failedSeeds), t.failedSeeds)
	for _, kind := range slices.Sorted(maps.Keys(t.runs)) {
		fmt.Fprintf(&text, "%-24s %4d schedules %4d failed\n", kind, t.runs[kind], t.failures[kind])
	}
	for _, note := range slices.Sorted(maps.Keys(t.notes)) {
		fmt.Fprintf(&text, "%s %d times\n", note, t.notes[note])
	}
	for _, how := range slices.Sorted(maps.Keys(t.failovers)) {
		times := slices.Sorted(slices.Values(t.failovers[how]))
		fmt.Fprintf(&text, "leader %s %d times: median %.2f s, longest %.2f s\n",
			how, len(times), times[len(times)/2], slices.Max(times))
	}
	return text.String()
}

// report gives the figures to programs that read `go test -json`.
func (t *tally) report(test *testing.T) {
	test.Attr("schedules", fmt.Sprint(t.total))
	test.Attr("failed", strings.Trim(fmt.Sprint(t.failedSeeds), "[]"))
	for kind, runs := range t.runs {
		if name, ok := strings.CutPrefix(kind, "fault "); ok {
			test.Attr("fault-"+name, fmt.Sprint(runs))
		}
	}
	for how, seconds := range t.failovers {
		test.Attr("leader-"+strings.ReplaceAll(how, " ", "-"), strings.Trim(fmt.Sprint(seconds), "[]"))
	}
}
