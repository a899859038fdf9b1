//go:build full

package collect

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/text/corpus/evidence"
)

func TestRecordedReplies(t *testing.T) {
	reply := func(w http.ResponseWriter, status int, name string) {
		body, err := os.ReadFile(filepath.Join(os.Getenv("TANDEM_TESTDATA"), "data", "replies", name))
		if err != nil {
			t.Error(err)
		}
		w.WriteHeader(status)
		_, _ = w.Write(body)
	}
	web := newStub(t, func(w http.ResponseWriter, _ *http.Request) { reply(w, http.StatusOK, "searxng.json") })
	archive := newStub(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case strings.Contains(r.FormValue("url"), "reddit"):
			reply(w, http.StatusForbidden, "cdx-403.txt")
		case !strings.Contains(r.FormValue("url"), "espressoaf"):
		case !r.Form.Has("resumeKey"):
			reply(w, http.StatusOK, "cdx-page1.txt")
		case strings.Contains(r.URL.RawQuery, "resumeKey=com%2Ccnn%29%2F+2001041400593%3A"):
			reply(w, http.StatusOK, "cdx-page2.txt")
		}
	})
	found := collect(t, t.TempDir(), web, archive, "espresso")
	search, err := evidence.ParseSearch([]byte(found.Hits[0]))
	must(t, err)
	hit := search.Hits[1]
	expect(t, []string{hit.Title, hit.Snippet[:13]}, "Dialling In Basics | Espresso Aficionados", "A finer grind")
	expect(t, []bool{search.Partial}, true) // two engines met a CAPTCHA
	expect(t, found.Captures, `{"version":1,"hits":[{},`+
		`{"2001-04-10":1,"2001-04-13":3,"2001-04-14":3,"2001-04-18":1,"2001-05-03":6},null,null]}`)
}
