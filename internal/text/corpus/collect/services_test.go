package collect

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tandem-fs/tandem/internal/text/corpus/evidence"
)

// results is a reply of SearXNG with some hits, from all its engines or not.
func results(hits int, complete bool) string {
	unresponsive := `["one", "timeout"]`
	if complete {
		unresponsive = ""
	}
	list := strings.TrimSuffix(strings.Repeat(`{"url": "u"},`, hits), ",")
	return fmt.Sprintf(`{"results": [%s], "unresponsive_engines": [%s]}`, list, unresponsive)
}

func describe(t *testing.T, cell string) string {
	s, err := evidence.ParseSearch([]byte(cell))
	must(t, err)
	return fmt.Sprint(len(s.Hits), " partial=", s.Partial)
}

func TestAPartialAnswerIsKeptUntilThereIsABetterOne(t *testing.T) {
	var reply string
	web := newStub(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, reply) })
	cache := t.TempDir()
	for _, c := range []struct {
		reply, want string
		report      Report
	}{
		{results(2, false), "2 partial=true", Report{"searxng", 1, 0, 1, 0, 1, ""}},
		{results(0, false), "2 partial=true", Report{"searxng", 1, 1, 0, 0, 1, ""}},
		{results(1, false), "2 partial=true", Report{"searxng", 1, 0, 1, 0, 1, ""}},
		{results(3, false), "3 partial=true", Report{"searxng", 1, 0, 1, 0, 1, ""}},
		{results(1, true), "1 partial=false", Report{"searxng", 1, 0, 1, 0, 0, ""}},
		{results(5, true), "1 partial=false", Report{"searxng", 1, 1, 0, 0, 0, ""}},
	} {
		reply = c.reply
		found := collect(t, cache, web, nil, "a")
		expect(t, []string{describe(t, found.Hits[0])}, c.want)
		expect(t, found.Reports, c.report)
	}
	reply = results(evidence.MaxHits, false)
	expect(t, []string{describe(t, collect(t, cache, web, nil, "b").Hits[0])}, "10 partial=false")

	reply = results(1, false)
	archive := newStub(t, func(http.ResponseWriter, *http.Request) {})
	expect(t, collect(t, cache, web, archive, "c").Captures, `{"version":1,"hits":[{},null]}`)
}

func TestShortAnswersThatDoNotSayTheyAreCompleteAreAskedAgainLast(t *testing.T) {
	cache := t.TempDir()
	for query, hits := range map[string]int{"none": 0, "few": 2, "full": evidence.MaxHits} {
		list := strings.TrimSuffix(strings.Repeat(`{"title":"","snippet":"","url":"u"},`, hits), ",")
		path := filepath.Join(cache, fmt.Sprintf("searxng-%x.json", sha256.Sum256([]byte(query))))
		must(t, os.WriteFile(path, fmt.Appendf(nil, `{"version":1,"query":%q,"hits":[%s]}`, query, list), 0o600))
	}
	web := newStub(t, func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("q") == "few" {
			w.WriteHeader(http.StatusTooManyRequests)
		}
		fmt.Fprint(w, results(4, true))
	})
	var got []string
	for _, cell := range collect(t, cache, web, nil, "none", "few", "full", "new").Hits {
		got = append(got, describe(t, cell))
	}
	expect(t, got, "4 partial=false", "2 partial=true", "10 partial=false", "4 partial=false")
	expect(t, web.asked(), "/search?format=json&q=new", "/search?format=json&q=none", "/search?format=json&q=few")
}

func TestTheLimiterGetsItsHeaders(t *testing.T) {
	web := newStub(t, func(w http.ResponseWriter, r *http.Request) {
		if !strings.Contains(r.Header.Get("Accept"), "text/html") || r.Header.Get("Accept-Language") == "" ||
			!strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
			w.WriteHeader(http.StatusTooManyRequests)
		}
		fmt.Fprint(w, results(1, true))
	})
	expect(t, collect(t, t.TempDir(), web, nil, "a").Reports, Report{"searxng", 1, 0, 1, 0, 0, ""})
}

func TestTheArchiveRestsAfterTooManyRequests(t *testing.T) {
	web := newStub(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"results": [{"url": "a"}, {"url": "b"}]}`)
	})
	for refusals, want := range map[int][]time.Duration{
		1:   {0, time.Minute, time.Second},
		100: {0, time.Minute, 2 * time.Minute, 4 * time.Minute}, // and b is never asked for
	} {
		archive := newStub(t, func(w http.ResponseWriter, _ *http.Request) {
			if refusals > 0 {
				refusals--
				w.Header().Set("Retry-After", "1")
				w.WriteHeader(http.StatusTooManyRequests)
			}
		})
		collect(t, t.TempDir(), web, archive, "storm")
		expect(t, archive.pauses, want...)
	}
}

// The services here are made, and never asked.
func TestTheInternetArchiveIsNotHurried(t *testing.T) {
	for address, want := range map[string]time.Duration{
		"https://web.archive.org": time.Minute / 24, "http://localhost:8080": 0,
	} {
		s, err := NewWayback(address, 0)
		must(t, err)
		expect(t, []time.Duration{s.interval}, want)
	}
}

func TestAnotherArchiveOrLanguageIsAskedAnew(t *testing.T) {
	newWeb := func() *stub {
		return newStub(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, results(1, true)) })
	}
	newArchive := func() *stub { return newStub(t, func(http.ResponseWriter, *http.Request) {}) }
	cache, web, archive := t.TempDir(), newWeb(), newArchive()
	collect(t, cache, newWeb(), newArchive(), "a")
	collect(t, cache, web, archive, "a")
	expect(t, []int{len(web.asked()), len(archive.asked())}, 0, 1)
	web.URL += "?language=de"
	collect(t, cache, web, archive, "a")
	expect(t, []int{len(web.asked()), len(archive.asked())}, 1, 0)
}
