// Package audit looks through a job's data for what would make its figures mislead: leaks, copied
// rows, rare classes and the like. It changes nothing. Its findings are part of the job's spec and
// result, so they depend on its arguments alone and name no path.
package audit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/tandem-fs/tandem/internal/data/dataset"
	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/prepare/split"
)

// An Input is a job's data once it has been cut.
type Input struct {
	Data   *dataset.Dataset
	Groups []job.Group
	// Trials has at least one entry.
	Trials []split.Trial
	Seed   uint64
	// Raw are those of the data's columns that the user wrote, and no feature extracted.
	Raw []*table.Column
	// By is the column that Data.Rows.Units came from, or nil.
	By *table.Column
	// Origin says who gave the rows their parts.
	Origin Origin
}

// An Origin is where a split comes from.
type Origin int

// The origins of a split.
const (
	Drawn Origin = iota
	FromColumn
	FromFiles
)

// Values words what is amiss in the classes, the units and single columns.
func Values(in Input) []string {
	return slices.Concat(classes(in), tornUnits(in), idColumns(in.Raw), spellings(in.Raw))
}

// Leakage words the ways in which the first trial's held-out rows can be predicted without learning anything.
func Leakage(in Input) []string {
	return slices.Concat(leaks(in), copies(in.Data, in.Trials[0]))
}

// withExamples returns a finding with its first few examples, or nothing if it has none.
func withExamples(finding string, examples []string) []string {
	const listed = 5
	if len(examples) == 0 {
		return nil
	}
	finding += ": " + strings.Join(examples[:min(len(examples), listed)], ", ")
	if len(examples) > listed {
		finding += fmt.Sprintf(" and %d more", len(examples)-listed)
	}
	return []string{finding}
}

// count words a number of things.
func count(n int, noun string) string { return english.Plural(n, noun, "") }
