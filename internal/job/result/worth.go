package result

import (
	"fmt"
	"slices"
)

// Worth is what one selected group does for its run.
type Worth struct {
	Group string `json:"group"`
	// View is empty unless the run has several.
	View string `json:"view,omitempty"`
	// Loss is how much worse the validation score is without the group, for a metric of either direction.
	Loss float64 `json:"loss"`
	// Chosen is the share of the searches on other folds that selected it too. It is nil if there were none.
	Chosen *float64 `json:"chosen,omitempty"`
	// Substitutes are unselected groups that could stand in for it, the best first.
	Substitutes []Substitute `json:"substitutes,omitempty"`
}

// A Substitute is a group that was tried in the place of a selected one.
type Substitute struct {
	Group string `json:"group"`
	// Regains is the share of the Loss that it wins back.
	Regains float64 `json:"regains"`
}

// A Size is the best selection of so many groups.
type Size struct {
	Move
	// Cost is that of measuring its groups, if the plan gives costs.
	Cost *float64 `json:"cost,omitempty"`
	// Saved says that the job has a model of it. That has no test score, which would invite choosing by it.
	Saved bool `json:"saved,omitempty"`
}

// SavedSizes lists the numbers of groups for which the run has a model, beside that of its own selection.
func (f *Findings) SavedSizes() (sizes []int) {
	for _, size := range f.Sizes {
		if size.Saved {
			sizes = append(sizes, len(size.Groups))
		}
	}
	return sizes
}

// SizeChange returns the groups that one of the Sizes has and the one before it lacks, and those that it lacks itself.
func (f *Findings) SizeChange(i int) (added, dropped []string) {
	var before []string
	if i > 0 {
		before = f.Sizes[i-1].Groups
	}
	return without(f.Sizes[i].Groups, before), without(before, f.Sizes[i].Groups)
}

func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}

// SubstituteNames lists the substitutes, each with the share of the loss that it wins back.
func (w Worth) SubstituteNames() (names []string) {
	for _, s := range w.Substitutes {
		names = append(names, fmt.Sprintf("%s (%.0f%%)", s.Group, 100*min(s.Regains, 1)))
	}
	return names
}
