package prepare

import (
	"errors"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/tandem-fs/tandem/internal/data/source"
	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/plan"
)

// ErrBadInput matches, through errors.Is, every error that the plan or the data is to blame for.
var ErrBadInput = errors.New("bad input")

// badInput marks an error as ErrBadInput and leaves its words alone.
type badInput struct{ error }

func (badInput) Is(target error) bool { return target == ErrBadInput }
func (b badInput) Unwrap() error      { return b.error }

// maxProblems is how many problems are listed before the rest are counted.
const maxProblems = 20

// A checker gathers the problems of a plan against its data, to report them together.
type checker struct {
	plan     *plan.Plan
	problems []error
	warnings []string
	// namesOnly says that the plan is known to be faulty, so that no values are read.
	namesOnly bool
	files     *source.Opened
	// given is each row's part, if files or a column settle it.
	given []uint16
	// homes gives, for each extracted column, a column that it was made from.
	homes map[string]string
	// failure is an error that is no fault of the input's.
	failure error
	// extracted are the columns that the plan's features made, by the JSON of recipe.
	extracted []*table.Column
	recipe    []byte
	// judges are those of data.labels, if it counts them.
	judges []int32
	// resolvedViews are the plan's views, once the job is made.
	resolvedViews []job.View
}

// fail blames the line of a key of the plan, unless that would only echo a fault that loading found.
func (c *checker) fail(key, format string, args ...any) {
	if c.plan.Decoded(key) {
		c.add(c.plan.Errorf(key, format, args...))
	}
}

// add counts each of the errors that one joins.
func (c *checker) add(errs ...error) {
	for _, err := range errs {
		if joined, ok := err.(interface{ Unwrap() []error }); ok && strings.Contains(err.Error(), "\n") {
			c.add(joined.Unwrap()...)
		} else {
			c.problems = append(c.problems, err)
		}
	}
}

func (c *checker) warn(format string, args ...any) {
	c.warnings = append(c.warnings, fmt.Sprintf(format, args...))
}

// suggest is plan.Suggest, but spares the search when the problem will not be listed.
func (c *checker) suggest(wrong string, known []string) string {
	if len(c.problems) >= maxProblems {
		return ""
	}
	return plan.Suggest(wrong, known)
}

func (c *checker) err() error {
	if len(c.problems) == 0 || c.failure != nil {
		return c.failure
	}
	return badInput{c.listed()}
}

// listed joins the first problems, and counts the rest.
func (c *checker) listed() error {
	if more := len(c.problems) - maxProblems; more > 0 {
		return errors.Join(errors.Join(c.problems[:maxProblems]...), fmt.Errorf("and %d more", more))
	}
	return errors.Join(c.problems...)
}

// count words a number of things.
func count(n int, noun string) string { return english.Plural(n, noun, "") }
