package surround

import (
	"testing"

	"github.com/tandem-fs/tandem/plan"
)

func TestADateMayBeMarkedMissing(t *testing.T) {
	got, err := extract(t, plan.Feature{Date: "d"}, []string{"d"}, []string{"NA"}, []string{"2021-01-03"}, []string{"NaT"})
	expect(t, got, err, 9, map[string]string{"year": "|2021|"})
}
