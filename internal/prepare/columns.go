package prepare

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/plan"
)

// A role is a key of the plan that names a column which is read as text and is never a feature.
type role struct {
	key, column string
	// decoded says that preparing needs the column's values.
	decoded bool
}

// weightKey is the one role that is read as a number.
const weightKey = "data.weight"

func (c *checker) roles() []role {
	p := c.plan
	return slices.DeleteFunc([]role{
		{"data.label", p.Data.Label, true},
		{"data.id", p.Data.ID, p.Data.Labels.Path != ""},
		{"data.category", p.Data.Category, true},
		{weightKey, p.Data.Weight, true},
		{"split.column", p.Split.Column, true},
		{"split.by", p.Split.By, true},
	}, func(r role) bool { return r.column == "" })
}

func (c *checker) hasOtherRole(r role) bool {
	return slices.ContainsFunc(c.roles(), func(other role) bool { return other.column == r.column && other != r })
}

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

// pick lists, ascending, what a list of patterns matches. Each must match something.
func (c *checker) pick(s scope, key string, patterns []string) []int {
	var picked []int
	for i, pattern := range patterns {
		picked = append(picked, c.pickOne(s, fmt.Sprintf("%s[%d]", key, i), pattern)...)
	}
	return ascending(picked)
}

func (c *checker) pickOne(s scope, key, pattern string) []int {
	matches := s.match(pattern)
	if len(matches) == 0 {
		c.fail(key, "%q matches no %s: %s", pattern, s.noun, c.suggestPattern(s, pattern))
		return nil
	}
	first := matches[0]
	if matches = slices.DeleteFunc(matches, func(i int) bool { return s.barred[i] != "" }); len(matches) == 0 {
		c.fail(key, "%q matches no %s that can be used here, as %q %s", pattern, s.noun, s.names[first], s.barred[first])
	}
	return matches
}

// suggestPattern offers a glob with its fixed start mended, or else a name.
func (c *checker) suggestPattern(s scope, pattern string) string {
	if len(c.problems) >= maxProblems {
		return ""
	}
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
		if fix := plan.Suggest(pattern, mended); strings.HasSuffix(fix, "?") {
			return fix
		}
	}
	return plan.Suggest(pattern, names)
}

// features returns the table's columns, with those barred that are never features.
func (c *checker) features(names []string) scope {
	columns := newScope("column", names)
	c.barSources(columns)
	for _, i := range c.pick(columns, "data.exclude", c.plan.Data.Exclude) {
		columns.barred[i] = "is excluded: take it out of data.exclude, or remove this"
	}
	for _, role := range c.roles() {
		if i, ok := columns.position[role.column]; ok {
			columns.barred[i] = fmt.Sprintf("is the plan's %s and never a feature: remove this", role.key)
		} else {
			c.failRole(role, names)
		}
	}
	return columns
}

// failRole complains that the table lacks a role's column, unless another file supplies it.
func (c *checker) failRole(r role, names []string) {
	if r.key == "data.label" && c.plan.Data.Labels.Path != "" {
		return
	}
	c.fail(r.key, "%s has no column %q for %s: %s", c.files, r.column, r.key, c.suggest(r.column, names))
}

// kinds returns the columns whose kind the plan settles.
func (c *checker) kinds(columns scope) map[string]table.Kind {
	types, kinds := c.plan.Data.Types, map[string]table.Kind{}
	anyColumn := scope{columns.index, columns.noun, make([]string, len(columns.names))}
	for _, pattern := range slices.Sorted(maps.Keys(types)) {
		key, kind := "data.types."+pattern, table.Kind(types[pattern])
		for _, i := range c.pickOne(anyColumn, key, pattern) {
			name := columns.names[i]
			if _, named := types[name]; kind == "" || named && name != pattern {
				continue
			}
			if other, set := kinds[name]; set && other != kind {
				c.fail(key, "data.types makes %q both text and number: narrow %q, or give that column a type by name", name, pattern)
				break
			}
			kinds[name] = kind
		}
	}
	for _, role := range c.roles() {
		if role.key == weightKey {
			if c.hasOtherRole(role) {
				c.fail(weightKey, "%q cannot be the weight and have another role: give the weights a column of their own", role.column)
			}
			kinds[role.column] = table.Number
			continue
		}
		if types[role.column] == string(table.Number) {
			c.fail("data.types."+role.column, "%q is the plan's %s, which is always read as text: remove its type", role.column, role.key)
		}
		kinds[role.column] = table.Text
	}
	return kinds
}
