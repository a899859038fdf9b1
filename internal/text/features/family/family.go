// Package family turns documents into columns, one family of features at a time. It does no I/O.
package family

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/text/annotation"
)

// A Family writes what it sees in a document into that document's row. Goroutines call it at
// once, each with its own Tally.
type Family func(out *Tally, d annotation.Document)

// A Text is some rows of documents.
type Text struct {
	Rows int
	// Reader returns a function for one goroutine, whose document lasts until its next call.
	Reader func() func(row int) annotation.Document
	// Done, if not nil, is told each time that so many more rows are done.
	Done func(rows int)
}

// Documents is the text of documents that are all at hand.
func Documents(docs []annotation.Document) Text {
	read := func(row int) annotation.Document { return docs[row] }
	return Text{Rows: len(docs), Reader: func() func(int) annotation.Document { return read }}
}

// A Named family starts the name of each of its columns with Prefix.
type Named struct {
	Prefix string
	Family
}

// maxColumns bounds a family, whose columns may be named after the labels in a user's file.
const maxColumns = 1000

// Columns runs families over a text. Each family's columns are sorted by name, and are the
// same on any number of threads.
func Columns(ctx context.Context, text Text, families []Named, threads int) ([]*table.Column, error) {
	shards := make([][]*Tally, max(1, min(threads, text.Rows)))
	var group errgroup.Group
	for i := range shards {
		group.Go(func() (err error) {
			shards[i], err = tallyRows(ctx, text, i*text.Rows/len(shards), (i+1)*text.Rows/len(shards), families)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	var names []string
	parts := map[string][]*columnPart{}
	for f, family := range families {
		own := map[string][]*columnPart{}
		for _, shard := range shards {
			for name, c := range shard[f].parts {
				own[family.Prefix+name] = append(own[family.Prefix+name], c)
			}
		}
		if len(own) > maxColumns {
			return nil, tooMany(family)
		}
		names = append(names, slices.Sorted(maps.Keys(own))...)
		maps.Copy(parts, own)
	}
	columns := make([]*table.Column, len(names))
	group.SetLimit(len(shards))
	for i, name := range names {
		group.Go(func() error {
			columns[i] = join(name, text.Rows, parts[name])
			return nil
		})
	}
	return columns, group.Wait()
}

func tallyRows(ctx context.Context, text Text, start, end int, families []Named) ([]*Tally, error) {
	const batchRows = 256
	tallies := make([]*Tally, len(families))
	read := text.Reader()
	for f := range tallies {
		tallies[f] = &Tally{parts: map[string]*columnPart{}}
	}
	for ; start < end && ctx.Err() == nil; start += batchRows {
		for row := start; row < min(start+batchRows, end); row++ {
			d := read(row)
			for f, family := range families {
				tallies[f].row = row
				family.Family(tallies[f], d)
				if len(tallies[f].parts) > maxColumns {
					return nil, tooMany(family)
				}
			}
		}
		if text.Done != nil {
			text.Done(min(batchRows, end-start))
		}
	}
	return tallies, ctx.Err()
}

func tooMany(family Named) error {
	return fmt.Errorf("%s* would be over %d columns, as its input has so many different labels: "+
		"check that each is in the right field", family.Prefix, maxColumns)
}
