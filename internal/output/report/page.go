package report

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/tandem-fs/tandem/internal/output/theme"
)

var (
	//go:embed page.html
	layout string
	//go:embed page.css
	style string

	pageTemplate = sync.OnceValue(func() *template.Template {
		return template.Must(template.New("page").Funcs(template.FuncMap{"visible": visible}).Parse(layout))
	})
)

// A page is what the template fills in.
type page struct {
	Name, Outline, Metric string
	Style                 template.CSS
	// Unfinished says how many runs are still to end.
	Unfinished string
	// Winner is nil if no run has finished.
	Winner     *section
	BestBy     string
	Conclusion []string
	// Alert, unless empty, is the part of the conclusion that no reader should miss.
	Alert    string
	Warnings []string
	Grids    []block
	Ranking  block
	Runs     []*section
	Work     block
	Facts    []fact
	// Tables names those that have files.
	Tables []string
}

// A section tells of one run.
type section struct {
	Name, Anchor string
	Open, Winner bool
	// State is empty if the run has finished. Only then has it scores.
	State                              string
	Groups, Validation, Test, Interval string
	// Cost is empty unless the plan gives costs.
	Cost            string
	Remarks         []string
	Selections      []chips
	Standing, Worth block
	Charts          []chart
	// Search says how the selection came about, and Scores and Pair how it does. Pair stands side by side.
	Search, Scores, Pair []block
	// Folded follow Search, and show only their titles at first.
	Folded []block
}

type chips struct {
	Label, Rest string
	Names       []string
}

// A block is a table as the page shows it. It has no HTML if the table has no rows.
type block struct {
	Title, Finding, Note string
	HTML                 template.HTML
	// Legend names the dots in its drawings.
	Legend []string
}

func (t tabular) block() block {
	if len(t.rows) == 0 {
		return block{}
	}
	if t.name != "matrix" {
		t = t.withoutEmptyColumns()
	}
	return block{t.title, t.finding, t.note, t.html(), t.legend}
}

func blocks(tables ...tabular) (all []block) {
	for _, t := range tables {
		if len(t.rows) > 0 {
			all = append(all, t.block())
		}
	}
	return all
}

func (jr *jobReport) page(files map[string][]byte) ([]byte, error) {
	p := page{
		Name: jr.Result.Name, Outline: jr.outline(), Metric: jr.metric, Style: template.CSS(theme.CSS + style),
		Warnings: jr.warnings(), Work: jr.costs().block(), Facts: jr.facts(),
	}
	if len(jr.Pending) > 0 {
		p.Unfinished = fmt.Sprintf("%d of %s", len(jr.Pending), plural(len(jr.runs), "run", "runs"))
	}
	if len(jr.runs) > 1 && jr.winner != nil {
		p.Grids = blocks(jr.grids()...)
		p.Ranking = jr.ranking().block()
	}
	for _, r := range jr.ranked {
		s := jr.section(r)
		p.Runs = append(p.Runs, s)
		if s.Winner {
			p.Winner = s
			p.BestBy = jr.Result.BestBy()
			p.Alert, p.Conclusion = jr.conclusion()
		}
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if stem, ok := strings.CutSuffix(name, ".csv"); ok {
			p.Tables = append(p.Tables, stem)
		}
	}
	var b bytes.Buffer
	err := pageTemplate().Execute(&b, p)
	return b.Bytes(), err
}

// mostOpen is the most runs that are all shown at first. Of more, only the best is.
const mostOpen = 3

func (jr *jobReport) section(r *runReport) *section {
	s := &section{
		Name: r.Name, Anchor: r.anchor(), Open: r == jr.ranked[0] || len(jr.runs) <= mostOpen,
		Winner: r == jr.winner, State: r.state(),
		Remarks: r.remarks(), Selections: r.selections(), Charts: append(jr.charts(r), jr.regressionCharts(r)...),
	}
	first := func([]cell) float64 { return 0 } // equal weights keep the order
	s.Search = blocks(r.tableNamed("views"), r.tableNamed("steps"), jr.sizeChanges(r), r.tableNamed("experts"))
	s.Folded = blocks(r.tableNamed("runners-up"))
	if r.choseSize() { // its steps go on far beyond its selection
		s.Search = blocks(r.tableNamed("views"), r.tableNamed("contenders"), jr.sizeChanges(r))
		s.Folded = blocks(r.tableNamed("steps"), r.tableNamed("runners-up"))
	}
	if !r.finished() {
		return s
	}
	scores := stripOf(&r.Splits, jr.Result.Metric).cells()
	s.Groups = plural(len(r.Selected), "group", "groups")
	if r.Cost != nil {
		s.Groups += " at a cost of " + amount(r.Cost).text
	}
	s.Cost = jr.Result.CostInWords(r.Cost)
	s.Validation, s.Test, s.Interval = scores[0].text, scores[1].text, scores[2].text
	s.Standing = jr.besideBaselines(r).block()
	s.Worth = r.tableNamed("worth").block()
	s.Scores = blocks(r.tableNamed("rivals"), r.tableNamed("stability").keepingTop(first, "most frequent"),
		r.tableNamed("trials"), drawSubgroups(r.tableNamed("classes")), drawSubgroups(r.tableNamed("categories")),
		drawSubgroups(r.tableNamed("judges")))
	s.Pair = blocks(jr.matrix(r), r.tableNamed("figures"), r.tableNamed("missing").keepingTop(first, "first"))
	return s
}

// mostChips is the most groups of a view that are named. The table of selected groups has all.
const mostChips = 40

func newChips(label string, names []string) chips {
	c := chips{Label: label, Names: names[:min(len(names), mostChips)]}
	if more := len(names) - mostChips; more > 0 {
		c.Rest = "and " + count(more).text + " more"
	} else if len(names) == 0 {
		c.Rest = "no group"
	}
	return c
}

func (r runReport) selections() (all []chips) {
	if r.finished() && len(r.Experts) > 0 {
		var categories []string
		for _, e := range r.Experts {
			categories = append(categories, e.Category)
		}
		all = append(all, newChips("experts for", categories))
	}
	for i, side := range r.sides() {
		c := newChips("selected", side.Selected)
		switch {
		case r.pending != nil:
			c.Label = "so far"
		case len(r.Experts) > 0:
			c.Label = "groups for other rows"
		case i < len(r.Weights()):
			c.Label = fmt.Sprintf("%s, weight %.2f", side.Name, r.Weights()[i])
		case side.Name != "":
			c.Label = side.Name
		}
		all = append(all, c)
	}
	return all
}
