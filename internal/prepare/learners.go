package prepare

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/taxonomy"
	"github.com/tandem-fs/tandem/internal/learn"
	"github.com/tandem-fs/tandem/plan"
)

// A planLearner is one of the plan's learners, with its parameters filled in.
type planLearner struct {
	job.Learner
	// key is where the plan has it.
	key string
	// optional says that the plan did not name it, so that it is skipped if it cannot take the data.
	optional bool
}

// exists is false for the entry of a view without a learner of its own.
func (l planLearner) exists() bool { return l.Name != "" }

// A learnerSet is the learners of a job.
type learnerSet struct {
	listed []planLearner
	// ofView has an entry for each view.
	ofView []planLearner
	// searchers search in place of the listed ones.
	searchers []planLearner
}

// each returns the set with a change made to every learner.
func (s learnerSet) each(change func(*planLearner)) learnerSet {
	changed := learnerSet{listed: slices.Clone(s.listed), ofView: slices.Clone(s.ofView), searchers: slices.Clone(s.searchers)}
	for _, list := range [][]planLearner{changed.listed, changed.ofView, changed.searchers} {
		for i := range list {
			change(&list[i])
		}
	}
	return changed
}

// withTree has every learner train at each fork of a tree of classes, which may be nil.
func (s learnerSet) withTree(tree taxonomy.Tree) learnerSet {
	return s.each(func(l *planLearner) {
		l.Tree = tree
		l.Refits = l.Refits && tree == nil
	})
}

// resolveLearners fills in the parameters of the plan's learners, and of its views'.
func resolveLearners(p *plan.Plan, r *report) learnerSet {
	var set learnerSet
	for i, l := range p.Learners {
		key := fmt.Sprintf("learners[%d]", i)
		if l.Type == plan.PaperLearners {
			set.listed = append(set.listed, paperLearners(p, key, l, r)...)
		} else {
			set.listed = append(set.listed, resolveLearner(key, l, r))
		}
	}
	for i, view := range p.Views {
		key := fmt.Sprintf("views[%d].learner", i)
		set.ofView = append(set.ofView, resolveViewLearner(key, view.Learner, set.listed, r))
	}
	for i, l := range p.Search.Learners {
		set.searchers = append(set.searchers, resolveLearner(fmt.Sprintf("search.learners[%d]", i), l, r))
	}
	if p.FitsTable() {
		set = set.each(func(l *planLearner) { l.Learner = learn.WithMissingFlags(l.Learner) })
	}
	if p.Data.Regression() {
		checkRegressors(p, set, r)
	}
	if p.Split.LeaveOneOut {
		checkLeaveOneOutLearners(p, set, r)
	}
	return set
}

// entries lists the first learner of each entry of the plan, which speaks for the others.
func (s learnerSet) entries() (learners []planLearner) {
	for _, l := range slices.Concat(s.listed, s.ofView, s.searchers) {
		if l.exists() && !slices.ContainsFunc(learners, func(other planLearner) bool { return other.key == l.key }) {
			learners = append(learners, l)
		}
	}
	return learners
}

// typesThat names the types of learner for which a condition holds, as alternatives.
func typesThat(holds func(job.Learner) bool) string {
	types := slices.DeleteFunc(learn.Types(), func(typ string) bool { return !holds(job.Learner{Type: typ}) })
	return english.WordSeries(types, "or")
}

// checkRegressors refuses the learners, and the parameter, that only classes have.
func checkRegressors(p *plan.Plan, set learnerSet, r *report) {
	for _, l := range set.entries() {
		if !learn.Regresses(l.Learner) {
			r.failAt(l.key, "%s predicts classes, and data.target is a number: "+
				"use %s, or name the column in data.label if it holds classes", l.Type, typesThat(learn.Regresses))
		} else if key := l.key + ".class_weight"; p.Has(key) {
			r.failAt(key, "class_weight is for classes, and data.target is a number: "+
				"remove it, or weight the rows by data.weight")
		}
	}
}

// paperLearners returns the learners that an entry of the type paper stands for.
func paperLearners(p *plan.Plan, key string, entry plan.Learner, r *report) []planLearner {
	var learners []planLearner
	before := len(r.problems)
	for _, typ := range plan.PaperTypes() {
		member := plan.Learner{Type: typ, Name: typ, Params: entry.Params}
		if entry.Name != plan.PaperLearners {
			member.Name = entry.Name + "-" + typ
		}
		if slices.ContainsFunc(p.Learners, func(other plan.Learner) bool { return other.Name == member.Name }) {
			continue // the one that the plan lists under this name takes its place
		}
		l := resolveLearner(key, member, r)
		l.optional = true
		learners = append(learners, l)
		if len(r.problems) > before {
			break // the others have the same parameters, and would repeat the problem
		}
	}
	return learners
}

// resolveViewLearner takes a bare word for the name of a listed learner, if there is one, and else for a type.
func resolveViewLearner(key string, l plan.Learner, listed []planLearner, r *report) planLearner {
	if l.Name == "" {
		return planLearner{}
	}
	bare := l.Name == l.Type && l.Params == nil
	if i := slices.IndexFunc(listed, func(other planLearner) bool { return other.Name == l.Type }); i >= 0 && bare {
		return planLearner{Learner: listed[i].Learner, key: listed[i].key}
	}
	return resolveLearner(key, l, r)
}

func resolveLearner(key string, l plan.Learner, r *report) planLearner {
	resolved, err := learn.Resolve(l.Name, l.Type, l.Params)
	if l.Plugin != "" {
		resolved, err = learn.ResolvePlugin(l.Name, l.Plugin, l.Params)
	}
	wrong, ofParam := errors.AsType[*learn.ParamError](err)
	switch {
	case err == nil, l.Type == "" && l.Plugin == "": // loading has complained of the latter
	case !ofParam:
		r.failAt(key, "learner %q: %w", l.Name, err)
	case wrong.Param == "type":
		r.failAt(key+".type", "unknown learner %q: %s", l.Type, r.suggest(l.Type, append(wrong.Known, plan.PaperLearners)))
	case wrong.Known != nil:
		r.failAt(key+"."+wrong.Param, "%s has no parameter %q: %s",
			l.Type, wrong.Param, r.suggest(wrong.Param, append(wrong.Known, "name")))
	default:
		r.failAt(key+"."+wrong.Param, "learner %q: %v", l.Name, wrong)
	}
	return planLearner{Learner: resolved, key: key}
}
