package prepare

import (
	"context"
	"fmt"

	"github.com/tandem-fs/tandem/internal/data/source"
	"github.com/tandem-fs/tandem/internal/data/table"
)

// itemColumn is what tandem labels calls the id.
const itemColumn = "item"

// joinLabels gives the table its label column from the file data.labels, by id.
func (c *checker) joinLabels(ctx context.Context, t *table.Table) {
	given := c.plan.Data
	byID := c.readLabels(ctx)
	if byID == nil {
		return
	}
	ids, labels := t.Column(given.ID), make([]string, t.Rows)
	judges := make([]int32, t.Rows)
	var unlabeled []int
	for row := range labels {
		id, _ := ids.Text(row)
		v := byID[id]
		if v.label == "" {
			v = byID[table.SpreadsheetText(id)] // as tandem labels writes an id that looks like a formula
		}
		if judges[row] = v.judges; v.judges != 0 {
			c.judges = judges
		}
		if labels[row] = v.label; v.label == "" {
			unlabeled = append(unlabeled, row)
		}
	}
	if len(unlabeled) > 0 && given.Unlabeled != "drop" {
		id, _ := ids.Text(unlabeled[0])
		c.add(fmt.Errorf("%s: %s has no label for the id %q%s: label it, %s",
			t.Place(unlabeled[0]), given.Labels.Path, id, source.Likewise(len(unlabeled)-1, "other id"), orDrop))
	}
	t.Columns = append(t.Columns, table.NewTexts(given.Label, labels))
}

func (c *checker) readLabels(ctx context.Context) map[string]verdict {
	given := c.plan.Data
	wanted := source.Texts(given.ID, itemColumn, given.Label, judgesColumn, statusColumn)
	t, err := source.Beside(c.plan, "data.labels", given.Labels).Read(ctx, nil, given.ID, wanted, 1)
	if err != nil {
		c.add(err)
		return nil
	}
	ids, labels := t.Column(given.ID), t.Column(given.Label)
	if ids == nil {
		ids = t.Column(itemColumn)
	}
	if ids == nil || labels == nil {
		c.fail("data.labels", "%s needs a column %q or %q for the ids, and %q for the labels: rename them", given.Labels.Path, given.ID, itemColumn, given.Label)
		return nil
	}
	byID := map[string]verdict{}
	for row := range t.Rows {
		id, _ := ids.Text(row)
		label, _ := labels.Text(row)
		if other, listed := byID[id]; listed && other.label != label {
			c.add(fmt.Errorf("%s: the id %q already has the label %q: keep one", t.Place(row), id, other.label))
		}
		byID[id] = verdict{label, judgesOf(t, row)}
	}
	return byID
}
