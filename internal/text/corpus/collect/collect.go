// Package collect gathers what the web and its archive have on some questions.
package collect

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tandem-fs/tandem/internal/sys/durable"
	"github.com/tandem-fs/tandem/internal/text/corpus/evidence"
)

// A Collector looks questions up.
type Collector struct {
	// Wayback may be nil, and so may Speller.
	SearXNG, Wayback *Service
	Speller          *Speller
	// Cache is a folder that keeps each answer in a file, in the format of a cell.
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
	if err := os.MkdirAll(c.Cache, 0o777); err != nil {
		return nil, fmt.Errorf("the cache must be a folder that can be written: %w", err)
	}
	queries := make([]string, len(texts))
	for row, text := range texts {
		queries[row] = c.Speller.correct(plainQuery(text))
	}
	web := lookup[evidence.Search]{"searxng", c.SearXNG, search, evidence.ParseSearch}
	searches, report, err := lookUp(ctx, c, web, queries)
	if err != nil {
		return nil, err
	}
	found := &Found{Hits: make([]string, len(texts)), Reports: []Report{report}}
	var links []string
	for row, query := range queries {
		if s, ok := searches[query]; ok {
			found.Hits[row] = cell(s)
			for _, hit := range s.Hits {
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
			archive := evidence.Archive{Version: evidence.Version, Hits: make([]evidence.History, len(s.Hits))}
			for i, hit := range s.Hits {
				archive.Hits[i] = histories[hit.URL]
			}
			found.Captures[row] = cell(archive)
		}
	}
	return found, err
}

func cell(value any) string {
	text, _ := json.Marshal(value) // only infinite numbers fail, and tables hold none
	return string(text)
}

func parseHistory(text []byte) (evidence.History, error) {
	archive, err := evidence.ParseArchive(text)
	if err != nil || len(archive.Hits) != 1 {
		return nil, errors.Join(errors.New("this is not the history of one page"), err)
	}
	return archive.Hits[0], nil
}

// A lookup is one kind of question to one service.
type lookup[T any] struct {
	name    string
	service *Service
	fetch   func(ctx context.Context, s *Service, key string) ([]byte, error)
	parse   func([]byte) (T, error)
}

// lookUp returns the answers that it could get. It asks only for what the cache lacks, or
// holds in a form that cannot be read.
func lookUp[T any](ctx context.Context, c *Collector, l lookup[T], keys []string) (map[string]T, Report, error) {
	keys = distinct(keys)
	answers := map[string]T{}
	report := Report{Service: l.name, Lookups: len(keys)}
	var failure error
	for _, key := range keys {
		path := filepath.Join(c.Cache, fmt.Sprintf("%s-%x.json", l.name, sha256.Sum256([]byte(key))))
		text, _ := os.ReadFile(path)
		if answer, err := l.parse(text); err == nil {
			answers[key] = answer
			report.Cached++
			// This counts as a success, or a rerun would meet the scattered failures in a row and give up.
			l.service.record(nil)
			continue
		}
		if l.service.abandoned != nil {
			report.Missing++
			continue
		}
		text, failure = l.fetch(ctx, l.service, key)
		l.service.record(failure)
		if failure != nil {
			report.Missing++
		} else {
			answer, err := l.parse(text)
			if err := errors.Join(err, durable.Write(path, durable.Options{}, durable.Bytes(text))); err != nil {
				return nil, report, err
			}
			answers[key] = answer
			report.Fetched++
		}
		if ctx.Err() != nil {
			return nil, report, ctx.Err()
		}
		c.Progress(report, key, failure)
	}
	trouble := l.service.abandoned
	if trouble == nil && len(answers) == 0 && failure != nil {
		trouble = fmt.Errorf("every lookup failed, the last with: %w", failure)
	}
	if trouble != nil {
		// Only the host is named, since the rest of the URL may hold a key.
		report.Trouble = fmt.Sprintf("gave up on %s: %v", l.service.endpoint.Host, trouble)
	}
	return answers, report, nil
}

// distinct also drops the empty key.
func distinct(keys []string) (kept []string) {
	seen := map[string]bool{"": true}
	for _, key := range keys {
		if !seen[key] {
			seen[key] = true
			kept = append(kept, key)
		}
	}
	return kept
}
