package collect

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/tandem-fs/tandem/internal/text/corpus/evidence"
)

// plainQuery removes the marks that make a word a command to SearXNG, as in !images, :fr and <3.
func plainQuery(text string) string {
	var words []string
	for word := range strings.FieldsSeq(text) {
		word = strings.TrimLeft(word, "!:<")
		if word != "" {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

// NewSearXNG returns the SearXNG instance at an address.
func NewSearXNG(address string, interval time.Duration) (*Service, error) {
	s, err := newService(address, interval)
	if err != nil {
		return nil, err
	}
	if path.Base(s.endpoint.Path) != "search" {
		s.endpoint = s.endpoint.JoinPath("search")
	}
	// Any instance searches the same web, but parameters such as language change the answer.
	s.scope = s.endpoint.RawQuery
	// The limiter wants text/html, a language, and gzip, which the transport asks for by itself.
	// Any language but * would narrow the search.
	s.header.Set("Accept", "application/json, text/html;q=0.9")
	s.header.Set("Accept-Language", "*")
	s.limited = fmt.Errorf("%w: %s", errTooMany, limiterAdvice)
	return s, nil
}

const limiterAdvice = "SearXNG's limiter allows four JSON requests an hour; use an instance of your own, " +
	"with server.limiter: false in its settings.yml or this machine under pass_ip in its limiter.toml"

// A storedSearch is a search as the cache holds it.
type storedSearch struct {
	evidence.Search
	// Complete says that every engine answered. A search stored without it may lack hits.
	Complete bool `json:"complete"`
}

// search asks SearXNG, and returns a storedSearch.
func search(ctx context.Context, s *Service, query string) ([]byte, error) {
	body, err := s.get(ctx, url.Values{"q": {query}, "format": {"json"}})
	switch {
	case errors.Is(err, errForbidden):
		return nil, fmt.Errorf("%w; add json to search.formats in the instance's settings.yml", err)
	case errors.Is(err, errRedirect): // which is also how a public instance turns programs away
		return nil, fmt.Errorf("%w. If it is the endpoint, %s", err, limiterAdvice)
	case err != nil:
		return nil, err
	}
	hits, complete, err := parseResults(body)
	if err != nil {
		return nil, err
	}
	return json.Marshal(storedSearch{evidence.Search{Version: evidence.Version, Query: query, Hits: hits}, complete})
}

func parseResults(body []byte) (hits []evidence.Hit, complete bool, err error) {
	var reply struct {
		Results      []struct{ Title, Content, URL string }
		Unresponsive []any `json:"unresponsive_engines"`
	}
	if json.Unmarshal(body, &reply) != nil || reply.Results == nil {
		return nil, false, errors.New("the reply is not SearXNG's JSON")
	}
	hits = []evidence.Hit{}
	for _, r := range reply.Results {
		if r.URL != "" && len(hits) < evidence.MaxHits {
			hits = append(hits, evidence.Hit{Title: r.Title, Snippet: r.Content, URL: r.URL})
		}
	}
	complete = len(reply.Unresponsive) == 0
	if len(hits) == 0 && !complete {
		return nil, false, fmt.Errorf("there are no hits, but engines did not answer: %.40v", reply.Unresponsive)
	}
	return hits, complete, nil
}

// parseSearch reads a storedSearch. One that has all the hits that are kept is whole, whoever found them.
func parseSearch(text []byte) (answer[evidence.Search], error) {
	found, err := evidence.ParseSearch(text)
	var stored storedSearch
	err = errors.Join(err, json.Unmarshal(text, &stored))
	found.Partial = !stored.Complete && len(found.Hits) < evidence.MaxHits
	return answer[evidence.Search]{value: found, partial: found.Partial, size: len(found.Hits)}, err
}
