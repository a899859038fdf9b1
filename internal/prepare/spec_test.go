package prepare

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/plan"
)

// The strategies here are in no table, so their runs follow from what they do and not from their names.
func TestRunsOfNewStrategiesOverThreeViews(t *testing.T) {
	named := func(name string) planLearner { return planLearner{Learner: job.Learner{Name: name}} }
	p := &plan.Plan{Views: []plan.View{{Name: "u"}, {Name: "v"}, {Name: "w"}}, Subsets: []plan.GroupSet{{Name: "s"}}}
	set := learnerSet{listed: []planLearner{named("a")}, ofView: []planLearner{{}, {}, named("b")}}
	chosen := selection{views: [][]int{{0}, {1}, {2, 3}}, subsets: [][]int{{1}}, union: upTo(4), keep: []int{3}}
	strategies := []search.Strategy{
		{Name: "vote", Selects: true, Views: search.Views{Min: 2, Max: 8}}, {Name: "pick", Selects: true}, {Name: "score"},
	}
	_, runs := listRuns(p, strategies, set, chosen)
	var got []string
	for _, run := range runs {
		line := run.Name
		for _, view := range run.Views {
			line += fmt.Sprintf(" %s:%d%v%v", view.Name, view.Learner, view.Groups, view.Keep)
		}
		got = append(got, line)
	}
	want := []string{"a+a+b/vote u:0[0][] v:0[1][] w:1[2 3][3]", "a/pick :0[0 1 2 3][3]", "a/score/s :0[1 3][3]"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}
