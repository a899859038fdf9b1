package collect

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/tandem-fs/tandem/internal/text/corpus/evidence"
)

const (
	capturesPerPage = "25000"
	maxPages        = 200
)

var errWithheld = errors.New("403 Forbidden: the archive withholds the page, or blocks this machine")

// NewWayback returns the CDX server at an address. The Internet Archive's is never asked faster than it allows.
func NewWayback(address string, interval time.Duration) (*Service, error) {
	s, err := newService(address, interval)
	if err != nil {
		return nil, err
	}
	if strings.Trim(s.endpoint.Path, "/") == "" {
		s.endpoint = s.endpoint.JoinPath("cdx/search/cdx")
	}
	s.scope = s.endpoint.RawQuery
	if strings.HasSuffix("."+strings.ToLower(s.endpoint.Hostname()), ".archive.org") {
		s.interval = max(s.interval, DefaultInterval)
	} else { // another archive has other captures
		s.scope = s.endpoint.Host + "/" + strings.Trim(s.endpoint.Path, "/") + "?" + s.scope
	}
	return s, nil
}

// captures asks a CDX server for every capture of a link, and returns an evidence.Archive of one history.
func captures(ctx context.Context, s *Service, link string) ([]byte, error) {
	params := url.Values{"url": {link}, "matchType": {"exact"}, "limit": {capturesPerPage}, "showResumeKey": {"true"}}
	count := captureCounter{history: evidence.History{}, seen: map[string]bool{}}
	for range maxPages {
		body, err := s.get(ctx, params)
		if errors.Is(err, errForbidden) {
			return nil, errWithheld
		} else if err != nil {
			return nil, err
		}
		switch key, err := count.addPage(string(body)); {
		case err != nil:
			return nil, err
		case key == "":
			return json.Marshal(evidence.Archive{Version: evidence.Version, Hits: []evidence.History{count.history}})
		case key == params.Get("resumeKey"):
			return nil, errors.New("the pages of captures go in a circle")
		default:
			params.Set("resumeKey", key)
		}
	}
	return nil, fmt.Errorf("there are over %d pages of captures", maxPages)
}

func parseHistory(text []byte) (answer[evidence.History], error) {
	archive, err := evidence.ParseArchive(text)
	if err != nil || len(archive.Hits) != 1 {
		return answer[evidence.History]{}, errors.Join(errors.New("this is not the history of one page"), err)
	}
	return answer[evidence.History]{value: archive.Hits[0]}, nil
}

// A captureCounter counts captures by day. The index may list one several times, and then side by side.
type captureCounter struct {
	history evidence.History
	// seen holds the addresses that were captured in the second of stamp.
	stamp string
	seen  map[string]bool
}

// addPage reads lines of "key timestamp address …". The next page's key follows an empty line.
func (t *captureCounter) addPage(page string) (resumeKey string, err error) {
	errFormat := errors.New("the reply is not a CDX server's list of captures")
	lines, key, _ := strings.Cut(strings.ReplaceAll(page, "\r\n", "\n"), "\n\n")
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		fields := strings.Fields(line)
		if len(fields) < 3 || len(fields[1]) != len("20060102150405") {
			return "", errFormat
		}
		day, err := time.Parse("20060102", fields[1][:8])
		if err != nil {
			return "", errFormat
		}
		if fields[1] != t.stamp {
			t.stamp = fields[1]
			clear(t.seen)
		}
		if !t.seen[fields[2]] {
			t.seen[fields[2]] = true
			t.history[day.Format(time.DateOnly)]++
		}
	}
	return url.QueryUnescape(strings.TrimSpace(key)) // it comes escaped
}
