package prepare

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/tandem-fs/tandem/internal/data/advice"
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

// A report gathers the problems of a plan against its data, to show them together.
type report struct {
	plan     *plan.Plan
	problems []error
	// faulty says that loading the plan found problems, which are listed elsewhere.
	faulty bool
	// warnings are what the stages noticed.
	warnings []string
}

func newReport(p *plan.Plan) *report { return &report{plan: p} }

// failAt blames the line of a key of the plan, unless that would only echo a fault that loading found.
// An advice.Setting among the arguments stays one, for each command to name in its own way.
func (r *report) failAt(key, format string, args ...any) {
	if r.plan.Decoded(key) {
		r.add(r.plan.Errorf(key, "%w", advice.Errorf(format, args...)))
	}
}

// failIn blames a place in a file, such as its line.
func (r *report) failIn(place, format string, args ...any) {
	r.add(fmt.Errorf("%s: %w", place, advice.Errorf(format, args...)))
}

// joinType tells the result of errors.Join, which is only a list, from that of fmt.Errorf
// with two causes, which unwraps alike and has words of its own.
var joinType = reflect.TypeOf(errors.Join(ErrBadInput))

// add counts each of the errors that errors.Join has put together.
func (r *report) add(errs ...error) {
	for _, err := range errs {
		if joined, ok := err.(interface{ Unwrap() []error }); ok && reflect.TypeOf(err) == joinType {
			r.add(joined.Unwrap()...)
		} else {
			r.problems = append(r.problems, err)
		}
	}
}

// addNew is add, but passes over the problems that are listed already.
func (r *report) addNew(err error) {
	listed := r.problems[:min(len(r.problems), maxProblems)]
	var found report
	found.add(err)
	for _, problem := range found.problems {
		if !slices.ContainsFunc(listed, func(other error) bool { return other.Error() == problem.Error() }) {
			r.add(problem)
		}
	}
}

func (r *report) warn(warnings ...string) { r.warnings = append(r.warnings, warnings...) }

func (r *report) failed() bool { return r.faulty || len(r.problems) > 0 }

// full reports whether a further problem would be counted and not listed.
func (r *report) full() bool { return len(r.problems) >= maxProblems }

// suggest is plan.Suggest, but spares the search when the problem will not be listed.
func (r *report) suggest(wrong string, known []string) string {
	if r.full() {
		return ""
	}
	return plan.Suggest(wrong, known)
}

// err returns the problems as an ErrBadInput, or nil if there are none.
func (r *report) err() error {
	if !r.failed() {
		return nil
	}
	return badInput{r.listed()}
}

// listed joins the first problems, and counts the rest.
func (r *report) listed() error {
	if more := len(r.problems) - maxProblems; more > 0 {
		return errors.Join(errors.Join(r.problems[:maxProblems]...), fmt.Errorf("and %d more", more))
	}
	return errors.Join(r.problems...)
}

// count words a number of things.
func count(n int, noun string) string { return english.Plural(n, noun, "") }
