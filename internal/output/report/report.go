// Package report draws a job's results as one self-contained page, and sets its tables as CSV, Markdown and LaTeX.
package report

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tandem-fs/tandem/internal/job/result"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
	"github.com/tandem-fs/tandem/internal/output/jobdir"
)

// A Job is all that a report tells of.
type Job struct {
	Result  *result.Result
	Details *result.Details
	// Stats may be nil.
	Stats *jobdir.Stats
	// Pending holds, by their place in Result.Runs, the runs that have not ended. There they count as failed.
	Pending map[int]Pending
}

// Pending is how far a run has come.
type Pending struct {
	Selected []string
	Steps    []result.Step
}

// render returns the page, and the files of the tables by name.
func (j Job) render(release string) (page []byte, tables map[string][]byte, err error) {
	v := newView(j, release)
	tables = map[string][]byte{}
	for _, t := range v.tables() {
		if len(t.rows) > 0 {
			maps.Copy(tables, t.withoutEmptyColumns().files())
		}
	}
	page, err = v.page(tables)
	return page, tables, err
}

// holdsTogether checks every index that the report follows.
func (j Job) holdsTogether() bool {
	d, runs := j.Details, j.Result.Runs
	ok := len(d.Runs) == len(runs) && len(d.Plan.Runs) == len(runs) && (j.Stats == nil || len(j.Stats.Runs) == len(runs))
	within := func(n int, indices ...int) {
		ok = ok && !slices.ContainsFunc(indices, func(i int) bool { return i < 0 || i >= n })
	}
	for _, view := range d.Plan.Views {
		within(len(d.Plan.Groups), slices.Concat(view.Groups, view.Keep)...)
	}
	for i := 0; ok && i < len(runs); i++ {
		within(len(d.Plan.Views), d.Plan.Runs[i].Views...)
		if ok = ok && (runs[i].Findings == nil) == (d.Runs[i] == nil); !ok || d.Runs[i] == nil {
			continue
		}
		for _, split := range (run{details: d.Runs[i]}).breakdowns() {
			ok = ok && len(split.Classes) == len(d.Data.Classes) && len(split.Categories) <= len(d.Data.Categories)
			for _, entry := range split.Confusion {
				within(len(d.Data.Classes), entry[0], entry[1])
			}
		}
	}
	return ok
}

// A view is a job arranged for showing.
type view struct {
	Job
	// release is that of the program that draws the report.
	release string
	// metric is the name of the job's metric in prose.
	metric string
	// runs are in the plan's order, and ranked has the best on validation first.
	runs, ranked []*run
	// winner is nil if no run has finished.
	winner *run
	// viewNames head the columns of each view's own score.
	viewNames [2]string
}

// A run gathers what the job's files say of one run. Unless it has finished, it has no Findings and no details.
type run struct {
	result.Run
	index   int
	details *result.RunDetails
	pending *Pending
	cost    jobdir.RunStats
	parts   []table
}

func newView(j Job, release string) *view {
	v := &view{Job: j, release: release, metric: metric.Named(j.Result.Metric).Title}
	for i, entry := range j.Result.Runs {
		r := &run{Run: entry, index: i, details: j.Details.Runs[i]}
		if pending, ok := j.Pending[i]; ok {
			r.pending = &pending
		}
		if j.Stats != nil {
			r.cost = j.Stats.Runs[i]
		}
		if r.finished() && r.Name == j.Result.Best {
			v.winner = r
		}
		if r.finished() && len(r.Views) == 2 {
			v.viewNames = [2]string{r.Views[0].Name, r.Views[1].Name}
		}
		v.runs = append(v.runs, r)
	}
	v.ranked = slices.SortedStableFunc(slices.Values(v.runs), func(a, b *run) int {
		switch {
		case v.ahead(a, b):
			return -1
		case v.ahead(b, a):
			return 1
		}
		return 0
	})
	for _, r := range v.runs {
		r.parts = v.partsOf(r)
	}
	return v
}

func (v *view) ahead(a, b *run) bool {
	return a.finished() && (!b.finished() || v.better(v.score(&a.Validation), v.score(&b.Validation)))
}

func (v *view) better(x, y float64) bool { return metric.Named(v.Result.Metric).Better(x, y) }

func (v *view) score(f *result.Figures) float64 { return f.Of(v.Result.Metric) }

func (v *view) tested() bool { return v.winner != nil && v.winner.Test != nil }

func (r run) finished() bool { return r.Findings != nil }

// state says why a run has no figures.
func (r run) state() string {
	switch {
	case r.pending != nil:
		return "unfinished"
	case !r.finished():
		return "failed"
	}
	return ""
}

func (r run) anchor() string { return fmt.Sprint("run-", r.index+1) }

func (r run) link() cell { return cell{text: r.Name, link: r.anchor(), class: "name"} }

// breakdowns returns that of the validation rows and then, if there is one, that of the test rows.
func (r run) breakdowns() []*result.Breakdown {
	if r.details.Test == nil {
		return []*result.Breakdown{&r.details.Validation}
	}
	return []*result.Breakdown{&r.details.Validation, r.details.Test}
}

// tables returns those that get files: the job's, then each of the runs' with the rows of all runs.
func (v *view) tables() []table {
	tables := append(v.grids(), v.ranking(), v.comparisons(), v.costs())
	places := map[string]int{}
	for _, r := range v.runs {
		for _, part := range r.parts {
			if _, seen := places[part.name]; !seen {
				places[part.name] = len(tables)
				tables = append(tables, table{name: part.name, title: part.title, note: part.note, columns: append(texts("run"), part.columns...)})
			}
			all := &tables[places[part.name]]
			for _, row := range part.rows {
				all.rows = append(all.rows, append([]cell{text(r.Name)}, row...))
			}
		}
	}
	return tables
}
