package learn

import "testing"

func TestMissingFlagsAreAbsentUntilAskedFor(t *testing.T) {
	for _, c := range []struct {
		typ   string
		given map[string]any
		want  bool
	}{
		{"logistic", nil, true},
		{"logistic", map[string]any{missingParam: fillMissing}, false},
		{"boosted-trees", nil, false},
	} {
		l, err := Resolve("l", c.typ, c.given)
		if err != nil {
			t.Fatal(err)
		}
		if got := FlagsMissing(WithMissingFlags(l)); got != c.want {
			t.Errorf("%s with %v flags missing numbers: %v", c.typ, c.given, got)
		}
		if _, has := l.Params[missingParam]; has != (c.given != nil) {
			t.Errorf("%s with %v has the parameters %v", c.typ, c.given, l.Params)
		}
	}
}
