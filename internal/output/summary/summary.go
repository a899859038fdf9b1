// Package summary says in plain words what a job found. The report's first screen and the terminal's closing lines
// both show it, so that they cannot disagree. It explains each term where it first uses it.
package summary

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/tandem-fs/tandem/internal/job/result"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

// A Summary tells of a job's best run. Its texts hold users' names as they are, so whoever shows them must escape them.
type Summary struct {
	// Headline says how many columns were kept, of how many. Kept names them, the most useful first if that is known.
	Headline string
	Kept     []string
	// Alerts are the bad news that no reader should miss.
	Alerts []string
	// Quality says how well the selection predicts, and Comparison how well other ways do.
	Quality, Comparison Answer
	// Standings go with Comparison. The first is the selection's own. The titles head their scores and verdicts.
	Standings                []Standing
	ScoreTitle, VerdictTitle string
	// Certainty says how far to trust all that, and Method how it came about.
	Certainty, Method Answer
}

// An Answer is some sentences under the question that they answer. The first is the answer in short.
type Answer struct {
	Question  string
	Sentences []string
}

func (a *Answer) say(format string, values ...any) {
	a.Sentences = append(a.Sentences, fmt.Sprintf(format, values...))
}

// New sums up a job. It returns nil if no run has finished.
func New(r *result.Result, details *result.Details) *Summary {
	index, err := r.Find("")
	if err != nil {
		return nil
	}
	b := newBest(r, details, index)
	standings := b.standings()
	return &Summary{
		Headline: b.headline(), Kept: b.kept, Alerts: b.alerts(standings),
		Quality: b.quality(), Comparison: b.comparison(standings),
		Standings: standings, ScoreTitle: b.scoreTitle(), VerdictTitle: "vs. this " + b.outcome(),
		Certainty: b.certainty(), Method: b.method(),
	}
}

// best is the best run, with the job around it.
type best struct {
	result.Run
	job     *result.Result
	details *result.Details
	// plan is the run's own part of the plan.
	plan   result.PlanRun
	metric metric.Metric
	// kept has each selected group once, and offered counts those that the run chose from.
	kept    []string
	offered int
	// classes are its figures by class, on the rows that judge it.
	classes []result.ClassPart
}

func newBest(r *result.Result, details *result.Details, index int) best {
	b := best{Run: r.Runs[index], job: r, details: details, metric: metric.Named(r.Metric)}
	b.kept = keptBy(b.Run)
	b.offered = len(details.Plan.Groups)
	if index < len(details.Plan.Runs) {
		b.plan = details.Plan.Runs[index]
	}
	if index < len(details.Runs) && details.Runs[index] != nil {
		own := details.Runs[index]
		b.classes = cmp.Or(own.Test, &own.Validation).Classes
	}
	if b.Selects() && b.plan.Views != nil {
		offered := map[int]bool{}
		for _, view := range b.plan.Views {
			for _, group := range slices.Concat(details.Plan.Views[view].Groups, details.Plan.Views[view].Keep) {
				offered[group] = true
			}
		}
		b.offered = len(offered)
	}
	return b
}

// keptBy lists once each group that any model of a run reads.
func keptBy(run result.Run) []string {
	var names []string
	for _, w := range run.Worth {
		names = append(names, w.Group)
	}
	names = append(names, run.Selected...)
	for _, expert := range run.Experts {
		names = append(names, expert.Selected...)
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(names, func(name string) bool {
		again := seen[name]
		seen[name] = true
		return again
	})
}

// Noun is what a job selects: "column" if each of its groups is one, and otherwise "group".
func Noun(details *result.Details) string {
	if len(details.Plan.Groups) == details.Data.Columns {
		return "column"
	}
	return "group"
}

func (b best) noun() string { return Noun(b.details) }

// some counts what the job selects, as in "8 columns".
func (b best) some(n int) string { return comma(n) + " " + english.PluralWord(n, b.noun(), "") }

func (b best) headline() string {
	among := b.some(b.offered)
	if b.noun() == "group" {
		among += " of columns"
	}
	verb, kept := "Kept", comma(len(b.kept))
	if !b.Selects() {
		verb = "Used"
	}
	if len(b.kept) == 0 {
		kept = "none"
	}
	line := fmt.Sprintf("%s %s of %s to predict %s", verb, kept, among, b.details.Data.Label)
	if b.Cost != nil {
		line += " (" + b.job.CostInWords(b.Cost) + ")"
	}
	return line
}

func comma(n int) string { return humanize.Comma(int64(n)) }

// mostNamed is the most names that a sentence lists, and mostPicksNamed the most of a rival that has won.
const mostNamed, mostPicksNamed = 4, 30

func series(names []string) string { return seriesOf(names, mostNamed) }

// seriesOf joins the first names of a list, and counts the others.
func seriesOf(names []string, most int) string {
	if len(names) > most {
		names = append(slices.Clone(names[:most-1]), comma(len(names)-most+1)+" more")
	}
	return english.WordSeries(names, "and")
}
