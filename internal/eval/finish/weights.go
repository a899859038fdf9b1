package finish

import (
	"slices"

	"github.com/tandem-fs/tandem/internal/eval/fit"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

// asPair returns the votes of three or more views as those of two: the lead, and the blend of the others.
func (v votes) asPair(classes int) votes {
	if v.vote == nil {
		return v
	}
	rest := v.vote.Rest(metric.ProbabilitiesOf(v.views))
	v.views = []metric.Posterior{v.views[v.vote.Lead], metric.NewPosterior(rest, v.truth.Labels, classes)}
	v.alpha = v.vote.Alpha
	v.vote = nil
	return v
}

// mostSweeps bounds how often bestVote goes through the views.
const mostSweeps = 10

// bestVote starts from some votes of three or more views, and gives each view in turn its best weight
// for as long as that gains.
func bestVote(data *fit.Data, v votes) *search.Vote {
	best, bestPoints := v.vote, int64(-1)
	for range mostSweeps {
		before := bestPoints
		for view := range v.views {
			v.vote = best.With(view, 0)
			points := pointsByAlpha(data, v.asPair(data.Classes()))
			if top := slices.Max(points[:]); top > bestPoints {
				best = best.With(view, slices.Index(points[:], top))
				bestPoints = top
			}
		}
		if bestPoints == before {
			break
		}
	}
	return best
}
