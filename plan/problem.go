package plan

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
)

// maxProblems is how many problems are listed before the rest are counted.
const maxProblems = 20

// A problem is one mistake in a plan. Its line is 0 if it has none.
type problem struct {
	file  string
	line  int
	cause error
}

func problemAt(file string, line int, format string, args ...any) *problem {
	return &problem{file, line, fmt.Errorf(format, args...)}
}

func (p *problem) Error() string {
	if p.line == 0 {
		return fmt.Sprintf("%s: %v", p.file, p.cause)
	}
	return fmt.Sprintf("%s line %d: %v", p.file, p.line, p.cause)
}

// Unwrap returns the mistake without its file and line.
func (p *problem) Unwrap() error { return p.cause }

// PlanLine lets a command whose plan the user never saw tell such an error from others.
func (p *problem) PlanLine() int { return p.line }

// join lists problems in the order of the file, one a line.
func join(problems []*problem) error {
	slices.SortStableFunc(problems, func(a, b *problem) int { return cmp.Compare(a.line, b.line) })
	var errs []error
	for _, p := range problems[:min(len(problems), maxProblems)] {
		errs = append(errs, p)
	}
	if more := len(problems) - maxProblems; more > 0 {
		errs = append(errs, fmt.Errorf("and %d more", more))
	}
	return errors.Join(errs...)
}

// joinType tells the result of errors.Join, which is only a list, from that of fmt.Errorf
// with two causes, which unwraps alike and has words of its own.
var joinType = reflect.TypeOf(errors.Join(errors.ErrUnsupported))

// InOrder joins errors, and those that they join, by their line in the plan. Those without one come last.
func InOrder(errs ...error) error {
	for i := 0; i < len(errs); {
		if joined, ok := errs[i].(interface{ Unwrap() []error }); ok && reflect.TypeOf(joined) == joinType {
			errs = slices.Concat(errs[:i], joined.Unwrap(), errs[i+1:])
		} else {
			i++
		}
	}
	line := func(err error) int {
		if p, ok := errors.AsType[*problem](err); ok {
			return p.line
		}
		return math.MaxInt
	}
	byLine := func(a, b error) int { return cmp.Compare(line(a), line(b)) }
	return errors.Join(slices.SortedStableFunc(slices.Values(errs), byLine)...)
}

// Suggest words the way out of a wrong name: the known name that it resembles,
// or else the first few of them.
func Suggest(wrong string, known []string) string {
	const listed = 30
	if name, ok := Nearest(wrong, known); ok {
		return fmt.Sprintf("did you mean %q?", name)
	}
	if len(known) == 0 {
		return "remove it"
	}
	var names []string
	for _, name := range known[:min(len(known), listed)] {
		names = append(names, fmt.Sprintf("%.60q", name))
	}
	if len(known) > listed {
		names = append(names, fmt.Sprintf("and %d more", len(known)-listed))
	}
	return "choose from " + strings.Join(names, ", ")
}

// Nearest finds the first known name with the fewest edits, if those are few for its length.
func Nearest(wrong string, known []string) (name string, ok bool) {
	const longest = 100 // bounds the quadratic distance
	want := []rune(strings.ToLower(wrong))
	if len(want) > longest {
		return "", false
	}
	limit := min((len(want)+1)/3, 4)
	for _, candidate := range known {
		have := []rune(strings.ToLower(strings.TrimSpace(candidate)))
		if max(len(have)-len(want), len(want)-len(have)) > limit {
			continue
		}
		if d := edits(want, have); d <= limit {
			name, ok = candidate, true
			limit = d - 1 // only a nearer one may replace it
		}
	}
	return name, ok
}

// edits counts the insertions, deletions, changes and swaps of neighbours that turn a into b.
func edits(a, b []rune) int {
	n := len(b) + 1
	cells := make([]int, 3*n)
	older, old, row := cells[:n], cells[n:2*n], cells[2*n:]
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range b {
			change := old[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, old[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
