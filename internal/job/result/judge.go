package result

import (
	"cmp"
	"slices"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
	"github.com/tandem-fs/tandem/internal/numeric/stats"
)

// testGains tests each run against its baselines and every other run, as one family.
// Stored is parallel to r.Runs, with nil for a run that failed.
func (r *Result) testGains(stored []*Stored) {
	var gains []*Gain
	test := func(a, b *stats.Estimate) *Gain {
		if b == nil {
			return nil
		}
		return &Gain{Difference: a.Value - b.Value, P: stats.Paired(*a, *b)}
	}
	for i, s := range stored {
		if s == nil || s.Estimates.Run == nil {
			continue
		}
		run, own := r.Runs[i], s.Estimates
		run.OverBaseline = test(own.Run, own.Baseline)
		run.OverAllGroups = test(own.Run, own.AllGroups)
		gains = append(gains, run.OverBaseline, run.OverAllGroups)
		for j, other := range stored {
			if j > i && other != nil {
				gain := test(own.Run, other.Estimates.Run)
				r.Comparisons = append(r.Comparisons, Comparison{run.Name, r.Runs[j].Name, *gain})
			}
		}
	}
	for i := range r.Comparisons {
		gains = append(gains, &r.Comparisons[i].Gain)
	}
	giveVerdicts(slices.DeleteFunc(gains, func(g *Gain) bool { return g == nil }), metric.Named(r.Metric))
}

// giveVerdicts adjusts the p-values of a family of tests by Holm's method, and judges each by that.
func giveVerdicts(gains []*Gain, m metric.Metric) {
	p := make([]float64, len(gains))
	for i, gain := range gains {
		p[i] = gain.P
	}
	for i, adjusted := range stats.Holm(p) {
		gain := gains[i]
		gain.Adjusted = adjusted
		switch {
		case adjusted > stats.Level:
			gain.Verdict = Unclear
		case m.Better(gain.Difference, 0):
			gain.Verdict = Better
		default:
			gain.Verdict = Worse
		}
	}
}

// newStability returns nil for a run that did not search several times. A group that
// the plan keeps is listed, but was no choice and so has no part in the index.
func newStability(spec *job.Spec, run job.Run, trials []Trial) *Stability {
	if len(trials) < 2 || !run.Method().Selects {
		return nil
	}
	counts := map[string]int{}
	for _, trial := range trials {
		for _, name := range slices.Compact(slices.Sorted(slices.Values(trial.Selected))) {
			counts[name]++
		}
	}
	offered, kept := make([]bool, len(spec.Groups)), make([]bool, len(spec.Groups))
	for _, view := range run.Views {
		for _, group := range view.Groups {
			offered[group] = true
		}
		for _, group := range view.Keep {
			kept[group] = true
		}
	}
	var choices []int
	s := &Stability{Groups: []Frequency{}}
	for i, group := range spec.Groups {
		count := counts[group.Name]
		if count > 0 {
			s.Groups = append(s.Groups, Frequency{group.Name, count, float64(count) / float64(len(trials))})
		}
		if offered[i] && !kept[i] {
			choices = append(choices, count)
		}
	}
	slices.SortStableFunc(s.Groups, func(a, b Frequency) int { return cmp.Compare(b.Trials, a.Trials) })
	s.Index = stats.Stability(choices, len(trials))
	return s
}
