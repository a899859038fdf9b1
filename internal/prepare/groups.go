package prepare

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tandem-fs/tandem/internal/data/source"
	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/plan"
)

// A selection is what a plan's runs choose from.
type selection struct {
	// columns are names, in table order. Groups index them.
	columns []string
	groups  []job.Group
	// The rest are ascending indices of groups. Union joins the views.
	views, subsets [][]int
	union, keep    []int
}

// selection resolves the plan's groups, views and subsets, and drops what no run can select.
func (c *checker) selection(columns scope) selection {
	s := selection{columns: columns.names}
	var groups scope
	s.groups, groups = c.groups(columns)
	if len(s.groups) == 0 {
		c.fail("data", "%s has no column left to select from: add feature columns, or exclude fewer", c.files)
		return selection{}
	}
	s.views, s.union = c.views(groups, c.groupsByFile(s.groups, columns.names), len(s.groups))
	for i, subset := range c.plan.Subsets {
		s.subsets = append(s.subsets, c.pick(groups, fmt.Sprintf("subsets[%d].groups", i), subset.Groups))
	}
	s.keep = c.pick(groups, "search.keep", c.plan.Search.Keep)
	if most := c.plan.Search.MaxGroups; most > 0 && len(s.keep) > most {
		c.fail("search.keep", "search.keep holds %d groups and search.max_groups is %d: keep fewer, or allow more", len(s.keep), most)
	}
	if len(s.subsets) > 0 && slices.Equal(c.plan.Strategies, []string{search.All}) {
		s.views, s.union = nil, ascending(append(slices.Concat(s.subsets...), s.keep...))
	}
	return s.narrowed()
}

// groups lists the named groups, then one for each other feature. Their scope goes on with
// the remaining columns, barred, so that a pattern which finds only those is told why.
func (c *checker) groups(columns scope) ([]job.Group, scope) {
	var groups []job.Group
	var names []string
	barred := slices.Clone(columns.barred)
	for i, group := range c.plan.Groups {
		members := c.pick(columns, fmt.Sprintf("groups[%d].columns", i), group.Columns)
		why := fmt.Sprintf("is a column of the group %q and no group of its own: name that group", group.Name)
		for _, column := range members {
			barred[column] = why
		}
		groups, names = append(groups, job.Group{Name: group.Name, Columns: members}), append(names, group.Name)
	}
	named := newIndex(names)
	var others, reasons []string
	for column, name := range columns.names {
		switch i, taken := named.position[name]; {
		case taken && barred[column] == "":
			c.fail(fmt.Sprintf("groups[%d].name", i), "the group %q has the name of a column outside it: rename the group, or put that column in it", name)
		case barred[column] == "":
			groups, names = append(groups, job.Group{Name: name, Columns: []int{column}}), append(names, name)
		case !taken:
			others, reasons = append(others, name), append(reasons, barred[column])
		}
	}
	s := newScope("group", append(names, others...))
	copy(s.barred[len(groups):], reasons)
	return groups, s
}

// groupsByFile lists the groups of each file that a view stands for, by its name.
func (c *checker) groupsByFile(groups []job.Group, columns []string) map[string][]int {
	byFile := map[string][]int{}
	for i, file := range c.plan.Data.Files {
		if !slices.ContainsFunc(c.plan.Views, func(v plan.View) bool { return v.Name == file.Name && len(v.Groups) == 0 }) {
			continue
		}
		isOwn := func(column int) bool { return c.files.Owner(cmp.Or(c.homes[columns[column]], columns[column])) == i }
		for g, group := range groups {
			if slices.ContainsFunc(group.Columns, isOwn) {
				byFile[file.Name] = append(byFile[file.Name], g)
			}
		}
		if byFile[file.Name] == nil && len(c.problems) == 0 {
			c.fail(fmt.Sprintf("data.files[%d]", i), "%s has no column to select from, so it makes no view: if it holds the labels, name it in data.labels, or list the views", file.Path)
		}
	}
	return byFile
}

// views shares out the first n names of groups, and bars those that are in no view.
func (c *checker) views(groups scope, byFile map[string][]int, n int) (views [][]int, union []int) {
	if len(c.plan.Views) == 0 {
		return nil, upTo(n)
	}
	before := len(c.problems)
	owners := make([]string, n)
	for i, view := range c.plan.Views {
		key := fmt.Sprintf("views[%d].groups", i)
		members := c.pick(groups, key, view.Groups)
		if len(view.Groups) == 0 {
			members = byFile[view.Name]
		}
		shared := slices.DeleteFunc(slices.Clone(members), func(g int) bool { return owners[g] == "" })
		if len(shared) > 0 {
			fix := "narrow their patterns so that each group is in one"
			if len(view.Groups) == 0 {
				key, fix = "groups", "keep each group within one file, or list the views with their groups"
			}
			c.fail(key, "the group %q is in two views, %q and %q%s: %s",
				groups.names[shared[0]], owners[shared[0]], view.Name, source.Likewise(len(shared)-1, "other group"), fix)
		}
		for _, g := range members {
			owners[g] = view.Name
		}
		views = append(views, members)
	}
	for g, owner := range owners {
		if owner != "" {
			union = append(union, g)
		} else if len(c.problems) == before {
			groups.barred[g] = "is in no view: add it to one"
		}
	}
	return views, union
}

// narrowed keeps the groups of the union and their columns, numbered afresh.
func (s selection) narrowed() selection {
	var kept []int
	for _, g := range s.union {
		kept = append(kept, s.groups[g].Columns...)
	}
	kept = ascending(kept)
	narrow := selection{union: upTo(len(s.union)), keep: positions(s.keep, s.union)}
	for _, column := range kept {
		narrow.columns = append(narrow.columns, s.columns[column])
	}
	for _, g := range s.union {
		narrow.groups = append(narrow.groups, job.Group{Name: s.groups[g].Name, Columns: positions(s.groups[g].Columns, kept)})
	}
	for _, view := range s.views {
		narrow.views = append(narrow.views, positions(view, s.union))
	}
	for _, subset := range s.subsets {
		narrow.subsets = append(narrow.subsets, positions(subset, s.union))
	}
	return narrow
}

// positions finds each of some values in an ascending list.
func positions(values, list []int) []int {
	found := make([]int, len(values))
	for i, value := range values {
		found[i], _ = slices.BinarySearch(list, value)
	}
	return found
}

// columnsOf picks the columns of some groups.
func (s selection) columnsOf(groups []int, all []*table.Column) []*table.Column {
	var indices []int
	for _, group := range groups {
		indices = append(indices, s.groups[group].Columns...)
	}
	var columns []*table.Column
	for _, i := range ascending(indices) {
		columns = append(columns, all[i])
	}
	return columns
}
