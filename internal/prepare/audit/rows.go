package audit

import (
	"fmt"
	"slices"
	"strconv"
)

// A class with fewer than rareRows rows is rare.
const rareRows = 10

// classes finds those that are rare, or that some model never sees.
func classes(in Input) []string {
	names, labels := in.Data.Header.Classes, in.Data.Rows.Labels
	rows := make([]int, len(names))
	for _, label := range labels {
		rows[label]++
	}
	untrained := make([]bool, len(names))
	for _, trial := range in.Trials {
		for class, trained := range trial.AlwaysTrained(len(names), func(row int) int { return int(labels[row]) }) {
			untrained[class] = untrained[class] || !trained
		}
	}
	var rare, unseen []string
	for class, name := range names {
		counted := fmt.Sprintf("%q (%s)", name, count(rows[class], "row"))
		if rows[class] < rareRows {
			rare = append(rare, counted)
		}
		if untrained[class] {
			unseen = append(unseen, strconv.Quote(name))
		}
	}
	return slices.Concat(
		withExamples("some classes are rare, so their figures are unreliable", rare),
		withExamples("some classes are absent from the training rows of a split, whose model cannot predict them",
			unseen),
	)
}
