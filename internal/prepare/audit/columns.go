package audit

import (
	"fmt"
	"strconv"

	"github.com/tandem-fs/tandem/internal/data/source"
	"github.com/tandem-fs/tandem/internal/data/table"
)

// idColumns finds the text columns whose values hardly ever recur, and so teach nothing.
func idColumns(columns []*table.Column) []string {
	const fewestRows = 50
	var names []string
	for _, column := range columns {
		if column.Kind == table.Text && column.Rows() >= fewestRows && 20*len(column.Keys) >= 19*column.Rows() {
			names = append(names, strconv.Quote(column.Name))
		}
	}
	return withExamples("some text columns differ in nearly every row, so name them in data.id or data.exclude", names)
}

// spellings finds the columns of categories in which one seems to be written in two ways.
func spellings(columns []*table.Column) []string {
	const mostCategories = 1000 // a column with more holds free text
	var examples []string
	for _, column := range columns {
		if column.Kind != table.Text || len(column.Keys) > mostCategories {
			continue
		}
		if found := Respellings(column.Keys); found != nil {
			first, other := column.Keys[found[0].First], column.Keys[found[0].Other]
			examples = append(examples, fmt.Sprintf("%.60q and %.60q in %q", first, other, column.Name))
		}
	}
	return withExamples(
		"some values differ only in case or spacing and count as different, so spell them alike if they are one",
		examples)
}

// A Respelling is the positions of a word and of a later one that source.FoldLabel makes equal to it.
type Respelling struct{ First, Other int32 }

// Respellings lists the words that are another spelling of an earlier one.
func Respellings(words []string) []Respelling {
	var found []Respelling
	positions := map[string]int32{}
	for i, word := range words {
		folded := source.FoldLabel(word)
		if first, seen := positions[folded]; !seen {
			positions[folded] = int32(i)
		} else if folded != "" {
			found = append(found, Respelling{First: first, Other: int32(i)})
		}
	}
	return found
}
