package collect

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/text/corpus/evidence"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A stub is a loopback server, with a log of its requests and of the pauses before them.
type stub struct {
	*httptest.Server
	mu       sync.Mutex
	requests []string
	pauses   []time.Duration
}

func newStub(t *testing.T, answer http.HandlerFunc) *stub {
	s := new(stub)
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.requests = append(s.requests, r.URL.RequestURI())
		answer(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

// service has an interval of a second, and only notes its pauses.
func (s *stub) service(t *testing.T, open func(string, time.Duration) (*Service, error)) *Service {
	service, err := open(s.URL, time.Second)
	must(t, err)
	service.sleep = func(ctx context.Context, d time.Duration) error {
		s.pauses = append(s.pauses, d)
		return ctx.Err()
	}
	return service
}

// asked returns the requests since the last call.
func (s *stub) asked() (requests []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	requests, s.requests = s.requests, nil
	return requests
}

func collect(t *testing.T, cache string, web, archive *stub, texts ...string) *Found {
	t.Helper()
	c := &Collector{
		SearXNG: web.service(t, NewSearXNG), Cache: cache, Speller: newSpeller([]string{"storm"}),
		Progress: func(Report, string, error) {},
	}
	if archive != nil {
		c.Wayback = archive.service(t, NewWayback)
	}
	found, err := c.Collect(t.Context(), texts)
	must(t, err)
	return found
}

func expect[T comparable](t *testing.T, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestRerunAsksOnlyForWhatIsMissing(t *testing.T) {
	site := newStub(t, http.NotFound)
	blocked := map[string]bool{"flood": true}
	web := newStub(t, func(w http.ResponseWriter, r *http.Request) {
		if query := r.FormValue("q"); query == "storm" {
			fmt.Fprintf(w, `{"results": [{"url": "%s/a", "title": "A", "content": "a"}, {"title": "no link"},`+
				` {"url": "%[1]s/b", "content": null}]}`, site.URL)
		} else if blocked[query] {
			delete(blocked, query)
			fmt.Fprint(w, `{"results": [], "unresponsive_engines": [["one", "CAPTCHA"]]}`)
		} else {
			fmt.Fprint(w, `{"results": [], "unresponsive_engines": []}`)
		}
	})
	withheld := true
	archive := newStub(t, func(w http.ResponseWriter, r *http.Request) {
		switch isB := strings.HasSuffix(r.FormValue("url"), "/b"); {
		case isB && withheld:
			withheld = false
			http.Error(w, "Blocked Site Error", http.StatusForbidden)
		case isB:
		case r.FormValue("resumeKey") == "":
			fmt.Fprint(w, "k 20160802010101 u\nk 20160802010101 u\nk 20160802020202 u\n\nk%29%2F+2016\n")
		case r.FormValue("resumeKey") == "k)/ 2016":
			fmt.Fprint(w, "k 20160802020202 u\nk 20170101000000 u\n")
		}
	})
	cache, texts := t.TempDir(), []string{"!strom", "flood", "calm", " ", "storm"}
	found := collect(t, cache, web, archive, texts...)
	hits := fmt.Sprintf(`{"version":1,"query":"storm","hits":[{"title":"A","snippet":"a","url":"%s/a"},`+
		`{"title":"","snippet":"","url":"%[1]s/b"}]}`, site.URL)
	const history, none = `{"version":1,"hits":[{"2016-08-02":2,"2017-01-01":1},`, `{"version":1,"hits":[]}`
	expect(t, found.Hits, hits, "", `{"version":1,"query":"calm","hits":[]}`, "", hits)
	expect(t, found.Captures, history+"null]}", "", none, "", history+"null]}")
	expect(t, found.Reports, Report{"searxng", 3, 0, 2, 1, 0, ""}, Report{"wayback", 2, 0, 1, 1, 0, ""})
	expect(t, web.asked(), "/search?format=json&q=storm", "/search?format=json&q=flood", "/search?format=json&q=calm")
	expect(t, web.pauses, 0, time.Second, time.Second)
	asked := archive.asked()
	if len(asked) != 3 ||
		!strings.HasPrefix(asked[0], "/cdx/search/cdx?limit=25000&matchType=exact&showResumeKey=true&url=http") {
		t.Errorf("the archive was asked %q", asked)
	}

	found = collect(t, cache, web, archive, texts...)
	expect(t, found.Captures, history+"{}]}", none, none, "", history+"{}]}")
	expect(t, []int{len(web.asked()), len(archive.asked()), len(site.asked())}, 1, 1, 0)
}

func TestRerunGetsPastLookupsThatAlwaysFail(t *testing.T) {
	refused := "ABCDEFz"
	web := newStub(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(refused, r.FormValue("q")) {
			w.WriteHeader(http.StatusBadRequest)
		}
		fmt.Fprint(w, `{"results": []}`)
	})
	cache, texts := t.TempDir(), strings.Split("AaBbCcDdEeFfz", "")
	expect(t, collect(t, cache, web, nil, texts...).Reports, Report{"searxng", 13, 0, 6, 7, 0, ""})
	refused = "ABCDEF"
	expect(t, collect(t, cache, web, nil, texts...).Reports, Report{"searxng", 13, 6, 1, 6, 0, ""})
}

func TestRetryAfterIsHonoured(t *testing.T) {
	headers := []string{"7", "soon", time.Now().Add(10 * time.Minute).UTC().Format(http.TimeFormat)}
	web := newStub(t, func(w http.ResponseWriter, _ *http.Request) {
		if len(headers) > 0 {
			w.Header().Set("Retry-After", headers[0])
			w.WriteHeader(http.StatusServiceUnavailable)
			headers = headers[1:]
		}
		fmt.Fprintf(w, `{"results": [%s{"url": "last"}]}`, strings.Repeat(`{"url": "u"},`, 11))
	})
	found, err := evidence.ParseSearch([]byte(collect(t, t.TempDir(), web, nil, "a").Hits[0]))
	must(t, err)
	expect(t, []int{len(found.Hits)}, 10)
	expect(t, append(web.pauses[:3:3], web.pauses[3].Round(10*time.Minute)), 0,
		7*time.Second, 4*time.Second, 10*time.Minute)
}

func TestFailuresAreMissing(t *testing.T) {
	elsewhere := newStub(t, http.NotFound)
	for _, c := range []struct {
		status           int
		header, body     string
		trouble          string
		requestsExpected int
	}{
		{http.StatusOK, "", "<html>Are you a robot?", "not SearXNG's JSON", maxFailuresInARow},
		{http.StatusOK, "", `{"error": "busy"}`, "not SearXNG's JSON", maxFailuresInARow},
		{http.StatusForbidden, "", "", "search.formats", maxFailuresInARow},
		{http.StatusFound, "", "", "not followed", maxFailuresInARow},
		{http.StatusTooManyRequests, "", "", "four JSON requests an hour", 1},
		{http.StatusBadGateway, "", "", "502", maxFailuresInARow * attempts},
		{http.StatusServiceUnavailable, "86400", "", "a pause of 24h", 1},
	} {
		web := newStub(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", elsewhere.URL)
			w.Header().Set("Retry-After", c.header)
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		})
		found := collect(t, t.TempDir(), web, nil, strings.Split("abcdefg", "")...)
		expect(t, found.Hits, make([]string, 7)...)
		expect(t, []int{len(web.asked()), len(elsewhere.asked()), found.Reports[0].Missing}, c.requestsExpected, 0, 7)
		if trouble := found.Reports[0].Trouble; !strings.Contains(trouble, c.trouble) {
			t.Errorf("the trouble is %q, want %q", trouble, c.trouble)
		}
	}
}

func TestAnArchiveThatRefusesAllIsNamedWithoutItsKey(t *testing.T) {
	web := newStub(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"results": [{"url": "a"}, {"url": "b"}]}`)
	})
	archive := newStub(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
	archive.URL += "/cdx?key=secret"
	want := "gave up on " + archive.Listener.Addr().String() +
		": every lookup failed, the last with: " + errWithheld.Error()
	expect(t, collect(t, t.TempDir(), web, archive, "storm").Reports[1:], Report{"wayback", 2, 0, 0, 2, 0, want})
}

func TestBrokenPagesGiveNoCount(t *testing.T) {
	const first = "k 20160802010101 u\n\nnext\n"
	for _, second := range []string{first, "<html>", "k 20161302010101 u"} {
		archive := newStub(t, func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprint(w, map[string]string{"": first, "next": second}[r.FormValue("resumeKey")])
		})
		if got, err := captures(t.Context(), archive.service(t, NewWayback), "u"); err == nil {
			t.Errorf("%q gave %s", second, got)
		}
	}
}

func write(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestTheTableIsCopied(t *testing.T) {
	const want = `{"id":"007","big":9007199254740993,"title":"12","hits":"x"}` + "\n" +
		`{"id":8,"big":null,"title":null,"hits":null}` + "\n"
	for _, c := range []struct{ name, text, want string }{
		{"q.csv", "id,big,title,hits\n007,9007199254740993,12,\n8,,,\n", want},
		{
			"q.jsonl",
			`{"title":"a","tags":["b"],"ok":true,"captures":"{\"version\":1}"}` + "\n{}",
			`{"title":"a","tags":{"b":1},"ok":true,"hits":"x"}` + "\n" +
				`{"title":null,"tags":{},"ok":null,"hits":null}` + "\n",
		},
	} {
		questions, err := ReadQuestions(t.Context(), write(t, c.name, c.text), "title", table.Settings{})
		must(t, err)
		var got strings.Builder
		must(t, questions.Write(&got, &Found{Hits: []string{"x", ""}}))
		expect(t, []string{got.String()}, c.want)
	}
	_, err := ReadQuestions(t.Context(), write(t, "q.csv", "title,hits\na,3\n"), "title", table.Settings{})
	if err == nil || !strings.Contains(err.Error(), "rename it") {
		t.Errorf("a column of the user's own gave %v", err)
	}
}

func TestSpelling(t *testing.T) {
	speller, err := ReadSpeller(write(t, "words", "form 2\r\nfrom 9\nwhere\nweather\n\nwhether\ncafé\ntoday\n"))
	must(t, err)
	for text, want := range map[string]string{
		"Whree is the (wether) todday?": "where is the (weather) today?", // swapped, dropped and added
		"frm fom frorm form cafe":       "frm fom from form café",        // short, commoner, known and changed
		"in Wether, WETHER wether.org":  "in Wether, WETHER wether.org",
		"zzzzz wthr":                    "zzzzz wthr",
	} {
		expect(t, []string{speller.correct(text)}, want)
	}
	_, err = ReadSpeller(write(t, "words", "one\nwalk/SG\n"))
	if err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("a list with affix flags gave %v", err)
	}
}
