package prepare

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/tandem-fs/tandem/internal/data/dataset"
	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/prepare/split"
	"github.com/tandem-fs/tandem/internal/prepare/units"
	"github.com/tandem-fs/tandem/plan"
)

const orIndependent = "set split.independent: true"

// Fewer copies than one row in rowsPerCopy are kept together without a word.
const rowsPerCopy = 100

// rowUnits say which rows belong together. Each list is one of package units, or nil.
type rowUnits struct {
	// by is the column of units, or nil.
	by *table.Column
	// all merges the units of that column and of the copies.
	ofColumn, ofCopies, all []int32
	// open is as all, but found without the given test rows.
	open []int32
}

func findUnits(p *plan.Plan, ids idColumns, rows labeledTable, data *dataset.Dataset) rowUnits {
	u := rowUnits{by: ids.ofUnits}
	if u.by != nil {
		u.ofColumn = units.Of(u.by)
	}
	if p.Split.Independent || p.Split.Time != "" { // copies recur in new rows as they do in later ones
		u.all = u.ofColumn
		u.open = u.ofColumn
		return u
	}
	// A copy may have been given an id of its own.
	columns := slices.DeleteFunc(slices.Clone(data.Columns), func(c *table.Column) bool {
		return c == u.by || slices.Contains(ids.ofRows, c.Name)
	})
	copiesAmong := func(some []int) []int32 {
		return units.Copies(columns, outcomes(rows.Column(p.Data.Outcome()), some), some)
	}
	u.ofCopies = copiesAmong(upTo(rows.Rows))
	u.all = units.Merge(u.ofColumn, u.ofCopies)
	if rows.parts != nil {
		u.open = units.Merge(u.ofColumn, copiesAmong(split.OutsideTest(rows.parts)))
	}
	return u
}

func (u rowUnits) byName() string {
	if u.by == nil {
		return ""
	}
	return u.by.Name
}

// limit goes on from the advice for an empty part, if units may be its cause.
func (u rowUnits) limit(p *plan.Plan) string {
	var text string
	if u.by != nil {
		text = fmt.Sprintf("; %q has only %s, and the rows of each stay together",
			u.by.Name, count(units.CountValues(u.ofColumn), "value"))
	}
	if u.ofCopies != nil {
		text += fmt.Sprintf("; copies of a row stay together, which leaves %s to share out",
			count(units.Count(u.all), "unit"))
	}
	if text != "" && p.Split.By == "" {
		text += ", unless you " + orIndependent
	}
	return text
}

// notes tell of the units that the plan did not ask for.
func (u rowUnits) notes(p *plan.Plan, first split.Trial) (notes []string) {
	if u.by != nil && p.Split.By == "" {
		fix := "name it in split.by"
		if u.by.Name == units.RowIndex {
			fix = "name it by data.rename: {1: id} and in split.by"
		}
		notes = append(notes, fmt.Sprintf("rows with the same %q seem to belong together, %s: "+
			"%s, or if it is a mere category %s", u.by.Name, outcome(u.ofColumn, first), fix, orIndependent))
	}
	if copies := len(u.ofCopies) - units.Count(u.ofCopies); copies > 0 && copies*rowsPerCopy >= len(u.ofCopies) {
		row := slices.IndexFunc(u.ofCopies, func(unit int32) bool { return unit != units.None })
		next := row + 1 + slices.Index(u.ofCopies[row+1:], u.ofCopies[row])
		notes = append(notes, fmt.Sprintf("%s of the table %s another in the columns in use (row %d equals row %d, "+
			"for one), %s: remove them, or if they are separate cases %s",
			count(copies, "row"), english.PluralWord(copies, "repeats", "repeat"),
			next+1, row+1, outcome(u.ofCopies, first), orIndependent))
	}
	return notes
}

// outcome words what a trial did with some units. Only a given split can tear them.
func outcome(of []int32, t split.Trial) string {
	if units.Torn(of, t.Parts) == nil {
		return "and such rows stay in one part"
	}
	seen := map[int32]bool{}
	for _, row := range split.OutsideTest(t.Parts) {
		seen[of[row]] = of[row] != units.None
	}
	shared := 0
	for row, part := range t.Parts {
		if part == search.TestPart && seen[of[row]] {
			shared++
		}
	}
	if shared == 0 {
		return "but the given split has some in both training and validation, whose figures may be too good"
	}
	return fmt.Sprintf("but the given split separates them, so no claim rests on %d of the %s",
		shared, count(t.TestRows, "test row"))
}
