package prepare

import (
	"context"
	"maps"
	"slices"

	"github.com/tandem-fs/tandem/internal/data/source"
	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/data/tablefile"
	"github.com/tandem-fs/tandem/internal/text/features"
)

// read resolves the plan's names and, if all is well so far, decodes the columns that it needs.
func (c *checker) read(ctx context.Context, opts features.Options) (*table.Table, selection) {
	columns := c.open(ctx, opts)
	if columns.index == nil {
		return nil, selection{}
	}
	kinds, chosen := c.kinds(columns), c.selection(columns)
	needed := make(map[string]bool, len(chosen.columns))
	for _, name := range chosen.columns {
		needed[name] = true
	}
	featuresQueries := needed[queryColumn]
	for _, role := range c.roles() {
		needed[role.column] = needed[role.column] || role.decoded
	}
	labelsApart := c.plan.Data.Labels.Path != ""
	needed[c.plan.Data.Label] = !labelsApart
	t := c.decode(ctx, kinds, needed, opts)
	if t != nil && t.Sparse && featuresQueries {
		c.fail("data", "%s numbers its queries in %q, which is no feature: name it in split.by or data.exclude", t.Path, queryColumn)
	}
	if t != nil && labelsApart {
		c.joinLabels(ctx, t)
	}
	if len(c.problems) > 0 {
		return nil, chosen
	}
	return c.settleLabels(t), chosen
}

// queryColumn is where a LIBSVM file's query ids go.
const queryColumn = "qid"

// open returns a scope of the table's columns and the extracted ones.
// The scope is zero if a problem keeps them from being known.
func (c *checker) open(ctx context.Context, opts features.Options) scope {
	var expected []string
	for _, role := range c.roles() {
		expected = append(expected, role.column)
	}
	for _, f := range c.plan.Features {
		expected = append(expected, slices.Sorted(maps.Keys(features.Sources(f)))...)
	}
	var err error
	if c.files, err = source.Of(c.plan).Open(ctx, expected); err != nil {
		c.add(err)
		return scope{}
	}
	extracted := c.extract(ctx, c.files.Names, opts)
	if len(c.plan.Features) > 0 && (len(c.problems) > 0 || c.namesOnly) {
		return scope{}
	}
	columns := c.features(slices.Concat(c.files.Names, extracted))
	c.add(c.files.Clashes(func(name string) bool { return columns.barred[columns.position[name]] == "" })...)
	return columns
}

// decode returns the needed columns, the table's own first, unless there is a problem already.
func (c *checker) decode(ctx context.Context, kinds map[string]table.Kind, needed map[string]bool, opts features.Options) *table.Table {
	if len(c.problems) > 0 || c.namesOnly {
		return nil
	}
	t, rows, err := c.files.Read(ctx, tablefile.Options{
		Kind:     func(name string) table.Kind { return kinds[name] },
		Skip:     func(name string) bool { return !needed[name] },
		Verbatim: c.plan.Data.ID,
		Threads:  opts.Threads,
		Progress: opts.Reading,
	})
	if err != nil {
		c.add(err)
		return nil
	}
	c.warnings = append(c.warnings, c.files.Notes...)
	if c.plan.Data.SplitByFile() {
		for split, name := range source.Splits {
			c.given = append(c.given, slices.Repeat([]uint16{partsByName[name]}, rows[split])...)
		}
	}
	if len(c.extracted) > 0 && c.extracted[0].Rows() != t.Rows {
		c.fail("data.path", "%s changed while it was being read: try again once it is complete", c.files)
	}
	for _, column := range c.extracted {
		if needed[column.Name] {
			t.Columns = append(t.Columns, column)
		}
	}
	return t
}
