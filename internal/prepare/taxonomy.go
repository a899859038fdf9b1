package prepare

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tandem-fs/tandem/internal/data/dataset"
	"github.com/tandem-fs/tandem/internal/data/source"
	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/job/taxonomy"
)

// taxonomy returns the tree of the classes, or nil if the plan has none. Pruning changes the dataset's classes.
func (c *checker) taxonomy(ctx context.Context, t *table.Table, data *dataset.Dataset) taxonomy.Tree {
	given, labels := c.plan.Data.Taxonomy, data.Header.Classes
	if len(c.problems) > 0 || given.Separator+given.Path == "" {
		return nil
	}
	var parents taxonomy.Parents
	if given.Path == "" {
		parents = taxonomy.Split(labels, given.Separator)
		if !slices.ContainsFunc(labels, func(label string) bool { return strings.Contains(label, given.Separator) }) {
			c.fail("data.taxonomy.separator", "no label holds the separator %q: give the one between the levels of labels such as %.60q", given.Separator, labels[0])
		}
	} else if parents = c.readParents(ctx, given.Path); len(c.problems) > 0 {
		return nil
	}
	for class, label := range labels {
		place := func() string { return t.Place(slices.Index(data.Rows.Labels, int32(class))) }
		if _, known := parents[label]; !known {
			c.add(fmt.Errorf("%s: the label %q is not in the taxonomy %s: add it there, or correct it", place(), label, given.Path))
		} else if _, ok := parents.Path(label); !ok {
			c.add(fmt.Errorf("%s: the label %.60q lies more than %d levels deep: use another separator, or fewer levels", place(), label, taxonomy.MaxDepth))
		}
	}
	if given.MinRows > 0 && len(c.problems) == 0 {
		parents = c.prune(parents, data)
	}
	return parents.Tree(data.Header.Classes)
}

func (c *checker) readParents(ctx context.Context, path string) taxonomy.Parents {
	t, err := source.Beside(c.plan, "data.taxonomy", c.plan.Data.Taxonomy.Table).Read(ctx, nil, "", source.Texts("label", "parent"), 1)
	if err != nil {
		c.add(err)
		return nil
	}
	labels, above := t.Column("label"), t.Column("parent")
	if labels == nil || above == nil {
		c.fail("data.taxonomy.path", "%s needs the columns label and parent: start it with that header, and leave the parent of a top type empty", path)
		return nil
	}
	parents, rows := taxonomy.Parents{}, make([]string, t.Rows)
	for row := range rows {
		rows[row], _ = labels.Text(row)
		parent, _ := above.Text(row)
		if other, listed := parents[rows[row]]; rows[row] == "" {
			c.add(fmt.Errorf("%s: the label is missing: fill it in, or remove the row", t.Place(row)))
		} else if listed && other != parent {
			c.add(fmt.Errorf("%s: %q already has the parent %q: give each type one parent", t.Place(row), rows[row], other))
		}
		parents[rows[row]] = parent
	}
	for row, label := range rows {
		if _, ok := parents.Path(label); !ok {
			c.add(fmt.Errorf("%s: the parents of %q go round in a cycle, or more than %d levels up: leave the parent of a top type empty", t.Place(row), label, taxonomy.MaxDepth))
			break
		}
		if _, listed := parents[parents[label]]; !listed && parents[label] != "" {
			parents[parents[label]] = "" // a top type needs no row of its own
		}
	}
	return parents
}

// prune folds the rare types into their parents. Rows that a column or a file marks as test rows are not counted.
func (c *checker) prune(parents taxonomy.Parents, data *dataset.Dataset) taxonomy.Parents {
	rows := make([]int, len(data.Header.Classes))
	for row, label := range data.Rows.Labels {
		if c.given == nil || c.given[row] != search.TestPart {
			rows[label]++
		}
	}
	kept, folded := parents.Prune(data.Header.Classes, rows, c.plan.Data.Taxonomy.MinRows)
	classes := slices.Compact(slices.Sorted(slices.Values(folded)))
	if len(classes) < 2 {
		c.fail("data.taxonomy.min_rows", "data.taxonomy.min_rows leaves only the class %q: lower it", classes[0])
	}
	for row, label := range data.Rows.Labels {
		class, _ := slices.BinarySearch(classes, folded[label])
		data.Rows.Labels[row] = int32(class)
	}
	data.Header.Classes = classes
	return kept
}
