package prepare

import (
	"slices"

	"github.com/tandem-fs/tandem/internal/data/source"
	"github.com/tandem-fs/tandem/internal/data/spelling"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/plan"
)

// partsByName reads the values of a split column, in lower case.
var partsByName = map[string]uint16{
	"train": search.TrainPart, "training": search.TrainPart,
	"test": search.TestPart, "testing": search.TestPart,
	"validation": search.FirstFoldPart, "validate": search.FirstFoldPart,
	"valid": search.FirstFoldPart, "val": search.FirstFoldPart,
	"dev": search.FirstFoldPart, "development": search.FirstFoldPart,
}

// SplitNamed returns the one of source.Splits that a word such as "Dev" stands for, or "".
func SplitNamed(word string) string {
	part, known := partsByName[spelling.Fold(word)]
	for _, split := range source.Splits {
		if known && partsByName[split] == part {
			return split
		}
	}
	return ""
}

// givenParts reads each row's part from the split column. It returns nil if some row has none.
func givenParts(p *plan.Plan, rows labeledTable, r *report) []uint16 {
	const fix = "write train, validation or test"
	column := rows.Column(p.Split.Column)
	partOf := make([]uint16, len(column.Keys))
	known := make([]bool, len(column.Keys))
	for code, word := range column.Keys {
		partOf[code], known[code] = partsByName[spelling.Fold(word)]
	}
	codes := codes(column)
	parts := make([]uint16, len(codes))
	for row, code := range codes {
		if code != missing && known[code] {
			parts[row] = partOf[code]
			continue
		}
		others := source.Likewise(occurrences(codes, code)-1, "other row")
		if code == missing {
			r.failIn(rows.Place(row), "the split column %q is empty%s: %s", column.Name, others, fix)
		} else {
			r.failIn(rows.Place(row), "the split column %q holds %.60q%s: %s",
				column.Name, column.Keys[code], others, fix)
		}
		return nil
	}
	if slices.Contains(parts, search.FirstFoldPart) {
		p.TakeGivenValidation()
	}
	checkGivenParts(p, parts, r)
	return parts
}

// checkGivenParts holds the rest of the plan's split against what its column settles.
func checkGivenParts(p *plan.Plan, parts []uint16, r *report) {
	name := p.Split.Column
	if !slices.Contains(parts, search.TrainPart) {
		r.failAt("split.column", "the split column %q marks no row as train: "+
			"mark some, or remove split.column to split at random", name)
	}
	switch tested := slices.Contains(parts, search.TestPart); {
	case !tested && !p.Has("split.test"):
		r.failAt("split.column", "the split column %q marks no row as test: "+
			"mark some, or add test: 0 to go without test figures", name)
	case tested && p.Has("split.test"):
		r.failAt("split.test", "split.test is 0, but the split column %q marks test rows: remove split.test", name)
	}
	if p.Split.CrossValidates() || !slices.Contains(parts, search.FirstFoldPart) {
		return
	}
	for _, key := range []string{"split.train", "split.validation"} {
		if p.Has(key) {
			r.failAt(key, "the split column %q already marks the validation rows: remove %s", name, key)
		}
	}
	if p.Split.Repeats > 1 {
		r.failAt("split.repeats", "the split column %q settles every row, so all repeats would be the same: "+
			"remove split.repeats, or add validation_folds", name)
	}
}
