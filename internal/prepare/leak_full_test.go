//go:build full

package prepare

import (
	"slices"
	"strings"
	"testing"
)

// TREC does repeat some questions. The few columns of floating make many more rows alike, by coincidence.
// In mfeat, one measure of shape does tell the digit 8 from all others.
func TestTheCasesRaiseNoFalseAlarm(t *testing.T) {
	for name, want := range map[string][]string{
		"trec": {"rests on 10 of the 500 test rows"}, "floating": nil, "ties": nil,
		"mfeat": {`"mor.001" has values of its own in the class "8"`},
	} {
		if spec, _ := mustResolve(t, loadCase(t, name)); !slices.EqualFunc(spec.Warnings, want, strings.Contains) {
			t.Errorf("%s gives %q", name, spec.Warnings)
		}
	}
}
