package finish

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/data/dataset"
)

// A checkpoint in the log may name sections that an earlier release stored. The fixtures are those of real jobs.
func TestSectionsOfFormat2AreReadWhole(t *testing.T) {
	for _, content := range []string{
		"selection", "all-groups", "linear", "trees", "lasso", "sizes", "worth", "view-curves",
	} {
		t.Run(content, func(t *testing.T) {
			want, err := os.ReadFile("testdata/" + content + "-2.arrows")
			if err != nil {
				t.Fatal(err)
			}
			store := new(blob.Memory)
			ref, err := store.Put(t.Context(), blob.Margins, want)
			if err != nil {
				t.Fatal(err)
			}
			s, err := readSection(t.Context(), store, ref)
			if err != nil {
				t.Fatal(err)
			}
			if len(s.Test.views) == 0 {
				s.Test.views = nil // as when it was made, so that JSON leaves Test out
			}
			text, err := json.Marshal(s)
			if err != nil || !bytes.Equal(dataset.EncodeProbabilities(string(text), s.Test.views), want) {
				t.Errorf("it comes back as %s with %v, and the error %v", text, s.Test.views, err)
			}
		})
	}
}
