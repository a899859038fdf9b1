package collect

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/tandem-fs/tandem/internal/sys/durable"
)

// A lookup is one kind of question to one service.
type lookup[T any] struct {
	name    string
	service *Service
	fetch   func(ctx context.Context, s *Service, key string) ([]byte, error)
	parse   func([]byte) (answer[T], error)
}

// An answer is what a service said about one key.
type answer[T any] struct {
	value T
	// partial says that the service may know more. Of two partial answers, the one of greater size is kept.
	partial bool
	size    int
}

// lookUp returns the answers that it could get. It asks only for what the cache lacks, holds in a form
// that cannot be read, or holds in part.
func lookUp[T any](
	ctx context.Context, c *Collector, l lookup[T], keys []string,
) (map[string]answer[T], Report, error) {
	keys = distinct(keys)
	answers := map[string]answer[T]{}
	var first, last []string // the partial ones wait, since the service may soon refuse
	for _, key := range keys {
		text, _ := os.ReadFile(l.path(c.Cache, key))
		stored, err := l.parse(text)
		if err == nil {
			answers[key] = stored
		}
		if err == nil && stored.partial {
			last = append(last, key)
		} else {
			first = append(first, key)
		}
	}
	report := Report{Service: l.name, Lookups: len(keys)}
	var failure error
	for _, key := range slices.Concat(first, last) {
		stored, cached := answers[key]
		switch {
		case cached && !stored.partial:
			// This counts as a success, or a rerun would meet the scattered failures in a row and give up.
			l.service.record(nil)
			report.count(true, false, false)
		case l.service.abandoned != nil:
			report.count(cached, false, stored.partial)
		default:
			var text []byte
			text, failure = l.fetch(ctx, l.service, key)
			l.service.record(failure)
			if failure == nil {
				if err := l.keep(c.Cache, key, text, answers); err != nil {
					return nil, report, err
				}
			}
			if ctx.Err() != nil {
				return nil, report, ctx.Err()
			}
			report.count(cached, failure == nil, answers[key].partial)
			c.Progress(report, key, failure)
		}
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

// keep stores a fetched answer, unless it says less than the one before.
func (l lookup[T]) keep(cache, key string, text []byte, answers map[string]answer[T]) error {
	fetched, err := l.parse(text)
	if err != nil || fetched.partial && fetched.size < answers[key].size {
		return err
	}
	answers[key] = fetched
	return durable.Write(l.path(cache, key), durable.Options{Private: true}, durable.Bytes(text))
}

func (l lookup[T]) path(cache, key string) string {
	if l.service.scope != "" {
		key = l.service.scope + "\n" + key
	}
	return filepath.Join(cache, fmt.Sprintf("%s-%x.json", l.name, sha256.Sum256([]byte(key))))
}

func (r *Report) count(cached, fetched, partial bool) {
	switch {
	case fetched:
		r.Fetched++
	case cached:
		r.Cached++
	default:
		r.Missing++
	}
	if partial {
		r.Partial++
	}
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
