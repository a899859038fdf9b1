package prepare

import (
	"fmt"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/data/dataset"
	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
)

// describeRows returns a dataset without its columns and partitions.
func (c *checker) describeRows(t *table.Table) *dataset.Dataset {
	given, label := c.plan.Data, t.Column(c.plan.Data.Label)
	data := &dataset.Dataset{
		Header: dataset.Header{Label: given.Label, ID: given.ID, Classes: label.Keys, Features: c.recipe},
		Rows:   dataset.Rows{Labels: c.labels(label, t.Place), Judges: c.judges},
	}
	if given.Category != "" {
		column := t.Column(given.Category)
		data.Header.Category, data.Header.Categories, data.Rows.Categories = given.Category, column.Keys, codes(column)
		if len(column.Keys) > job.MaxCategories && slices.Contains(c.plan.Strategies, search.CbTL) {
			c.fail("data.category", "%q has %d different values and cbtl takes %d categories: merge the rare ones", given.Category, len(column.Keys), job.MaxCategories)
		}
	}
	if given.Weight != "" {
		data.Rows.Weights = t.Column(given.Weight).Dense()
		if row := slices.IndexFunc(data.Rows.Weights, func(w float64) bool { return math.IsNaN(w) || w < 0 }); row >= 0 {
			c.add(fmt.Errorf("%s: the weight %q is missing or negative: give every row a weight of 0 or more", t.Place(row), given.Weight))
		}
	}
	return data
}

// positive finds the plan's positive class.
func (c *checker) positive(classes []string) *int {
	name := c.plan.Data.Positive
	if i := slices.Index(classes, name); i >= 0 {
		return &i
	}
	if name != "" {
		c.fail("data.positive", "data.positive is %q, which is no class: %s", name, c.suggest(name, classes))
	}
	return nil
}

// checkWeights refuses a trial in which some model would have no row that counts.
func (c *checker) checkWeights(weights []float64, trials []trial) {
	for _, t := range trials {
		weighty := map[uint16]bool{}
		for row, weight := range weights {
			if weight > 0 && t.parts[row] != search.TestPart {
				weighty[t.parts[row]] = true
			}
		}
		if weights != nil && !weighty[search.TrainPart] && len(weighty) < 2 {
			c.fail("data.weight", "the weight %q is 0 in every training row of a split: give more rows a weight", c.plan.Data.Weight)
			return
		}
	}
}

// countCategories tells a trial what CbTL must know of it.
func (t *trial) countCategories(data *dataset.Dataset) {
	t.CategoryRows = make([]int, len(data.Header.Categories))
	for row, category := range data.Rows.Categories {
		part := t.parts[row]
		if category == missing || part == search.TestPart {
			continue
		}
		if part != search.TrainPart {
			t.CategoryRows[category]++
		}
		if part == search.TrainPart || t.Folds > 1 {
			t.Sources = append(t.Sources, int(category))
		}
	}
	t.Sources = ascending(t.Sources)
}

// warnOfIDs notes the text columns whose values hardly ever recur, and so teach nothing.
func (c *checker) warnOfIDs(columns []*table.Column) {
	const fewestRows = 50
	var names []string
	for _, column := range columns {
		if column.Kind == table.Text && !slices.Contains(c.extracted, column) && column.Rows() >= fewestRows && 20*len(column.Keys) >= 19*column.Rows() {
			names = append(names, fmt.Sprintf("%q", column.Name))
		}
	}
	c.warnOfSome("some text columns differ in nearly every row, so name them in data.id or data.exclude", names)
}
