package learnertest

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/learn/bayes"
	"github.com/tandem-fs/tandem/learner"
)

// A flawed learner is naive Bayes on a problem that it has tampered with.
type flawed struct {
	learner.Learner
	tamper func(*learner.Problem)
}

func (f flawed) Fit(ctx context.Context, p learner.Problem) (learner.Model, error) {
	f.tamper(&p)
	return f.Learner.Fit(ctx, p)
}

func TestFlawsAreCaught(t *testing.T) {
	for name, tamper := range map[string]func(*learner.Problem){
		"two classes":     func(p *learner.Problem) { p.X.Values[0]++ },
		"absent classes":  func(p *learner.Problem) { p.Labels = make([]int32, len(p.Labels)) },
		"learns":          func(p *learner.Problem) { *p = Scaled(*p, 0) },
		"follows weights": func(p *learner.Problem) { p.Weights = nil },
	} {
		checks := suite()
		c := checks[slices.IndexFunc(checks, func(c check) bool { return c.name == name })]
		if err := c.run(t.Context(), bayes.Multinomial(1)); err != nil {
			t.Errorf("%s: a sound learner fails: %v", name, err)
		}
		if c.run(t.Context(), flawed{bayes.Multinomial(1), tamper}) == nil {
			t.Errorf("%s: a flawed learner passes", name)
		}
	}
}

func TestExceptionsMustNameChecks(t *testing.T) {
	if kept, err := without(suite(), []string{"learns"}); err != nil || len(kept) != len(suite())-1 {
		t.Errorf("one exception leaves %d checks, and the error %v", len(kept), err)
	}
	if _, err := without(suite(), []string{"follows_weights"}); err == nil || !strings.Contains(err.Error(), `"follows weights"`) {
		t.Errorf("a misspelt name gave %v", err)
	}
}
