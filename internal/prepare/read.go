package prepare

import (
	"context"
	"maps"
	"slices"

	"github.com/tandem-fs/tandem/internal/data/advice"
	"github.com/tandem-fs/tandem/internal/data/source"
	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/data/tablefile"
	"github.com/tandem-fs/tandem/internal/text/features"
	"github.com/tandem-fs/tandem/plan"
)

// A labeledTable is a table, and what else is known of its rows.
type labeledTable struct {
	*table.Table
	// files lists where it came from, for a message.
	files string
	// parts is each row's part, if files or a column settle it.
	parts []uint16
	// times are split.Design.Times.
	times []int32
	// judges are those of data.labels, if it counts them.
	judges []int32
}

// Column is nil for "", the name of a role that the plan leaves open, even if the table has such a column.
func (t labeledTable) Column(name string) *table.Column {
	if name == "" {
		return nil
	}
	return t.Table.Column(name)
}

// queryColumn is where a LIBSVM file's query ids go.
const queryColumn = "qid"

// readRows decodes the columns that a selection and the roles need, and settles the labels.
// After a problem its result may lack any column, or have no table.
func readRows(
	ctx context.Context, p *plan.Plan, in *input, kinds map[string]table.Kind, chosen selection,
	opts features.Options, r *report,
) labeledTable {
	ofRoles := map[string]bool{}
	for _, role := range rolesOf(p) {
		ofRoles[role.column] = ofRoles[role.column] || role.decoded
	}
	labelsApart := p.Data.Labels.Path != ""
	ofRoles[p.Data.Outcome()] = !labelsApart
	needed := maps.Clone(ofRoles)
	for _, name := range chosen.columns {
		needed[name] = true
	}
	selectsQueries := slices.Contains(chosen.columns, queryColumn)

	rows := decode(ctx, p, in, kinds, needed, opts, r)
	if rows.Table == nil { // the labels may have problems of their own, and any in reading them is listed already
		rows = decode(ctx, p, in, kinds, ofRoles, opts, newReport(p))
	}
	if rows.Table == nil {
		return rows
	}
	if rows.Sparse && selectsQueries {
		r.failAt("data", "%s numbers its queries in %q, which is no feature: name it in split.by or %v",
			rows.Path, queryColumn, advice.Key("exclude"))
	}
	if !r.failed() {
		rows.Columns = append(rows.Columns, readUnusedIDs(ctx, p, in, needed, rows.Table, opts)...)
	}
	if labelsApart && rows.Column(p.Data.ID) != nil {
		rows = joinLabels(ctx, p, rows, r)
	}
	if rows.Column(p.Data.Outcome()) == nil {
		return rows
	}
	return settleLabels(p, rows, r)
}

// decode returns the needed columns, the table's own first, or no table if it cannot be read.
func decode(
	ctx context.Context, p *plan.Plan, in *input, kinds map[string]table.Kind, needed map[string]bool,
	opts features.Options, r *report,
) labeledTable {
	t, rowsBySplit, err := opts.Memo.Read(ctx, in.files, tablefile.Options{
		Kind:     func(name string) table.Kind { return kinds[name] },
		Skip:     func(name string) bool { return !needed[name] },
		Inferred: func(name string) bool { return name == p.Data.Weight && p.Data.Types[name] == "" },
		Verbatim: p.Data.ID,
		Threads:  opts.Threads,
		Progress: opts.Reading,
	})
	if err != nil {
		r.addNew(err)
		return labeledTable{}
	}
	r.warn(in.files.Notes...)
	rows := labeledTable{Table: t, files: in.files.String()}
	if p.Data.SplitByFile() {
		for i, name := range source.Splits {
			rows.parts = append(rows.parts, slices.Repeat([]uint16{partsByName[name]}, rowsBySplit[i])...)
		}
	}
	extracted := in.extracted.columns
	if len(extracted) > 0 && extracted[0].Rows() != t.Rows {
		r.failAt("data.path", "%s changed while it was being read: try again once it is complete", rows.files)
		return labeledTable{}
	}
	for _, column := range extracted {
		if needed[column.Name] {
			t.Columns = append(t.Columns, column)
		}
	}
	return rows
}

// take returns some of the rows.
func (t labeledTable) take(rows []int32) labeledTable {
	t.Table = t.Take(rows)
	t.parts = gather(t.parts, rows)
	t.judges = gather(t.judges, rows)
	return t
}

// gather picks some rows of a list, which may be nil.
func gather[T any](values []T, rows []int32) []T {
	if values == nil {
		return nil
	}
	gathered := make([]T, len(rows))
	for i, row := range rows {
		gathered[i] = values[row]
	}
	return gathered
}

// in lists the rows that are given to a part, or all if no parts are given.
func (t labeledTable) in(part uint16) []int {
	return slices.DeleteFunc(upTo(t.Rows), func(row int) bool { return t.parts != nil && t.parts[row] != part })
}

// replace puts a column in the place of the one of its name.
func (t labeledTable) replace(column *table.Column) {
	t.Columns[slices.Index(t.Columns, t.Column(column.Name))] = column
}
