package live

import (
	"fmt"
	"slices"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/result"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/output/summary"
)

// A pageJob is an Overview with what only the page has room for.
type pageJob struct {
	Overview
	Runs []pageRun `json:"runs"`
	// Order has the places of the runs: the finished ones as the result ranks them, then the others by their scores so far.
	Order    []int             `json:"order"`
	Seconds  float64           `json:"seconds"`
	Workers  []job.WorkerTasks `json:"workers,omitempty"`
	Warnings []string          `json:"warnings,omitempty"`
	// Groups counts what the job selects from, and Noun names one.
	Groups int    `json:"groups"`
	Noun   string `json:"noun"`
	// Scorer says that the submitter's own code scores the job, which then has no report.
	Scorer        bool   `json:"scorer,omitempty"`
	MetricTitle   string `json:"metric_title"`
	MetricMeaning string `json:"metric_meaning,omitempty"`
	LowerIsBetter bool   `json:"lower_is_better"`
	// Fetch is the command that downloads a cluster's job.
	Fetch string `json:"fetch,omitempty"`
}

type pageRun struct {
	RunOverview
	Strategy string `json:"strategy"`
	// Meaning explains the two halves of the run's name.
	Meaning string `json:"meaning"`
	// Selects and Votes, which says that it has an α, spare the page knowing the strategy by name.
	Selects bool `json:"selects"`
	Votes   bool `json:"votes"`
	// Nested says that the curve is that of one search among several.
	Nested bool `json:"nested,omitempty"`
	// The scores are in the report's digits.
	ScoreText   string       `json:"score_text,omitempty"`
	HeldOutText string       `json:"held_out_text,omitempty"`
	TestText    string       `json:"test_text,omitempty"`
	Caveats     []string     `json:"caveats,omitempty"`
	Note        string       `json:"note,omitempty"`
	Curve       []curvePoint `json:"curve"`
}

type curvePoint struct {
	Remove    bool     `json:"remove,omitempty"`
	Groups    []string `json:"groups"`
	Score     float64  `json:"score"`
	ScoreText string   `json:"score_text"`
}

func newPageJob(o Overview, spec *job.Spec, status job.Status) *pageJob {
	shown := &pageJob{
		Overview: o, Order: order(o, spec), Seconds: status.Worked.Seconds(), Workers: status.Workers,
		Warnings: spec.Warnings, Groups: len(spec.Groups), Noun: "column", Scorer: spec.Scorer != nil,
		MetricTitle: spec.ScoreTitle(),
	}
	if slices.ContainsFunc(spec.Groups, func(g job.Group) bool { return len(g.Columns) > 1 }) {
		shown.Noun = "group"
	}
	if spec.Scorer == nil {
		shown.MetricMeaning = summary.MetricMeaning(spec.Metric)
		shown.LowerIsBetter = spec.Scoring().IsLoss()
	}
	for i, run := range o.Runs {
		own := spec.Runs[i]
		outcome := status.Runs[i].Search.Outcome()
		shown.Runs = append(shown.Runs, pageRun{
			RunOverview: run, Strategy: own.Strategy, Meaning: meaning(spec, own, outcome, shown.Noun),
			Selects: own.Method().Selects, Votes: len(own.Views) == 2, Nested: own.Nesting != nil,
			ScoreText: scoreText(run.Score), HeldOutText: scoreText(run.HeldOut), TestText: scoreText(run.Test),
			Caveats: run.Caveats(), Note: run.Note(), Curve: curve(spec, own, outcome.Steps),
		})
	}
	return shown
}

// meaning explains a run's kind of model and its way to search.
func meaning(spec *job.Spec, run job.Run, found search.Outcome, noun string) string {
	learner := spec.Learners[run.Learner]
	var model string
	if kind := summary.LearnerMeaning(learner.Type); kind != "" && run.Mixed == "" {
		model = fmt.Sprintf("The model, %s, is %s. ", learner.Name, kind)
	}
	if run.Nesting != nil && run.Nesting.Searchers != nil {
		model += "Quicker models search in its place, and these scores are theirs. "
	}
	way := summary.StrategyMeaning(run.Strategy, noun)
	if found.Choice != nil && found.Choice.Ranked && len(found.Steps) > 0 {
		way += fmt.Sprintf(" Here, taking the %ss in the order of their importance won over searching, "+
			"so these steps have replaced the search's.", noun)
	}
	return model + way
}

// order keeps the finished runs apart, since a search's own score flatters it beside a held-out one.
func order(o Overview, spec *job.Spec) []int {
	soFar := make([]*result.Findings, len(o.Runs))
	finished := make([]bool, len(o.Runs))
	for _, i := range o.ranking {
		finished[i] = true
	}
	var unscored []int
	for i, run := range o.Runs {
		switch {
		case finished[i]:
		case run.Score == nil || run.State == job.Failed:
			unscored = append(unscored, i)
		default:
			soFar[i] = &result.Findings{Cost: run.Cost}
			soFar[i].Validation.Scores = map[string]float64{spec.Metric: *run.Score}
		}
	}
	return slices.Concat(o.ranking, rank(spec, soFar), unscored)
}

func scoreText(score *float64) string {
	if score == nil {
		return ""
	}
	return result.FormatScore(*score)
}

func curve(spec *job.Spec, run job.Run, taken []search.Step) []curvePoint {
	steps := make([]curvePoint, len(taken))
	for i, s := range taken {
		score := result.Score(spec, s.Score)
		groups := s.Groups[:min(len(run.Views), len(s.Groups))]
		steps[i] = curvePoint{s.Remove, result.Names(spec, groups), score, result.FormatScore(score)}
	}
	return steps
}
