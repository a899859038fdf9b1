package audit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tandem-fs/tandem/internal/prepare/split"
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

// tornUnits finds the units that a split column, or the files, spread over several parts.
func tornUnits(in Input) []string {
	if in.By == nil || in.Origin == Drawn {
		return nil
	}
	const unseen = -1
	firstPart := slices.Repeat([]int{unseen}, len(in.By.Keys))
	torn := make([]bool, len(in.By.Keys))
	var names []string
	for row, unit := range in.Data.Rows.Units {
		part := int(in.Trials[0].Parts[row])
		switch {
		case unit == split.NoUnit || torn[unit]:
		case firstPart[unit] == unseen:
			firstPart[unit] = part
		case firstPart[unit] != part:
			torn[unit] = true
			names = append(names, strconv.Quote(in.By.Keys[unit]))
		}
	}
	cause := "the split column separates"
	if in.Origin == FromFiles {
		cause = "the files separate"
	}
	return withExamples(fmt.Sprintf("%s rows with the same %q, so the figures may be too good", cause, in.By.Name), names)
}
