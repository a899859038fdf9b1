package prepare

import (
	"cmp"
	"context"

	"github.com/tandem-fs/tandem/internal/data/source"
	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/text/features"
	"github.com/tandem-fs/tandem/plan"
)

// Features returns a plan's table as its job would see it: the sources of its features and the
// excluded columns are gone, and the extracted ones follow the rest. Warnings come with it.
func Features(ctx context.Context, p *plan.Plan, opts features.Options) ([]*table.Column, []string, error) {
	r := newReport(p)
	if len(p.Features) == 0 {
		r.failAt("features", "the plan has no features to extract: list some, as in features: [{text: title}]")
		return nil, nil, r.err()
	}
	in, err := openInput(ctx, p, opts, r)
	if in == nil || r.failed() {
		return nil, nil, cmp.Or(err, r.err())
	}
	kinds := resolveKinds(p, in.columns, r)
	if r.failed() {
		return nil, nil, r.err()
	}
	needed := map[string]bool{}
	for i, name := range in.columns.names {
		needed[name] = in.columns.barred[i] == ""
	}
	for _, role := range rolesOf(p) {
		needed[role.column] = true
	}
	rows := decode(ctx, p, in, kinds, needed, opts, r)
	if !r.failed() && p.Data.Labels.Path == "" {
		rows = settleLabels(p, rows, r)
	}
	if r.failed() {
		return nil, nil, r.err()
	}
	if rows.parts != nil {
		rows.Columns = append(rows.Columns, splitColumn(rows.parts, in.columns.index))
	}
	return rows.Columns, r.warnings, nil
}

// splitColumn records from which file each row came, under a name that is not taken.
func splitColumn(parts []uint16, taken *index) *table.Column {
	name := "split"
	for taken.has(name) {
		name += "_"
	}
	words := map[uint16]string{}
	for _, word := range source.Splits {
		words[partsByName[word]] = word
	}
	texts := make([]string, len(parts))
	for row, part := range parts {
		texts[row] = words[part]
	}
	return table.NewTexts(name, texts)
}
