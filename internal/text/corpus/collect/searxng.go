package collect

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"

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

// search asks SearXNG, and returns an evidence.Search.
func search(ctx context.Context, s *Service, query string) ([]byte, error) {
	endpoint := s.endpoint
	if path.Base(endpoint.Path) != "search" {
		endpoint = endpoint.JoinPath("search")
	}
	body, err := s.get(ctx, *endpoint, url.Values{"q": {query}, "format": {"json"}})
	if errors.Is(err, errForbidden) {
		return nil, fmt.Errorf("%w; add json to search.formats in the instance's settings.yml", err)
	} else if err != nil {
		return nil, err
	}
	hits, err := parseResults(body)
	if err != nil {
		return nil, err
	}
	return json.Marshal(evidence.Search{Version: evidence.Version, Query: query, Hits: hits})
}

func parseResults(body []byte) ([]evidence.Hit, error) {
	var reply struct {
		Results      []struct{ Title, Content, URL string }
		Unresponsive []any `json:"unresponsive_engines"`
	}
	if json.Unmarshal(body, &reply) != nil || reply.Results == nil {
		return nil, errors.New("the reply is not SearXNG's JSON")
	}
	hits := []evidence.Hit{}
	for _, r := range reply.Results {
		if r.URL != "" && len(hits) < evidence.MaxHits {
			hits = append(hits, evidence.Hit{Title: r.Title, Snippet: r.Content, URL: r.URL})
		}
	}
	if len(hits) == 0 && len(reply.Unresponsive) > 0 {
		return nil, fmt.Errorf("there are no hits, but engines did not answer: %.40v", reply.Unresponsive)
	}
	return hits, nil
}
