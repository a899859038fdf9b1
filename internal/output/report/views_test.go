package report

import (
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/job/result"
)

func TestAVoteOfManyViewsShowsItsWeights(t *testing.T) {
	j := sample(1, 3)
	j.Result.Runs[1].Views = []result.View{
		{Name: "x", Learner: "l0", Selected: []string{"a"}, Weight: new(0.75)},
		{Name: "y", Learner: "l0", Selected: []string{"b"}, Weight: new(0.25)},
		{Name: "z", Learner: "l0", Weight: new(0.0), LeftOut: true},
	}
	j.Result.Runs[1].Steps[7].ViewScores = []float64{0.1, 0.2, 0.3}
	files := draw(t, j)
	expect(t, files["views.csv"], "l0/dual-sffs,x,l0,0.75,1,0.1,\n", "l0/dual-sffs,z,l0,0,0,,left out\n")
	expect(t, files[""], "<dt>y, weight 0.25</dt>")
}

func TestScoresArePlottedAgainstCost(t *testing.T) {
	j := sample(1, 3)
	if strings.Contains(draw(t, j)[""], "against cost") {
		t.Error("a job without costs has a chart of them")
	}
	run := j.Result.Runs[0]
	for i := range run.Steps {
		run.Steps[i].Cost = new(2.5 * float64(i+1))
	}
	run.Cost = run.Steps[7].Cost
	j.Details.Plan.Search.MaxCost = 22.5
	files := draw(t, j)
	expect(t, files[""], "MRR against cost", "the budget of 22.5", "1 group at a cost of 20<")
	expect(t, files["steps.csv"], "groups,cost,", "l0/sffs,3,add,a,7.5,")
}
