package ledger_test

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/coordinator/internal/ledger"
)

func TestANameOfALaterReleaseIsRefused(t *testing.T) {
	for fixture, decode := range map[string]func([]byte) error{
		"entry":    func(text []byte) error { _, err := ledger.DecodeEntry(text); return err },
		"snapshot": func(text []byte) error { _, err := ledger.Decode(text); return err },
		"mirror":   func(text []byte) error { _, err := ledger.DecodeJob(text); return err },
	} {
		text, err := os.ReadFile("testdata/" + fixture + "-2.json")
		if err != nil {
			t.Fatal(err)
		}
		for _, key := range []string{"strategy", "metric"} {
			later := bytes.ReplaceAll(text, []byte(`"`+key+`":"`), []byte(`"`+key+`":"later-`))
			if err := decode(later); err == nil || !strings.Contains(err.Error(), key+` "later-`) {
				t.Errorf("a %s with a later %s gives %v", fixture, key, err)
			}
		}
	}
}
