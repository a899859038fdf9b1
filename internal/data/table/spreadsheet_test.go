package table

import "testing"

func TestOnlyFormulasAreQuoted(t *testing.T) {
	for _, text := range []string{"", "cat", "a=b", "-1", "+2.5e3", "+", "-"} {
		if got := SpreadsheetText(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
	for _, text := range []string{"=1+1", "+A1", "-1+2", "@SUM(A1)", "\t=1", "\r=1"} {
		if got := SpreadsheetText(text); got != "'"+text {
			t.Errorf("%q became %q", text, got)
		}
	}
}
