package prepare

import (
	"fmt"
	"slices"

	"github.com/tandem-fs/tandem/plan"
)

// A scope is the names that patterns range over, some of which they may not pick.
type scope struct {
	*index
	noun string
	// barred says why a name may not be picked, and the way out. It is empty for the others.
	barred []string
}

func newScope(noun string, names []string) scope {
	return scope{newIndex(names), noun, make([]string, len(names))}
}

// unbarred returns the scope with every name free to be picked.
func (s scope) unbarred() scope { return scope{s.index, s.noun, make([]string, len(s.names))} }

// pick lists, ascending, what the patterns at a key of the plan match. Each must match something.
func (s scope) pick(key string, patterns []string, r *report) []int {
	var picked []int
	for i, pattern := range patterns {
		picked = append(picked, s.pickOne(fmt.Sprintf("%s[%d]", key, i), pattern, r)...)
	}
	return ascending(picked)
}

func (s scope) pickOne(key, pattern string, r *report) []int {
	matches := s.match(pattern)
	if len(matches) == 0 {
		fix := ""
		if !r.full() {
			fix = s.suggest(pattern)
		}
		r.failAt(key, "%q matches no %s: %s", pattern, s.noun, fix)
		return nil
	}
	first := matches[0]
	matches = slices.DeleteFunc(matches, func(i int) bool { return s.barred[i] != "" })
	if len(matches) == 0 {
		r.failAt(key, "%q matches no %s that can be used here, as %q %s",
			pattern, s.noun, s.names[first], s.barred[first])
	}
	return matches
}

// suggest offers a glob with its fixed start mended, or else a name.
func (s scope) suggest(pattern string) string {
	var names []string
	for i, name := range s.names {
		if s.barred[i] == "" {
			names = append(names, name)
		}
	}
	if g, ok := parseGlob(pattern); ok && g.prefix != "" {
		var mended []string
		for _, start := range g.otherStarts(names) {
			mended = append(mended, start+pattern[len(g.prefix):])
		}
		if _, near := plan.Nearest(pattern, mended); near {
			return plan.Suggest(pattern, mended)
		}
	}
	return plan.Suggest(pattern, names)
}
