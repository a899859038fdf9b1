package prepare

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tandem-fs/tandem/internal/data/dataset"
	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/learn"
	"github.com/tandem-fs/tandem/plan"
)

// paper is the type that stands for the fourteen learners of Figueroa et al. 2018.
const paper = "paper"

var paperTypes = []string{
	"multinomial-nb", "bernoulli-nb", "averaged-hinge", "cw", "scw1", "scw2", "arow",
	"pa", "pa1", "pa2", "loglinear-sgd", "maxent", "l1r-l2loss-svc", "l2r-lr-dual",
}

// A hired learner is one of the plan's, with its parameters filled in.
type hired struct {
	job.Learner
	key string
	// optional says that the plan did not name it, so that it is skipped if it cannot take the data.
	optional bool
}

// A staff is the learners of a job.
type staff struct {
	listed []hired
	// ofView has an entry for each view, without a name if the view has no learner of its own.
	ofView []hired
}

func (c *checker) staff() staff {
	var s staff
	for i, l := range c.plan.Learners {
		key := fmt.Sprintf("learners[%d]", i)
		if l.Type != paper {
			s.listed = append(s.listed, c.hire(key, l))
			continue
		}
		before := len(c.problems)
		for _, typ := range paperTypes {
			member := plan.Learner{Type: typ, Name: typ, Params: l.Params}
			if l.Name != paper {
				member.Name = l.Name + "-" + typ
			}
			// A learner that the plan lists under the same name takes its place.
			if len(c.problems) == before && !slices.ContainsFunc(c.plan.Learners, func(other plan.Learner) bool { return other.Name == member.Name }) {
				h := c.hire(key, member)
				h.optional = true
				s.listed = append(s.listed, h)
			}
		}
	}
	for i, view := range c.plan.Views {
		s.ofView = append(s.ofView, c.hireForView(fmt.Sprintf("views[%d].learner", i), view.Learner, s.listed))
	}
	return s
}

func (c *checker) hireForView(key string, l plan.Learner, listed []hired) hired {
	if l.Name == "" {
		return hired{}
	}
	if i := slices.IndexFunc(listed, func(h hired) bool { return h.Name == l.Type }); i >= 0 && l.Name == l.Type && l.Params == nil {
		return hired{Learner: listed[i].Learner, key: listed[i].key}
	}
	return c.hire(key, l)
}

func (c *checker) hire(key string, l plan.Learner) hired {
	resolved, err := learn.Resolve(l.Name, l.Type, l.Params)
	if l.Plugin != "" {
		resolved, err = learn.ResolvePlugin(l.Name, l.Plugin, l.Params)
	}
	var wrong *learn.ParamError
	switch {
	case err == nil, l.Type == "" && l.Plugin == "": // loading has complained of the latter
	case !errors.As(err, &wrong):
		c.fail(key, "learner %q: %v", l.Name, err)
	case wrong.Param == "type":
		c.fail(key+".type", "unknown learner %q: %s", l.Type, c.suggest(l.Type, append(wrong.Known, paper)))
	case wrong.Known != nil:
		c.fail(key+"."+wrong.Param, "%s has no parameter %q: %s", l.Type, wrong.Param, c.suggest(wrong.Param, append(wrong.Known, "name")))
	default:
		c.fail(key+"."+wrong.Param, "learner %q: %v", l.Name, wrong)
	}
	return hired{Learner: resolved, key: key}
}

// vet holds the learners against the data, and returns those that stay.
func (c *checker) vet(s staff, chosen selection, data *dataset.Dataset, place func(row int) string) staff {
	classes := data.Header.Classes
	for _, h := range slices.Concat(s.listed, s.ofView) {
		_, named := learn.ClassWeights(h.Learner)
		for _, class := range slices.Sorted(maps.Keys(named)) {
			if !slices.Contains(classes, class) {
				c.fail(h.key+".class_weight."+class, "class_weight names %q, which is no class: %s", class, c.suggest(class, classes))
				return s
			}
		}
	}
	seen := data.Columns
	if slices.Equal(c.plan.Strategies, []string{search.DualSFFS}) { // a view with a learner of its own is hidden from the others
		seen = nil
		for i, h := range s.ofView {
			if h.Name == "" {
				seen = append(seen, chosen.columnsOf(chosen.views[i], data.Columns)...)
			}
		}
	}
	s.listed = slices.DeleteFunc(s.listed, func(h hired) bool { return !c.takes(h, seen, place) })
	for i, h := range s.ofView {
		if h.Name != "" {
			c.takes(h, chosen.columnsOf(chosen.views[i], data.Columns), place)
		}
	}
	for _, team := range [][]hired{s.listed, s.ofView} {
		for i := range team {
			team[i].Strips = learn.NeedsStrips(team[i].Learner, data.Columns)
		}
	}
	return s
}

// takes reports whether a learner can take some columns, and complains if not.
func (c *checker) takes(h hired, columns []*table.Column, place func(row int) string) bool {
	if learn.ReadsGraphs(h.Learner) && !slices.ContainsFunc(columns, func(c *table.Column) bool { return c.Graphs != nil }) {
		c.warn("%s has no graph to compare, and so is a linear SVM: give it a text, as in features: [{text: title, families: [graph]}]", h.Name)
	}
	for _, column := range columns {
		if row, err := learn.FirstRefusedGraph(h.Learner, column.Graphs); err != nil {
			c.add(fmt.Errorf("%s, column %q: %w", place(row), column.Name, err))
			return false
		}
	}
	if !learn.NeedsNonNegative(h.Learner) {
		return true
	}
	takes := true
	for _, column := range columns {
		if column.Kind == table.Number && learn.Scale(h.Learner) == learn.ScaleMinMax {
			continue
		}
		row, value, found := firstNegative(column)
		if found && h.optional {
			c.warn("%s is skipped: it cannot take the negative values of %q, unless it is listed with scale: minmax", h.Name, column.Name)
			return false
		}
		if found {
			takes = false
			c.add(fmt.Errorf("%s, column %q: %v is negative, which %s cannot take: give it scale: minmax, add the column to data.exclude, or use another learner",
				place(row), column.Name, value, h.Type))
		}
	}
	return takes
}

func firstNegative(column *table.Column) (row int, value float64, found bool) {
	for row, value := range column.Numbers {
		if value < 0 {
			return row, value, true
		}
	}
	if s := column.Sparse; s != nil {
		if entry := slices.IndexFunc(s.Values, func(value float64) bool { return value < 0 }); entry >= 0 {
			return int(s.At[entry]), s.Values[entry], true
		}
	}
	for entry, value := range column.Values {
		if value < 0 {
			next, _ := slices.BinarySearch(column.Offsets, int32(entry)+1)
			return next - 1, value, true
		}
	}
	return 0, 0, false
}
