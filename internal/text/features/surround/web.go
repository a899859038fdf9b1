package surround

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/text/annotation"
	"github.com/tandem-fs/tandem/internal/text/corpus/evidence"
	"github.com/tandem-fs/tandem/plan"
)

// hitsAtOnce bounds the documents in memory.
const hitsAtOnce = 2000

// A search is one row's hits.
type search struct {
	hits  []*hit
	dated bool
	// partial says that there may be more hits.
	partial bool
}

type hit struct {
	evidence.Hit
	title, snippet terms
	inURL, inText  mentions
}

type terms struct{ words, lemmas, entities []string }

func (s *search) first(k int) []*hit { return s.hits[:min(k, len(s.hits))] }

func (s *search) count() float64 {
	if s.partial {
		return math.NaN()
	}
	return float64(len(s.hits))
}

func webColumns(
	ctx context.Context, f plan.Feature, t *table.Table, dates []*timestamp, annotate Annotate, threads int,
) ([]*table.Column, error) {
	searches, err := readCells(t, f.Web, parseSearch)
	if err != nil {
		return nil, err
	}
	var all []*hit
	for row, s := range searches {
		if s == nil {
			continue
		}
		all = append(all, s.hits...)
		s.dated = dates[row] != nil
		if s.dated {
			for _, h := range s.hits {
				h.inURL = dates[row].inURL(h.URL)
				h.inText = dates[row].inText(h.Title + "\n" + h.Snippet)
			}
		}
	}
	if err := readTerms(ctx, all, annotate); err != nil {
		return nil, err
	}

	series := webSeries(f, searches)
	columns := make([]*table.Column, len(series)*evidence.MaxHits)
	var group errgroup.Group
	group.SetLimit(max(threads, 1))
	for i := range columns {
		group.Go(func() error {
			s := series[i/evidence.MaxHits]
			k := i%evidence.MaxHits + 1
			columns[i] = s.make(fmt.Sprintf("%s.%s.%d", f.Name, s.name, k), k)
			return ctx.Err()
		})
	}
	err = group.Wait()
	return append(columns, numbers(f.Name+".hits", searches, (*search).count)), err
}

func parseSearch(cell string) (s search, err error) {
	found, err := evidence.ParseSearch([]byte(cell))
	s.partial = found.Partial
	for _, h := range found.Hits[:min(len(found.Hits), evidence.MaxHits)] {
		s.hits = append(s.hits, &hit{Hit: h})
	}
	return s, err
}

// A series is ten columns: one over the first k hits for each k.
type series struct {
	name string
	make func(name string, k int) *table.Column
}

func webSeries(f plan.Feature, searches []*search) (all []series) {
	bag := func(name string, entries func(*hit) []string) {
		all = append(all, series{name, func(name string, k int) *table.Column {
			return bags(name, searches, func(s *search) (found []string) {
				for _, h := range s.first(k) {
					found = append(found, entries(h)...)
				}
				return found
			})
		}})
	}
	sum := func(name string, count func(*hit) float64) {
		all = append(all, series{name, func(name string, k int) *table.Column {
			return numbers(name, searches, func(s *search) (total float64) {
				if !s.dated || s.partial && k > len(s.hits) {
					return math.NaN()
				}
				for _, h := range s.first(k) {
					total += count(h)
				}
				return total
			})
		}})
	}
	bag("title", func(h *hit) []string { return h.title.words })
	bag("snippet", func(h *hit) []string { return h.snippet.words })
	bag("hosts", func(h *hit) []string { return hosts(h.URL) })
	if f.Annotator != "" {
		bag("title_lemmas", func(h *hit) []string { return h.title.lemmas })
		bag("snippet_lemmas", func(h *hit) []string { return h.snippet.lemmas })
		bag("title_entities", func(h *hit) []string { return h.title.entities })
		bag("snippet_entities", func(h *hit) []string { return h.snippet.entities })
	}
	if f.Date != "" {
		for part, name := range partNames[:year+1] {
			sum("url_"+name, func(h *hit) float64 { return h.inURL[part] })
		}
		for part, name := range partNames {
			sum("text_"+name, func(h *hit) float64 { return h.inText[part] })
		}
	}
	return all
}

func readTerms(ctx context.Context, hits []*hit, annotate Annotate) error {
	for batch := range slices.Chunk(hits, hitsAtOnce) {
		var texts []string
		for _, h := range batch {
			texts = append(texts, h.Title, h.Snippet)
		}
		documents, err := annotate(ctx, texts)
		if err != nil {
			return err
		}
		for i, h := range batch {
			h.title = termsOf(documents[2*i])
			h.snippet = termsOf(documents[2*i+1])
		}
	}
	return nil
}

func termsOf(document annotation.Document) (t terms) {
	for _, sentence := range document.Sentences {
		for _, token := range sentence.Tokens {
			if token.IsWord() {
				t.words = append(t.words, strings.ToLower(token.Form))
				t.lemmas = append(t.lemmas, token.Base())
			}
		}
		for _, span := range sentence.Entities() {
			t.entities = append(t.entities, sentence.Words(span))
		}
	}
	return t
}
