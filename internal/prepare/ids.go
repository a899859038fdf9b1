package prepare

import (
	"context"
	"fmt"
	"slices"

	"github.com/tandem-fs/tandem/internal/data/advice"
	"github.com/tandem-fs/tandem/internal/data/source"
	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/data/tablefile"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/prepare/units"
	"github.com/tandem-fs/tandem/internal/text/features"
	"github.com/tandem-fs/tandem/plan"
)

// idColumns are the columns that name rows or units, though the plan may not say so.
type idColumns struct {
	// ofRows are among the selection's columns.
	ofRows []string
	// ofUnits is split.by, or else a guess, or nil.
	ofUnits *table.Column
	// asked marks the columns that the plan wants as features, whatever they look like.
	asked map[string]bool
}

// guessesUnits reports whether a plan leaves open which rows belong together. A split by time does not:
// what recurs in its later rows will recur in new rows too.
func guessesUnits(p *plan.Plan) bool {
	return p.Split.By == "" && !p.Split.Independent && p.Split.Time == ""
}

// readUnusedIDs reads the columns that no run needs, but that may show which rows belong together.
// Nothing in an unused column is an error, so one that cannot be read as text from every file is passed over.
func readUnusedIDs(
	ctx context.Context, p *plan.Plan, in *input, needed map[string]bool, rows int, opts features.Options,
) (columns []*table.Column) {
	const mostReads = 5
	if !guessesUnits(p) {
		return nil
	}
	names := slices.DeleteFunc(slices.Clone(in.files.Names), func(name string) bool {
		return needed[name] || name == p.Data.Outcome() || name != p.Data.ID && !units.MayBeID(name)
	})
	for _, name := range names[:min(len(names), mostReads)] {
		t, _, err := in.files.Read(ctx, tablefile.Options{
			Kind:     func(string) table.Kind { return table.Text },
			Skip:     func(other string) bool { return other != name },
			Verbatim: p.Data.ID,
			Threads:  opts.Threads,
		})
		if err == nil && t.Rows == rows && t.Column(name) != nil {
			columns = append(columns, t.Column(name))
		}
	}
	return columns
}

// findIDs judges the table's own columns. Beside a given split it goes by the training rows, since
// the rows of each file may be numbered afresh.
func findIDs(p *plan.Plan, in *input, kinds map[string]table.Kind, chosen selection, rows labeledTable) idColumns {
	ids := idColumns{asked: askedFor(p, in, kinds)}
	training := rows.in(search.TrainPart)
	byName := rows.ByName()
	for _, name := range chosen.columns {
		if c := byName[name]; c != nil && !in.isExtracted(name) && units.NamesRows(c, training) {
			ids.ofRows = append(ids.ofRows, name)
		}
	}
	if !guessesUnits(p) || rows.Column(p.Data.Outcome()) == nil {
		ids.ofUnits = rows.Column(p.Split.By)
		return ids
	}
	labels := Outcomes(byName[p.Data.Outcome()], training)
	otherRoles := []string{p.Data.Outcome(), p.Data.Category, p.Data.Weight, p.Split.Column}
	var best units.Candidate
	for _, column := range rows.Columns {
		if in.isExtracted(column.Name) || slices.Contains(otherRoles, column.Name) {
			continue
		}
		found := units.Judge(column, column.Name == p.Data.ID, labels, training)
		if found.Evidence == units.NoUnits && rows.parts != nil && units.NamesSubjects(column.Name) {
			found = units.Judge(column, true, labels, upTo(rows.Rows))
		}
		if found.Beats(best) && (found.Evidence == units.ByName || !ids.asked[column.Name]) {
			best = found
		}
	}
	ids.ofUnits = best.Column
	return ids
}

// askedFor marks the columns that the plan gives a type, or picks by a pattern other than "*".
func askedFor(p *plan.Plan, in *input, kinds map[string]table.Kind) map[string]bool {
	patterns := slices.Clone(p.Search.Keep)
	for _, group := range p.Groups {
		patterns = append(patterns, group.Columns...)
	}
	for _, view := range p.Views {
		patterns = append(patterns, view.Groups...)
	}
	for _, subset := range p.Subsets {
		patterns = append(patterns, subset.Groups...)
	}
	asked := map[string]bool{}
	for name := range kinds {
		asked[name] = true
	}
	for _, pattern := range slices.DeleteFunc(patterns, func(pattern string) bool { return pattern == "*" }) {
		for _, column := range in.columns.match(pattern) {
			asked[in.columns.names[column]] = true
		}
	}
	return asked
}

// leaveOut returns the selection without the ids that the plan does not ask for.
func (ids idColumns) leaveOut(p *plan.Plan, in *input, chosen selection, r *report) selection {
	names := slices.DeleteFunc(slices.Clone(ids.ofRows), func(name string) bool { return ids.asked[name] })
	if len(names) > 0 {
		r.warn(fmt.Sprintf("%q names the rows%s, and so is no feature: add it to %v, or to use it give it a type in %v",
			names[0], source.Likewise(len(names)-1, "other column"), advice.Key("exclude"), advice.Key("types")))
	}
	if c := ids.ofUnits; c != nil && !ids.asked[c.Name] && slices.Contains(chosen.columns, c.Name) {
		names = append(names, c.Name)
	}
	if len(names) == 0 || r.failed() {
		return chosen
	}
	narrowed := *in
	narrowed.columns.barred = slices.Clone(in.columns.barred)
	for _, name := range names {
		narrowed.columns.barred[in.columns.position[name]] = "is an id: to use it, give it a type in data.types"
	}
	if len(names) == len(chosen.columns) {
		r.failAt("data", "%s has no column to select from but %q, which seems to be an id: "+
			"add feature columns, or to use it give it a type in %v", in.files, names[0], advice.Key("types"))
		return chosen
	}
	return resolveSelection(p, &narrowed, r)
}
