// Package audit looks through a job's data for what would make its figures mislead: leaks and
// rare classes. It changes nothing. Its findings are part of the job's spec and
// result, so they depend on its arguments alone and name no path.
package audit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/tandem-fs/tandem/internal/data/dataset"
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
}

// Findings words what is amiss in the classes, and the groups that seem to give the label or target away.
func Findings(in Input) []string {
	if in.Data.Header.Regression {
		return targetLeaks(in)
	}
	return slices.Concat(classes(in), leaks(in))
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
