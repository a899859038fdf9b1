package versioned

import (
	"strings"
	"testing"
)

func TestTheVersionIsJudgedBeforeTheRest(t *testing.T) {
	type table struct{ Rows int }
	if got, err := Decode[table]([]byte(`{"rows": 3, "format": 1}`), 1); err != nil || got.Rows != 3 {
		t.Errorf("got %v and the error %v", got, err)
	}
	for text, want := range map[string]string{
		`{"rows": "many", "format": 2}`: "has format 2 and this Tandem reads format 1",
		`{"rows": 3}`:                   "has format 0",
		`{"rows": "many", "format": 1}`: "cannot unmarshal",
		`{"format": 1`:                  "unexpected end",
	} {
		if got, err := Decode[table]([]byte(text), 1); got != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v and the error %v, want one with %q", text, got, err, want)
		}
	}
}
