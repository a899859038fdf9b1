package finish

import "testing"

func TestTheBaselineIsLeftOutOnlyWhereItIsLarge(t *testing.T) {
	for _, c := range []struct {
		size          modelSize
		rows, classes int
		want          bool
	}{
		{modelSize{features: 100_000, dense: 100_000}, 200, 1, true},
		{modelSize{features: 20_000, dense: 20_000}, 200, 2, false},
		{modelSize{features: 100_000}, 200, 2, false},
		{modelSize{features: 100, dense: 100}, 1_000_000, 2, false},
		{modelSize{features: 100_000}, 200, 1000, true},
	} {
		if got := c.size.tooLarge(c.rows, c.classes); got != c.want {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}
