package prepare

import (
	"context"
	"slices"
	"strings"

	"github.com/tandem-fs/tandem/internal/data/dataset"
	"github.com/tandem-fs/tandem/internal/data/source"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/job/taxonomy"
	"github.com/tandem-fs/tandem/plan"
)

// resolveTaxonomy returns the tree of the classes, or nil if the plan has none or the labels have a problem.
// Pruning changes the dataset's classes and labels.
func resolveTaxonomy(
	ctx context.Context, p *plan.Plan, rows labeledTable, data *dataset.Dataset, r *report,
) taxonomy.Tree {
	given, classes := p.Data.Taxonomy, data.Header.Classes
	if data.Rows.Labels == nil || !p.Decoded("data.taxonomy") || given.Separator == "" && given.Path == "" {
		return nil
	}
	before := len(r.problems)
	var parents taxonomy.Parents
	if given.Path == "" {
		parents = splitLabels(classes, given.Separator, r)
	} else {
		parents = readParents(ctx, p, r)
		if len(r.problems) > before {
			return nil
		}
	}
	for class, label := range classes {
		place := func() string { return rows.Place(slices.Index(data.Rows.Labels, int32(class))) }
		if _, known := parents[label]; !known {
			r.failIn(place(), "the label %q is not in the taxonomy %s: add it there, or correct it", label, given.Path)
		} else if _, ok := parents.Path(label); !ok {
			r.failIn(place(), "the label %.60q lies more than %d levels deep: use another separator, or fewer levels",
				label, taxonomy.MaxDepth)
		}
	}
	if len(r.problems) > before {
		return nil
	}
	if given.MinRows > 0 {
		parents = prune(parents, given.MinRows, rows.parts, data, r)
	}
	return parents.Tree(data.Header.Classes)
}

// splitLabels finds the parents in labels such as LOC:city.
func splitLabels(labels []string, separator string, r *report) taxonomy.Parents {
	if !slices.ContainsFunc(labels, func(label string) bool { return strings.Contains(label, separator) }) {
		r.failAt("data.taxonomy.separator",
			"no label holds the separator %q: give the one between the levels of labels such as %.60q",
			separator, labels[0])
	}
	return taxonomy.Split(labels, separator)
}

func readParents(ctx context.Context, p *plan.Plan, r *report) taxonomy.Parents {
	file := p.Data.Taxonomy.Table
	t, err := source.Beside(p, "data.taxonomy", file).Read(ctx, nil, "", source.Texts("label", "parent"), 1)
	if err != nil {
		r.add(err)
		return nil
	}
	labels, above := t.Column("label"), t.Column("parent")
	if labels == nil || above == nil {
		r.failAt("data.taxonomy.path", "%s needs the columns label and parent: "+
			"start it with that header, and leave the parent of a top type empty", file.Path)
		return nil
	}
	parents := taxonomy.Parents{}
	rows := make([]string, t.Rows)
	for row := range rows {
		rows[row], _ = labels.Text(row)
		parent, _ := above.Text(row)
		if other, listed := parents[rows[row]]; rows[row] == "" {
			r.failIn(t.Place(row), "the label is missing: fill it in, or remove the row")
		} else if listed && other != parent {
			r.failIn(t.Place(row), "%q already has the parent %q: give each type one parent", rows[row], other)
		}
		parents[rows[row]] = parent
	}
	for row, label := range rows {
		if _, ok := parents.Path(label); !ok {
			r.failIn(t.Place(row), "the parents of %q go round in a cycle, or more than %d levels up: "+
				"leave the parent of a top type empty", label, taxonomy.MaxDepth)
			break
		}
		if _, listed := parents[parents[label]]; !listed && parents[label] != "" {
			parents[parents[label]] = "" // a top type needs no row of its own
		}
	}
	return parents
}

// prune folds the rare types into their parents. Rows that a column or a file marks as test rows are not counted.
func prune(parents taxonomy.Parents, minRows int, given []uint16, data *dataset.Dataset, r *report) taxonomy.Parents {
	rows := make([]int, len(data.Header.Classes))
	for row, label := range data.Rows.Labels {
		if given == nil || given[row] != search.TestPart {
			rows[label]++
		}
	}
	kept, folded := parents.Prune(data.Header.Classes, rows, minRows)
	classes := slices.Compact(slices.Sorted(slices.Values(folded)))
	if len(classes) < 2 {
		r.failAt("data.taxonomy.min_rows", "data.taxonomy.min_rows leaves only the class %q: lower it", classes[0])
	}
	for row, label := range data.Rows.Labels {
		class, _ := slices.BinarySearch(classes, folded[label])
		data.Rows.Labels[row] = int32(class)
	}
	data.Header.Classes = classes
	return kept
}
