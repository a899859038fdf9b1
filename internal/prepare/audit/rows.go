package audit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A class with fewer than rareRows rows is rare.
const rareRows = 10

// missingWords are what other programs write for a missing value, in lower case.
var missingWords = []string{"na", "n/a", "nan", "null", "<na>", "?"}

// classes finds those that look like a missing value, that are rare, or that some model never sees.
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
	var missing, rare, unseen []string
	for class, name := range names {
		counted := fmt.Sprintf("%q (%s)", name, count(rows[class], "row"))
		if slices.Contains(missingWords, strings.ToLower(strings.TrimSpace(name))) {
			missing = append(missing, "the label "+counted+" counts as a class: "+
				"if it marks a missing label, list it in data.missing and set data.unlabeled: drop")
		}
		if rows[class] < rareRows {
			rare = append(rare, counted)
		}
		if untrained[class] {
			unseen = append(unseen, strconv.Quote(name))
		}
	}
	return slices.Concat(
		missing,
		withExamples("some classes are rare, so their figures are unreliable", rare),
		withExamples("some classes are absent from the training rows of a split, whose model cannot predict them",
			unseen),
	)
}
