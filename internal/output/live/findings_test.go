package live

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/result"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/testkit/jobtest"
)

// A finding is what a made-up run has stored. A held-out or test score of 0 is none.
type finding struct{ validation, heldOut, test, cost float64 }

// finished returns a job whose searches all score alike, and whose runs have stored some findings.
func finished(t *testing.T, metric string, findings ...finding) (*job.Spec, job.Status, *blob.Memory) {
	spec, blobs := jobtest.Spec(3, slices.Repeat([]string{search.SFFS}, len(findings))...), new(blob.Memory)
	status := job.Status{State: job.Done, Progress: make([]job.Progress, len(findings))}
	for i, state := range jobtest.Solve(spec) {
		stored := result.Stored{Format: result.Format, Findings: result.Findings{Cost: &findings[i].cost}}
		stored.Findings.Validation.Scores = map[string]float64{metric: findings[i].validation}
		if findings[i].heldOut != 0 {
			stored.Findings.Choice = &result.Choice{Contender: result.Contender{HeldOut: &findings[i].heldOut}}
		}
		if findings[i].test != 0 {
			stored.Findings.Test = &result.Figures{Scores: map[string]float64{metric: findings[i].test}}
			stored.Findings.Copies = i
		}
		text, err := json.Marshal(stored)
		if err == nil {
			state.Output.Figures, err = blobs.Put(t.Context(), blob.Outputs, text)
		}
		if err != nil {
			t.Fatal(err)
		}
		spec.Runs[i].Name = "abc"[i : i+1]
		status.Runs = append(status.Runs, job.RunStatus{RunState: state.Brief()})
	}
	spec.Metric = metric
	spec.MaxCost = 10
	return spec, status, blobs
}

func TestTheBestRunGoesByWhatTheRunsHaveStored(t *testing.T) {
	for _, c := range []struct {
		metric, best string
		findings     []finding
	}{
		{"mrr", "b", []finding{{validation: 0.86}, {validation: 0.90}}},
		{"mrr", "a", []finding{{validation: 0.8}, {validation: 0.8}}},
		{"log-loss", "b", []finding{{validation: 0.5}, {validation: 0.3}, {validation: 0.4}}},
		{"log-loss", "b", []finding{{validation: 0.1, heldOut: 0.6}, {validation: 0.3, heldOut: 0.4}}},
		{"mrr", "b", []finding{{validation: 0.9, cost: 11}, {validation: 0.7, cost: 10}}},
	} {
		spec, status, blobs := finished(t, c.metric, c.findings...)
		o := NewJudge().Overview(t.Context(), "id", spec, status, blobs)
		leader := o.Runs[newPageJob(o, spec, status).Order[0]]
		if o.Best != c.best || leader.Name != c.best || *leader.Score != c.findings[c.best[0]-'a'].validation {
			t.Errorf("%+v: the best is %q, and the page leads with %+v", c, o.Best, leader)
		}
	}
}

func TestTestScoresAreShownButDoNotRank(t *testing.T) {
	spec, status, blobs := finished(t, "mrr",
		finding{validation: 0.9, test: 0.5}, finding{validation: 0.8, test: 0.7}, finding{validation: 0.1})
	page := newPageJob(NewJudge().Overview(t.Context(), "id", spec, status, blobs), spec, status)
	got := []string{page.Best, page.Runs[0].TestText, page.Runs[1].TestText, page.Runs[2].TestText}
	if want := []string{"a", "0.5000", "0.7000", ""}; !slices.Equal(got, want) {
		t.Errorf("the best run and the test scores are %q, want %q", got, want)
	}
	if clean, copied := page.Runs[0].Caveats, page.Runs[1].Caveats; len(clean) != 0 || len(copied) != 1 {
		t.Errorf("without copies the caveats are %q, and with them %q", clean, copied)
	}
}

func TestARunSaysWhoSearchedAndWhetherARankingWon(t *testing.T) {
	for _, c := range []struct {
		won      search.Contender
		searcher string
	}{{search.Contender{Learner: 0}, ""}, {search.Contender{Learner: 1, Ranked: true}, "quick"}} {
		spec, status, blobs := finished(t, "mrr", finding{validation: 0.9, heldOut: 0.8})
		spec.Learners = append(spec.Learners, job.Learner{Name: "quick"})
		spec.Runs[0].Nesting = &search.Nesting{Searchers: []search.Searcher{{Learner: 0}, {Learner: 1}}}
		found := status.Runs[0].Search.Outcome()
		found.Choice = &search.Choice{Contender: c.won}
		status.Runs[0].Search = search.Stored{Search: search.Summary(found)}
		run := newPageJob(NewJudge().Overview(t.Context(), "id", spec, status, blobs), spec, status).Runs[0]
		if run.Searcher != c.searcher || strings.Contains(run.Meaning, "order of their importance") != c.won.Ranked {
			t.Errorf("%+v: the searcher is %q, and the page says %q", c, run.Searcher, run.Meaning)
		}
	}
}

func TestARunThatStillSearchesIsNeverTheBest(t *testing.T) {
	spec, status, blobs := finished(t, "mrr", finding{}, finding{validation: -1})
	status.State = job.Running
	status.Runs[0].Output = nil
	o := NewJudge().Overview(t.Context(), "id", spec, status, blobs)
	if order := newPageJob(o, spec, status).Order; o.Best != "b" || !slices.Equal(order, []int{1, 0}) {
		t.Errorf("the best is %q, in the order %v", o.Best, order)
	}
}

func TestNoRunIsTheBestWhileSomeFiguresCannotBeRead(t *testing.T) {
	spec, status, blobs := finished(t, "mrr", finding{validation: 0.5}, finding{validation: 0.6})
	for _, o := range []Overview{
		NewJudge().Overview(t.Context(), "id", spec, status, new(blob.Memory)),
		newJudge(10).Overview(t.Context(), "id", spec, status, blobs),
	} {
		if o.Best != "" || o.Unranked == "" || len(o.Runs) != 2 {
			t.Errorf("the overview is %+v", o)
		}
	}
	judge := NewJudge()
	judge.Overview(t.Context(), "id", spec, status, blobs)
	if o := judge.Overview(t.Context(), "id", spec, status, new(blob.Memory)); o.Best != "b" {
		t.Errorf("a second look read the figures again: %+v", o)
	}
}
