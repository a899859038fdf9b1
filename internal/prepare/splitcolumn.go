package prepare

import (
	"fmt"
	"slices"

	"github.com/tandem-fs/tandem/internal/data/source"
	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/job/search"
)

// partsByName reads the values of a split column, in lower case.
var partsByName = map[string]uint16{
	"train": search.TrainPart, "training": search.TrainPart, "test": search.TestPart, "testing": search.TestPart,
	"validation": search.FirstFoldPart, "validate": search.FirstFoldPart, "valid": search.FirstFoldPart, "val": search.FirstFoldPart,
	"dev": search.FirstFoldPart, "development": search.FirstFoldPart,
}

// SplitNamed returns the one of source.Splits that a word such as "Dev" stands for, or "".
func SplitNamed(word string) string {
	part, known := partsByName[source.Fold(word)]
	for _, split := range source.Splits {
		if known && partsByName[split] == part {
			return split
		}
	}
	return ""
}

// givenParts reads each row's part from a split column.
func (c *checker) givenParts(column *table.Column, place func(row int) string) []uint16 {
	partOf := make([]int, len(column.Keys))
	for code, name := range column.Keys {
		partOf[code] = -1
		if part, known := partsByName[source.Fold(name)]; known {
			partOf[code] = int(part)
		}
	}
	codes := codes(column)
	parts := make([]uint16, len(codes))
	for row, code := range codes {
		switch {
		case code == missing:
			c.add(fmt.Errorf("%s: the split column %q is empty%s: write train, validation or test",
				place(row), column.Name, source.Likewise(occurrences(codes, missing)-1, "other row")))
			return nil
		case partOf[code] < 0:
			c.add(fmt.Errorf("%s: the split column %q holds %.60q%s: write train, validation or test",
				place(row), column.Name, column.Keys[code], source.Likewise(occurrences(codes, code)-1, "other row")))
			return nil
		}
		parts[row] = uint16(partOf[code])
	}
	c.checkGivenParts(parts)
	return parts
}

// checkGivenParts holds the rest of the plan's split against what its column settles.
func (c *checker) checkGivenParts(parts []uint16) {
	p, name := c.plan, c.plan.Split.Column
	if !slices.Contains(parts, search.TrainPart) {
		c.fail("split.column", "the split column %q marks no row as train: mark some, or remove split.column to split at random", name)
	}
	switch tested := slices.Contains(parts, search.TestPart); {
	case !tested && !p.Has("split.test"):
		c.fail("split.column", "the split column %q marks no row as test: mark some, or add test: 0 to go without test figures", name)
	case tested && p.Has("split.test"):
		c.fail("split.test", "split.test is 0, but the split column %q marks test rows: remove split.test", name)
	}
	if p.Split.ValidationFolds > 0 || !slices.Contains(parts, search.FirstFoldPart) {
		return
	}
	for _, key := range []string{"split.train", "split.validation"} {
		if p.Has(key) {
			c.fail(key, "the split column %q already marks the validation rows: remove %s", name, key)
		}
	}
	if p.Split.Repeats > 1 {
		c.fail("split.repeats", "the split column %q settles every row, so all repeats would be the same: remove split.repeats, or add validation_folds", name)
	}
}

// warnOfTornUnits notes the units that a split column, or the files, spread over several parts.
func (c *checker) warnOfTornUnits(names []string, units []int32, parts []uint16) {
	const tornMark = -1
	var torn []string
	seen := make([]int, len(names)) // a part plus one
	for row, unit := range units {
		switch part := int(parts[row]) + 1; {
		case unit == missing || seen[unit] == tornMark:
		case seen[unit] == 0 || seen[unit] == part:
			seen[unit] = part
		default:
			seen[unit] = tornMark
			torn = append(torn, fmt.Sprintf("%q", names[unit]))
		}
	}
	cause := "the split column separates"
	if c.plan.Data.SplitByFile() {
		cause = "the files separate"
	}
	c.warnOfSome(fmt.Sprintf("%s rows with the same %q, so the figures may be too good", cause, c.plan.Split.By), torn)
}
