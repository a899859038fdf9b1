package prepare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tandem-fs/tandem/internal/data/source"
	"github.com/tandem-fs/tandem/internal/data/table"
)

// settleLabels drops the rows without a label and merges the spellings of a class, if the plan says so.
func (c *checker) settleLabels(t *table.Table) *table.Table {
	given := c.plan.Data
	if given.Unlabeled == "drop" {
		t = c.dropUnlabeled(t)
	}
	if given.SimilarLabels == "merge" {
		label := t.Column(given.Label)
		t.Columns[slices.Index(t.Columns, label)] = merged(label)
	}
	return t
}

func (c *checker) dropUnlabeled(t *table.Table) *table.Table {
	labels := codes(t.Column(c.plan.Data.Label))
	var kept []int32
	for row, label := range labels {
		if label != missing {
			kept = append(kept, int32(row))
		}
	}
	switch len(kept) {
	case t.Rows:
		return t
	case 0:
		c.fail("data.label", "no row of %s has a label in %q: name the column that holds the classes", c.files, c.plan.Data.Label)
		return t
	}
	// No place is given, since a result owes nothing to where its files lie.
	c.warn("%d of the %d rows have no label, and are left out", t.Rows-len(kept), t.Rows)
	c.given, c.judges = gather(c.given, kept), gather(c.judges, kept)
	return t.Take(kept)
}

// merged gives the labels that source.FoldLabel makes alike the commonest of their spellings.
func merged(column *table.Column) *table.Column {
	rows, commonest := make([]int, len(column.Keys)), map[string]int{}
	for _, code := range column.Codes {
		rows[code]++
	}
	for code, key := range column.Keys {
		if best, seen := commonest[source.FoldLabel(key)]; !seen || rows[code] > rows[best] {
			commonest[source.FoldLabel(key)] = code
		}
	}
	spellings := make([]string, len(column.Keys))
	for code, key := range column.Keys {
		spellings[code] = strings.TrimSpace(column.Keys[commonest[source.FoldLabel(key)]])
	}
	labels := make([]string, column.Rows())
	for row, code := range codes(column) {
		if code != missing {
			labels[row] = spellings[code]
		}
	}
	return table.NewTexts(column.Name, labels)
}

// checkSpellings refuses labels that may be one class or two, unless the plan says which.
func (c *checker) checkSpellings(classes []string, labels []int32, place func(row int) string) {
	if c.plan.Data.SimilarLabels == "keep" {
		return
	}
	pairs := alike(classes)
	if len(pairs) == 0 {
		return
	}
	rare, common := pairs[0][0], pairs[0][1]
	if occurrences(labels, rare) > occurrences(labels, common) {
		rare, common = common, rare
	}
	c.add(fmt.Errorf("%s: the label %.60q differs from %.60q only in case, spacing or how a number is written%s: set data.similar_labels to merge if they are one class, or to keep if they are two",
		place(slices.Index(labels, rare)), classes[rare], classes[common], source.Likewise(len(pairs)-1, "other label")))
}

// alike pairs each word that is another spelling of an earlier one with that one, by their positions.
func alike(words []string) (pairs [][2]int32) {
	first := map[string]int32{}
	for i, word := range words {
		folded := source.FoldLabel(word)
		if other, seen := first[folded]; !seen {
			first[folded] = int32(i)
		} else if folded != "" {
			pairs = append(pairs, [2]int32{other, int32(i)})
		}
	}
	return pairs
}

// warnOfSpellings notes the columns of categories in which one seems to be written in two ways.
func (c *checker) warnOfSpellings(columns []*table.Column) {
	var examples []string
	for _, column := range columns {
		if column.Kind != table.Text || len(column.Keys) > maxClasses || slices.Contains(c.extracted, column) {
			continue
		}
		if pairs := alike(column.Keys); pairs != nil {
			examples = append(examples, fmt.Sprintf("%.60q and %.60q in %q", column.Keys[pairs[0][0]], column.Keys[pairs[0][1]], column.Name))
		}
	}
	c.warnOfSome("some values differ only in case or spacing and count as different, so spell them alike if they are one", examples)
}
