package features

import (
	"context"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/tandem-fs/tandem/internal/text/annotation"
	"github.com/tandem-fs/tandem/plan"
)

// batchTexts is how many texts an annotator gets at once, and the cache keeps together.
const batchTexts = 128

// annotate reads texts by an entry's annotator, or else by the rules of its language.
func (e *extractor) annotate(ctx context.Context, f plan.Feature, texts []string) ([]annotation.Document, error) {
	annotator, err := e.annotator(f)
	if err != nil {
		return nil, err
	}
	tokenize := annotation.Plain
	done := func(int) {}
	if f.Language == "ja" {
		tokenize = japanese
	}
	if annotator != nil {
		done = e.progress(f.Name+" by "+f.Annotator, len(texts))
	}
	docs := make([]annotation.Document, len(texts))
	group, batchCtx := errgroup.WithContext(ctx)
	group.SetLimit(e.Threads)
	for start := 0; start < len(texts) && batchCtx.Err() == nil; start += batchTexts {
		end := min(start+batchTexts, len(texts))
		group.Go(func() error {
			defer done(end - start)
			if annotator != nil {
				return e.annotateBatch(batchCtx, docs[start:end], annotator, texts[start:end])
			}
			for i := start; i < end; i++ {
				docs[i] = tokenize(texts[i])
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return docs, ctx.Err()
}

func (e *extractor) annotateBatch(
	ctx context.Context, dst []annotation.Document, a annotation.Annotator, texts []string,
) error {
	var docs []annotation.Document
	key := cache(e.Cache).key(a.Version(), texts)
	if !cache(e.Cache).load(key, &docs) {
		var err error
		docs, err = a.Annotate(ctx, texts)
		if err != nil {
			return fmt.Errorf("%w: %w", ErrAnnotator, err)
		}
		if len(docs) != len(texts) {
			return fmt.Errorf("%w: it gave %d documents for %d texts", ErrAnnotator, len(docs), len(texts))
		}
		cache(e.Cache).save(key, docs)
	}
	for i, d := range docs {
		d.FillTags()
		dst[i] = d
	}
	return nil
}

// annotator returns nil if the entry names none.
func (e *extractor) annotator(f plan.Feature) (a annotation.Annotator, err error) {
	a = e.annotators[f.Annotator]
	if a != nil || f.Annotator == "" {
		return a, nil
	}
	if e.Annotator == nil {
		return nil, fmt.Errorf("the annotator %q is a plugin, and none can be started here", f.Annotator)
	}
	a, err = e.Annotator(f.Annotator)
	if err == nil {
		e.annotators[f.Annotator] = a
	}
	return a, err
}

// rowProgress returns a function that reports so many more of the table's rows as done.
func (e *extractor) rowProgress(work string) func(rows int) { return e.progress(work, e.table.Rows) }

func (e *extractor) progress(work string, total int) func(rows int) {
	var mu sync.Mutex
	done := 0
	return func(rows int) {
		mu.Lock()
		defer mu.Unlock()
		done += rows
		if e.Progress != nil {
			e.Progress(work, done, total)
		}
	}
}
