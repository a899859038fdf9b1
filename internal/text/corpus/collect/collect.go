// Package collect gathers what the web and its archive have on some questions.
package collect

import (
	"context"
	"encoding/json"
	"fmt"
	"os"

	"github.com/tandem-fs/tandem/internal/text/corpus/evidence"
)

// A Collector looks questions up.
type Collector struct {
	// Wayback may be nil, and so may Speller.
	SearXNG, Wayback *Service
	Speller          *Speller
	// Cache is a folder that keeps each answer in a file.
	Cache string
	// Progress is told of each lookup, and of its error if it failed.
	Progress func(report Report, key string, err error)
}

// A Report counts the distinct lookups of one service.
type Report struct {
	Service string `json:"service"`
	Lookups int    `json:"lookups"`
	Cached  int    `json:"cached"`
	Fetched int    `json:"fetched"`
	Missing int    `json:"missing"`
	// Partial counts those of the cached and fetched answers that may lack hits.
	Partial int `json:"partial"`
	// Trouble says why the service was of no use, or was abandoned. It is empty otherwise.
	Trouble string `json:"trouble,omitempty"`
}

// Found holds a cell of each kind for each text. An empty cell is a missing lookup.
type Found struct {
	Hits, Captures []string
	Reports        []Report
}

// Collect looks up each text, and then each hit. Failed lookups are no error.
func (c *Collector) Collect(ctx context.Context, texts []string) (*Found, error) {
	if err := os.MkdirAll(c.Cache, 0o700); err != nil {
		return nil, fmt.Errorf("the cache must be a folder that can be written: %w", err)
	}
	queries := make([]string, len(texts))
	for row, text := range texts {
		queries[row] = c.Speller.correct(plainQuery(text))
	}
	web := lookup[evidence.Search]{"searxng", c.SearXNG, search, parseSearch}
	searches, report, err := lookUp(ctx, c, web, queries)
	if err != nil {
		return nil, err
	}
	found := &Found{Hits: make([]string, len(texts)), Reports: []Report{report}}
	var links []string
	for row, query := range queries {
		if s, ok := searches[query]; ok {
			found.Hits[row] = cell(s.value)
			for _, hit := range s.value.Hits {
				links = append(links, hit.URL)
			}
		}
	}
	if c.Wayback == nil {
		return found, nil
	}
	wayback := lookup[evidence.History]{"wayback", c.Wayback, captures, parseHistory}
	histories, report, err := lookUp(ctx, c, wayback, links)
	found.Captures = make([]string, len(texts))
	found.Reports = append(found.Reports, report)
	for row, query := range queries {
		if s, ok := searches[query]; ok {
			found.Captures[row] = cell(archiveOf(s.value, histories))
		}
	}
	return found, err
}

func archiveOf(s evidence.Search, histories map[string]answer[evidence.History]) evidence.Archive {
	archive := evidence.Archive{Version: evidence.Version, Hits: make([]evidence.History, len(s.Hits))}
	for i, hit := range s.Hits {
		archive.Hits[i] = histories[hit.URL].value
	}
	if s.Partial {
		archive.Hits = append(archive.Hits, nil)
	}
	return archive
}

func cell(value any) string {
	text, _ := json.Marshal(value) // only infinite numbers fail, and tables hold none
	return string(text)
}
