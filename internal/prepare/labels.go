package prepare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tandem-fs/tandem/internal/data/source"
	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/job/search"
)

const (
	maxClasses = 1000
	// A class with fewer than rareRows rows earns a warning.
	rareRows = 10
)

const orDrop = "or set data.unlabeled: drop to leave such rows out"

// missing is the code of a row without a value.
const missing = -1

// codes gives each row's index in the keys of a text column. A blank value is missing.
func codes(column *table.Column) []int32 {
	codes := make([]int32, len(column.Offsets)-1)
	for row := range codes {
		codes[row] = missing
		if at := column.Offsets[row]; at < column.Offsets[row+1] && strings.TrimSpace(column.Keys[column.Codes[at]]) != "" {
			codes[row] = column.Codes[at]
		}
	}
	return codes
}

// labels returns each row's class.
func (c *checker) labels(column *table.Column, place func(row int) string) []int32 {
	labels := codes(column)
	if row := slices.Index(labels, missing); row >= 0 {
		c.add(fmt.Errorf("%s: the label %q is missing%s: fill it in, %s",
			place(row), column.Name, source.Likewise(occurrences(labels, missing)-1, "other row"), orDrop))
	}
	switch classes := column.Keys; {
	case len(classes) == 1 && !slices.Contains(labels, missing):
		c.fail("data.label", "the label %q is %q in every row of %s: name a column with two classes or more", column.Name, classes[0], c.files)
	case len(classes) > maxClasses:
		c.fail("data.label", "the label %q has %d different values and the limit is %d classes: is it an id or a measurement? Name a column of classes, or bin it",
			column.Name, len(classes), maxClasses)
	default:
		c.checkSpellings(classes, labels, place)
	}
	return labels
}

func occurrences[T comparable](list []T, value T) (n int) {
	for _, v := range list {
		if v == value {
			n++
		}
	}
	return n
}

// warnOfClasses notes the classes that are rare, that look like a missing value, or that some model never sees.
func (c *checker) warnOfClasses(classes []string, labels []int32, cuts []trial) {
	rows := make([]int, len(classes))
	for _, label := range labels {
		rows[label]++
	}
	untrained := make([]bool, len(classes))
	for _, t := range cuts {
		for class, trained := range alwaysTrained(t.parts, labels, len(classes)) {
			untrained[class] = untrained[class] || !trained
		}
	}
	var rare, unseen []string
	for class, name := range classes {
		if rows[class] < rareRows {
			rare = append(rare, fmt.Sprintf("%q (%s)", name, count(rows[class], "row")))
		}
		if untrained[class] {
			unseen = append(unseen, fmt.Sprintf("%q", name))
		}
		plain := strings.ToLower(strings.TrimSpace(name))
		if slices.Contains([]string{"na", "n/a", "nan", "null", "<na>", "?"}, plain) {
			c.warn("the label %q (%s) counts as a class: if it marks a missing label, list it in data.missing and set data.unlabeled: drop", name, count(rows[class], "row"))
		}
	}
	c.warnOfSome("some classes are rare, so their figures are unreliable", rare)
	c.warnOfSome("some classes are absent from the training rows of a split, whose model cannot predict them", unseen)
}

// alwaysTrained reports which classes keep a training row whichever fold is scored.
func alwaysTrained(parts []uint16, labels []int32, classes int) []bool {
	trained := make([]bool, classes)
	lastFold := make([]uint16, classes)
	for row, part := range parts {
		switch class := labels[row]; {
		case part == search.TestPart:
		case part == search.TrainPart || lastFold[class] != 0 && lastFold[class] != part:
			trained[class] = true
		default:
			lastFold[class] = part
		}
	}
	return trained
}

func (c *checker) warnOfSome(warning string, examples []string) {
	const listed = 5
	if n := len(examples); n > listed {
		c.warn("%s: %s and %d more", warning, strings.Join(examples[:listed], ", "), n-listed)
	} else if n > 0 {
		c.warn("%s: %s", warning, strings.Join(examples, ", "))
	}
}
