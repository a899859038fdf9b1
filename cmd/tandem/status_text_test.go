package main

import (
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/output/live"
)

func TestStatusSaysWhoseScoresItShows(t *testing.T) {
	run := live.RunOverview{Name: "blend/sffs", State: job.Running, Score: new(0.25), Searcher: "logistic"}
	shows := func(wanted ...string) {
		t.Helper()
		text := statusText(standing{Overview: live.Overview{Metric: "log-loss", Runs: []live.RunOverview{run}}})
		for _, want := range wanted {
			if !strings.Contains(strings.Join(strings.Fields(text), " "), want) {
				t.Errorf("%q is not in\n%s", want, text)
			}
		}
	}
	shows("VALIDATION LOG-LOSS α", "blend/sffs has the validation score of logistic")
	run.HeldOut = new(0.5)
	run.Test = new(0.75)
	shows("VALIDATION LOG-LOSS HELD-OUT TEST α", "0.250000 0.500000 0.750000", "held-out scores of logistic")
}
