package prepare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tandem-fs/tandem/internal/data/source"
	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/prepare/audit"
	"github.com/tandem-fs/tandem/plan"
)

const maxClasses = 1000

const orDrop = "or set data.unlabeled: drop to leave such rows out"

// settleLabels drops the rows without a label and merges the spellings of a class, if the plan says so.
func settleLabels(p *plan.Plan, rows labeledTable, r *report) labeledTable {
	if p.Data.Unlabeled == "drop" {
		rows = dropUnlabeled(rows, p.Data.Label, r)
	}
	if p.Data.SimilarLabels == "merge" {
		label := rows.Column(p.Data.Label)
		rows.Columns[slices.Index(rows.Columns, label)] = mergeSpellings(label)
	}
	return rows
}

func dropUnlabeled(rows labeledTable, label string, r *report) labeledTable {
	var kept []int32
	for row, code := range codes(rows.Column(label)) {
		if code != missing {
			kept = append(kept, int32(row))
		}
	}
	switch len(kept) {
	case rows.Rows:
		return rows
	case 0:
		r.failAt("data.label", "no row of %s has a label in %q: name the column that holds the classes",
			rows.files, label)
		return rows
	}
	// No place is given, since a result owes nothing to where its files lie.
	r.warn(fmt.Sprintf("%d of the %d rows have no label, and are left out", rows.Rows-len(kept), rows.Rows))
	return rows.take(kept)
}

// mergeSpellings gives the labels that source.FoldLabel makes alike the commonest of their spellings.
func mergeSpellings(column *table.Column) *table.Column {
	rows := make([]int, len(column.Keys))
	for _, code := range column.Codes {
		rows[code]++
	}
	commonest := map[string]int{}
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

// classesOf returns each row's class, as an index in the keys of the label's column.
func classesOf(p *plan.Plan, column *table.Column, rows labeledTable, r *report) []int32 {
	labels := codes(column)
	unlabeled := slices.Index(labels, missing)
	if unlabeled >= 0 {
		r.failIn(rows.Place(unlabeled), "the label %q is missing%s: fill it in, %s",
			column.Name, source.Likewise(occurrences(labels, missing)-1, "other row"), orDrop)
	}
	switch classes := column.Keys; {
	case len(classes) == 1 && unlabeled < 0:
		r.failAt("data.label", "the label %q is %q in every row of %s: name a column with two classes or more",
			column.Name, classes[0], rows.files)
	case len(classes) > maxClasses:
		r.failAt("data.label", "the label %q has %d different values and the limit is %d classes: "+
			"is it an id or a measurement? Name a column of classes, or bin it", column.Name, len(classes), maxClasses)
	case p.Data.SimilarLabels != "keep":
		checkSpellings(classes, labels, rows.Place, r)
	}
	return labels
}

// checkSpellings refuses labels that may be one class or two. It points at the rarer, which is likelier a slip.
func checkSpellings(classes []string, labels []int32, place func(row int) string, r *report) {
	found := audit.Respellings(classes)
	if len(found) == 0 {
		return
	}
	rare, common := found[0].First, found[0].Other
	if occurrences(labels, rare) > occurrences(labels, common) {
		rare, common = common, rare
	}
	r.failIn(place(slices.Index(labels, rare)),
		"the label %.60q differs from %.60q only in case, spacing or how a number is written%s: "+
			"set data.similar_labels to merge if they are one class, or to keep if they are two",
		classes[rare], classes[common], source.Likewise(len(found)-1, "other label"))
}

// positiveClass finds the plan's positive class. It is nil if the plan names none.
func positiveClass(p *plan.Plan, classes []string, r *report) *int {
	name := p.Data.Positive
	if i := slices.Index(classes, name); i >= 0 {
		return &i
	}
	if name != "" {
		r.failAt("data.positive", "data.positive is %q, which is no class: %s", name, r.suggest(name, classes))
	}
	return nil
}
