package prepare

import (
	"fmt"
	"testing"

	"github.com/tandem-fs/tandem/internal/job"
)

func TestOnlyABlendHasSearchersByDefault(t *testing.T) {
	spec := nestedSpec(t, "learners: [{type: blend, class_weight: balanced}, lda]")
	blend, lda := spec.Runs[0].Nesting, spec.Runs[1].Nesting
	if len(blend.Searchers) != 2 || blend.Pool == 0 || lda.Searchers != nil || lda.Pool != 0 {
		t.Fatalf("the blend has %+v, and lda %+v", blend, lda)
	}
	for _, searcher := range blend.Searchers {
		if l := spec.Learners[searcher.Learner]; l.Params["class_weight"] != "balanced" {
			t.Errorf("%s does not weigh the classes as the blend does", l.Name)
		}
	}
	if named := nestedSpec(t, "learners: lda\nsearch: {learners: ridge, pool: 1}").Runs[0].Nesting; len(named.Searchers) != 1 || named.Pool != 1 {
		t.Errorf("the plan's own searchers and pool come to %+v", named)
	}
}

func nestedSpec(t *testing.T, rest string) *job.Spec {
	table := "a,b,y\n"
	for row := range 40 {
		table += fmt.Sprintf("%d.5,%d.25,c%d\n", row*7%41, row*11%43, row%2)
	}
	spec, _ := mustResolve(t, planOver(t, table, "data: {path: t.csv, label: y}\n"+rest))
	return spec
}
