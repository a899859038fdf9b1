package prepare

import (
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
	"github.com/tandem-fs/tandem/plan"
)

// addRuns gives a spec its learners, and its runs by learner, then strategy, then subset.
func addRuns(spec *job.Spec, p *plan.Plan, s staff, chosen selection) {
	for _, h := range s.listed {
		spec.Learners = append(spec.Learners, h.Learner)
	}
	own := map[int]int{} // the learners of the views that have one
	for view, h := range s.ofView {
		if h.Name != "" {
			own[view], spec.Learners = len(spec.Learners), append(spec.Learners, h.Learner)
		}
	}
	for i, h := range s.listed {
		for _, strategy := range p.Strategies {
			run := job.Run{Name: h.Name + "/" + strategy, Learner: i, Strategy: strategy}
			switch {
			case strategy == search.DualSFFS:
				run = dualRun(run, spec, p, chosen, own)
				if !slices.ContainsFunc(spec.Runs, func(other job.Run) bool { return other.Name == run.Name }) {
					spec.Runs = append(spec.Runs, run)
				}
			case strategy == search.All && len(chosen.subsets) > 0:
				for j, groups := range chosen.subsets {
					subset := run
					subset.Name, subset.Subset = run.Name+"/"+p.Subsets[j].Name, p.Subsets[j].Name
					subset.Views = []job.View{chosen.view("", i, ascending(slices.Concat(groups, chosen.keep)))}
					spec.Runs = append(spec.Runs, subset)
				}
			default:
				run.Views = []job.View{chosen.view("", i, chosen.union)}
				spec.Runs = append(spec.Runs, run)
			}
		}
	}
}

func dualRun(run job.Run, spec *job.Spec, p *plan.Plan, chosen selection, own map[int]int) job.Run {
	for side, view := range p.Views {
		learner, has := own[side]
		if !has {
			learner = run.Learner
		}
		run.Views = append(run.Views, chosen.view(view.Name, learner, chosen.views[side]))
	}
	if len(own) > 0 {
		run.Mixed = spec.Learners[run.Views[0].Learner].Name + "+" + spec.Learners[run.Views[1].Learner].Name
		run.Name = run.Mixed + "/" + run.Strategy
	}
	return run
}

func (s selection) view(name string, learner int, groups []int) job.View {
	view := job.View{Name: name, View: search.View{Learner: learner, Groups: groups}}
	for _, group := range s.keep {
		if _, found := slices.BinarySearch(groups, group); found {
			view.Keep = append(view.Keep, group)
		}
	}
	return view
}

func rules(p *plan.Plan) search.Rules {
	s := p.Search
	r := search.Rules{MaxSteps: s.MaxSteps, MaxGroups: s.MaxGroups, MinGain: metric.Whole(s.MinGain), Patience: s.Patience, MinGroups: s.MinGroups}
	r.Strict, r.Straight = s.Floating == "mlxtend", s.Floating == "none"
	r.Pudil = s.Floating == "pudil" || r.Strict || r.Straight
	if r.Pudil && !p.Has("search.patience") {
		r.Patience = math.MaxInt32 // Pudil's search visits every size
	}
	return r
}
